//! One octave of simplex noise (Perlin 2001), at several places abreast.

use fearless_simd::SimdCvtFloat;
use fearless_simd::prelude::*;
use hexterra_grid::ROUNDER_F32;

/// What a step along each axis adds to a lattice point's number.
const STRIDES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];
/// A lattice point's slopes are whole numbers of 32 bits.
const STEEPEST: f32 = 2_147_483_648.0;

/// A vector of any width. No lane depends on another, so all widths give the same bytes.
pub trait Reals<S: Simd>:
    SimdFloat<S, Element = f32> + SimdCvtFloat<<Self::Bits as SimdInt<S>>::Signed>
{
}

impl<S: Simd, R> Reals<S> for R where
    R: SimdFloat<S, Element = f32> + SimdCvtFloat<<R::Bits as SimdInt<S>>::Signed>
{
}

/// For each place, the skewed cube of the lattice that holds it.
pub struct Cube<S: Simd, R: Reals<S>> {
    /// The number of its first corner.
    pub base: R::Bits,
    /// By axis, from that corner to the place.
    pub offset: [R; 3],
}

impl<S: Simd, R: Reals<S>> Cube<S, R> {
    /// Each `salt` gives other waves.
    #[inline(always)]
    pub fn round(at: [R; 3], salt: R::Bits) -> Self {
        let skew = (at[0] + at[1] + at[2]) * (1.0 / 3.0) - 0.5;
        let mut corner = at;
        let mut base = salt;
        for axis in 0..3 {
            let rounded = at[axis] + skew + ROUNDER_F32;
            corner[axis] = rounded - ROUNDER_F32;
            base += rounded.to_bits() * STRIDES[axis];
        }
        let unskew = (corner[0] + corner[1] + corner[2]) * (1.0 / 6.0);
        let mut offset = at;
        for axis in 0..3 {
            offset[axis] = at[axis] - corner[axis] + unskew;
        }
        Self { base, offset }
    }

    /// `N` unrelated noises at its places.
    #[inline(always)]
    pub fn waves<const N: usize>(self, simd: S) -> [R; N] {
        let Self { base, offset: [u, v, w] } = self;
        let mut waves = [R::splat(simd, 0.0); N];
        add_ripples(&mut waves, base, [u, v, w]);
        let far = STRIDES[0].wrapping_add(STRIDES[1]).wrapping_add(STRIDES[2]);
        add_ripples(&mut waves, base + far, [u - 0.5, v - 0.5, w - 0.5]);
        // The two corners between those lie along the axes on which the point is farthest out.
        let (uv, vw, uw) = (u.simd_ge(v), v.simd_ge(w), u.simd_ge(w));
        let between = [
            ([uv & uw, !uv & vw, !(uw | vw)], 1.0 / 6.0),
            ([uv | uw, !uv | vw, !(uw & vw)], 2.0 / 6.0),
        ];
        for (steps, inset) in between {
            let mut lattice = base;
            let mut offset = [u + inset, v + inset, w + inset];
            for axis in 0..3 {
                let stepped = R::from_bits(lattice + STRIDES[axis]);
                lattice = steps[axis].select(stepped, R::from_bits(lattice)).to_bits();
                offset[axis] = steps[axis].select(offset[axis] - 1.0, offset[axis]);
            }
            add_ripples(&mut waves, lattice, offset);
        }
        for wave in &mut waves {
            *wave *= 1.0 / STEEPEST;
        }
        waves
    }
}

/// Adds one lattice point's part to each noise: a random slope that fades with distance.
#[inline(always)]
fn add_ripples<S: Simd, R: Reals<S>, const N: usize>(
    waves: &mut [R; N],
    lattice: R::Bits,
    [x, y, z]: [R; 3],
) {
    const STIRS: [u32; 3] = [0x297a_2d39, 0x85eb_ca6b, 0xc2b2_ae35];
    let stirred = (lattice ^ (lattice >> 15)) * 0x2c1b_3c6d;
    let outside = (x * x + y * y + (z * z - 0.5)).min(0.0);
    let fade = (outside * outside) * (outside * outside);
    for noise in 0..N {
        let bits = ((stirred ^ (stirred >> 13)) * STIRS[noise]).cast_signed();
        let slope: [R; 3] = [bits.to_float(), (bits << 9).to_float(), (bits << 18).to_float()];
        waves[noise] += fade * (slope[0] * x + slope[1] * y + slope[2] * z);
    }
}
