//! Joins the basins of pits to the outlets over their lowest passes (Cordonnier, Bovy and Braun 2019).
//!
//! The passes that water takes form the minimum spanning tree of the graph of basins, which
//! Borůvka's algorithm finds without sorting, and without a priority queue over cells.

use hexterra_grid::{Grid, NONE};
use hexterra_kernels::hash;
use hexterra_kernels::rank::sortable;
use rayon::prelude::*;

use crate::network::upstream_first;

/// The basin of all that drains to an outlet. Pits' basins count on from it.
const DRAINED: u32 = 0;

/// Two neighbours in different basins.
#[derive(Clone, Copy)]
struct Pass {
    /// By height. Ties break by a hash of the cells, or level ground would drain in straight lines.
    rank: u64,
    cells: [u32; 2],
    /// The groups of joined basins that it lies between.
    groups: [u32; 2],
}

/// Gives each of `pits` a way out, by reversing the receivers from it up to its pass.
pub fn connect(grid: &Grid, heights: &[f32], pits: &[usize], receivers: &mut [u32]) {
    let mut basin = vec![DRAINED; grid.cells()];
    pits.iter().zip(1..).for_each(|(&pit, number)| basin[pit] = number);
    for &cell in upstream_first(receivers).iter().rev() {
        basin[cell as usize] = basin[receivers[cell as usize] as usize];
    }

    let mut crossings: Vec<Vec<[u32; 2]>> = vec![Vec::new(); pits.len() + 1];
    for [a, b] in spanning_tree(passes(grid, heights, &basin), pits.len() + 1) {
        crossings[basin[a as usize] as usize].push([a, b]);
        crossings[basin[b as usize] as usize].push([b, a]);
    }
    let mut pending = vec![(DRAINED, DRAINED)];
    while let Some((here, came_from)) = pending.pop() {
        for &[below, above] in &crossings[here as usize] {
            if basin[above as usize] != came_from {
                pending.push((basin[above as usize], here));
                let (mut cell, mut receiver) = (above, below);
                while cell != NONE {
                    (receiver, cell) =
                        (cell, std::mem::replace(&mut receivers[cell as usize], receiver));
                }
            }
        }
    }
}

fn passes(grid: &Grid, heights: &[f32], basin: &[u32]) -> Vec<Pass> {
    let from = |cell: usize| {
        let lower_basins =
            grid.ring(cell).into_iter().filter(move |&other| basin[other] < basin[cell]);
        lower_basins.map(move |other| {
            let height = sortable(heights[cell].max(heights[other]));
            Pass {
                rank: u64::from(height) << 32 | hash::mix(cell as u64, other as u64) >> 32,
                cells: [cell as u32, other as u32],
                groups: [basin[cell], basin[other]],
            }
        })
    };
    (0..grid.cells())
        .into_par_iter()
        .filter(|&cell| basin[cell] != DRAINED)
        .flat_map_iter(from)
        .collect()
}

/// Each round, every group of basins joins the one across its lowest pass.
fn spanning_tree(mut passes: Vec<Pass>, basins: usize) -> Vec<[u32; 2]> {
    let mut tree = Vec::with_capacity(basins);
    let mut joined_to: Vec<u32> = (0..basins as u32).collect();
    while !passes.is_empty() {
        let mut lowest = vec![(u64::MAX, usize::MAX); basins];
        for (index, pass) in passes.iter().enumerate() {
            for group in pass.groups {
                if pass.rank < lowest[group as usize].0 {
                    lowest[group as usize] = (pass.rank, index);
                }
            }
        }
        for pass in lowest.iter().filter_map(|&(_, index)| passes.get(index)) {
            let [a, b] = pass.groups.map(|group| root(&mut joined_to, group));
            if a != b {
                joined_to[a.max(b) as usize] = a.min(b);
                tree.push(pass.cells);
            }
        }
        // A group is always joined to a lower one, so one ascending sweep flattens them all.
        (0..basins).for_each(|group| joined_to[group] = joined_to[joined_to[group] as usize]);
        passes.retain_mut(|pass| {
            pass.groups = pass.groups.map(|group| joined_to[group as usize]);
            pass.groups[0] != pass.groups[1]
        });
    }
    tree
}

fn root(joined_to: &mut [u32], mut group: u32) -> u32 {
    while joined_to[group as usize] != group {
        joined_to[group as usize] = joined_to[joined_to[group as usize] as usize];
        group = joined_to[group as usize];
    }
    group
}
