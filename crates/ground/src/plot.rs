//! The patch of lattice on which a tile is made: the tile, and a margin that is thrown away.

use std::fmt::Debug;

use glam::{DVec2, DVec3, Vec2};
use hexterra_grid::widest;
use hexterra_kernels::hash;

use crate::faces::{Address, Faces, TILE};

/// Wide enough that neighbouring tiles all but agree where they meet.
pub const MARGIN: usize = 16;
/// Nodes along a side, and in all.
pub const SIDE: usize = TILE as usize + 2 * MARGIN;
pub const NODES: usize = SIDE * SIDE;

/// No level with finer cells than this many metres has new valleys. Real ones begin some 150 m below a crest.
pub const SMALLEST_VALLEY_CELL: f32 = 55.0;

/// The [`blur`] within which a level keeps the mean of the last: a deviation of 1.6 cells.
pub const NEIGHBOURHOOD: &[usize] = &[1, 2];

/// A value for each node, row by row.
pub type Field = Box<[f32; NODES]>;

/// A field made from each node's index, with the widest vectors. A branch that reads another field
/// stops them, so choose with [`std::hint::select_unpredictable`].
#[inline(always)]
pub fn field(value: impl Fn(usize) -> f32) -> Field {
    let mut values = filled(0.0);
    update(
        &mut values,
        #[inline(always)]
        |node, _| value(node),
    );
    values
}

/// As [`field`], in place, and from each node's own value too.
#[inline(always)]
pub fn update(values: &mut Field, value: impl Fn(usize, f32) -> f32) {
    widest(
        #[inline(always)]
        || {
            for node in 0..NODES {
                values[node] = value(node, values[node]);
            }
        },
    );
}

pub fn filled<T: Clone + Debug>(value: T) -> Box<[T; NODES]> {
    vec![value; NODES].try_into().expect("it is that long")
}

/// Blurs with the weights 1, 2, 1 once for each of `strides`, which adds half its square to the variance.
/// The rim is left wrong.
pub fn blur(mut values: Field, strides: &[usize]) -> Field {
    let mut spare = values.clone();
    for offset in strides.iter().flat_map(|stride| [*stride, stride * SIDE]) {
        widest(
            #[inline(always)]
            || {
                let around = values.iter().zip(&values[offset..]).zip(&values[2 * offset..]);
                for (out, ((before, own), after)) in spare[offset..].iter_mut().zip(around) {
                    *out = 0.25 * (before + after) + 0.5 * own;
                }
            },
        );
        std::mem::swap(&mut values, &mut spare);
    }
    values
}

/// Whether a node is one of the two outermost, which take no part in the drainage.
#[inline(always)]
pub fn is_rim(node: usize) -> bool {
    let inner = 2..SIDE as u32 - 2;
    !(inner.contains(&(node as u32 % SIDE as u32)) & inner.contains(&(node as u32 / SIDE as u32)))
}

/// A node's column and row.
#[inline(always)]
pub fn home(node: usize) -> Vec2 {
    Vec2::new((node as u32 % SIDE as u32) as f32, (node as u32 / SIDE as u32) as f32)
}

/// Places on it are counted in cells from its first node.
pub struct Plot {
    pub address: Address,
    pub faces: Faces,
    /// The usual side of a cell, in metres.
    pub cell: f32,
    /// The place of the first node on the face.
    pub corner: DVec2,
    /// Of its random numbers.
    pub key: u64,
}

impl Plot {
    pub fn new(faces: Faces, address: Address, key: u64) -> Self {
        let key = hash::mix(key, u64::from(address.level) << 8 | u64::from(address.face));
        let corner = address.corner() - MARGIN as f64;
        Self { address, faces, cell: faces.cell() as f32, corner, key }
    }

    pub fn has_valleys(&self) -> bool {
        self.cell > SMALLEST_VALLEY_CELL
    }

    pub fn point(&self, place: Vec2) -> DVec3 {
        self.faces.point(self.address.face, self.corner + place.as_dvec2())
    }

    /// Those of every `stride`th node, `count` each way and row by row.
    pub fn lattice(&self, stride: usize, count: usize) -> Vec<DVec3> {
        self.faces.lattice(self.address.face, self.corner, stride, count)
    }

    pub fn places(&self, points: impl Iterator<Item = DVec3>) -> Vec<Vec2> {
        let places = self.faces.places(self.address.face, &Vec::from_iter(points));
        places.into_iter().map(|place| (place - self.corner).as_vec2()).collect()
    }

    /// Whether its tile is the one that holds `place`.
    pub fn owns(&self, place: Vec2) -> bool {
        let inset = TILE as f32 / 2.0 - (place - SIDE as f32 / 2.0).abs().max_element();
        // On the edge itself, all plots must agree.
        if inset.abs() < 0.01 {
            self.faces.owner(self.point(place)) == self.address
        } else {
            inset > 0.0
        }
    }

    /// A number for `node` that no other has, and that is the same in every plot that holds it.
    pub fn id(&self, node: usize) -> u64 {
        let place = self.corner + home(node).as_dvec2();
        hash::mix(hash::mix(self.key, place.x as i64 as u64), place.y as i64 as u64)
    }

    /// For each node, an even draw from -1 to 1, which is the same in every plot that holds it.
    pub fn draws(&self, purpose: u64) -> Field {
        let mut draws = filled(0.0);
        let first = self.corner.x as i64 as u32;
        for (row, draws) in (self.corner.y as i64..).zip(draws.as_chunks_mut::<SIDE>().0) {
            let key = hash::mix(hash::mix(self.key, purpose), row as u64);
            widest(
                #[inline(always)]
                || {
                    for (column, draw) in draws.iter_mut().enumerate() {
                        let bits = hash::mix_narrow(key, first.wrapping_add(column as u32));
                        *draw = bits as i32 as f32 * (1.0 / 2_147_483_648.0);
                    }
                },
            );
        }
        draws
    }

    /// Smooth noise with a deviation of 1, whose waves are about four cells long.
    pub fn ripples(&self, purpose: u64) -> Field {
        let mut soft = blur(self.draws(purpose), &[1]);
        update(&mut soft, |_, value| value * 4.62);
        soft
    }
}

/// A row's worth of values, from the node `first`.
#[inline(always)]
pub fn row(values: &Field, first: usize) -> &[f32; SIDE] {
    values[first..].first_chunk().expect("the rim's rows are left out")
}

/// For each node, the value of the one `offset` further on.
pub fn shifted(values: &Field, offset: isize) -> Field {
    let [from, to] = [offset.max(0) as usize, (-offset).max(0) as usize];
    let parts = [&values[..to], &values[from..NODES - to], &values[NODES - from..]];
    parts.concat().try_into().expect("it is as long")
}

/// The rise over one cell along a row, and along a column.
pub fn rises(heights: &Field) -> [Field; 2] {
    [1, SIDE as isize].map(|offset| {
        let [mut rises, before] = [offset, -offset].map(|offset| shifted(heights, offset));
        update(
            &mut rises,
            |node, after| if is_rim(node) { 0.0 } else { 0.5 * (after - before[node]) },
        );
        rises
    })
}
