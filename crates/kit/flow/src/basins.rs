//! Joins the basins of pits to the outlets over their lowest passes (Cordonnier, Bovy and Braun 2019).
//!
//! The passes that water takes form the minimum spanning tree of the graph of basins, which
//! Borůvka's algorithm finds without sorting, and without a priority queue over cells.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use hexterra_grid::{Grid, NONE, parallel, stretches};
use hexterra_kernels::hash;
use hexterra_kernels::rank::sortable;

/// The basin of all that drains to an outlet. Pits' basins count on from it.
const DRAINED: u32 = 0;

/// Cells that one task takes. It is fixed, so that ties break alike on any number of threads.
const PART: usize = 1 << 14;
/// The pairs of basins whose lowest pass a task keeps at hand, as a power of two.
const RECENT_BITS: u32 = 10;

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
    let basin = label(receivers, pits);
    let tree = spanning_tree(passes(grid, heights, &basin), pits.len() + 1);
    // Each basin's crossings, as a list that is linked through `later`.
    let crossing =
        |index: u32| [index & 1, !index & 1].map(|end| tree[index as usize / 2][end as usize]);
    let mut first = vec![NONE; pits.len() + 1];
    let link = |index: u32| {
        std::mem::replace(&mut first[basin[crossing(index)[0] as usize] as usize], index)
    };
    let later: Vec<u32> = (0..2 * tree.len() as u32).map(link).collect();

    let mut pending = vec![(DRAINED, DRAINED)];
    while let Some((here, came_from)) = pending.pop() {
        let mut index = first[here as usize];
        while index != NONE {
            let [below, above] = crossing(index);
            index = later[index as usize];
            if basin[above as usize] != came_from {
                pending.push((basin[above as usize], here));
                let mut cell = above;
                let mut receiver = below;
                while cell != NONE {
                    (receiver, cell) =
                        (cell, std::mem::replace(&mut receivers[cell as usize], receiver));
                }
            }
        }
    }
}

/// Each cell's basin. In every round a cell looks twice as far downstream, until it sees a basin.
/// Threads may see one another's progress early or late, but the end is the same.
fn label(receivers: &[u32], pits: &[usize]) -> Vec<u32> {
    // Basins are numbered after the cells here, and each leads to itself.
    let cells = receivers.len() as u32;
    let mut ahead = parallel::from_blocks(receivers.len() + 1 + pits.len(), &|first, ahead| {
        let receivers = receivers.get(first..).unwrap_or_default();
        for (ahead, &receiver) in ahead.iter_mut().zip(receivers) {
            *ahead = receiver.min(cells + DRAINED);
        }
    });
    ahead[receivers.len()..].iter_mut().zip(cells..).for_each(|(ahead, basin)| *ahead = basin);
    pits.iter().zip(cells + 1..).for_each(|(&pit, basin)| ahead[pit] = basin);
    let ahead = Vec::from_iter(ahead.into_iter().map(AtomicU32::new));

    let look_further = |mut looking: Vec<u32>| {
        let mut kept = 0;
        for index in 0..looking.len() {
            let seen = &ahead[looking[index] as usize];
            let further = ahead[seen.load(Relaxed) as usize].load(Relaxed);
            seen.store(further, Relaxed);
            looking[kept] = looking[index];
            kept += usize::from(further < cells);
        }
        looking.truncate(kept);
        looking
    };
    let flowing = |(part, receivers): (usize, &[u32])| {
        let mut flowing = Vec::with_capacity(PART);
        for stretch in stretches(receivers, |receiver| receiver != NONE) {
            flowing.extend(stretch.map(|i| (part * PART + i) as u32));
        }
        flowing
    };
    let mut unfinished =
        parallel::map(receivers.chunks(PART).enumerate(), |part| look_further(flowing(part)));
    while unfinished.iter().any(|looking| !looking.is_empty()) {
        unfinished = parallel::map(
            unfinished.into_iter().filter(|looking| !looking.is_empty()),
            look_further,
        );
    }
    let mut basins = Vec::from_iter(ahead.into_iter().map(AtomicU32::into_inner));
    basins.truncate(receivers.len());
    parallel::in_parts(&mut basins, PART, |_, part| {
        part.iter_mut().for_each(|seen| *seen -= cells)
    });
    basins
}

/// The lowest pass between each two basins that touch, and a few higher ones.
fn passes(grid: &Grid, heights: &[f32], basin: &[u32]) -> Vec<Pass> {
    let mut sides_to_lower_basins = vec![0_u8; grid.cells()];
    grid.stencil_where(
        (basin, |basin| basin != DRAINED),
        &mut sides_to_lower_basins,
        #[inline(always)]
        |span, out| {
            let own = span.own(basin);
            let around = span.around(basin);
            let out = &mut out[..own.len()];
            for i in 0..own.len() {
                let mut sides = 0;
                for side in 0..6 {
                    sides |= u32::from(around[side][i] < own[i]) << side;
                }
                out[i] = sides as u8;
            }
        },
    );
    let within = |(part, sides): (usize, &[u8])| {
        let unused = Pass { rank: u64::MAX, cells: [NONE; 2], groups: [NONE; 2] };
        let mut recent = vec![unused; 1 << RECENT_BITS];
        let mut found = Vec::new();
        for (cell, side) in set_bits(sides).map(|(i, side)| (part * PART + i, side)) {
            let other = grid.across(cell, side);
            let pass = Pass {
                rank: u64::from(sortable(heights[cell].max(heights[other]))) << 32
                    | u64::from(hash::mix_narrow(cell as u64, side as u32)),
                cells: [cell as u32, other as u32],
                groups: [basin[cell], basin[other]],
            };
            let slot = (pass.groups[0] ^ pass.groups[1].rotate_left(16)).wrapping_mul(0x9e37_79b9);
            let held = &mut recent[(slot >> (32 - RECENT_BITS)) as usize];
            if held.groups != pass.groups {
                found
                    .extend(Some(std::mem::replace(held, pass)).filter(|old| old.cells[0] != NONE));
            } else if pass.rank < held.rank {
                *held = pass;
            }
        }
        found.extend(recent.into_iter().filter(|pass| pass.cells[0] != NONE));
        found
    };
    parallel::map(sides_to_lower_basins.chunks(PART).enumerate(), within).concat()
}

/// The byte and the bit of each bit that is set, read eight bytes at a time.
fn set_bits(bytes: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let (eights, rest) = bytes.as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = eights.iter().map(|&eight| u64::from_le_bytes(eight)).chain([last]);
    words.enumerate().filter(|&(_, word)| word != 0).flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
            word &= word - 1;
            Some((8 * index + bit / 8, bit % 8))
        })
    })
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
