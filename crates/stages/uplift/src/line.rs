//! A line on the ground, given as beads, and where any point stands from it.
//!
//! Taking the nearest bead would leave steps and spokes wherever the nearest one changes. Instead
//! all beads are averaged, weighted by a steep inverse power of distance (Shepard 1968), so every
//! answer is smooth, and smoother the farther from the line.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u32x8};
use hexterra_grid::{Cluster, DVec3, Vec3, greater, simd_level};
use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::place::Patch;
use crate::profile::Onset;

/// Places that are weighed abreast.
const ABREAST: usize = 8;
type Lanes = [f32; ABREAST];
const BEADS_AT_ONCE: usize = 16;
/// This many kilometres from a line, its bearing hardly bends along a patch of this radius.
const FAR: f64 = 500.0;
const SMALL_PATCH: f64 = 640.0;
/// Beads are about this many kilometres apart, and blend over as much.
pub const BEAD_GAP: f64 = 130.0;
const BLEND: f32 = (BEAD_GAP * BEAD_GAP) as f32;
/// A bead so many times as far as the nearest has a 3,000th of its weight, and is left out.
const FARTHEST_COUNTING: f32 = 2.7;

/// Of the length of the beads' mean normal. Inside a tight bend they face every way, and no side can be told.
const AGREED: Onset = Onset(0.15, 0.6);
/// A line's landforms fade within so many kilometres beyond its end, and more for each kilometre from it.
const OVERRUN: f32 = 330.0;
const SPLAY: f32 = 0.8;

/// Lengths are in kilometres. It carries `N` numbers along.
#[derive(Clone, Copy, Debug)]
pub struct Bead<const N: usize> {
    pub point: DVec3,
    /// Across the line, towards its positive side.
    pub normal: DVec3,
    /// Of the piece of line that it stands for.
    pub length: f64,
    pub traits: [f32; N],
}

pub struct Line<const N: usize> {
    /// Each with its length.
    beads: Vec<(Fields<f32, N>, f32)>,
    /// Their points again, by axis and abreast. The last is repeated to fill its lanes.
    points: Vec<[Lanes; 3]>,
    /// A ball that holds them.
    centre: DVec3,
    radius: f64,
}

/// What is averaged along a line.
#[derive(Clone, Copy)]
struct Fields<T, const N: usize> {
    point: [T; 3],
    normal: [T; 3],
    traits: [T; N],
}

/// Where a point stands from a line.
#[derive(Clone, Copy, Debug)]
pub struct Bearing<const N: usize> {
    /// Kilometres from the line, negative on one side.
    pub across: f32,
    /// The part of the line that the point is beside.
    pub foot: Vec3,
    /// The line's unit normal there.
    pub normal: Vec3,
    /// 1 beside the line, fading to 0 beyond its ends.
    pub beside: f32,
    pub traits: [f32; N],
}

impl<const N: usize> Line<N> {
    const NOWHERE: Bearing<N> = Bearing {
        across: 0.0,
        foot: Vec3::ZERO,
        normal: Vec3::ZERO,
        beside: 0.0,
        traits: [0.0; N],
    };

    pub fn new(beads: &[Bead<N>]) -> Self {
        let centre = beads.iter().map(|bead| bead.point).sum::<DVec3>() / beads.len() as f64;
        let radius = beads.iter().map(|bead| bead.point.distance(centre)).fold(0.0, f64::max);
        let narrow = |bead: &Bead<N>| {
            let [point, normal] =
                [bead.point, bead.normal].map(|vector| vector.as_vec3().to_array());
            (Fields { point, normal, traits: bead.traits }, bead.length as f32)
        };
        let abreast = |beads: &[Bead<N>]| {
            from_fn(|axis| from_fn(|lane| beads[lane.min(beads.len() - 1)].point[axis] as f32))
        };
        let points = beads.chunks(ABREAST).map(abreast).collect();
        Self { beads: beads.iter().map(narrow).collect(), points, centre, radius }
    }

    /// Whether any bead is within `reach` kilometres of `point`.
    pub fn comes_within(&self, point: DVec3, reach: f64) -> bool {
        let (near, square) = (point.as_vec3(), (reach * reach) as f32);
        point.distance_squared(self.centre) < (reach + self.radius) * (reach + self.radius)
            && self.points.iter().any(|[x, y, z]| {
                let is_near =
                    |i: usize| Vec3::new(x[i], y[i], z[i]).distance_squared(near) < square;
                (0..ABREAST).fold(false, |any, i| any | is_near(i))
            })
    }

    /// `up` is the ground's normal at `point`.
    pub fn bearing(&self, point: DVec3, up: DVec3) -> Bearing<N> {
        let [points, ups] =
            [point, up].map(|vector| vector.as_vec3().to_array().map(|axis| [axis; ABREAST]));
        let mut bearing = [Self::NOWHERE];
        self.abreast(&points, &ups, &mut bearing);
        bearing[0]
    }

    /// The same for each place of `patch`, and far quicker than one by one.
    pub fn bearings(&self, patch: &Patch) -> [Bearing<N>; Cluster::MAX_CELLS] {
        let mut bearings = [Self::NOWHERE; Cluster::MAX_CELLS];
        if patch.len > ABREAST
            && patch.radius < SMALL_PATCH
            && !self.comes_within(patch.centre, patch.radius + FAR)
        {
            self.between_samples(patch, &mut bearings[..patch.len]);
            return bearings;
        }
        for (part, out) in bearings[..patch.len].chunks_mut(ABREAST).enumerate() {
            let [points, ups] = patch.lanes(|lane| ABREAST * part + lane.min(out.len() - 1));
            self.abreast(&points, &ups, out);
        }
        bearings
    }

    /// Finds the bearings of eight places along `patch`, and interpolates the rest.
    fn between_samples(&self, patch: &Patch, out: &mut [Bearing<N>]) {
        let sampled: [usize; ABREAST] = from_fn(|sample| sample * (patch.len - 1) / (ABREAST - 1));
        let [points, ups] = patch.lanes(|lane| sampled[lane]);
        let mut samples = [Self::NOWHERE; ABREAST];
        self.abreast(&points, &ups, &mut samples);
        out[patch.len - 1] = samples[ABREAST - 1];
        for (ends, pair) in sampled
            .windows(2)
            .zip(samples.windows(2))
            .filter(|(_, pair)| pair[0].beside + pair[1].beside > 0.0)
        {
            let (a, b, step) = (&pair[0], &pair[1], 1.0 / (ends[1] - ends[0]) as f32);
            for (i, out) in out[ends[0]..ends[1]].iter_mut().enumerate() {
                let share = i as f32 * step;
                *out = Bearing {
                    across: lerp(a.across, b.across, share),
                    foot: a.foot.lerp(b.foot, share),
                    normal: a.normal.lerp(b.normal, share),
                    beside: lerp(a.beside, b.beside, share),
                    traits: from_fn(|index| lerp(a.traits[index], b.traits[index], share)),
                };
            }
        }
    }

    fn abreast(&self, points: &[Lanes; 3], ups: &[Lanes; 3], out: &mut [Bearing<N>]) {
        dispatch!(simd_level(), simd => {
            let counting = self.counting(simd, points);
            resolve(&self.averages(simd, &counting, points), points, ups, out);
        });
    }

    /// The indices of the beads that have any weight to speak of at some of `points`.
    #[inline(always)]
    fn counting<S: Simd>(&self, simd: S, [x, y, z]: &[Lanes; 3]) -> Vec<u32> {
        let point = |i: usize| Vec3::new(x[i], y[i], z[i]);
        let middle = point(0).midpoint(point(ABREAST - 1));
        let spread =
            (0..ABREAST).map(|i| point(i).distance_squared(middle)).fold(0.0, greater).sqrt();
        let mut nearest = f32x8::splat(simd, f32::MAX);
        for points in &self.points {
            nearest = nearest.min(squared_distances(simd, points, middle));
        }
        let nearest = nearest.reduce_min().sqrt() + spread;
        let reach = FARTHEST_COUNTING * (nearest * nearest + BLEND).sqrt() + spread;
        let mut counting = vec![0; ABREAST * self.points.len()];
        let mut count = 0;
        let mut indices = u32x8::from_fn(simd, |lane| lane as u32);
        for points in &self.points {
            let counts = squared_distances(simd, points, middle).simd_le(reach * reach)
                & indices.simd_lt(self.beads.len() as u32);
            indices.compress(counts).store_slice(&mut counting[count..][..ABREAST]);
            count += counts.to_bitmask().count_ones() as usize;
            indices += ABREAST as u32;
        }
        counting.truncate(count);
        counting
    }

    /// The fields of the beads, as each point weighs them.
    #[inline(always)]
    fn averages<S: Simd>(
        &self,
        simd: S,
        counting: &[u32],
        [x, y, z]: &[Lanes; 3],
    ) -> Fields<f32x8<S>, N> {
        let x = f32x8::load_array(simd, *x);
        let y = f32x8::load_array(simd, *y);
        let z = f32x8::load_array(simd, *z);
        let zero = f32x8::splat(simd, 0.0);
        let mut total = f32x8::splat(simd, f32::MIN_POSITIVE);
        let mut sums = Fields { point: [zero; 3], normal: [zero; 3], traits: [zero; N] };
        let mut weights = [zero; BEADS_AT_ONCE];
        for some in counting.chunks(BEADS_AT_ONCE) {
            // Weighing and adding are apart, so that many divisions are under way at once.
            for (weight, &index) in weights.iter_mut().zip(some) {
                let (bead, length) = &self.beads[index as usize];
                let (x, y, z) = (x - bead.point[0], y - bead.point[1], z - bead.point[2]);
                let near = f32x8::splat(simd, BLEND) / ((x * x + y * y) + (z * z + BLEND));
                *weight = (near * near) * (near * near) * *length;
            }
            for (&weight, &index) in weights.iter().zip(some) {
                let bead = &self.beads[index as usize].0;
                total += weight;
                for axis in 0..3 {
                    sums.point[axis] += weight * bead.point[axis];
                    sums.normal[axis] += weight * bead.normal[axis];
                }
                for index in 0..N {
                    sums.traits[index] += weight * bead.traits[index];
                }
            }
        }
        for axis in 0..3 {
            (sums.point[axis], sums.normal[axis]) =
                (sums.point[axis] / total, sums.normal[axis] / total);
        }
        for sum in &mut sums.traits {
            *sum /= total;
        }
        sums
    }
}

#[inline(always)]
fn squared_distances<S: Simd>(simd: S, [x, y, z]: &[Lanes; 3], to: Vec3) -> f32x8<S> {
    let x = f32x8::load_array(simd, *x) - to.x;
    let y = f32x8::load_array(simd, *y) - to.y;
    let z = f32x8::load_array(simd, *z) - to.z;
    x * x + y * y + z * z
}

/// Each bead averaged with those within `reach` kilometres.
pub fn smoothed<const N: usize>(beads: &[Bead<N>], reach: f32) -> Vec<Bead<N>> {
    let average = |own: &Bead<N>| {
        let mut sum =
            Bead { point: DVec3::ZERO, normal: DVec3::ZERO, length: 0.0, traits: [0.0; N] };
        for bead in beads {
            let away = bead.point.distance_squared(own.point) as f32;
            if away >= reach * reach {
                continue;
            }
            let weight = bead.length * f64::from(bump(0.0, reach, away.sqrt()));
            sum.point += bead.point * weight;
            sum.normal += bead.normal * weight;
            sum.length += weight;
            sum.traits
                .iter_mut()
                .zip(bead.traits)
                .for_each(|(sum, value)| *sum += weight as f32 * value);
        }
        let traits = sum.traits.map(|total| total / sum.length as f32);
        Bead {
            point: sum.point / sum.length,
            normal: sum.normal / sum.length,
            length: own.length,
            traits,
        }
    };
    beads.iter().map(average).collect()
}

#[inline(always)]
fn resolve<S: Simd, const N: usize>(
    means: &Fields<f32x8<S>, N>,
    points: &[Lanes; 3],
    ups: &[Lanes; 3],
    out: &mut [Bearing<N>],
) {
    let vector = |[x, y, z]: &[Lanes; 3], i: usize| Vec3::new(x[i], y[i], z[i]);
    let mean = |[x, y, z]: &[f32x8<S>; 3], i: usize| Vec3::new(x[i], y[i], z[i]);
    let (mut normals, mut acrosses, mut besides) =
        ([[0.0; ABREAST]; 3], [0.0; ABREAST], [0.0; ABREAST]);
    for i in 0..ABREAST {
        let up = vector(ups, i);
        let facing = mean(&means.normal, i).reject_from_normalized(up);
        let offset = (vector(points, i) - mean(&means.point, i)).reject_from_normalized(up);
        let agreed = length(facing);
        let normal = facing / agreed.max(1e-9);
        let (across, past_the_end) = (offset.dot(normal), length(offset.cross(normal)));
        besides[i] = AGREED.at(agreed) * ramp(OVERRUN + SPLAY * across.abs(), 0.0, past_the_end);
        (acrosses[i], normals[0][i], normals[1][i], normals[2][i]) =
            (across, normal.x, normal.y, normal.z);
    }
    for (i, out) in out.iter_mut().enumerate().take(ABREAST) {
        (out.foot, out.normal) = (mean(&means.point, i), vector(&normals, i));
        (out.across, out.beside) = (acrosses[i], besides[i]);
        for index in 0..N {
            out.traits[index] = means.traits[index][i];
        }
    }
}

/// `glam` takes its roots from `libm`, whose call does not vectorise.
#[inline(always)]
fn length(vector: Vec3) -> f32 {
    vector.length_squared().sqrt()
}
