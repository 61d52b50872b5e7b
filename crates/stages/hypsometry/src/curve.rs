//! From the parameters to a curve.

use hexterra_kernels::earth;
use hexterra_kernels::rank::Target;

use crate::{Curve, Params};

/// A higher peak lifts each height by its share of the old peak to this power, so that lowlands and
/// ordinary ranges keep their heights.
const STRETCH_EXPONENT: f64 = 10.0;

pub fn target(params: &Params) -> Target {
    let (peak, depth) = (params.peak.metres, params.depth.metres);
    let Target { mut heights, mut depths, .. } = match params.curve {
        Curve::Earth => earth::target(),
        Curve::Linear => {
            let line = |end: f64| {
                (0..=20).map(|i| f64::from(i) / 20.0).map(|share| (share, share * end)).collect()
            };
            Target { land: 0.0, heights: line(peak), depths: line(depth) }
        }
    };
    let (top, bottom) = (heights[heights.len() - 1].1, depths[depths.len() - 1].1);
    for (share, height) in &mut heights {
        *share = 1.0 - more_of(1.0 - *share, params.mountains);
        *height = match peak > top {
            true => *height + (peak - top) * libm::pow(*height / top, STRETCH_EXPONENT),
            false => *height * peak / top,
        };
    }
    depths.iter_mut().for_each(|(_, metres)| *metres *= depth / bottom);
    Target { land: params.land.fraction, heights, depths }
}

/// Multiplies the odds of `share` by `factor`: a small share grows by about that factor, and the
/// whole stays the whole.
fn more_of(share: f64, factor: f64) -> f64 {
    factor * share / (factor * share + (1.0 - share))
}
