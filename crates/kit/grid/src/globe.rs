//! The globe grid: an icosahedron's ten rhombi of n x n cells, then its north and south poles.
//!
//! Rhombi 0 to 4 touch the north pole and 5 to 9 the south. Each has its origin at its western
//! corner; columns count towards its northern corner and rows towards its southern one. It owns
//! the two sides that meet at the origin, and its other two sides belong to the next rhombi.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3};
use hexx::Hex;

use crate::faces::{EDGE_ANGLE, Faces, rhombus_corners};
use crate::parallel;
use crate::tables::{Shape, Shapes, Tables};

/// A lattice point of a rhombus, its far sides included: row, column.
type Node = (usize, usize);

#[derive(Debug)]
pub(crate) struct Globe {
    pub n: usize,
    radius: f64,
    /// Carries rhombus 0 onto each rhombus.
    frames: [DMat3; 10],
    /// Positions of the (n + 1)² lattice points of rhombus 0.
    template: Vec<DVec3>,
    pub faces: Faces,
}

impl Globe {
    pub fn new(n: usize, radius: f64) -> Self {
        let corners: [[DVec3; 4]; 10] = std::array::from_fn(rhombus_corners);
        let basis = |[origin, north, south, _]: [DVec3; 4]| DMat3::from_cols(origin, north, south);
        let [origin, north, south, far] = corners[0];
        let table: Vec<f64> =
            (0..=n).map(|steps| libm::sin(steps as f64 / n as f64 * EDGE_ANGLE)).collect();
        let template = parallel::tabulate((n + 1) * (n + 1), |node| {
            let (row, column) = (node / (n + 1), node % (n + 1));
            let (least, most) = (row.min(column), row.max(column));
            let side = if column >= row { north } else { south };
            (origin * table[n - most] + side * table[most - least] + far * table[least]).normalize()
                * radius
        });
        Self {
            n,
            radius,
            frames: corners.map(|rhombus| basis(rhombus) * basis(corners[0]).inverse()),
            template,
            faces: Faces::new(),
        }
    }

    pub fn north_pole(&self) -> usize {
        10 * self.n * self.n
    }

    /// The cell at a lattice point, which on a far side is another rhombus's.
    #[inline]
    pub fn cell(&self, rhombus: usize, (row, column): Node) -> usize {
        let n = self.n;
        let own = |rhombus: usize, row: usize, column: usize| (rhombus * n + row) * n + column;
        if row < n && column < n {
            return own(rhombus, row, column);
        }
        let next = (rhombus + 1) % 5;
        match (rhombus < 5, row, column) {
            (true, 0, _) => self.north_pole(),
            (true, ..) if column == n => own(next, 0, n - row),
            (true, ..) => own(rhombus + 5, 0, column),
            (false, _, 0) => self.north_pole() + 1,
            (false, ..) if row == n => own(next + 5, n - column, 0),
            (false, ..) => own(next, row, 0),
        }
    }

    /// `row` counts through all the rhombi; the poles follow as a row of two.
    #[inline(always)]
    pub fn position(&self, rhombus: usize, row: usize, column: usize) -> DVec3 {
        match self.frames.get(rhombus) {
            Some(frame) => *frame * self.template[(row - rhombus * self.n) * (self.n + 1) + column],
            None if column == 0 => DVec3::Z * self.radius,
            None => DVec3::NEG_Z * self.radius,
        }
    }

    pub fn tables(&self) -> Tables {
        let n = self.n;
        let mut tables = Tables::new(10 * n * n + 2, n);
        for row in (0..10 * n).map(|row| row % n) {
            tables.push_row(row == 0 || row == n - 1, row * n, |cell| self.ring(cell));
        }
        tables.push_row(true, n * n, |cell| self.ring(cell));

        let position = |cell: usize| self.position(cell / (n * n), cell / n, cell % n);
        let in_template = steps().map(|(down, along)| down * (n as isize + 1) + along);
        // One rhombus, and then the poles.
        tables.shapes = Shapes::new(n * n + 2, |index| {
            let cell = if index < n * n { index } else { index + 9 * n * n };
            if !self.on_rim(cell) {
                let node = cell + cell / n;
                let ring = in_template.map(|step| self.template[node.wrapping_add_signed(step)]);
                return measure(self.template[node], &ring, self.radius);
            }
            let ring = self.ring(cell);
            let sides = if ring[5] == cell { 5 } else { 6 };
            measure(position(cell), &ring.map(position)[..sides], self.radius)
        });
        tables
    }

    /// The poles count as on one.
    fn on_rim(&self, cell: usize) -> bool {
        [cell % self.n, cell / self.n % self.n]
            .iter()
            .any(|&index| index == 0 || index == self.n - 1)
    }

    /// Clockwise from the next column, so that every rhombus lists its sides alike. A pentagon is its own sixth.
    fn ring(&self, cell: usize) -> [usize; 6] {
        let n = self.n;
        let (rhombus, row, column) = (cell / (n * n), cell / n % n, cell % n);
        let mut ring = [cell; 6];
        let pentagon = &mut ring[..5];
        if cell == self.north_pole() {
            pentagon.copy_from_slice(&[0, 4, 3, 2, 1].map(|round| self.cell(round, (0, n - 1))));
            return ring;
        } else if cell > self.north_pole() {
            pentagon.copy_from_slice(&[5, 6, 7, 8, 9].map(|round| self.cell(round, (n - 1, 0))));
            return ring;
        }
        let around = steps().into_iter().filter_map(|(down, along)| {
            self.cell_in_margin(
                rhombus,
                row.checked_add_signed(down),
                column.checked_add_signed(along),
            )
        });
        ring.iter_mut().zip(around).for_each(|(slot, other)| *slot = other);
        ring
    }

    /// As [`Self::cell`], where `None` is the row or column before the first. No cell lies before both.
    fn cell_in_margin(
        &self,
        rhombus: usize,
        row: Option<usize>,
        column: Option<usize>,
    ) -> Option<usize> {
        let last = self.n - 1;
        let before = (rhombus + 4) % 5;
        Some(match (rhombus < 5, row, column) {
            (_, Some(row), Some(column)) => self.cell(rhombus, (row, column)),
            (true, None, Some(column)) => self.cell(before, (last - column, last)),
            (true, Some(row), None) => self.cell(before + 5, (row, last)),
            (false, None, Some(column)) => self.cell(rhombus - 5, (last, column)),
            (false, Some(row), None) => self.cell(before + 5, (last, last - row)),
            (_, None, None) => return None,
        })
    }
}

/// The rows and columns from a lattice point to each of its neighbours, clockwise.
fn steps() -> [(isize, isize); 6] {
    Hex::NEIGHBORS_COORDS.map(|step| (step.y as isize, (step.x + step.y) as isize))
}

/// A cell's area is a third of each triangle round it, and its couplings are the cotangent weights.
fn measure(centre: DVec3, ring: &[DVec3], radius: f64) -> Shape {
    let (x, y) = (centre / radius).any_orthonormal_pair();
    let mut shape = Shape { distances: [(PI * radius) as f32; 6], ..Shape::default() };
    let mut area = 0.0;
    let shrink = 1.0 / radius;
    let mut couplings = [0.0; 6];
    for (side, &here) in ring.iter().enumerate() {
        let next_side = if side + 1 == ring.len() { 0 } else { side + 1 };
        let [a, b, c] = [centre * shrink, here * shrink, ring[next_side] * shrink];
        let normal = (b - a).cross(c - a);
        let excess = 2.0 * arctangent(a.dot(normal).abs() / (1.0 + a.dot(b) + b.dot(c) + c.dot(a)));
        area += excess * radius * radius / 3.0;
        shape.distances[side] = (2.0 * radius * arcsine(a.distance(b) / 2.0)) as f32;
        let half_per_sine = 0.5 / normal.length();
        couplings[side] += (a - c).dot(b - c) * half_per_sine;
        couplings[next_side] += (a - b).dot(c - b) * half_per_sine;
        shape.steps[side] = DVec2::new((b - a).dot(x), (b - a).dot(y)).as_vec2();
    }
    Shape { area: area as f32, couplings: couplings.map(|coupling| coupling as f32), ..shape }
}

/// Below this, three terms of a series are right to 1e-9, and far quicker.
const SMALL_ANGLE: f64 = 0.04;

fn arctangent(x: f64) -> f64 {
    let square = x * x;
    if x < SMALL_ANGLE { x + x * square * (0.2 * square - 1.0 / 3.0) } else { libm::atan(x) }
}

fn arcsine(x: f64) -> f64 {
    let square = x * x;
    if x < SMALL_ANGLE { x + x * square * (0.075 * square + 1.0 / 6.0) } else { libm::asin(x) }
}
