//! What the readers of rasters share.

use hexterra_geo::Raster;
use hexterra_stage::Mistake;

/// The most pixels that a raster may have: 23,000 x 23,000.
const MAX_PIXELS: u64 = 1 << 29;
/// Beyond this many metres a height is a nodata value that its file does not declare.
const MAX_HEIGHT: f32 = 1e9;

pub fn without_absurdities(mut raster: Raster) -> Raster {
    raster
        .values
        .iter_mut()
        .filter(|value| value.abs() > MAX_HEIGHT)
        .for_each(|value| *value = f32::NAN);
    if raster.nodata.is_none() && raster.values.iter().any(|value| value.is_nan()) {
        raster.nodata = Some(f64::NAN);
    }
    raster
}

/// Checks a header's claim before anything is allocated for it.
pub fn checked_size(width: u64, height: u64) -> Result<[usize; 2], Mistake> {
    match width.saturating_mul(height) {
        0 => Err(Mistake::damaged("it has no pixels")),
        pixels if pixels > MAX_PIXELS => Err(Mistake::new(
            format!("it claims {width} x {height} pixels, and the limit is {MAX_PIXELS}"),
            "crop it or scale it down",
        )),
        _ => Ok([width as usize, height as usize]),
    }
}

/// How bright a colour looks, by the weights of Rec. 709. Grey keeps its value exactly.
fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    green + 0.2126 * (red - green) + 0.0722 * (blue - green)
}

/// Gives a raster its values and colours from pixels of red, green, blue and alpha, each up to `white`.
pub fn from_colours(size: [usize; 2], white: f32, pixel: impl Fn(usize) -> [f32; 4]) -> Raster {
    let pixels = || (0..size[0] * size[1]).map(&pixel);
    let values = pixels()
        .map(|[r, g, b, alpha]| if alpha < white / 2.0 { f32::NAN } else { brightness([r, g, b]) });
    let coloured = pixels().any(|[r, g, b, _]| r != g || g != b);
    let colours = coloured.then(|| {
        pixels()
            .map(|[r, g, b, _]| [r, g, b].map(|level| (level / white * 255.0).round() as u8))
            .collect()
    });
    Raster { size, values: values.collect(), full_scale: Some(white), colours, ..Raster::default() }
}
