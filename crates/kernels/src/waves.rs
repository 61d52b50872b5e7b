//! Waves cut the land that faces open sea, and leave the spoil on the shelf. Volume is conserved.

use hexterra_grid::Grid;

use crate::blur;
use crate::shape::ramp;

/// The waves plane the land down to this many metres below sea level.
const WAVE_BASE: f32 = 10.0;

/// How much open sea each cell faces within about `fetch` metres: 0 in a bay, 1 on a headland.
pub fn exposure(grid: &Grid, heights: &[f32], fetch: f64) -> Vec<f32> {
    let sea_share = blur::gaussian(grid, &grid.map(|cell| f32::from(heights[cell] <= 0.0)), fetch);
    grid.map(|cell| ramp(0.2, 0.8, sea_share[cell]))
}

/// Cuts up to `cut` metres from each cell on the shore, as far as the sea beside it has room.
pub fn attack(grid: &Grid, heights: &[f32], exposure: &[f32], cut: f32) -> Vec<f32> {
    // A sixth for each neighbour, so that spoil never builds new land.
    let room = |cell: usize| (-heights[cell]).clamp(0.0, cut) * grid.area(cell) / 6.5;
    // The share of its neighbours' room that each cell fills.
    let filled = grid.map(|cell| {
        let offered: f32 =
            if heights[cell] > 0.0 { grid.neighbours(cell).map(room).sum() } else { 0.0 };
        let loosened =
            (cut * exposure[cell] / 2.0).min(heights[cell] + WAVE_BASE) * grid.area(cell);
        if offered > 0.0 { (loosened / offered).min(1.0) * exposure[cell] } else { 0.0 }
    });
    grid.map(|cell| {
        let traded = |other: usize| filled[other] * room(cell) - filled[cell] * room(other);
        heights[cell] + grid.neighbours(cell).map(traded).sum::<f32>() / grid.area(cell)
    })
}
