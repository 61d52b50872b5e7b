//! What the stages that make or use the weather agree on.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod year;

use hexterra_stage::{Look, layers};

pub use year::{Climate, MONTHS, Weather, Year};

const ABOUT_FREEZING: &[(f32, u32)] =
    &[(-30.0, 0x3b2f8f), (-15.0, 0x5f9ad0), (0.0, 0xf1f4f2), (15.0, 0xf6c868), (30.0, 0xb5261e)];

layers! {
    /// The yearly mean at the ground.
    TEMPERATURE: Vec<f32> = "temperature", "C", Look::ramp(ABOUT_FREEZING);
    /// Each month's temperature at sea level, precipitation and wind, on a coarse grid.
    CLIMATE: Climate = "climate", "", Look::Plain;
    /// The parent's `climate` over a region, for the region's own `climate` step to refine.
    PARENT_CLIMATE: Climate = "parent_climate", "", Look::Plain;
}
