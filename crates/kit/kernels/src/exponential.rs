//! Powers for inner loops: within 1e-8 of `libm`'s, several times as quick, and as portable.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use hexterra_grid::ROUNDER_F64;

const MANTISSA_BITS: u32 = 52;

/// e to the power of `x`, which is taken to lie within 700 of 0.
#[inline]
pub fn exp(x: f64) -> f64 {
    let x = x.clamp(-700.0, 700.0);
    let rounded = x * (1.0 / LN_2) + ROUNDER_F64;
    let rest = x - (rounded - ROUNDER_F64) * LN_2;
    let terms = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0];
    let series = terms.iter().fold(0.0, |sum, factorial| sum * rest + 1.0 / factorial);
    f64::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// `base`, which is positive, to the power of `exponent`.
#[inline]
pub fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.5 => base.sqrt(),
        1.0 => base,
        2.0 => base * base,
        _ => exp(exponent * ln(base)),
    }
}

#[inline]
fn ln(x: f64) -> f64 {
    let doublings = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> MANTISSA_BITS;
    let near_one = f64::from_bits(x.to_bits().wrapping_sub((doublings << MANTISSA_BITS) as u64));
    let s = (near_one - 1.0) / (near_one + 1.0);
    let series =
        [11.0, 9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, odd| sum * (s * s) + 2.0 / odd);
    doublings as f64 * LN_2 + s * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_libm() {
        for step in -3000..3000 {
            let x = f64::from(step) * 0.0137;
            assert!((exp(x) / libm::exp(x) - 1.0).abs() < 1e-8, "{x}");
            for exponent in [0.0, 0.4, 0.5, 1.7, 4.0] {
                let base = libm::exp(x);
                assert!((power(base, exponent) / libm::pow(base, exponent) - 1.0).abs() < 1e-8);
            }
        }
    }
}
