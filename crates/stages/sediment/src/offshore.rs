//! What reaches the sea. `loads` are cubic metres at each river's mouth.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use hexterra_grid::Grid;
use hexterra_kernels::rank::sortable;
use hexterra_kernels::{blur, hash};
use hexterra_stage::Seed;

/// In metres: a delta's height at its apex and along its shore, and the distance at which it is halfway.
const APEX: f32 = 14.0;
const SHORE: f32 = 4.0;
const HALFWAY: f32 = 60e3;
/// A delta builds into shallow water first. A metre of depth is as much in its way as so many of distance.
const DEPTH_COST: f32 = 500.0;
/// The share by which lobes run ahead of the rest, as the Mississippi's do.
const LOBES: f32 = 0.15;
/// Currents spread the rest over so many metres, as they do the Amazon's, or this share of a small map.
const SPREAD: f64 = 170e3;
const SPREAD_ON_A_MAP: f64 = 0.03;
/// Waves let nothing settle above this height.
const WAVE_BASE: f32 = -40.0;

/// Builds land at each mouth from `share` of its load, and takes that from `loads`.
pub fn build_deltas(grid: &Grid, heights: &mut [f32], loads: &mut [f32], share: f32, seed: Seed) {
    let key = seed.key("lobes");
    let could_build = |cell: usize| {
        heights[cell] <= 0.0 && share * loads[cell] > (APEX - heights[cell]) * grid.area(cell)
    };
    for mouth in grid.cells_where(could_build) {
        let away = |cell: usize| grid.position(cell).distance(grid.position(mouth)) as f32;
        let mut left = share * loads[mouth];
        let mut seen = BTreeSet::from([mouth]);
        let mut easiest_first = BinaryHeap::from([Reverse((0, mouth))]);
        while let Some(Reverse((_, cell))) = easiest_first.pop() {
            let top = SHORE + (APEX - SHORE) * HALFWAY / (HALFWAY + away(cell));
            let volume = (top - heights[cell]).max(0.0) * grid.area(cell);
            if volume > left {
                break;
            }
            heights[cell] = heights[cell].max(top);
            left -= volume;
            loads[mouth] -= volume;
            for next in
                grid.neighbours(cell).filter(|&next| heights[next] < top && seen.insert(next))
            {
                let cost = away(next) * (1.0 - LOBES * hash::unit(key, next as u64))
                    - DEPTH_COST * heights[next];
                easiest_first.push(Reverse((sortable(cost), next)));
            }
        }
    }
}

/// The heights, with `loads` spread over the sea floor near them as far as it has room.
pub fn build_shelves(grid: &Grid, heights: &[f32], loads: &[f32]) -> Vec<f32> {
    let spread = SPREAD.min(SPREAD_ON_A_MAP * grid.surface().area().sqrt());
    let [depths] =
        blur::roughly(grid, [&grid.map(|cell| loads[cell].max(0.0) / grid.area(cell))], spread);
    grid.map(|cell| {
        let room = WAVE_BASE - heights[cell];
        let depth = depths[cell];
        heights[cell] + if room > 0.0 && depth > 0.0 { room * depth / (room + depth) } else { 0.0 }
    })
}
