//! The curves that cross-sections are drawn with. Lengths are in kilometres and heights in metres.

use hexterra_kernels::shape::{bump, lerp, ramp};

/// Rises smoothly from 0 at the first value to 1 at the second, which may be the lower.
#[derive(Clone, Copy)]
pub struct Onset(pub f32, pub f32);

impl Onset {
    #[inline(always)]
    pub fn at(self, x: f32) -> f32 {
        ramp(self.0, self.1, x)
    }
}

/// An amount that runs from the first value, for a share of 0, to the second.
#[derive(Clone, Copy)]
pub struct Between(pub f32, pub f32);

impl Between {
    #[inline(always)]
    pub fn at(self, share: f32) -> f32 {
        lerp(self.0, self.1, share)
    }
}

/// A strip, which is 1 along its `middle` and fades out within `reach` of it.
#[derive(Clone, Copy)]
pub struct Band {
    pub middle: f32,
    pub reach: f32,
}

impl Band {
    #[inline(always)]
    pub fn at(self, x: f32) -> f32 {
        bump(self.middle, self.reach, x)
    }
}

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

/// Noise whose waves are each `gain` times as high as those of twice their length.
#[derive(Clone, Copy)]
pub struct Waves {
    pub longest: f64,
    pub gain: f32,
}
