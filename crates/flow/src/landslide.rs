//! Lowers the land until no cell stands above any neighbour by more than the limit allows. The
//! rivers below are taken to carry the debris away.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_grid::Grid;
use rayon::prelude::*;

/// `limit` is rise over run. A flat map's edges are base level, and stay.
pub fn collapse(grid: &Grid, heights: &mut [f32], limit: f32) {
    // Heights above the sea are positive, so their bits sort as they do.
    let stable_height = |heights: &[f32], cell: usize| {
        let sides = grid.ring(cell).into_iter().zip(grid.distances(cell));
        let held = sides
            .map(|(other, run)| heights[other].max(0.0) + limit * run)
            .fold(f32::MAX, f32::min);
        (heights[cell] > held && !grid.on_edge(cell)).then_some(Reverse((held.to_bits(), cell)))
    };
    let land = (0..grid.cells()).into_par_iter().filter(|&cell| heights[cell] > 0.0);
    let mut lowest_first =
        BinaryHeap::from(land.filter_map(|cell| stable_height(heights, cell)).collect::<Vec<_>>());
    while let Some(Reverse((held, cell))) = lowest_first.pop() {
        if f32::from_bits(held) < heights[cell] {
            heights[cell] = f32::from_bits(held);
            lowest_first
                .extend(grid.neighbours(cell).filter_map(|above| stable_height(heights, above)));
        }
    }
}
