//! What height and warmth do to the weather.

use hexterra_kernels::shape::Onset;

use crate::year::{MONTHS, over_the_year};

/// Of the temperature: how much of the sea is ice.
pub const SEA_FREEZES: Onset = Onset(0.0, -4.0);

/// Degrees for each metre of height.
const LAPSE_RATE: f32 = 0.0054;
/// In metres. Above the tropopause the air gets no colder; Earth's is nowhere higher than this.
const TROPOPAUSE: f32 = 18_000.0;
/// A month's potential evaporation in millimetres for each degree above freezing (Holdridge 1959).
const EVAPORATION_PER_DEGREE: f32 = 4.9;

/// The degrees by which ground of this `height` is colder than the sea.
#[inline]
pub fn cooling(height: f32) -> f32 {
    LAPSE_RATE * height.clamp(0.0, TROPOPAUSE)
}

/// A year's potential evaporation in millimetres, from each month's temperature at the ground.
#[inline]
pub fn evaporation(warmth: &[f32; MONTHS]) -> f32 {
    EVAPORATION_PER_DEGREE
        * over_the_year(warmth.map(|degrees| degrees.clamp(0.0, 30.0)), |a, b| a + b)
}
