//! Fractal gradient noise as a function of position, so that any grid samples the same pattern.
//!
//! Each octave is simplex noise (Perlin 2001) on a lattice turned its own way, so no direction is
//! favoured. Four octaves are computed abreast, in a form that the compiler vectorises.

use std::array::from_fn;

use hexterra_grid::{DMat3, DQuat, DVec3};

use crate::hash;

const ABREAST: usize = 4;
type Lanes<T> = [T; ABREAST];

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

impl Noise {
    /// Waves from `longest` down to `shortest` metres, each `gain` times as high as the one before.
    /// A smaller `shortest` adds detail and changes nothing else. The longest wave is always there.
    pub fn new(key: u64, longest: f64, shortest: f64, gain: f32) -> Self {
        let mut groups = Vec::new();
        let (mut wavelength, mut amplitude) = (longest, (1.0 - gain * gain).sqrt());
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
    #[inline]
    pub fn at(&self, point: DVec3) -> f32 {
        self.sum(point, |wave| wave)
    }

    /// Sharp crests between rounded hollows, as in mountains. The mean is near 0.
    #[inline]
    pub fn ridged(&self, point: DVec3) -> f32 {
        self.sum(point, |wave| 1.57 * (0.773 / UNIT_DEVIATION - wave.abs()))
    }

    #[inline]
    fn sum(&self, point: DVec3, fold: impl Fn(f32) -> f32) -> f32 {
        let p = point.as_vec3();
        let mut total = [0.0; ABREAST];
        for group in &self.groups {
            let at = group.transform.each_ref().map(|[x, y, z, shift]| {
                from_fn(|i| x[i] * p.x + y[i] * p.y + z[i] * p.z + shift[i])
            });
            let waves = simplex(&at, &group.salt);
            for i in 0..ABREAST {
                total[i] += group.amplitude[i] * fold(waves[i]);
            }
        }
        (total[0] + total[1]) + (total[2] + total[3])
    }
}

/// A smooth random displacement.
#[derive(Clone, Debug)]
pub struct Warp([Noise; 3]);

impl Warp {
    /// As [`Noise::new`].
    pub fn new(key: u64, longest: f64, shortest: f64, gain: f32) -> Self {
        Self(from_fn(|axis| Noise::new(hash::mix(!key, axis as u64), longest, shortest, gain)))
    }

    /// A vector whose components each have a standard deviation of at most 1.
    #[inline]
    pub fn at(&self, point: DVec3) -> DVec3 {
        DVec3::from_array(self.0.each_ref().map(|noise| f64::from(noise.at(point))))
    }
}

fn simplex([x, y, z]: &[Lanes<f32>; 3], salt: &Lanes<u32>) -> Lanes<f32> {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    const STRIDES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];
    let mut waves = [0.0; ABREAST];
    for i in 0..ABREAST {
        let point = [x[i], y[i], z[i]];
        let skew = (point[0] + point[1] + point[2]) * (1.0 / 3.0) - 0.5;
        let rounded = point.map(|p| p + skew + ROUNDER);
        let cube = rounded.map(|r| r - ROUNDER);
        let unskew = (cube[0] + cube[1] + cube[2]) * (1.0 / 6.0);
        let [u, v, w]: [f32; 3] = from_fn(|axis| point[axis] - cube[axis] + unskew);
        let base = (0..3).fold(salt[i], |sum, axis| {
            sum.wrapping_add(rounded[axis].to_bits().wrapping_mul(STRIDES[axis]))
        });
        let corner = |steps: [bool; 3], inset: f32| {
            let step = |axis: usize| if steps[axis] { 1.0 } else { 0.0 };
            let offset = [u - step(0) + inset, v - step(1) + inset, w - step(2) + inset];
            let stride = |axis: usize| if steps[axis] { STRIDES[axis] } else { 0 };
            ripple(
                base.wrapping_add(stride(0)).wrapping_add(stride(1)).wrapping_add(stride(2)),
                offset,
            )
        };
        let (uv, vw, uw) = (u >= v, v >= w, u >= w);
        waves[i] = corner([false; 3], 0.0)
            + corner([uv & uw, !uv & vw, !uw & !vw], 1.0 / 6.0)
            + corner([uv | uw, !uv | vw, !uw | !vw], 2.0 / 6.0)
            + corner([true; 3], 3.0 / 6.0);
    }
    waves
}

/// One lattice point's part: a random slope that fades with distance.
#[inline(always)]
fn ripple(lattice: u32, [x, y, z]: [f32; 3]) -> f32 {
    let bits = (lattice ^ (lattice >> 15)).wrapping_mul(0x2c1b_3c6d);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39);
    let slope = |shift: u32| (bits << shift) as i32 as f32 / 2_147_483_648.0;
    let inside = 0.5 - (x * x + y * y + z * z);
    let inside = if inside > 0.0 { inside } else { 0.0 };
    (inside * inside) * (inside * inside) * (slope(0) * x + slope(9) * y + slope(18) * z)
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
