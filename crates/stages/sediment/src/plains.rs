//! A river fills its valley until it is just steep enough to carry its load (Mackin 1948).
//!
//! That graded profile is drawn up from the sea. Each stretch of ground that lies below it is one
//! basin, which fills evenly as far as all that reaches it allows.

use hexterra_flow::Network;
use hexterra_grid::{Grid, NONE};

/// In square metres: the river that has the stated gradient. Others' go as the fourth root of their
/// area, from a fan's to the Amazon's 2 cm a kilometre.
const USUAL_RIVER: f32 = 1e10;

/// The heights with their deposits. `loads` are the cubic metres that each cell gives; afterwards,
/// they are what arrives at each outlet, and 0 elsewhere.
pub fn aggrade(
    grid: &Grid,
    network: &Network,
    heights: &[f32],
    gradient: f32,
    loads: &mut [f32],
) -> Vec<f32> {
    let areas = network.accumulate(grid.map(|cell| grid.area(cell).into()));
    // Each cell's fall to its receiver, until its turn comes.
    let mut graded = grid.map(|cell| match network.receivers[cell] {
        NONE => heights[cell],
        receiver => {
            gradient
                * (USUAL_RIVER / areas[cell] as f32).sqrt().sqrt()
                * grid.distance(cell, receiver as usize)
        }
    });
    for (cell, receiver) in network.links().rev() {
        graded[cell] = heights[cell].max(graded[receiver].max(0.0) + graded[cell]);
    }

    let in_basin = |cell: usize| graded[cell] > heights[cell];
    let mut room = grid.map(|cell| (graded[cell] - heights[cell]) * grid.area(cell));
    let mut filled = vec![0.0; grid.cells()];
    for (cell, receiver) in network.links() {
        if in_basin(cell) && in_basin(receiver) {
            room[receiver] += room[cell];
        } else if in_basin(cell) {
            filled[cell] = (loads[cell] / room[cell]).min(1.0);
            loads[cell] = (loads[cell] - room[cell]).max(0.0);
        }
        loads[receiver] += std::mem::take(&mut loads[cell]);
    }
    for (cell, receiver) in network.links().rev() {
        if in_basin(receiver) {
            filled[cell] = filled[receiver];
        }
    }
    grid.map(|cell| heights[cell] + filled[cell] * (graded[cell] - heights[cell]))
}
