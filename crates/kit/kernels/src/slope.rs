//! How steep the ground is, whichever way it faces.

use hexterra_grid::Grid;

/// Rise over run at each cell, from the falls to its lower neighbours.
///
/// The steepest of six falls reads 13% low between two lattice directions. The root of their
/// summed squares is exact on any plane.
pub fn downhill(grid: &Grid, heights: &[f32]) -> Vec<f32> {
    let mut slopes = vec![0.0; grid.cells()];
    grid.stencil(
        &mut slopes,
        #[inline(always)]
        |span, out| {
            let own = span.own(heights);
            let around = span.around(heights);
            let distances = span.distances();
            let out = &mut out[..own.len()];
            for i in 0..own.len() {
                let mut squares = 0.0;
                for side in 0..6 {
                    let fall = (own[i] - around[side][i]).max(0.0) / distances[side][i];
                    squares += fall * fall;
                }
                out[i] = (squares / 1.5).sqrt();
            }
        },
    );
    slopes
}

/// Up to this spacing in metres, a grid resolves single hillsides.
const HILLSIDE: f64 = 100.0;
/// How fast measured slopes fall with spacing: 33 degrees becomes 4 degrees at 32 km, a step of
/// 2.3 km, which only the steepest mountain fronts on Earth exceed.
const SLOPE_DECAY: f64 = 0.38;
/// Beyond this spacing a whole mountain front lies within one step, which then hardly grows.
const MOUNTAIN_FRONT: f64 = 32_000.0;
const FURTHER_DECAY: f64 = 0.45;

/// The rise over run between cells `spacing` metres apart, where hillsides stand at `slope`.
///
/// Across a 32 km hex, 33 degrees would be a step of 21 km, and no literal limit would ever bind.
pub fn at_spacing(slope: f64, spacing: f64) -> f32 {
    let beyond = |scale: f64, decay: f64| libm::pow((scale / spacing).min(1.0), decay);
    (slope * beyond(HILLSIDE, SLOPE_DECAY) * beyond(MOUNTAIN_FRONT, FURTHER_DECAY)) as f32
}

/// The metres that stand, on a grid of this spacing, for one metre on a 30 m grid. Models whose
/// constants are plain numbers measure heights in this unit, and so behave alike at any scale.
pub fn height_unit(spacing: f64) -> f32 {
    at_spacing(spacing / 30.0, spacing)
}
