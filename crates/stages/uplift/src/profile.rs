//! The curves that cross-sections are drawn with. Lengths are in kilometres and heights in metres.

use hexterra_kernels::shape::bump;
pub use hexterra_kernels::shape::{Band, Between, Onset};

/// A [`Band`] that stands `height` above the ground round it.
#[derive(Clone, Copy)]
pub struct Swell {
    pub middle: f32,
    pub reach: f32,
    pub height: f32,
}

impl Swell {
    #[inline(always)]
    pub fn shape(self, x: f32) -> f32 {
        bump(self.middle, self.reach, x)
    }

    #[inline(always)]
    pub fn at(self, x: f32) -> f32 {
        self.height * self.shape(x)
    }
}

/// Two onsets, each with its height, one on top of the other.
#[inline(always)]
pub fn steps([lower, upper]: [(Onset, f32); 2], x: f32) -> f32 {
    lower.1 * lower.0.at(x) + upper.1 * upper.0.at(x)
}

/// Noise whose waves are each `gain` times as high as those of twice their length.
#[derive(Clone, Copy)]
pub struct Waves {
    pub longest: f64,
    pub gain: f32,
}
