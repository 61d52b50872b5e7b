//! Where snow and ice can last.

use crate::year::MONTHS;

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

/// A value of the layer `frozen_months`, from each month's degrees and millimetres.
pub fn frozen_months(
    is_land: bool,
    warmth: &[f32; MONTHS],
    rain: impl FnOnce() -> [f32; MONTHS],
) -> f32 {
    if !is_land {
        return warmth.iter().filter(|&&degrees| degrees < SEA_ICE).count() as f32;
    }
    if warmth.iter().all(|&degrees| degrees >= SNOWFALL) {
        return 0.0;
    }
    let rain = rain();
    let mut snow = 0.0_f32;
    let mut is_covered = |month: usize| {
        let fallen = if warmth[month] < SNOWFALL { rain[month] } else { 0.0 };
        snow = (snow + fallen - MELT * warmth[month].max(0.0)).max(0.0);
        snow > THINNEST
    };
    // The first year only lays down what the second starts with.
    (0..2 * MONTHS)
        .map(|month| is_covered(month % MONTHS))
        .skip(MONTHS)
        .filter(|&covered| covered)
        .count() as f32
}
