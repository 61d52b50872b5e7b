//! Grows hillsides up from the streams, by one implicit step of the stream-power law (Braun and
//! Willett 2013) in which every node takes whichever neighbour leaves it lowest.
//!
//! A node lies between its receiver and a `top` that it would have without erosion, the nearer to
//! the receiver the more land it drains. It is always above its receiver, so there are no pits.

use std::hint::select_unpredictable;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use hexterra_grid::{NONE, greater, lesser, simd_level};

use crate::hexes::upstream_first;
use crate::plot::{Field, NODES, SIDE, field, filled, is_rim, row};

/// The height of a node that water has not yet found a way from.
pub const UNREACHED: f32 = 1e6;
/// Every step rises by at least this many metres a cell, which `f32` still tells on the highest ground.
const LEAST_RISE: f32 = 0.004;
/// From a node to four of its neighbours. The other four lie opposite.
pub const AHEAD: [usize; 4] = [1, SIDE - 1, SIDE, SIDE + 1];
/// Ways longer than this many nodes are not followed to their end.
const MOST_SWEEPS: usize = 24;

/// What holds a plot's hillsides, whatever their drainage.
pub struct Slopes {
    /// From each node to those [`AHEAD`], in cells.
    pub lengths: [Field; 4],
    /// The most metres that it rises in a cell.
    pub steepest: Field,
    /// The height that it is never below. That of a stream's node is its bed.
    pub least: Field,
    /// The same for a stream's node, and otherwise [`UNREACHED`].
    pub beds: Field,
    /// Below this height it lies under water, and needs no receiver.
    pub water: Field,
}

/// What erosion would make of each node.
pub struct Erosion {
    pub top: Field,
    /// In cells: a step of this length rises half of the way to the top.
    pub power: Field,
}

/// Who drains into whom.
pub struct Tree {
    pub receivers: Box<[u32; NODES]>,
    /// The way to its receiver, in cells.
    pub lengths: Field,
    /// The nodes that have a receiver, each before it.
    pub upstream_first: Vec<u32>,
    /// The nodes that drain through it, itself included.
    pub areas: Field,
}

/// The height of a node that drains over `length` cells to one at `below`.
#[inline(always)]
fn above(below: f32, length: f32, top: f32, power: f32, steepest: f32) -> f32 {
    below + length * greater(lesser((top - below) / (length + power), steepest), LEAST_RISE)
}

/// What its neighbours offer to each node of one row.
struct Offers<'a> {
    slopes: &'a Slopes,
    erosion: &'a Erosion,
    heights: &'a Field,
    first: usize,
}

impl<'a> Offers<'a> {
    #[inline(always)]
    fn new(slopes: &'a Slopes, erosion: &'a Erosion, heights: &'a Field, first: usize) -> Self {
        assert!((2 * SIDE..NODES - 2 * SIDE).contains(&first), "the rim's rows are left out");
        Self { slopes, erosion, heights, first }
    }

    /// For the nodes from the column `x` and each neighbour: the way to it, its length, and the
    /// height that draining there would give, as [`above`] has it.
    #[inline(always)]
    fn each<S: Simd>(&self, simd: S, x: usize, mut take: impl FnMut(isize, S::f32s, S::f32s)) {
        let Self { slopes, erosion, heights, first } = *self;
        let top = lanes(simd, row(&erosion.top, first), x);
        let power = lanes(simd, row(&erosion.power, first), x);
        let steepest = lanes(simd, row(&slopes.steepest, first), x);
        for line in 0..AHEAD.len() {
            for way in [AHEAD[line] as isize, -(AHEAD[line] as isize)] {
                let other = first.wrapping_add_signed(way);
                let below = lanes(simd, row(heights, other), x);
                let length = lanes(simd, row(&slopes.lengths[line], first.min(other)), x);
                let rise = ((top - below) / (length + power)).min(steepest).max(LEAST_RISE);
                take(way, length, below + length * rise);
            }
        }
    }

    /// The row's heights, if each node takes the best.
    #[inline(always)]
    fn lowest<S: Simd>(&self, simd: S) -> [f32; SIDE] {
        let mut lowered = [0.0; SIDE];
        for x in (0..SIDE).step_by(S::f32s::LEN) {
            let mut best = lanes(simd, row(self.heights, self.first), x);
            self.each(
                simd,
                x,
                #[inline(always)]
                |_, _, offer| best = best.min(offer),
            );
            let least = lanes(simd, row(&self.slopes.least, self.first), x);
            best.max(least).store_slice(&mut lowered[x..][..S::f32s::LEN]);
        }
        lowered
    }

    /// Sets the row's `receivers`, and the `lengths` of the ways to them.
    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, receivers: &mut [u32], lengths: &mut [f32]) {
        let Self { slopes, heights, first, .. } = *self;
        let columns = S::u32s::from_fn(simd, |lane| lane as u32);
        for x in (0..SIDE).step_by(S::f32s::LEN) {
            let mut best = S::f32s::splat(simd, UNREACHED);
            let mut ways = S::u32s::splat(simd, 0);
            let mut shortest = S::f32s::splat(simd, 1.0);
            self.each(
                simd,
                x,
                #[inline(always)]
                |way, length, offer| {
                    let is_better = offer.simd_lt(best);
                    ways = is_better.select(S::u32s::splat(simd, way as u32), ways);
                    shortest = is_better.select(length, shortest);
                    best = best.min(offer);
                },
            );
            let own = lanes(simd, row(heights, first), x);
            let is_no_bed = lanes(simd, row(&slopes.beds, first), x).simd_ge(UNREACHED);
            let drains = best.simd_le(own) & own.simd_lt(UNREACHED) & is_no_bed;
            let found =
                drains.select(columns + ways + (first + x) as u32, S::u32s::splat(simd, NONE));
            found.store_slice(&mut receivers[x..][..S::f32s::LEN]);
            shortest.store_slice(&mut lengths[x..][..S::f32s::LEN]);
        }
    }
}

/// As many values as the widest vectors hold, from the column `x` on.
#[inline(always)]
fn lanes<S: Simd>(simd: S, row: &[f32; SIDE], x: usize) -> S::f32s {
    S::f32s::from_slice(simd, &row[x..][..S::f32s::LEN])
}

impl Slopes {
    /// The heights of the nodes that need no receiver.
    fn bases(&self, erosion: &Erosion) -> Field {
        field(|node| {
            let top = erosion.top[node];
            let own = if top < self.water[node] { top } else { UNREACHED };
            greater(lesser(own, self.beds[node]), self.least[node])
        })
    }

    /// Heights, from nothing. A node that is cut off from all water lies at its top.
    pub fn grow(&mut self, erosion: &Erosion) -> Field {
        let mut heights = self.bases(erosion);
        let is_lost = |node: usize, heights: &Field| (heights[node] >= UNREACHED) & !is_rim(node);
        for sweep in 0..MOST_SWEEPS {
            self.sweep(erosion, &mut heights, sweep % 2 == 1);
            if sweep >= 5 && !(0..NODES).any(|node| is_lost(node, &heights)) {
                return heights;
            }
        }
        for node in 0..NODES {
            if is_lost(node, &heights) {
                heights[node] = erosion.top[node];
                self.water[node] = UNREACHED;
            }
        }
        heights
    }

    /// Heights along the ways of `tree`, and then by any better ones near them.
    pub fn regrow(&self, erosion: &Erosion, tree: &Tree) -> Field {
        let bases = self.bases(erosion);
        // A node that was under water may have come out of it.
        let mut heights = field(|node| {
            let is_root = (tree.receivers[node] == NONE) & (bases[node] >= UNREACHED);
            select_unpredictable(is_root, greater(erosion.top[node], self.least[node]), bases[node])
        });
        for (node, to) in tree.links().rev() {
            let (top, power) = (erosion.top[node], erosion.power[node]);
            let height = above(heights[to], tree.lengths[node], top, power, self.steepest[node]);
            heights[node] = greater(lesser(height, heights[node]), self.least[node]);
        }
        for is_upward in [false, true] {
            self.sweep(erosion, &mut heights, is_upward);
        }
        heights
    }

    /// Lowers each node to the best that its neighbours offer, a row at a time.
    fn sweep(&self, erosion: &Erosion, heights: &mut Field, is_upward: bool) {
        dispatch!(simd_level(), simd => {
            for step in 2..SIDE - 2 {
                let first = SIDE * if is_upward { SIDE - 1 - step } else { step };
                let lowered = Offers::new(self, erosion, heights, first).lowest(simd);
                heights[first..][..SIDE].copy_from_slice(&lowered);
            }
        });
    }

    /// The drainage of `heights`.
    pub fn tree(&self, erosion: &Erosion, heights: &Field) -> Tree {
        let mut receivers = filled(NONE);
        let mut lengths = filled(1.0);
        dispatch!(simd_level(), simd => {
            for first in (2..SIDE - 2).map(|row| row * SIDE) {
                let offers = Offers::new(self, erosion, heights, first);
                offers.choose(simd, &mut receivers[first..][..SIDE], &mut lengths[first..][..SIDE]);
            }
        });
        let upstream_first = upstream_first(&receivers[..]);
        let mut areas = filled(1.0);
        for &node in &upstream_first {
            areas[receivers[node as usize] as usize] += areas[node as usize];
        }
        Tree { receivers, lengths, upstream_first, areas }
    }

    /// The heights that `tree` gives if no slope is limited, and how much each gains when the tops
    /// rise by `hardness`.
    pub fn response(&self, erosion: &Erosion, tree: &Tree, hardness: &Field) -> [Field; 2] {
        let is_bed = |node: usize| self.beds[node] < UNREACHED;
        let mut heights =
            field(|node| select_unpredictable(is_bed(node), self.beds[node], erosion.top[node]));
        let mut gains = field(|node| select_unpredictable(is_bed(node), 0.0, hardness[node]));
        let shares = field(|node| tree.lengths[node] / (tree.lengths[node] + erosion.power[node]));
        for (node, to) in tree.links().rev() {
            heights[node] = heights[to] + (heights[node] - heights[to]) * shares[node];
            gains[node] = gains[to] + (gains[node] - gains[to]) * shares[node];
        }
        [heights, gains]
    }
}

impl Tree {
    /// Each node that has a receiver, and that receiver, from upstream down.
    pub fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.upstream_first
            .iter()
            .map(|&node| (node as usize, self.receivers[node as usize] as usize))
    }
}
