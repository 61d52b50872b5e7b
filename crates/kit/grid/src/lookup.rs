//! From a point to its triangle on a globe: by its face, its place in that rhombus, and the lattice there.
//!
//! A batch takes each step for all its points in turn, so that the arithmetic vectorises.

use std::array::from_fn;
use std::sync::LazyLock;

use glam::DVec3;

use crate::faces::{lattice_weights, sines};
use crate::globe::Globe;
use crate::triangle::{ABREAST, BATCH, Points, Triangle, Triangles};
use crate::{ROUNDER_F64, widest};

/// Along a smooth curve only every so many points of a batch are located: the first, the last and six between.
pub const KNOT_GAP: usize = (BATCH - 1) / (KNOTS - 1);
const KNOTS: usize = 8;
/// For each knot, its weight at each point: Lagrange's polynomials.
static BETWEEN_KNOTS: LazyLock<[[f64; BATCH]; KNOTS]> = LazyLock::new(|| {
    let weight = |knot: usize, i: usize| {
        let at = i as f64 / KNOT_GAP as f64;
        let others = (0..KNOTS).filter(|&other| other != knot);
        others.map(|other| (at - other as f64) / (knot as f64 - other as f64)).product()
    };
    from_fn(|knot| from_fn(|i| weight(knot, i)))
});

/// A batch of places in the rhombi. Rows and columns are in cells.
struct Places {
    rhombi: [u32; BATCH],
    rows: [f64; BATCH],
    columns: [f64; BATCH],
}

impl Places {
    #[inline(always)]
    fn in_rhombus(rhombus: usize) -> Self {
        Self { rhombi: [rhombus as u32; BATCH], rows: [0.0; BATCH], columns: [0.0; BATCH] }
    }
}

impl Globe {
    #[inline]
    pub fn locate(&self, point: DVec3) -> Triangle {
        let (face, linear) = self.faces.under(point);
        let (row, column) = self.place(face as u32, sines(linear.x, linear.y, linear.z));
        let rhombus = face as u32 / 2;
        match self.regular_triangle(rhombus, row, column) {
            triangle if triangle.first_side != Triangle::ON_A_RIM => triangle,
            _ => self.triangle_on_a_rim(rhombus, row, column),
        }
    }

    /// The first `count` of `points`.
    pub fn locate_batch(&self, points: &Points, count: usize, out: &mut Triangles) {
        widest(
            #[inline(always)]
            || {
                let count = count.next_multiple_of(ABREAST).min(BATCH);
                let (faces, [mut a, mut b, mut c]) = self.faces_under(points, count);
                for i in 0..count {
                    (a[i], b[i], c[i]) = sines(a[i], b[i], c[i]);
                }
                let mut places = Places::in_rhombus(0);
                for i in 0..count {
                    places.rhombi[i] = faces[i] / 2;
                    (places.rows[i], places.columns[i]) = self.place(faces[i], (a[i], b[i], c[i]));
                }
                self.triangles(&places, count, out);
            },
        );
    }

    /// A whole batch along a smooth curve, from its `knots`. It declines unless all lies over one face.
    pub fn locate_between(&self, knots: &[DVec3; KNOTS], out: &mut Triangles) -> bool {
        let face = self.faces.under(knots[0]).0;
        let to_weights = self.faces.to_weights(face);
        let linear = knots.map(|knot| to_weights * knot);
        // The curve strays from its chords by far less than this.
        let bend = (linear[0] + linear[2] - 2.0 * linear[1]).abs().max_element();
        if !linear.iter().all(|weights| weights.min_element() > bend) {
            return false;
        }
        let between = &*BETWEEN_KNOTS;
        widest(
            #[inline(always)]
            || {
                let [mut rows, mut columns] = [[0.0; KNOTS]; 2];
                for (knot, DVec3 { x, y, z }) in linear.into_iter().enumerate() {
                    (rows[knot], columns[knot]) = self.place(face as u32, sines(x, y, z));
                }
                let mut places = Places::in_rhombus(face / 2);
                for i in 0..BATCH {
                    for knot in 0..KNOTS {
                        places.rows[i] += between[knot][i] * rows[knot];
                        places.columns[i] += between[knot][i] * columns[knot];
                    }
                }
                self.triangles(&places, BATCH, out);
            },
        );
        true
    }

    /// `count` cells of one row of `other`, from `first` on. All globes share their rhombi and the
    /// way that those are divided, so this takes no geometry.
    pub fn locate_cells_of(&self, other: &Self, first: usize, count: usize, out: &mut Triangles) {
        let scale = self.n as f64 / other.n as f64;
        let column = (first % other.n) as f64;
        let row = (first / other.n % other.n) as f64;
        widest(
            #[inline(always)]
            || {
                let mut places = Places::in_rhombus(first / (other.n * other.n));
                for i in 0..BATCH {
                    places.rows[i] = row * scale;
                    places.columns[i] = (column + f64::from(i as u32)) * scale;
                }
                self.triangles(&places, count, out);
            },
        );
    }

    /// The face that each point lies over, and the linear weights of its corners.
    #[inline(always)]
    fn faces_under(&self, [x, y, z]: &Points, count: usize) -> ([u32; BATCH], Points) {
        let point = |i: usize| DVec3::new(x[i], y[i], z[i]);
        let mut faces = [0; BATCH];
        let [mut a, mut b, mut c] = [[0.0; BATCH]; 3];
        let mut face = self.faces.under(point(0)).0;
        for group in 0..count.min(BATCH) / ABREAST {
            // Points that follow one another are likely to lie over one face.
            let to_weights = self.faces.to_weights(face);
            let lanes = group * ABREAST..(group + 1) * ABREAST;
            let mut are_inside = true;
            for i in lanes.clone() {
                (a[i], b[i], c[i]) = (to_weights * point(i)).into();
                are_inside &= (a[i] > 0.0) & (b[i] > 0.0) & (c[i] > 0.0);
                faces[i] = face as u32;
            }
            for i in lanes.filter(|_| !are_inside) {
                let mut weights = self.faces.to_weights(face) * point(i);
                if !weights.cmpgt(DVec3::ZERO).all() {
                    (face, weights) = self.faces.under(point(i));
                }
                (a[i], b[i], c[i]) = weights.into();
                faces[i] = face as u32;
            }
        }
        (faces, [a, b, c])
    }

    /// The row and column in its rhombus of a place on a face, given its [`sines`].
    #[inline(always)]
    fn place(&self, face: u32, sines: (f64, f64, f64)) -> (f64, f64) {
        let [side, far] = lattice_weights(sines);
        let most = (side + far) * self.n as f64;
        let least = far * self.n as f64;
        if face.is_multiple_of(2) { (least, most) } else { (most, least) }
    }

    #[inline(always)]
    fn triangles(&self, places: &Places, count: usize, out: &mut Triangles) {
        let Places { rhombi, rows, columns } = places;
        let mut any_on_a_rim = false;
        for i in 0..count.next_multiple_of(ABREAST).min(BATCH) {
            let triangle = self.regular_triangle(rhombi[i], rows[i], columns[i]);
            any_on_a_rim |= triangle.first_side == Triangle::ON_A_RIM;
            out.set(i, triangle);
        }
        for i in (0..count.min(BATCH)).take_while(|_| any_on_a_rim) {
            if out.first_sides[i] == Triangle::ON_A_RIM {
                out.set(i, self.triangle_on_a_rim(rhombi[i], rows[i], columns[i]));
            }
        }
    }

    /// A row or column's whole part, and the rest.
    #[inline(always)]
    fn split(&self, index: f64) -> (u32, f32) {
        let last = self.n as f64 - 1.0;
        let lowered = (index - 0.5).max(0.0);
        let rounded = if lowered < last { lowered } else { last } + ROUNDER_F64;
        let rest = (index - (rounded - ROUNDER_F64)) as f32;
        (rounded.to_bits() as u32, rest.clamp(0.0, 1.0))
    }

    /// It has no branch. On a rim it says so, and its cells are wrong.
    #[inline(always)]
    fn regular_triangle(&self, rhombus: u32, row: f64, column: f64) -> Triangle {
        let n = self.n as u32;
        let (row, down) = self.split(row);
        let (column, along) = self.split(column);
        let is_lower = down > along;
        let ahead = (along - down).max(0.0);
        let behind = (down - along).max(0.0);
        let least = along - ahead;
        let first = (rhombus * n + row) * n + column;
        let diagonal = first + n + 1;
        let cells =
            if is_lower { [first, diagonal, first + n] } else { [first, first + 1, diagonal] };
        let is_regular = (row + 1 < n) & (column + 1 < n);
        Triangle {
            cells: [cells[0] as usize, cells[1] as usize, cells[2] as usize],
            weights: [
                (1.0 - along - behind).max(0.0),
                if is_lower { least } else { ahead },
                if is_lower { behind } else { least },
            ],
            first_side: if is_regular { is_lower.into() } else { Triangle::ON_A_RIM },
        }
    }

    #[cold]
    fn triangle_on_a_rim(&self, rhombus: u32, row: f64, column: f64) -> Triangle {
        let triangle = self.regular_triangle(rhombus, row, column);
        let (row, down) = self.split(row);
        let (column, along) = self.split(column);
        let lower = u32::from(down > along);
        let nodes = [(row, column), (row + lower, column + 1), (row + 1, column + 1 - lower)];
        let cell = |(row, column)| self.cell(rhombus as usize, (row as usize, column as usize));
        Triangle { cells: nodes.map(cell), ..triangle }
    }
}
