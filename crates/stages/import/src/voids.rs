//! Gives heights to cells without data, so that later stages need not know of them.

use hexterra_grid::Grid;
use hexterra_kernels::{distance, regions};

/// Beyond the data, each hex is this share lower than the last, so that rivers run on and out.
const FALL_PER_HEX: f32 = 2e-4;

/// Each NaN takes the height of the nearest cell that has one. There must be such a cell.
pub fn fill(grid: &Grid, heights: &mut Vec<f32>) {
    let void = grid.map(|cell| heights[cell].is_nan());
    if !void.contains(&true) {
        return;
    }
    let (nearest, pieces) =
        (distance::nearest(grid, |cell| !void[cell]), regions::of_mask(grid, &void));
    let mut outside = vec![false; pieces.area.len()];
    (0..grid.cells())
        .filter(|&cell| grid.on_edge(cell))
        .for_each(|cell| outside[pieces.piece[cell] as usize] = true);
    *heights = grid.map(|cell| {
        let hexes = if outside[pieces.piece[cell] as usize] {
            nearest.distance[cell] / grid.spacing() as f32
        } else {
            0.0
        };
        heights[nearest.source[cell] as usize] / (1.0 + FALL_PER_HEX * hexes)
    });
}
