//! Interpolation between cell centres that shows no facets.
//!
//! Each triangle of centres carries a cubic patch whose slope is continuous across its sides
//! (the hybrid patch of Foley and Opitz 1992). Slopes are limited so that a peak stays the peak,
//! and a shelf beside a trench throws up no false island.

use glam::{DVec3, Vec3};

use crate::{Grid, Triangle};

/// A layer that can be read at any point. It passes through every cell's value.
pub struct Smooth<'a> {
    grid: &'a Grid,
    values: &'a [f32],
    gradients: Vec<Vec3>,
    range: (f32, f32),
}

/// The control values of one triangle. Neighbouring points mostly share it.
struct Patch {
    cells: [usize; 3],
    corners: [f32; 3],
    /// A third of the way from each corner to the next, and to the one before.
    ahead: [f32; 3],
    behind: [f32; 3],
    /// The middle value that makes the side opposite each corner smooth.
    middles: [f32; 3],
}

impl<'a> Smooth<'a> {
    /// Prepares `values`, a layer on `grid`.
    pub fn new(grid: &'a Grid, values: &'a [f32]) -> Self {
        let gradients = grid.map(|cell| limited_gradient(grid, values, cell));
        let range = values.iter().fold((f32::MAX, f32::MIN), |(a, b), &v| (a.min(v), b.max(v)));
        Self { grid, values, gradients, range }
    }

    /// The value at `point`.
    pub fn at(&self, point: DVec3) -> f32 {
        self.reader()(point)
    }

    /// As [`Self::at`], but quicker along a line of close points.
    pub fn reader(&self) -> impl FnMut(DVec3) -> f32 {
        let mut last: Option<Patch> = None;
        move |point| {
            let Triangle { cells, weights } = self.grid.locate(point);
            last.take_if(|patch| patch.cells != cells);
            let value = last.get_or_insert_with(|| self.patch(cells)).at(weights);
            value.max(self.range.0).min(self.range.1)
        }
    }

    #[inline]
    fn patch(&self, cells: [usize; 3]) -> Patch {
        let points = cells.map(|cell| self.grid.position(cell));
        let corners = cells.map(|cell| self.values[cell]);
        let towards = |turn: usize| {
            [0, 1, 2].map(|corner| {
                let side = (points[(corner + turn) % 3] - points[corner]).as_vec3();
                corners[corner] + self.gradients[cells[corner]].dot(side) / 3.0
            })
        };
        let (ahead, behind) = (towards(1), towards(2));
        // Each makes the slope across its side vary linearly, so that both triangles agree on it.
        let middles = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| {
            (2.0 * (behind[a] + ahead[b]) + ahead[a] + behind[b] - corners[a] - corners[b]) / 4.0
        });
        Patch { cells, corners, ahead, behind, middles }
    }
}

impl Patch {
    #[inline]
    fn at(&self, weights: [f32; 3]) -> f32 {
        // Relative to one corner, so that level ground stays exactly level.
        let base = self.corners[0];
        let (mut rim, mut middle, mut total) = (0.0, 0.0, f32::MIN_POSITIVE);
        for corner in 0..3 {
            let [own, next, previous] = [0, 1, 2].map(|turn| weights[(corner + turn) % 3]);
            let sides =
                next * (self.ahead[corner] - base) + previous * (self.behind[corner] - base);
            rim += own * own * (own * (self.corners[corner] - base) + 3.0 * sides);
            middle += next * previous * (self.middles[corner] - base);
            total += next * previous;
        }
        base + rim + 6.0 * weights[0] * weights[1] * weights[2] * middle / total
    }
}

/// The least-squares gradient, shortened until no control value leaves the neighbours' range.
fn limited_gradient(grid: &Grid, values: &[f32], cell: usize) -> Vec3 {
    let (centre, ring) = (grid.position(cell), grid.ring(cell));
    let steps = ring.map(|other| (grid.position(other) - centre).as_vec3());
    let rises = ring.map(|other| values[other] - values[cell]);
    let (x, y) = grid.surface().up(centre).as_vec3().any_orthonormal_pair();

    let [mut xx, mut xy, mut yy, mut xz, mut yz] = [0.0_f64; 5];
    for side in 0..6 {
        let [dx, dy, dz] = [steps[side].dot(x), steps[side].dot(y), rises[side]].map(f64::from);
        (xx, xy, yy) = (xx + dx * dx, xy + dx * dy, yy + dy * dy);
        (xz, yz) = (xz + dx * dz, yz + dy * dz);
    }
    let determinant = xx * yy - xy * xy;
    let gradient = x * ((xz * yy - yz * xy) / determinant) as f32
        + y * ((yz * xx - xz * xy) / determinant) as f32;

    let (fall, rise) = rises.iter().fold((0.0_f32, 0.0_f32), |(a, b), &r| (a.min(r), b.max(r)));
    let reach = steps.iter().map(|step| gradient.dot(*step).abs() / 3.0).fold(0.0, f32::max);
    let room = rise.min(-fall);
    if reach > room { gradient * (room / reach) } else { gradient }
}
