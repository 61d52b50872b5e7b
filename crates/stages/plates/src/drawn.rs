//! Plates and continents that the user drew.

use hexterra_grid::Grid;
use hexterra_kernels::{blur, distance};
use hexterra_tectonics::{PlateTable, crust_at, landform_scale};

use crate::motion;
use crate::partition::least_by;

/// The crust reaches this many kilometres beyond a drawn coast, as its shelf.
const SHELF: f32 = 110.0;
const MOTIONS_TRIED: usize = 12;

/// The value of `layer` at each cell of the atlas.
pub fn on_atlas<T: Default + Copy + Send + Sync>(atlas: &Grid, grid: &Grid, layer: &[T]) -> Vec<T> {
    atlas.map(|cell| layer[grid.locate(atlas.position(cell)).nearest()])
}

/// The `crust` layer under a land mask.
pub fn crust(grid: &Grid, mask: &[f32]) -> Vec<f32> {
    let kilometre = 1000.0 * landform_scale(grid.surface()) as f32;
    let inland = distance::signed(grid, &grid.map(|cell| mask[cell] > 0.5), 9000.0 * kilometre);
    let inland = blur::gaussian(grid, &inland, (50.0 * kilometre).into());
    grid.map(|cell| crust_at(inland[cell] / kilometre + SHELF))
}

/// The continents cannot go to the closing boundaries, so of several motions this takes the one
/// that closes most on or beside them.
pub fn most_mountainous(
    atlas: &Grid,
    plates: &[u32],
    mask: &[f32],
    motions: impl Fn(usize) -> PlateTable,
) -> PlateTable {
    let near_land = blur::gaussian(atlas, mask, 2.0 * atlas.spacing());
    let calm = |attempt: usize| {
        let closing = motion::convergence(atlas, plates, &motions(attempt));
        -atlas.integrate(|cell| closing[cell] * f64::from(near_land[cell]))
    };
    motions(least_by(0..MOTIONS_TRIED, calm).unwrap_or(0))
}
