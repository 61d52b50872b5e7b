//! Takes a plot's nodes off the lattice, so that no valley follows it, and brings their heights back.

use glam::Vec2;
use hexterra_grid::NONE;

use crate::character::Characters;
use crate::plot::{Field, NODES, SIDE, field, filled, home, is_rim, shifted};
use crate::site::{Land, Site};
use crate::slopes::{AHEAD, UNREACHED};
use crate::streams::Beside;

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
    /// The stream that it lies on.
    pub streams: Vec<u32>,
    /// That stream's height there, or else [`UNREACHED`].
    pub beds: Field,
    /// The height of the nearest stream, within [`BANKS`] of one.
    pub banks: Field,
}

impl Nodes {
    pub fn new(site: &Site<'_>, land: &Land) -> Self {
        let [x, y] = [0, 1].map(|axis| {
            let draws = site.plot.draws(axis as u64);
            field(|node| home(node)[axis] + JITTER * draws[node])
        });
        let mut nodes = Self {
            x,
            y,
            streams: vec![NONE; NODES],
            beds: filled(UNREACHED),
            banks: filled(f32::MIN),
        };
        let mut nearest = filled(f32::MAX);
        for (index, stream) in site.streams.iter().enumerate() {
            let water = stream.water.max(ON_STREAM);
            stream.beside(stream.water + BANKS, |Beside { node, foot, distance, bed }| {
                if distance >= nearest[node]
                    || land.heights[node] < bed.min(land.water[node])
                    || is_rim(node)
                {
                    return;
                }
                nearest[node] = distance;
                nodes.banks[node] = bed;
                if distance <= water {
                    (nodes.streams[node], nodes.beds[node]) = (index as u32, bed);
                }
                if distance <= ON_STREAM {
                    (nodes.x[node], nodes.y[node]) = foot.into();
                }
            });
        }
        nodes
    }

    #[inline(always)]
    pub fn place(&self, node: usize) -> Vec2 {
        Vec2::new(self.x[node], self.y[node])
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

    /// From values at the nodes to values on the lattice.
    pub fn gather(&self, values: &Field) -> Field {
        let mut sums = filled(0.0);
        let mut totals = filled(1e-6);
        for offset in
            [0, 1, -1].into_iter().flat_map(|row| [0, 1, -1].map(|x| row * SIDE as isize + x))
        {
            let [x, y, values] = [&self.x, &self.y, values].map(|field| shifted(field, offset));
            let weights = field(|node| {
                let near = (1.0
                    - Vec2::new(x[node], y[node]).distance_squared(home(node)) / GATHERING)
                    .max(0.0);
                near * near * near
            });
            sums = field(|node| sums[node] + weights[node] * values[node]);
            totals = field(|node| totals[node] + weights[node]);
        }
        field(|node| sums[node] / totals[node])
    }
}
