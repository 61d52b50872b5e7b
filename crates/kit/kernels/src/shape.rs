//! Curves for shaping one number by another.

/// From `a` at 0 to `b` at 1.
#[inline(always)]
pub fn lerp(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower of the two.
#[inline(always)]
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    // The ends are mostly constants, and then this needs no division.
    let t = ((x - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A smooth hill: 1 at `centre`, and 0 from `reach` away.
#[inline(always)]
pub fn bump(centre: f32, reach: f32, x: f32) -> f32 {
    let t = (x - centre) * (1.0 / reach);
    let inside = (1.0 - t * t).max(0.0);
    inside * inside
}

/// The greater of two values, with the corner rounded over `softness`.
#[inline(always)]
pub fn soft_max(a: f32, b: f32, softness: f32) -> f32 {
    let overlap = (softness - (a - b).abs()).max(0.0);
    a.max(b) + overlap * overlap / (4.0 * softness)
}

/// Straight lines through `points`, which rise in x, and level beyond both ends.
#[inline(always)]
pub fn through(points: &[(f64, f64)], x: f64) -> f64 {
    let after = points.partition_point(|point| point.0 < x);
    match (points[after.saturating_sub(1)], points.get(after)) {
        ((x0, y0), Some(&(x1, y1))) if x1 > x0 => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        ((_, y), _) => y,
    }
}

/// Rises smoothly from 0 at the first value to 1 at the second, which may be the lower.
#[derive(Clone, Copy, Debug)]
pub struct Onset(pub f32, pub f32);

impl Onset {
    /// Its value there.
    #[inline(always)]
    pub fn at(self, x: f32) -> f32 {
        ramp(self.0, self.1, x)
    }
}

/// An amount that runs from the first value, for a share of 0, to the second.
#[derive(Clone, Copy, Debug)]
pub struct Between(pub f32, pub f32);

impl Between {
    /// Its value there.
    #[inline(always)]
    pub fn at(self, share: f32) -> f32 {
        lerp(self.0, self.1, share)
    }
}

/// A strip, which is 1 along its `middle` and fades out within `reach` of it.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "see above")]
pub struct Band {
    pub middle: f32,
    pub reach: f32,
}

impl Band {
    /// Its value there.
    #[inline(always)]
    pub fn at(self, x: f32) -> f32 {
        bump(self.middle, self.reach, x)
    }
}
