//! What the stages that make or use the weather agree on.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod cover;
mod height;
mod koppen;
mod months;
mod patterns;
mod snow;
mod year;

use hexterra_stage::{Look, layers};

pub use cover::{NATURAL_COLOURS, Site};
pub use height::{SEA_FREEZES, cooling, evaporation};
pub use koppen::{koppen_in_words, seasons};
pub use months::{MONTH_NAMES, Seasonal, Shapes};
pub use patterns::{Current, Currents, Pressure};
pub use snow::{months_of_sea_ice, months_of_snow};
pub use year::{Climate, MONTHS, Weather, Year};

const ABOUT_FREEZING: &[(f32, u32)] =
    &[(-30.0, 0x3b2f8f), (-15.0, 0x5f9ad0), (0.0, 0xf1f4f2), (15.0, 0xf6c868), (30.0, 0xb5261e)];

const MONTHS_FROZEN: &[(f32, u32)] =
    &[(0.0, 0x6f9a7a), (1.0, 0x9db8b5), (6.0, 0xb9dcf2), (12.0, 0xffffff)];

layers! {
    /// The yearly mean at the ground.
    TEMPERATURE: Vec<f32> = "temperature", "C", Look::ramp(ABOUT_FREEZING);
    /// Each month's temperature at sea level, precipitation and wind, on a coarse grid.
    CLIMATE: Climate = "climate", "", Look::Plain;
    /// Each month's pressure at sea level, on the grid of `climate`.
    PRESSURE: Pressure = "pressure", "", Look::Plain;
    /// The year's ocean currents and the warmth that they bring, on the grid of `climate`.
    CURRENTS: Currents = "currents", "", Look::Plain;
    /// The parent's `climate` over a region, for the region's own `climate` step to refine.
    PARENT_CLIMATE: Climate = "parent_climate", "", Look::Plain;
    /// The Köppen-Geiger class of the land.
    KOPPEN: Vec<u32> = "koppen", "", Look::classes(koppen::CLASSES);
    /// Whittaker's biome, or water or ice.
    BIOME: Vec<u32> = "biome", "", Look::classes(cover::BIOMES);
    /// Ice that lasts through the summer, if any.
    ICE: Vec<u32> = "ice", "", Look::classes(cover::ICE_KINDS);
    /// The months of the year for which snow lies on the land, or ice on the sea.
    FROZEN_MONTHS: Vec<f32> = "frozen_months", "", Look::ramp(MONTHS_FROZEN);
    /// A plain word for the ground, as a traveller meets it.
    TERRAIN: Vec<u32> = "terrain", "", Look::classes(cover::TERRAINS);
    /// The ground's colour from space, as 65536 x red + 256 x green + blue.
    NATURAL_COLOUR: Vec<u32> = "natural_colour", "", Look::Colours;
}
