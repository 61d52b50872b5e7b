//! Where snow and ice can last.

use hexterra_grid::{greater, lesser};

use crate::year::{MONTHS, over_the_year};

/// In degrees: the air over which the sea freezes, and above which all that falls is rain.
const SEA_ICE: f32 = -2.0;
const SNOWFALL: f32 = 1.0;
/// The millimetres of water that a month melts for each degree above freezing (Braithwaite 1995).
const MELT: f32 = 120.0;
/// Snow of fewer millimetres of water than this leaves the ground bare.
const THINNEST: f32 = 5.0;
/// Where glaciers begin, a year's millimetres are these times 1, the summer's degrees and their square
/// (Ohmura, Kasser and Funk 1992). The summer is this much cooler than its warmest month.
const EQUILIBRIUM: [f32; 3] = [645.0, 296.0, 9.0];
const SUMMER_BELOW_WARMEST: f32 = 1.2;
/// With less than this in a year, the air takes the snow back.
const DRIEST_ICE: f32 = 0.5;

/// The degrees by which a place's `warmest` month is too warm for a glacier, given a year's `precipitation`.
pub fn too_warm_for_ice(warmest: f32, precipitation: f32) -> f32 {
    let [constant, linear, square] = EQUILIBRIUM;
    let summer = ((linear * linear + 4.0 * square * (precipitation - constant)).sqrt() - linear)
        / (2.0 * square);
    if precipitation < DRIEST_ICE { f32::MAX } else { warmest - SUMMER_BELOW_WARMEST - summer }
}

/// A value of the layer `frozen_months` at sea, from each month's degrees.
#[inline]
pub fn months_of_sea_ice(warmth: &[f32; MONTHS]) -> u32 {
    warmth.iter().map(|&degrees| u32::from(degrees < SEA_ICE)).sum()
}

/// The same on land, given each month's millimetres too.
pub fn months_of_snow(warmth: &[f32; MONTHS], rain: &[f32; MONTHS]) -> u32 {
    if over_the_year(*warmth, lesser) >= SNOWFALL {
        return 0;
    }
    let gains: [f32; MONTHS] = std::array::from_fn(|month| {
        let fallen = if warmth[month] < SNOWFALL { rain[month] } else { 0.0 };
        fallen - MELT * warmth[month].max(0.0)
    });
    // The first year only lays down what the second starts with.
    let mut snow = gains.iter().fold(0.0, |snow, gain| greater(snow + gain, 0.0));
    let is_covered = |gain: &f32| {
        snow = greater(snow + gain, 0.0);
        u32::from(snow > THINNEST)
    };
    gains.iter().map(is_covered).sum()
}
