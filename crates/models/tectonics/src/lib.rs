//! What the tectonic stages agree on: their layers, rigid motion, and the scale of `crust`.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod crust;
mod plates;
mod sites;

use hexterra_stage::{Look, layers};

pub use crust::{crust_at, inland_at, landform_scale};
pub use plates::{Motion, Plate, PlateTable};
pub use sites::Sites;

layers! {
    /// The user's plates, numbered from 0 by falling size.
    PAINTED_PLATES: Vec<u32> = "painted_plates", "", Look::Plain;
    /// Evenly scattered points, from which plates grow.
    SITES: Sites = "sites", "", Look::Plain;
    /// The plate that a cell belongs to, numbered from 0 by falling size.
    PLATE: Vec<u32> = "plate", "", Look::Plain;
    /// Each plate's motion and buoyancy.
    PLATE_TABLE: PlateTable = "plate_table", "", Look::Plain;
    /// From 0, old ocean floor, to 1, the heart of a continent. Above 0.5 the crust is continental.
    CRUST: Vec<f32> = "crust", "", Look::Plain;
    /// Distance to the nearest closing boundary.
    FAULT_DISTANCE: Vec<f32> = "fault_distance", "km", Look::Plain;
    /// From 0, level sediments, to 1, a young range.
    RUGGEDNESS: Vec<f32> = "ruggedness", "", Look::Plain;
}
