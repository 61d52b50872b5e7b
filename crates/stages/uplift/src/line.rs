//! A line on the ground, given as beads, and where any point stands from it.
//!
//! Taking the nearest bead would leave steps and spokes wherever the nearest one changes. Instead
//! all beads are averaged, weighted by a steep inverse power of distance (Shepard 1968), so every
//! answer is smooth, and smoother the farther from the line.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u32x8};
use hexterra_grid::{DVec3, Vec3, greater, simd_level};
use hexterra_kernels::shape::{bump, ramp};

use crate::bearing::{Bearing, Bearings};
use crate::place::{ABREAST, Patch, length, vector};
use crate::profile::Onset;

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

impl<const N: usize> Line<N> {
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

    /// `up` is the ground's normal at `point`.
    pub fn bearing(&self, point: DVec3, up: DVec3) -> Bearing<N> {
        let [points, ups] =
            [point, up].map(|vector| vector.as_vec3().to_array().map(|axis| [axis; ABREAST]));
        self.abreast(&points, &ups).get(0)
    }

    /// The same for each place of `patch`, and far quicker than one by one. There are none unless
    /// the line comes within `reach` kilometres of the patch.
    pub fn bearings(&self, patch: &Patch, reach: f64) -> Option<Bearings<N>> {
        let gap = self.distance_within(patch.centre, patch.radius + reach)? - patch.radius;
        let mut bearings = Bearings::NOWHERE;
        if patch.len > ABREAST && patch.radius < SMALL_PATCH && gap >= FAR {
            let [points, ups] = patch.samples();
            let samples = self.abreast(&points, &ups);
            dispatch!(simd_level(), simd => bearings.interpolate(simd, patch.len, &samples));
        } else {
            for first in (0..patch.len).step_by(ABREAST) {
                let [points, ups] = patch.lanes(first);
                bearings.set_abreast(first, &self.abreast(&points, &ups), |lanes| *lanes);
            }
        }
        Some(bearings)
    }

    /// From `point` to the nearest bead, if that is less than `reach`.
    fn distance_within(&self, point: DVec3, reach: f64) -> Option<f64> {
        if point.distance_squared(self.centre) >= (reach + self.radius) * (reach + self.radius) {
            return None;
        }
        let distance = dispatch!(simd_level(), simd => self.distance(simd, point.as_vec3()));
        Some(distance.into()).filter(|&distance| distance < reach)
    }

    #[inline(always)]
    fn distance<S: Simd>(&self, simd: S, point: Vec3) -> f32 {
        let mut nearest = f32x8::splat(simd, f32::MAX);
        for points in &self.points {
            nearest = nearest.min(squared_distances(simd, points, point));
        }
        nearest.reduce_min().sqrt()
    }

    fn abreast(&self, points: &[Lanes; 3], ups: &[Lanes; 3]) -> Bearings<N, ABREAST> {
        dispatch!(simd_level(), simd => {
            let counting = self.counting(simd, points);
            resolve(&self.averages(simd, &counting, points), points, ups)
        })
    }

    /// The indices of the beads that have any weight to speak of at some of `points`.
    #[inline(always)]
    fn counting<S: Simd>(&self, simd: S, [x, y, z]: &[Lanes; 3]) -> Vec<u32> {
        let point = |i: usize| Vec3::new(x[i], y[i], z[i]);
        let middle = point(0).midpoint(point(ABREAST - 1));
        let spread =
            (0..ABREAST).map(|i| point(i).distance_squared(middle)).fold(0.0, greater).sqrt();
        let nearest = self.distance(simd, middle) + spread;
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
) -> Bearings<N, ABREAST> {
    let mut out = Bearings::NOWHERE;
    let mut normals = [[0.0; ABREAST]; 3];
    for axis in 0..3 {
        out.foot[axis] = means.point[axis].to_array();
        normals[axis] = means.normal[axis].to_array();
    }
    for index in 0..N {
        out.traits[index] = means.traits[index].to_array();
    }
    for i in 0..ABREAST {
        let up = vector(ups, i);
        let facing = vector(&normals, i).reject_from_normalized(up);
        let offset = (vector(points, i) - vector(&out.foot, i)).reject_from_normalized(up);
        let agreed = length(facing);
        let normal = facing / agreed.max(1e-9);
        let (across, past_the_end) = (offset.dot(normal), length(offset.cross(normal)));
        out.beside[i] = AGREED.at(agreed) * ramp(OVERRUN + SPLAY * across.abs(), 0.0, past_the_end);
        out.across[i] = across;
        (out.normal[0][i], out.normal[1][i], out.normal[2][i]) = normal.into();
    }
    out
}
