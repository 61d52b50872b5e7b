//! The icosahedron, and the way from a point to its place on one of the 20 faces.
//!
//! A face's corners are weighted by `sin(weight x edge angle)`, which keeps the hexes' areas within
//! a factor of 1.18. Linear weights would give 1.97.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DMat3, DVec2, DVec3};

/// The angle between neighbouring vertices: atan 2.
pub const EDGE_ANGLE: f64 = 1.107_148_717_794_090_4;

/// For each face, two to a rhombus: from a point to its corners' linear weights.
#[derive(Debug)]
pub struct Faces([DMat3; 20]);

impl Faces {
    pub fn new() -> Self {
        Self(std::array::from_fn(|face| {
            let rhombus = rhombus_corners(face / 2);
            DMat3::from_cols(rhombus[0], rhombus[1 + face % 2], rhombus[3]).inverse()
        }))
    }

    /// The face that `point` lies over, and the linear weights of its corners.
    #[inline]
    pub fn under(&self, point: DVec3) -> (usize, DVec3) {
        let point = if point.length_squared().is_normal() { point } else { DVec3::Z };
        // The northern rhombus of the point's sector holds it, or a southern one on either side.
        let sector = sector(point.truncate());
        let north = 2 * sector;
        let east = 2 * sector + 10;
        let west = 2 * ((sector + 4) % 5) + 10;
        let mut best = (f64::NEG_INFINITY, 0, DVec3::ZERO);
        for face in [north + 1, east, west, north, east + 1, west + 1] {
            let weights = self.0[face] * point;
            let inside = weights.min_element();
            if inside >= 0.0 {
                return (face, weights);
            } else if inside > best.0 {
                best = (inside, face, weights);
            }
        }
        (best.1, best.2.max(DVec3::ZERO))
    }

    /// From a point to the linear weights of a face's corners. None is negative if it lies over the face.
    #[inline(always)]
    pub fn to_weights(&self, face: usize) -> DMat3 {
        self.0[face]
    }
}

/// The sines of the weights that give a point, from its `linear` weights, to within 0.03%.
#[inline(always)]
pub fn sines(a: f64, b: f64, c: f64) -> (f64, f64, f64) {
    const EDGE_COSINE: f64 = 0.447_213_595_499_958;
    let shrink = 1.0 / (a * a + b * b + c * c + 2.0 * EDGE_COSINE * (a * b + b * c + c * a)).sqrt();
    let (a, b, c) = (a * shrink, b * shrink, c * shrink);
    // A fit, which is exact along the edges.
    let scale = 2.0 * EDGE_COSINE + a * b * c * (0.294_543_76 * (a + b + c) - 0.840_079_15);
    (a * scale, b * scale, c * scale)
}

/// The weights of the second and third corners, from the [`sines`] of all three. One step of
/// Newton's method makes them sum to 1.
#[inline(always)]
pub fn lattice_weights((a, b, c): (f64, f64, f64)) -> [f64; 2] {
    let (a, b, c) = (arcsine(a), arcsine(b), arcsine(c));
    let newton = (EDGE_ANGLE - (a.0 + b.0 + c.0)) / (a.1 + b.1 + c.1);
    [(b.0 + b.1 * newton) * (1.0 / EDGE_ANGLE), (c.0 + c.1 * newton) * (1.0 / EDGE_ANGLE)]
}

/// The angle of a sine from 0 to 0.9, within 2e-8, and roughly its tangent. Unlike a table or a
/// call to `libm`, it vectorises.
#[inline(always)]
fn arcsine(x: f64) -> (f64, f64) {
    let square = x * x;
    let low =
        (FRAC_PI_2 - 0.214_600_413_456 * x) + square * (0.089_006_555_475 - 0.050_361_036_512 * x);
    let high = (0.031_501_667_926 - 0.018_111_657_496 * x)
        + square * (0.007_520_144_821 - 0.001_538_947_766 * x);
    let angle = FRAC_PI_2 - (1.0 - x).sqrt() * (low + square * square * high);
    (angle, x * (1.0 + square * (0.6 + 1.5 * square * square)))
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
pub fn rhombus_corners(rhombus: usize) -> [DVec3; 4] {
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
