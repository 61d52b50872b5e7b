//! Vector instructions, chosen when the program runs.
//!
//! Most kernels are plain loops, compiled for the baseline, AVX2 and AVX-512; a few use the
//! vector types of `fearless_simd`. Float arithmetic is neither reordered nor fused, so all give
//! the same bytes. Arm's baseline has NEON already.

use std::sync::LazyLock;

use fearless_simd::Level;

/// Adding this to a number within 2^22 of 0 rounds it to a whole number, and leaves that in the low
/// bits. Unlike `round` and `as`, it vectorises on any instruction set.
pub const ROUNDER_F32: f32 = 12_582_912.0;
/// As [`ROUNDER_F32`], for a number within 2^51 of 0.
pub const ROUNDER_F64: f64 = 6_755_399_441_055_744.0;

/// The best instruction set that the processor has, unless `HEXTERRA_SIMD` holds it to `baseline` or `avx2`.
#[inline(always)]
pub fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var_os("HEXTERRA_SIMD") {
        Some(choice) if choice == "baseline" => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Some(choice) if choice == "avx2" => {
            Level::new().as_avx2().map_or(Level::new(), Level::Avx2)
        }
        _ => Level::new(),
    });
    *LEVEL
}

/// Runs `work` with the vectors of [`simd_level`].
///
/// Only code that is inlined into `work` gains, so mark it and its helpers `#[inline(always)]`.
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd_level().as_avx512() {
        return fearless_simd::Simd::vectorize(avx512, work);
    } else if let Some(avx2) = simd_level().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// The greater of two values, or the second if either is NaN. It is one instruction, and `max` three.
#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// As [`greater`], for the lesser.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The least and the greatest of `values`.
pub fn range(values: &[f32]) -> (f32, f32) {
    let (mut least, mut most) = ([f32::MAX; 16], [f32::MIN; 16]);
    let (chunks, rest) = values.as_chunks::<16>();
    for chunk in chunks {
        for i in 0..chunk.len() {
            least[i] = lesser(chunk[i], least[i]);
            most[i] = greater(chunk[i], most[i]);
        }
    }
    let fold = |lanes: [f32; 16], pick: fn(f32, f32) -> f32| {
        lanes.iter().chain(rest).copied().fold(lanes[0], pick)
    };
    (fold(least, f32::min), fold(most, f32::max))
}
