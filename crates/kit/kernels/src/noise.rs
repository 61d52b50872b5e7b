//! Fractal gradient noise as a function of position, so that any grid samples the same pattern.
//!
//! Each octave is simplex noise (Perlin 2001) on a lattice turned its own way, so no direction is
//! favoured.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u32x8};
use hexterra_grid::{DMat3, DQuat, DVec3, Grid, Vec3, parallel, simd_level};

use crate::hash;
use crate::simplex::{Cube, Reals};

/// The octaves of one point that are computed together.
const ABREAST: usize = 8;
type Lanes<T> = [T; ABREAST];
/// The points that are computed together, and those that the widest vectors hold.
const BATCH: usize = 64;
const WIDEST: usize = 16;

/// Not 2, so that the octaves' wavelengths share no multiple.
const LACUNARITY: f64 = 2.07;
/// Lattice cells that one wave spans.
const CELLS_PER_WAVE: f64 = 1.3;
/// Brings one octave to a standard deviation of 1.
const UNIT_DEVIATION: f32 = 280.0;
const MAX_OCTAVES: usize = 20;

/// A sum of octaves, with mean 0 and a standard deviation of at most 1.
#[derive(Clone, Debug)]
pub struct Noise {
    groups: Vec<Octaves>,
}

#[derive(Clone, Debug, Default)]
struct Octaves {
    /// From metres to the lattice: for each of its axes, the weights of x, y, z and 1.
    transform: [[Lanes<f32>; 4]; 3],
    salt: Lanes<u32>,
    amplitude: Lanes<f32>,
}

#[derive(Clone, Copy)]
enum Ridges {
    Wanted,
    Unwanted,
}

impl Noise {
    /// Waves from `longest` down to `shortest` metres, each `gain` times as high as the one before.
    /// A smaller `shortest` adds detail and changes nothing else. The longest wave is always there.
    pub fn new(key: u64, longest: f64, shortest: f64, gain: f32) -> Self {
        let mut groups = Vec::new();
        let mut wavelength = longest;
        let mut amplitude = (1.0 - gain * gain).sqrt();
        for octave in 0..MAX_OCTAVES {
            let lane = octave % ABREAST;
            if lane == 0 {
                groups.push(Octaves::default());
            }
            let key = hash::mix(key, octave as u64);
            let turn = DQuat::from_array(from_fn(|i| f64::from(hash::normal(key, i as u64))));
            let to_lattice = DMat3::from_quat(turn.normalize()) * (CELLS_PER_WAVE / wavelength);
            let group = &mut groups[octave / ABREAST];
            for axis in 0..3 {
                let shift = 8.0 * f64::from(hash::unit(key, 4 + axis as u64));
                for (i, weight) in to_lattice.row(axis).extend(shift).to_array().iter().enumerate()
                {
                    group.transform[axis][i][lane] = *weight as f32;
                }
            }
            group.salt[lane] = key as u32;
            group.amplitude[lane] = amplitude * UNIT_DEVIATION;
            (wavelength, amplitude) = (wavelength / LACUNARITY, amplitude * gain);
            if wavelength < shortest {
                break;
            }
        }
        Self { groups }
    }

    /// Four octaves from `longest` down, for what should vary only slowly.
    pub fn broad(key: u64, longest: f64, gain: f32) -> Self {
        Self::new(key, longest, longest / 10.0, gain)
    }

    /// The noise at `point`.
    pub fn at(&self, point: DVec3) -> f32 {
        dispatch!(simd_level(), simd => total(self.sums::<_, 1>(simd, point).0[0]))
    }

    /// Sharp crests between rounded hollows, as in mountains. The mean is near 0.
    pub fn ridged(&self, point: DVec3) -> f32 {
        dispatch!(simd_level(), simd => total(self.sums::<_, 1>(simd, point).1))
    }

    /// The noise at the first `len` points, which are given by axis. With points abreast in place of
    /// octaves no lane is idle, and it is several times as quick as [`Self::at`].
    pub fn at_each<const COUNT: usize>(
        &self,
        points: &[[f32; COUNT]; 3],
        len: usize,
    ) -> [f32; COUNT] {
        self.sums_at_each::<1, COUNT>(points, len, Ridges::Unwanted).0[0]
    }

    /// The same for [`Self::ridged`].
    pub fn ridged_at_each<const COUNT: usize>(
        &self,
        points: &[[f32; COUNT]; 3],
        len: usize,
    ) -> [f32; COUNT] {
        self.sums_at_each::<1, COUNT>(points, len, Ridges::Wanted).1
    }

    /// As [`Self::sums`], for [`Self::at_each`].
    fn sums_at_each<const N: usize, const COUNT: usize>(
        &self,
        points: &[[f32; COUNT]; 3],
        len: usize,
        ridges: Ridges,
    ) -> ([[f32; COUNT]; N], [f32; COUNT]) {
        const { assert!(COUNT.is_multiple_of(WIDEST)) };
        dispatch!(simd_level(), simd => self.sums_abreast(simd, points, len.min(COUNT), ridges))
    }

    #[inline(always)]
    fn sums_abreast<S: Simd, const N: usize, const COUNT: usize>(
        &self,
        simd: S,
        [x, y, z]: &[[f32; COUNT]; 3],
        len: usize,
        ridges: Ridges,
    ) -> ([[f32; COUNT]; N], [f32; COUNT]) {
        let mut plain = [[0.0; COUNT]; N];
        let mut ridged = [0.0; COUNT];
        let mut bases = [0; COUNT];
        let mut offsets = [[0.0; COUNT]; 3];
        let runs = || (0..len).step_by(S::f32s::LEN).map(|first| first..first + S::f32s::LEN);
        for group in &self.groups {
            for lane in (0..ABREAST).take_while(|&lane| group.amplitude[lane] > 0.0) {
                // As one loop, this is too long a chain for the processor to overlap with the next.
                for run in runs() {
                    let [x, y, z] = load(simd, [x, y, z], &run);
                    let mut at = [x; 3];
                    for (at, weights) in at.iter_mut().zip(&group.transform) {
                        *at = (x * weights[0][lane] + y * weights[1][lane])
                            + (z * weights[2][lane] + weights[3][lane]);
                    }
                    let cube = Cube::<S, _>::round(at, S::u32s::splat(simd, group.salt[lane]));
                    cube.base.store_slice(&mut bases[run.clone()]);
                    for axis in 0..3 {
                        cube.offset[axis].store_slice(&mut offsets[axis][run.clone()]);
                    }
                }
                let amplitude = group.amplitude[lane];
                for run in runs() {
                    let base = S::u32s::from_slice(simd, &bases[run.clone()]);
                    let offset = load(simd, offsets.each_ref(), &run);
                    let waves: [_; N] = Cube { base, offset }.waves(simd);
                    for (sums, wave) in plain.iter_mut().zip(waves) {
                        add(simd, &mut sums[run.clone()], wave * amplitude);
                    }
                    if let Ridges::Wanted = ridges {
                        add(simd, &mut ridged[run], fold(waves[0]) * amplitude);
                    }
                }
            }
        }
        (plain, ridged)
    }

    /// [`Self::at`] and [`Self::ridged`] for every cell of `grid`.
    pub fn on_cells(&self, grid: &Grid) -> Vec<[f32; 2]> {
        in_batches(grid, |points, len| {
            let ([plain], ridged) = self.sums_at_each(points, len, Ridges::Wanted);
            move |i| [plain[i], ridged[i]]
        })
    }

    /// The octaves of `N` unrelated noises, and those of the first folded into ridges.
    #[inline(always)]
    fn sums<S: Simd, const N: usize>(&self, simd: S, point: DVec3) -> ([f32x8<S>; N], f32x8<S>) {
        let mut plain = [f32x8::splat(simd, 0.0); N];
        let mut ridged = f32x8::splat(simd, 0.0);
        for group in &self.groups {
            let amplitude = f32x8::load_array(simd, group.amplitude);
            let waves: [_; N] = group.waves(simd, point.as_vec3());
            for noise in 0..N {
                plain[noise] += amplitude * waves[noise];
            }
            ridged += amplitude * fold(waves[0]);
        }
        (plain, ridged)
    }
}

/// A smooth random displacement.
#[derive(Clone, Debug)]
pub struct Warp(Noise);

impl Warp {
    /// As [`Noise::new`].
    pub fn new(key: u64, longest: f64, shortest: f64, gain: f32) -> Self {
        Self(Noise::new(!key, longest, shortest, gain))
    }

    /// [`Self::at`] for every cell of `grid`.
    pub fn on_cells(&self, grid: &Grid) -> Vec<[f32; 3]> {
        in_batches(grid, |points, len| {
            let [x, y, z] = self.0.sums_at_each(points, len, Ridges::Unwanted).0;
            move |i| [x[i], y[i], z[i]]
        })
    }

    /// [`Self::at`] for each of `points`, several times as quickly.
    pub fn at_each(&self, points: &[DVec3]) -> Vec<DVec3> {
        let mut vectors = Vec::with_capacity(points.len());
        for points in points.chunks(BATCH) {
            let axes = by_axis(points.len(), |i| points[i]);
            let [x, y, z] = self.0.sums_at_each(&axes, points.len(), Ridges::Unwanted).0;
            vectors.extend((0..points.len()).map(|i| Vec3::new(x[i], y[i], z[i]).as_dvec3()));
        }
        vectors
    }

    /// A vector whose components each have a standard deviation of at most 1.
    pub fn at(&self, point: DVec3) -> DVec3 {
        dispatch!(simd_level(), simd => {
            let [x, y, z] = self.0.sums(simd, point).0;
            Vec3::new(total(x), total(y), total(z)).as_dvec3()
        })
    }
}

/// `read` gets the positions of some cells, and gives the value of each by its index among them.
fn in_batches<T: Clone + Default + Send, F: Fn(usize) -> T>(
    grid: &Grid,
    read: impl Fn(&[[f32; BATCH]; 3], usize) -> F + Sync,
) -> Vec<T> {
    parallel::from_blocks(grid.cells(), &|start, part| {
        for (out, first) in part.chunks_mut(BATCH).zip((start..).step_by(BATCH)) {
            let value = read(&by_axis(out.len(), |i| grid.position(first + i)), out.len());
            out.iter_mut().enumerate().for_each(|(i, out)| *out = value(i));
        }
    })
}

#[inline(always)]
fn by_axis(len: usize, point: impl Fn(usize) -> DVec3) -> [[f32; BATCH]; 3] {
    let mut axes = [[0.0; BATCH]; 3];
    for i in 0..len {
        (axes[0][i], axes[1][i], axes[2][i]) = point(i).as_vec3().into();
    }
    axes
}

#[inline(always)]
fn load<S: Simd, const COUNT: usize>(
    simd: S,
    [x, y, z]: [&[f32; COUNT]; 3],
    run: &Range<usize>,
) -> [S::f32s; 3] {
    [
        S::f32s::from_slice(simd, &x[run.clone()]),
        S::f32s::from_slice(simd, &y[run.clone()]),
        S::f32s::from_slice(simd, &z[run.clone()]),
    ]
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [f32], more: S::f32s) {
    (S::f32s::from_slice(simd, sums) + more).store_slice(sums);
}

/// Turns a wave into crests, and keeps its mean and its deviation.
#[inline(always)]
fn fold<S: Simd, R: Reals<S>>(wave: R) -> R {
    (wave.abs() - 0.773 / UNIT_DEVIATION) * -1.57
}

/// In an order of its own, since that of `reduce_sum` may vary with the instruction set.
#[inline(always)]
fn total<S: Simd>(lanes: f32x8<S>) -> f32 {
    let (low, high) = lanes.split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

impl Octaves {
    /// `N` unrelated noises, which share their lattices.
    #[inline(always)]
    fn waves<S: Simd, const N: usize>(&self, simd: S, point: Vec3) -> [f32x8<S>; N] {
        let zero = f32x8::splat(simd, 0.0);
        let mut at = [zero; 3];
        for (axis, [x, y, z, shift]) in self.transform.iter().enumerate() {
            at[axis] = (f32x8::load_array(simd, *x) * point.x
                + f32x8::load_array(simd, *y) * point.y)
                + (f32x8::load_array(simd, *z) * point.z + f32x8::load_array(simd, *shift));
        }
        Cube::<S, _>::round(at, u32x8::load_array(simd, self.salt)).waves(simd)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points() -> impl Iterator<Item = DVec3> {
        (0..20_000)
            .map(|i| DVec3::from_array(from_fn(|axis| hash::unit(i, axis as u64).into())) * 1e5)
    }

    #[test]
    fn has_mean_zero_and_deviation_one() {
        let noise = Noise::new(3, 1000.0, 1.0, 0.5);
        for read in [Noise::at, Noise::ridged] {
            let mean = points().map(|p| read(&noise, p)).sum::<f32>() / 20_000.0;
            let power = points().map(|p| read(&noise, p) * read(&noise, p)).sum::<f32>() / 20_000.0;
            assert!(mean.abs() < 0.08 && (power.sqrt() - 1.0).abs() < 0.08, "{mean} {power}");
        }
    }

    #[test]
    fn the_parts_of_a_warp_are_unrelated() {
        let warp = Warp::new(3, 1000.0, 100.0, 0.5);
        let products = points().map(|p| warp.at(p)).map(|v| v * DVec3::new(v.y, v.z, v.x));
        assert!((products.sum::<DVec3>() / 20_000.0).abs().max_element() < 0.03);
    }

    #[test]
    fn points_abreast_get_what_each_gets_alone() {
        let noise = Noise::new(3, 1000.0, 1.0, 0.5);
        let points = Vec::from_iter(points().take(16));
        let together: [f32; 16] =
            noise.at_each(&from_fn(|axis| from_fn(|i| points[i][axis] as f32)), 16);
        assert!(points.iter().zip(together).all(|(&p, value)| (noise.at(p) - value).abs() < 1e-5));
    }

    #[test]
    fn a_warp_is_the_same_for_many_points_as_for_one() {
        let warp = Warp::new(3, 1000.0, 100.0, 0.5);
        let points = Vec::from_iter(points().take(BATCH + 5));
        let together = warp.at_each(&points);
        assert_eq!(together.len(), points.len());
        assert!(points.iter().zip(together).all(|(&p, vector)| warp.at(p).distance(vector) < 1e-5));
    }

    #[test]
    fn is_continuous() {
        let noise = Noise::new(3, 1000.0, 1000.0, 0.0);
        assert!(points().all(|p| (noise.at(p) - noise.at(p + 1.0)).abs() < 0.06));
    }

    #[test]
    fn finer_octaves_leave_the_coarse_ones() {
        let (coarse, fine) = (Noise::new(3, 1000.0, 30.0, 0.5), Noise::new(3, 1000.0, 3.0, 0.5));
        assert!(points().all(|p| (coarse.at(p) - fine.at(p)).abs() < 0.15));
    }
}
