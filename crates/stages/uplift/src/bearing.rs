//! Where places stand from a [line](crate::line). Lengths are in kilometres.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use hexterra_grid::{Cluster, Vec3};

use crate::place::{ABREAST, vector};

/// That of one place.
#[derive(Clone, Copy, Debug)]
pub struct Bearing<const N: usize> {
    /// From the line, negative on one side.
    pub across: f32,
    /// The part of the line that the point is beside.
    pub foot: Vec3,
    /// 1 beside the line, fading to 0 beyond its ends.
    pub beside: f32,
    pub traits: [f32; N],
}

/// Those of `COUNT` places, by field, so that the arithmetic on them vectorises.
pub struct Bearings<const N: usize, const COUNT: usize = { Cluster::MAX_CELLS }> {
    pub across: [f32; COUNT],
    pub foot: [[f32; COUNT]; 3],
    /// The line's unit normals there.
    pub normal: [[f32; COUNT]; 3],
    pub beside: [f32; COUNT],
    pub traits: [[f32; COUNT]; N],
}

impl<const N: usize, const COUNT: usize> Bearings<N, COUNT> {
    pub const NOWHERE: Self = Self {
        across: [0.0; COUNT],
        foot: [[0.0; COUNT]; 3],
        normal: [[0.0; COUNT]; 3],
        beside: [0.0; COUNT],
        traits: [[0.0; COUNT]; N],
    };

    #[inline(always)]
    pub fn get(&self, i: usize) -> Bearing<N> {
        Bearing {
            across: self.across[i],
            foot: vector(&self.foot, i),
            beside: self.beside[i],
            traits: from_fn(|index| self.traits[index][i]),
        }
    }

    /// Sets each field of the places from `first` on to what `change` makes of that of `some`.
    #[inline(always)]
    pub fn set_abreast(
        &mut self,
        first: usize,
        some: &Bearings<N, ABREAST>,
        change: impl Fn(&[f32; ABREAST]) -> [f32; ABREAST],
    ) {
        self.across[first..][..ABREAST].copy_from_slice(&change(&some.across));
        self.beside[first..][..ABREAST].copy_from_slice(&change(&some.beside));
        for axis in 0..3 {
            self.foot[axis][first..][..ABREAST].copy_from_slice(&change(&some.foot[axis]));
            self.normal[axis][first..][..ABREAST].copy_from_slice(&change(&some.normal[axis]));
        }
        for index in 0..N {
            self.traits[index][first..][..ABREAST].copy_from_slice(&change(&some.traits[index]));
        }
    }

    /// Sets the first `len` places between `samples`, which are spread evenly from the first to the last.
    #[inline(always)]
    pub fn interpolate<S: Simd>(&mut self, simd: S, len: usize, samples: &Bearings<N, ABREAST>) {
        const LAST: f32 = (ABREAST - 1) as f32;
        for first in (0..len).step_by(ABREAST) {
            let places = f32x8::from_fn(simd, |lane| lane as f32) + first as f32;
            let along = (places * (LAST / (len - 1) as f32)).min(LAST);
            let before = along.floor().min(LAST - 1.0);
            // The four bytes of each of the two samples.
            let bytes = before.to_int::<u32x8<S>>() * 0x0404_0404 + 0x0302_0100;
            let [bytes, next_bytes] = [bytes.to_bytes(), (bytes + 0x0404_0404).to_bytes()];
            self.set_abreast(
                first,
                samples,
                #[inline(always)]
                |samples| {
                    let samples = f32x8::load_array(simd, *samples);
                    let [a, b] = [samples.swizzle_dyn(bytes), samples.swizzle_dyn(next_bytes)];
                    (a + (b - a) * (along - before)).to_array()
                },
            );
        }
    }
}
