//! Takes a plot's nodes off the lattice, so that no valley follows it, and brings their heights back.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::Vec2;
use hexterra_grid::{greater, simd_level, widest};

use crate::channel::Channel;
use crate::character::Characters;
use crate::plot::{Field, SIDE, field, filled, home, is_rim, row, shifted, update};
use crate::site::{Land, Site};
use crate::slopes::{AHEAD, UNREACHED};

/// The most that a node moves each way, in cells.
const JITTER: f32 = 0.42;
/// A node this many cells from a stream moves onto it. With less, a stream could slip between nodes.
const ON_STREAM: f32 = 0.62;
/// Ground this many cells from a stream is not worn below it, or the stream would be left on a dyke.
const BANKS: f32 = 1.7;
/// The square of the cells within which a node counts at a point of the lattice.
const GATHERING: f32 = 1.2;

/// The nodes of a plot, each moved off the lattice: onto a stream, or at random.
pub struct Nodes {
    x: Field,
    y: Field,
    /// The index of the stream that it lies on, or one that none has.
    streams: Field,
    /// That stream's height there, or else [`UNREACHED`].
    pub beds: Field,
    /// The height of the nearest stream, within [`BANKS`] of one.
    pub banks: Field,
}

impl Nodes {
    pub fn new(site: &Site<'_>, land: &Land) -> Self {
        let [x, y] = [0, 1].map(|axis| {
            let mut draws = site.plot.draws(axis as u64);
            update(&mut draws, |node, draw| home(node)[axis] + JITTER * draw);
            draws
        });
        let mut nodes = Self {
            x,
            y,
            streams: filled(f32::MAX),
            beds: filled(UNREACHED),
            banks: filled(f32::MIN),
        };
        // No stream comes nearer to the rim than this.
        let mut nearest = field(|node| if is_rim(node) { 0.0 } else { f32::MAX });
        dispatch!(simd_level(), simd => {
            for (index, stream) in site.streams.iter().enumerate() {
                let water = stream.water.max(ON_STREAM);
                stream.beside(simd, stream.water + BANKS, #[inline(always)] |near| {
                    let is_above = near.read(&land.heights).simd_ge(near.bed.min(near.read(&land.water)));
                    let is_nearest = near.distance.simd_lt(near.read(&nearest)) & is_above;
                    near.set_where(is_nearest, &mut nearest, near.distance);
                    near.set_where(is_nearest, &mut nodes.banks, near.bed);
                    let is_wet = is_nearest & near.distance.simd_le(water);
                    near.set_where(is_wet, &mut nodes.streams, f32x8::splat(simd, index as f32));
                    near.set_where(is_wet, &mut nodes.beds, near.bed);
                    let moves = is_nearest & near.distance.simd_le(ON_STREAM);
                    near.set_where(moves, &mut nodes.x, near.foot[0]);
                    near.set_where(moves, &mut nodes.y, near.foot[1]);
                });
            }
        });
        nodes
    }

    #[inline(always)]
    pub fn place(&self, node: usize) -> Vec2 {
        Vec2::new(self.x[node], self.y[node])
    }

    /// The channel that `node` lies on.
    pub fn channel<'a>(&self, site: &Site<'a>, node: usize) -> Option<&'a Channel> {
        site.streams.get(self.streams[node] as usize).map(|stream| stream.channel)
    }

    /// From each node to those ahead, in cells.
    pub fn lengths(&self, characters: &Characters) -> [Field; 4] {
        let xx = characters.spread(|character| character.metric[0]);
        let yy = characters.spread(|character| character.metric[1]);
        let xy = characters.spread(|character| character.metric[2]);
        AHEAD.map(|ahead| {
            let [x, y] = [&self.x, &self.y].map(|axis| shifted(axis, ahead as isize));
            field(|node| {
                let [x, y] = [x[node] - self.x[node], y[node] - self.y[node]];
                (x * x * xx[node] + y * y * yy[node] + 2.0 * x * y * xy[node] + 0.02).sqrt()
            })
        })
    }

    /// From values at the nodes to values on the lattice. The outermost nodes get 0.
    pub fn gather(&self, values: &Field) -> Field {
        let mut gathered = filled(0.0);
        widest(
            #[inline(always)]
            || {
                for first in (2..SIDE - 2).map(|y| y * SIDE) {
                    let mut sums = [0.0; SIDE];
                    let mut totals = [1e-6; SIDE];
                    for middle in [first, first + SIDE, first - SIDE] {
                        for other in [middle, middle + 1, middle - 1] {
                            let (x, y) = (row(&self.x, other), row(&self.y, other));
                            let values = row(values, other);
                            for i in 0..SIDE {
                                let home = Vec2::new(i as i32 as f32, (first / SIDE) as f32);
                                let squared = Vec2::new(x[i], y[i]).distance_squared(home);
                                let near = greater(1.0 - squared / GATHERING, 0.0);
                                let weight = near * near * near;
                                sums[i] += weight * values[i];
                                totals[i] += weight;
                            }
                        }
                    }
                    for i in 0..SIDE {
                        gathered[first + i] = sums[i] / totals[i];
                    }
                }
            },
        );
        gathered
    }
}
