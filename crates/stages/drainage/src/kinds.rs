//! Names each cell's water.

use hexterra_grid::{Grid, NONE};
use hexterra_water::WaterKind;

use crate::balance::SECONDS_PER_YEAR;

/// A river carries at least what so many metres a year would give on one hex: the usual runoff of five.
const SMALLEST_RIVER: f64 = 1.5;
/// One whose driest month has less than this share of its mean is a string of pools by then.
const TRICKLE: f32 = 0.08;

/// Whether a river with this `least` and `mean` flow is seasonal.
pub fn runs_dry(least: f32, mean: f32) -> bool {
    least < TRICKLE * mean
}

/// The layer `water_kind`.
pub fn of_cells(
    grid: &Grid,
    lake_depths: &[f32],
    discharge: &[f32],
    runs_dry: impl Fn(usize) -> bool + Sync,
    is_salt: impl Fn(usize) -> bool + Sync,
) -> Vec<u32> {
    let smallest =
        (SMALLEST_RIVER * grid.surface().area() / grid.cells() as f64 / SECONDS_PER_YEAR) as f32;
    grid.map(|cell| match (lake_depths[cell] > 0.0, is_salt(cell)) {
        (true, true) => WaterKind::SaltLake as u32,
        (true, false) => WaterKind::Lake as u32,
        (false, true) => WaterKind::SaltFlat as u32,
        _ if discharge[cell] < smallest => NONE,
        _ if runs_dry(cell) => WaterKind::SeasonalRiver as u32,
        _ => WaterKind::River as u32,
    })
}
