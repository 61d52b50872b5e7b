//! Grows hillsides up from the streams, by one implicit step of the stream-power law (Braun and
//! Willett 2013) in which every node takes whichever neighbour leaves it lowest.
//!
//! A node lies between its receiver and a `top` that it would have without erosion, the nearer to
//! the receiver the more land it drains. It is always above its receiver, so there are no pits.

use hexterra_grid::{NONE, widest};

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
    pub receivers: Vec<u32>,
    /// The way to its receiver, in cells.
    pub lengths: Field,
    /// The nodes that have a receiver, each before it.
    pub upstream_first: Vec<u32>,
    /// The nodes that drain through it, itself included.
    pub areas: Field,
}

#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The height of a node that drains over `length` cells to one at `below`.
#[inline(always)]
fn above(below: f32, length: f32, top: f32, power: f32, steepest: f32) -> f32 {
    below + length * greater(lesser((top - below) / (length + power), steepest), LEAST_RISE)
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
            if is_root { greater(erosion.top[node], self.least[node]) } else { bases[node] }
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
        widest(
            #[inline(always)]
            || {
                for step in 2..SIDE - 2 {
                    let first = SIDE * if is_upward { SIDE - 1 - step } else { step };
                    let mut best = *row(heights, first);
                    self.offers(erosion, heights, first, |x, _, _, offer| {
                        best[x] = lesser(best[x], offer)
                    });
                    let least = row(&self.least, first);
                    for x in 0..SIDE {
                        heights[first + x] = greater(best[x], least[x]);
                    }
                }
            },
        );
    }

    /// For each node of the row from `first` and each neighbour: its column, the way to the
    /// neighbour, its length, and the height that draining there would give.
    #[inline(always)]
    fn offers(
        &self,
        erosion: &Erosion,
        heights: &Field,
        first: usize,
        mut take: impl FnMut(usize, i32, f32, f32),
    ) {
        let [top, power, steepest] =
            [row(&erosion.top, first), row(&erosion.power, first), row(&self.steepest, first)];
        for side in 0..8 {
            let ahead = AHEAD[side / 2];
            let other = if side % 2 == 0 { first + ahead } else { first - ahead };
            let below = row(heights, other);
            let lengths = row(&self.lengths[side / 2], first.min(other));
            for x in 0..SIDE {
                let offer = above(below[x], lengths[x], top[x], power[x], steepest[x]);
                take(x, other as i32 - first as i32, lengths[x], offer);
            }
        }
    }

    /// The drainage of `heights`.
    pub fn tree(&self, erosion: &Erosion, heights: &Field) -> Tree {
        let mut receivers = vec![NONE; NODES];
        let mut lengths = filled(1.0);
        widest(
            #[inline(always)]
            || {
                for first in (2..SIDE - 2).map(|row| row * SIDE) {
                    let mut best = [UNREACHED; SIDE];
                    let mut ways = [0; SIDE];
                    let mut shortest = [1.0; SIDE];
                    self.offers(erosion, heights, first, |x, way, length, offer| {
                        let is_better = offer < best[x];
                        ways[x] = if is_better { way } else { ways[x] };
                        shortest[x] = if is_better { length } else { shortest[x] };
                        best[x] = lesser(offer, best[x]);
                    });
                    let (own, beds) = (row(heights, first), row(&self.beds, first));
                    let out = &mut receivers[first..][..SIDE];
                    for x in 0..SIDE {
                        let drains =
                            (best[x] <= own[x]) & (own[x] < UNREACHED) & (beds[x] >= UNREACHED);
                        out[x] = if drains { ((first + x) as i32 + ways[x]) as u32 } else { NONE };
                    }
                    lengths[first..][..SIDE].copy_from_slice(&shortest);
                }
            },
        );
        let upstream_first = upstream_first(&receivers);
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
            field(|node| if is_bed(node) { self.beds[node] } else { erosion.top[node] });
        let mut gains = field(|node| if is_bed(node) { 0.0 } else { hardness[node] });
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
