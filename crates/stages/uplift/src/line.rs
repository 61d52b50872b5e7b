//! A line on the ground, given as beads, and where any point stands from it.
//!
//! Taking the nearest bead would leave steps and spokes wherever the nearest one changes. Instead
//! all beads are averaged, weighted by a steep inverse power of distance (Shepard 1968), so every
//! answer is smooth, and smoother the farther from the line.

use std::array::from_fn;

use hexterra_grid::{DVec3, Vec3};
use hexterra_kernels::shape::ramp;

const ABREAST: usize = 8;
/// Position, normal and traits.
const FIELDS: usize = 6 + TRAITS;
/// How many numbers a bead carries along.
pub const TRAITS: usize = 4;
/// Beads are about this many kilometres apart, and blend over as much.
pub const BEAD_GAP: f64 = 130.0;

/// Lengths are in kilometres.
#[derive(Clone, Copy, Debug)]
pub struct Bead {
    pub point: DVec3,
    /// Across the line, towards its positive side.
    pub normal: DVec3,
    /// Of the piece of line that it stands for.
    pub length: f64,
    pub traits: [f32; TRAITS],
}

pub struct Line {
    pub beads: Vec<Bead>,
    /// The beads again, laid out to be read several abreast: the fields, and then the length.
    blocks: Vec<[[f32; ABREAST]; FIELDS + 1]>,
}

/// Where a point stands from a line.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    /// Kilometres from the line, negative on one side.
    pub across: f32,
    /// The part of the line that the point is beside.
    pub foot: DVec3,
    /// The line's unit normal there.
    pub normal: DVec3,
    /// 1 beside the line, fading to 0 beyond its ends.
    pub beside: f32,
    pub traits: [f32; TRAITS],
}

impl Line {
    pub fn new(beads: Vec<Bead>) -> Self {
        let block = |beads: &[Bead]| {
            from_fn(|field| {
                from_fn(|lane| match (beads.get(lane), field) {
                    (None, _) => 0.0,
                    (Some(bead), 0..3) => bead.point[field] as f32,
                    (Some(bead), 3..6) => bead.normal[field - 3] as f32,
                    (Some(bead), 6..FIELDS) => bead.traits[field - 6],
                    (Some(bead), _) => bead.length as f32,
                })
            })
        };
        Self { blocks: beads.chunks(ABREAST).map(block).collect(), beads }
    }

    /// Whether any bead is within `reach` kilometres of `point`.
    pub fn comes_within(&self, point: DVec3, reach: f64) -> bool {
        self.beads.iter().any(|bead| bead.point.distance_squared(point) < reach * reach)
    }

    /// `up` is the ground's normal at `point`.
    pub fn bearing(&self, point: DVec3, up: DVec3) -> Bearing {
        const BLEND: f32 = (BEAD_GAP * BEAD_GAP) as f32;
        let p = point.as_vec3();
        let mut sums = [[0.0_f32; ABREAST]; FIELDS + 1];
        for block in &self.blocks {
            let weights: [f32; ABREAST] = from_fn(|i| {
                let (x, y, z) = (block[0][i] - p.x, block[1][i] - p.y, block[2][i] - p.z);
                let near = BLEND / (x * x + y * y + z * z + BLEND);
                (near * near) * (near * near) * block[FIELDS][i]
            });
            for i in 0..ABREAST {
                (0..FIELDS).for_each(|field| sums[field][i] += weights[i] * block[field][i]);
                sums[FIELDS][i] += weights[i];
            }
        }
        let sums = sums.map(|lanes| lanes.iter().sum::<f32>());
        let mean = sums.map(|sum| sum / sums[FIELDS].max(f32::MIN_POSITIVE));

        let foot = Vec3::from_slice(&mean[..3]).as_dvec3();
        let facing = Vec3::from_slice(&mean[3..6]).as_dvec3().reject_from_normalized(up);
        let (normal, offset) =
            (facing.normalize_or_zero(), (point - foot).reject_from_normalized(up));
        let across = offset.dot(normal) as f32;
        let past_the_end = offset.cross(normal).length() as f32;
        // Inside a tight bend the beads face every way, and no side can be told.
        let agreement = ramp(0.15, 0.6, facing.length() as f32);
        let beside = agreement * ramp(330.0 + 0.8 * across.abs(), 0.0, past_the_end);
        Bearing { across, foot, normal, beside, traits: from_fn(|i| mean[6 + i]) }
    }
}
