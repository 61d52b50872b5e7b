//! The metres that a raster's values stand for.

use hexterra_geo::Pixels;
use hexterra_grid::range;
use hexterra_stage::{Mistake, Result};

use crate::params::{Encoding, Params};

/// The heights of black and of white, in metres, where neither the file nor the user gives them.
const USUAL_RANGE: [f64; 2] = [0.0, 3000.0];

/// Makes heights of the colours of a web map's tile.
pub fn decode_colours(pixels: &mut Pixels, encoding: Encoding) -> Result<()> {
    // The height of black, and the rise from one shade of blue to the next.
    let (lowest, step) = match encoding {
        Encoding::Brightness => return Ok(()),
        Encoding::TerrainRgb => (-10_000.0, 0.1),
        Encoding::Terrarium => (-32_768.0, 1.0 / 256.0),
    };
    let Some(colours) = pixels.colours.take() else {
        let problem = format!("the file has no colours to read as {encoding}");
        return Err(Mistake::new(problem, "leave `encoding` out").into());
    };
    for (value, [red, green, blue]) in pixels.values.iter_mut().zip(colours) {
        let height = lowest + step * f64::from(u32::from_be_bytes([0, red, green, blue]));
        *value = if value.is_nan() { f32::NAN } else { height as f32 };
    }
    pixels.white = None;
    Ok(())
}

/// `values` are those of `pixels`, on the grid. What has to be assumed is added to `notes`.
pub fn in_metres(
    mut values: Vec<f32>,
    pixels: &Pixels,
    params: &Params,
    notes: &mut Vec<String>,
) -> Vec<f32> {
    let own = <[f32; 2]>::from(range(&pixels.values)).map(f64::from);
    let (from, usual) = match pixels.white {
        Some(white) => ([0.0, white.into()], pixels.range.unwrap_or(USUAL_RANGE)),
        None => (own, own),
    };
    let lowest = params.lowest.map_or(usual[0], |height| height.metres);
    let highest = params.highest.map_or(usual[1], |height| height.metres);
    if pixels.white.is_some()
        && pixels.range.is_none()
        && params.lowest.and(params.highest).is_none()
    {
        notes.push(format!("the file gives no heights, so black is {lowest} m and white {highest} m; set `lowest` and `highest`"));
    }
    if pixels.white.is_some() && pixels.colours.is_some() {
        notes.push("the file has colours, whose brightness is taken as height; for a web map's tile, set `encoding`".into());
    }
    if from != [lowest, highest] {
        let scale = if from[1] > from[0] { (highest - lowest) / (from[1] - from[0]) } else { 0.0 };
        values
            .iter_mut()
            .for_each(|value| *value = (lowest + (f64::from(*value) - from[0]) * scale) as f32);
    }
    values
}
