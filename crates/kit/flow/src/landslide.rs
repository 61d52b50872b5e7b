//! Lowers the land until no cell stands above any neighbour by more than the limit allows. The
//! rivers below are taken to carry the debris away.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_grid::{Grid, indices_where};
use hexterra_kernels::rank::{from_sortable, sortable};

use crate::outlets::{Outlets, ground_or_sea};

/// `limit` is rise over run. Outlets are base level, and stay.
pub fn collapse(grid: &Grid, heights: &mut [f32], outlets: &Outlets, limit: f32) {
    let sea_level = outlets.sea_level;
    let stable_height = |heights: &[f32], cell: usize| {
        let sides = grid.ring(cell).into_iter().zip(grid.distances(cell));
        let held = sides
            .map(|(other, run)| ground_or_sea(heights[other], sea_level) + limit * run)
            .fold(f32::MAX, f32::min);
        (heights[cell] > held && !outlets.is_fixed(grid, cell))
            .then_some(Reverse((sortable(held), cell)))
    };
    let mut too_steep = vec![false; grid.cells()];
    grid.stencil_where(
        (heights, |height| height > sea_level),
        &mut too_steep,
        #[inline(always)]
        |span, out| {
            let own = span.own(heights);
            let around = span.around(heights);
            let distances = span.distances();
            let out = &mut out[..own.len()];
            for i in 0..own.len() {
                let mut any = false;
                for side in 0..6 {
                    let foot = ground_or_sea(around[side][i], sea_level);
                    any |= own[i] > foot + limit * distances[side][i];
                }
                out[i] = any;
            }
        },
    );
    let mut lowest_first: BinaryHeap<_> = indices_where(&too_steep, |is_steep| is_steep)
        .into_iter()
        .filter_map(|cell| stable_height(heights, cell))
        .collect();
    while let Some(Reverse((held, cell))) = lowest_first.pop() {
        if from_sortable(held) < heights[cell] {
            heights[cell] = from_sortable(held);
            lowest_first
                .extend(grid.neighbours(cell).filter_map(|above| stable_height(heights, above)));
        }
    }
}
