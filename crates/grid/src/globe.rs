//! The globe grid: an icosahedron's ten rhombi of n x n cells, then its north and south poles.
//!
//! Rhombi 0 to 4 touch the north pole and 5 to 9 the south. Each has its origin at its western
//! corner; columns count towards its northern corner and rows towards its southern one. It owns
//! the two sides that meet at the origin, and its other two sides belong to the next rhombi.
//!
//! A face's corners are weighted by `sin(weight x edge angle)`, which keeps the hexes' areas within
//! a factor of 1.18. Linear weights would give 1.97.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec2, DVec3};
use hexx::Hex;
use rayon::prelude::*;

use crate::Triangle;
use crate::tables::Tables;

/// The angle between neighbouring vertices of an icosahedron: atan 2.
const EDGE_ANGLE: f64 = 1.107_148_717_794_090_4;
const ARCSINE_STEPS: usize = 4096;

/// A lattice point of a rhombus, its far sides included: row, column.
type Node = (usize, usize);

#[derive(Debug)]
pub(crate) struct Globe {
    n: usize,
    radius: f64,
    /// Carries rhombus 0 onto each rhombus.
    frames: [DMat3; 10],
    /// Positions of the (n + 1)² lattice points of rhombus 0.
    template: Vec<DVec3>,
    /// For each of the 20 faces, two to a rhombus: from a point to its corners' linear weights.
    faces: [DMat3; 20],
    /// `asin(x) / EDGE_ANGLE`, tabulated because every pixel of an export needs it several times.
    arcsine: Vec<f64>,
}

impl Globe {
    pub fn new(n: usize, radius: f64) -> Self {
        let corners: [[DVec3; 4]; 10] = std::array::from_fn(rhombus_corners);
        let basis = |[origin, north, south, _]: [DVec3; 4]| DMat3::from_cols(origin, north, south);
        let [origin, north, south, far] = corners[0];
        let sines: Vec<f64> =
            (0..=n).map(|steps| libm::sin(steps as f64 / n as f64 * EDGE_ANGLE)).collect();
        let template = (0..(n + 1) * (n + 1)).into_par_iter().map(|node| {
            let (row, column) = (node / (n + 1), node % (n + 1));
            let (least, most) = (row.min(column), row.max(column));
            let side = if column >= row { north } else { south };
            (origin * sines[n - most] + side * sines[most - least] + far * sines[least]).normalize()
                * radius
        });
        Self {
            n,
            radius,
            frames: corners.map(|rhombus| basis(rhombus) * basis(corners[0]).inverse()),
            template: template.collect(),
            faces: std::array::from_fn(|face| {
                let rhombus = corners[face / 2];
                DMat3::from_cols(rhombus[0], rhombus[1 + face % 2], rhombus[3]).inverse()
            }),
            arcsine: (0..=ARCSINE_STEPS)
                .map(|step| libm::asin(step as f64 / ARCSINE_STEPS as f64) / EDGE_ANGLE)
                .collect(),
        }
    }

    fn north_pole(&self) -> usize {
        10 * self.n * self.n
    }

    /// The cell at a lattice point, which on a far side is another rhombus's.
    #[inline]
    fn cell(&self, rhombus: usize, (row, column): Node) -> usize {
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
    #[inline]
    pub fn position(&self, rhombus: usize, row: usize, column: usize) -> DVec3 {
        match self.frames.get(rhombus) {
            Some(frame) => *frame * self.template[(row - rhombus * self.n) * (self.n + 1) + column],
            None if column == 0 => DVec3::Z * self.radius,
            None => DVec3::NEG_Z * self.radius,
        }
    }

    pub fn tables(&self) -> Tables {
        let n = self.n;
        let fans = self.rim_fans();
        let neighbours = |cell: usize| match fans.get(&cell) {
            Some(fan) => self.walk_round(cell, fan),
            None => Hex::NEIGHBORS_COORDS.map(|step| {
                cell.wrapping_add_signed(step.y as isize * n as isize + (step.x + step.y) as isize)
            }),
        };
        let mut tables = Tables::new(10 * n * n + 2, n);
        for row in (0..10 * n).map(|row| row % n) {
            tables.push_row(row == 0 || row == n - 1, row * n, neighbours);
        }
        tables.push_row(true, n * n, neighbours);

        let position = |cell: usize| self.position(cell / (n * n), cell / n, cell % n);
        let tabulated = (0..n * n).into_par_iter().chain([10 * n * n, 10 * n * n + 1]);
        let shapes: Vec<_> = tabulated
            .map(|cell| {
                let ring = neighbours(cell);
                let sides = if ring[5] == cell { 5 } else { 6 };
                measure(position(cell), &ring.map(position)[..sides], self.radius)
            })
            .collect();
        for (area, distances, couplings) in shapes {
            tables.shapes.push(area, distances, couplings);
        }
        tables
    }

    /// For each cell on a rim, its triangles, as pairs of neighbours in clockwise order.
    fn rim_fans(&self) -> BTreeMap<usize, Vec<(usize, usize)>> {
        let n = self.n;
        let on_rim = |cell: usize| {
            [cell % n, cell / n % n].iter().any(|&index| index == 0 || index == n - 1)
        };
        let near_rim = |index: usize| index == 0 || index >= n - 2;
        let mut fans: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (rhombus, row) in (0..10 * n).map(|row| (row / n, row % n)) {
            for column in (0..n).filter(|&column| near_rim(row) || near_rim(column)) {
                let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
                    .map(|(down, along)| self.cell(rhombus, (row + down, column + along)));
                for [cell, from, to] in
                    [[a, b, c], [b, c, a], [c, a, b], [a, c, d], [c, d, a], [d, a, c]]
                {
                    if on_rim(cell) {
                        fans.entry(cell).or_default().push((from, to));
                    }
                }
            }
        }
        fans
    }

    /// Orders a fan from the next column on, so that every rhombus lists its sides alike.
    fn walk_round(&self, cell: usize, fan: &[(usize, usize)]) -> [usize; 6] {
        let n = self.n;
        let mut next = if cell < self.north_pole() {
            self.cell(cell / (n * n), (cell / n % n, cell % n + 1))
        } else {
            fan[0].0
        };
        let mut ring = [cell; 6];
        for slot in &mut ring[..fan.len()] {
            *slot = next;
            next = fan.iter().find(|pair| pair.0 == next).expect("a fan is closed").1;
        }
        ring
    }

    #[inline]
    pub fn locate(&self, point: DVec3) -> Triangle {
        let (face, linear) = self.face_under(point.normalize_or(DVec3::Z));
        let weights = self.sine_weights(linear) * self.n as f64;
        let (most, least) = (weights.y + weights.z, weights.z);
        let (row, column) = if face % 2 == 0 { (least, most) } else { (most, least) };

        let corner = ((row as usize).min(self.n - 1), (column as usize).min(self.n - 1));
        let (down, along) = ((row - corner.0 as f64) as f32, (column - corner.1 as f64) as f32);
        let (side, most, least) =
            if along >= down { ((0, 1), along, down) } else { ((1, 0), down, along) };
        let cells = [(0, 0), side, (1, 1)]
            .map(|(down, along)| self.cell(face / 2, (corner.0 + down, corner.1 + along)));
        Triangle { cells, weights: [(1.0 - most).max(0.0), most - least, least] }
    }

    /// The face that a unit vector passes through, and the linear weights of its corners.
    #[inline]
    fn face_under(&self, direction: DVec3) -> (usize, DVec3) {
        // The northern rhombus of the point's sector holds it, or a southern one on either side.
        let sector = sector(direction.truncate());
        let (north, east, west) = (2 * sector, 2 * sector + 10, 2 * ((sector + 4) % 5) + 10);
        let mut best = (f64::NEG_INFINITY, 0, DVec3::ZERO);
        for face in [north + 1, east, west, north, east + 1, west + 1] {
            let weights = self.faces[face] * direction;
            let inside = weights.min_element();
            if inside >= 0.0 {
                return (face, weights);
            } else if inside > best.0 {
                best = (inside, face, weights);
            }
        }
        (best.1, best.2.max(DVec3::ZERO))
    }

    /// Inverts the weighting: finds `w` that sums to 1, with `sin(w x edge angle)` along `linear`.
    #[inline]
    fn sine_weights(&self, linear: DVec3) -> DVec3 {
        // Exact at corners and along edges, and within 2% in the middle of a face.
        let mut scale = 2.0 / 5.0_f64.sqrt();
        let mut weights = DVec3::ZERO;
        for _ in 0..2 {
            let mut slopes = DVec3::ZERO;
            for corner in 0..3 {
                let at = linear[corner] * scale * ARCSINE_STEPS as f64;
                let step = (at as usize).min(ARCSINE_STEPS - 1);
                let rise = self.arcsine[step + 1] - self.arcsine[step];
                weights[corner] = self.arcsine[step] + rise * (at - step as f64);
                slopes[corner] = rise * at;
            }
            let newton = (1.0 - weights.element_sum()) / slopes.element_sum();
            weights += slopes * newton;
            scale *= 1.0 + newton;
        }
        weights
    }
}

/// Which fifth of the longitudes, counted east from 0, holds a direction.
#[inline]
fn sector(direction: DVec2) -> usize {
    const COS_72: f64 = 0.309_016_994_374_947_45;
    const COS_144: f64 = -0.809_016_994_374_947_5;
    let length = direction.length();
    let away =
        usize::from(direction.x < COS_72 * length) + usize::from(direction.x < COS_144 * length);
    if direction.y >= 0.0 { away } else { 4 - away }
}

/// A rhombus's origin, and its northern, southern and far corners, as unit vectors.
fn rhombus_corners(rhombus: usize) -> [DVec3; 4] {
    let height = libm::cos(EDGE_ANGLE);
    let vertex = |tenths: usize| {
        let z = if tenths.is_multiple_of(2) { height } else { -height };
        (DVec2::from_angle(tenths as f64 * TAU / 10.0) * libm::sin(EDGE_ANGLE)).extend(z)
    };
    let at = 2 * (rhombus % 5);
    if rhombus < 5 {
        [vertex(at), DVec3::Z, vertex(at + 1), vertex(at + 2)]
    } else {
        [vertex(at + 1), vertex(at + 2), DVec3::NEG_Z, vertex(at + 3)]
    }
}

/// A cell's area (a third of each triangle round it), and its distances and cotangent couplings.
fn measure(centre: DVec3, ring: &[DVec3], radius: f64) -> (f64, [f64; 6], [f64; 6]) {
    let cotangent = |apex: DVec3, a: DVec3, b: DVec3| {
        (a - apex).dot(b - apex) / (a - apex).cross(b - apex).length()
    };
    let (mut area, mut distances, mut couplings) = (0.0, [PI * radius; 6], [0.0; 6]);
    for (side, &here) in ring.iter().enumerate() {
        let next_side = (side + 1) % ring.len();
        let next = ring[next_side];
        let [a, b, c] = [centre, here, next].map(|point| point / radius);
        let volume = a.dot((b - a).cross(c - a)).abs();
        let excess = 2.0 * libm::atan2(volume, 1.0 + a.dot(b) + b.dot(c) + c.dot(a));
        area += excess * radius * radius / 3.0;
        distances[side] = 2.0 * radius * libm::asin(a.distance(b) / 2.0);
        couplings[side] += cotangent(next, centre, here) / 2.0;
        couplings[next_side] += cotangent(here, centre, next) / 2.0;
    }
    (area, distances, couplings)
}
