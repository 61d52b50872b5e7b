//! From the parameters to a curve.

use hexterra_kernels::earth;
use hexterra_kernels::rank::Target;
use hexterra_stage::WordOrFile;
use hexterra_terrain::HeightCurve;

use crate::{Curve, Params};

/// A higher peak lifts each height by its share of the old peak to this power, so that lowlands and
/// ordinary ranges keep their heights.
const STRETCH_EXPONENT: f64 = 10.0;

pub fn target(params: &Params) -> Target {
    let peak = params.peak.metres;
    let Target { mut heights, mut depths, .. } = earth::target();
    match &params.curve {
        WordOrFile::Word(Curve::Earth) => {}
        WordOrFile::Word(Curve::Linear) => {
            let line = |end: f64| {
                (0..=20).map(|i| f64::from(i) / 20.0).map(|share| (share, share * end)).collect()
            };
            (heights, depths) = (line(peak), line(depths[depths.len() - 1].1));
        }
        WordOrFile::File(file) => {
            if let Some(own) = file.holding::<HeightCurve>() {
                (heights, depths) = (own.heights.clone(), own.depths.clone().unwrap_or(depths));
            }
        }
    }
    let (top, bottom) = (heights[heights.len() - 1].1, depths[depths.len() - 1].1);
    for (share, height) in &mut heights {
        *share = 1.0 - more_of(1.0 - *share, params.mountains);
        *height = match peak > top {
            true => *height + (peak - top) * libm::pow(*height / top, STRETCH_EXPONENT),
            false => *height * peak / top,
        };
    }
    if let Some(depth) = params.depth {
        depths.iter_mut().for_each(|(_, metres)| *metres *= depth.metres / bottom);
    }
    Target { land: params.land.fraction, heights, depths }
}

/// Multiplies the odds of `share` by `factor`: a small share grows by about that factor, and the
/// whole stays the whole.
fn more_of(share: f64, factor: f64) -> f64 {
    factor * share / (factor * share + (1.0 - share))
}
