//! A drawn map on the grid: its land, and the heights that its colours stand for.

use hexterra_geo::Pixels;
use hexterra_grid::Grid;
use hexterra_kernels::distance;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::ramp;
use hexterra_stage::Outputs;
use hexterra_tectonics::landform_scale;
use hexterra_terrain::{DRAWN_HEIGHT, LAND_MASK};

use crate::frame::Frame;
use crate::params::Params;
use crate::{ink, land, resample, tints};

/// In metres on Earth's scale: how far a ragged coast strays, and its longest bays.
const STRAY: f64 = 190e3;
const LONGEST_BAY: f64 = 1800e3;
/// Of each wave against one twice as long. A coast of dimension D has 2^(D - 2), and Norway's D is 1.5, Britain's 1.25.
const GAIN: f32 = 0.66;

/// What has to be assumed is added to `notes`.
pub fn read(
    grid: &Grid,
    frame: &Frame<'_>,
    pixels: &Pixels,
    params: &Params,
    notes: &mut Vec<String>,
) -> Outputs {
    let outlined = params.legend.is_empty().then(|| ink::land(pixels, frame.raster.size)).flatten();
    let is_outline = outlined.is_some();
    let (rule, mut land) =
        outlined.map_or_else(|| land::find(pixels), |land| ("what its lines enclose", land));
    let mut heights = None;
    if !params.legend.is_empty() {
        let grey = |pixel: usize| {
            [(255.0 * pixels.values[pixel] / pixels.white.unwrap_or(255.0)) as u8; 3]
        };
        let height = |pixel: usize| {
            let colour =
                pixels.colours.as_ref().map_or_else(|| grey(pixel), |colours| colours[pixel]);
            let height = tints::by_legend(&params.legend, colour, land[pixel] > 0.5);
            if height > 0.0 && !pixels.values[pixel].is_nan() { height } else { f32::NAN }
        };
        let drawn = Vec::from_iter((0..land.len()).map(height));
        land = drawn.iter().map(|height| f32::from(!height.is_nan())).collect();
        heights = Some(drawn);
    } else if !params.invert {
        notes.push(format!("{rule} is taken as land; `invert = true` swaps it"));
        let colours = pixels.colours.as_ref().filter(|_| params.tints && !is_outline);
        heights = colours.and_then(|colours| tints::usual(colours, &land));
        notes.extend(heights.is_some().then(|| {
            "green is taken as lowland, yellow as hills, and brown, grey or white as mountains; \
             set `legend`, or `tints = false`"
                .into()
        }));
    }
    let heights = heights.map(|heights| resample::onto(grid, frame, &heights));
    of(grid, &resample::onto(grid, frame, &land), heights.as_deref(), params)
}

/// From each cell's share of `land`, and its drawn height. Both are NaN where nothing is known.
pub fn of(grid: &Grid, land: &[f32], heights: Option<&[f32]>, params: &Params) -> Outputs {
    let mut mask = grid.map(|cell| (f32::from(params.invert) - land[cell].max(0.0)).abs());
    if params.ragged > 0.0 {
        mask = ragged(grid, &mask, params.ragged);
    }
    let drawn =
        heights.filter(|heights| heights.iter().any(|height| !height.is_nan())).map(|heights| {
            let nearest = distance::nearest(grid, |cell| !heights[cell].is_nan()).source;
            grid.map(|cell| if mask[cell] > 0.5 { heights[nearest[cell] as usize] } else { 0.0 })
        });
    Outputs::of(&LAND_MASK, mask)
        .and(&DRAWN_HEIGHT, drawn.unwrap_or_else(|| vec![0.0; grid.cells()]))
}

/// Each place's bays and islets depend on that place alone. The middle of an island or a strait stays.
fn ragged(grid: &Grid, mask: &[f32], amount: f64) -> Vec<f32> {
    let scale = landform_scale(grid.surface());
    let stray = (amount * STRAY * scale) as f32;
    let reach = 3.0 * stray;
    let inland = distance::signed(grid, &grid.map(|cell| mask[cell] > 0.5), reach);
    let bays = Noise::new(0, LONGEST_BAY * scale, 2.0 * grid.spacing(), GAIN);
    let rocks = Noise::broad(1, 3.0 * LONGEST_BAY * scale, 0.5);
    grid.map(|cell| {
        let own = inland[cell];
        let is_middle = grid.neighbours(cell).all(|other| inland[other] / own <= 1.0);
        if is_middle {
            return f32::from(own > 0.0);
        }
        let point = grid.position(cell);
        // Some coasts are smooth, as Africa's is.
        let local = 0.35 + 0.9 * ramp(-1.2, 1.2, rocks.at(point));
        let moved = own + stray * local * bays.at(point) * ramp(reach, 0.5 * reach, own.abs());
        (0.5 + moved / grid.spacing() as f32).clamp(0.0, 1.0)
    })
}
