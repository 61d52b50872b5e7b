//! Lowers the land until no cell stands above any neighbour by more than the limit allows. The
//! rivers below are taken to carry the debris away.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_grid::Grid;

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
    let mut too_steep = vec![false; grid.cells()];
    grid.stencil(
        &mut too_steep,
        #[inline(always)]
        |span, out| {
            let (own, around, distances) =
                (span.own(heights), span.around(heights), span.distances());
            let out = &mut out[..own.len()];
            for i in 0..own.len() {
                let mut any = false;
                for side in 0..6 {
                    any |= own[i] > around[side][i].max(0.0) + limit * distances[side][i];
                }
                out[i] = any;
            }
        },
    );
    let mut lowest_first: BinaryHeap<_> = grid
        .cells_where(|cell| too_steep[cell])
        .into_iter()
        .filter_map(|cell| stable_height(heights, cell))
        .collect();
    while let Some(Reverse((held, cell))) = lowest_first.pop() {
        if f32::from_bits(held) < heights[cell] {
            heights[cell] = f32::from_bits(held);
            lowest_first
                .extend(grid.neighbours(cell).filter_map(|above| stable_height(heights, above)));
        }
    }
}
