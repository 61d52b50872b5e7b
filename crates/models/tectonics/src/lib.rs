//! What the tectonic stages agree on: their layers, rigid motion, and the scale of `crust`.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod crust;
mod history;
mod plates;
mod sites;

use hexterra_stage::{Look, layers};

pub use crust::{crust_at, inland_at, landform_scale};
pub use history::{History, Stitch, Suture, USUAL_FLOOR_AGE, depth_at_age};
pub use plates::{Motion, Plate, PlateTable};
pub use sites::Sites;

/// From a ridge's red to the violet of the oldest floor, as maps of it usually are.
const AGES: &[(f32, u32)] = &[
    (0.0, 0xd7301f),
    (30.0, 0xfd9e43),
    (60.0, 0xf5e663),
    (100.0, 0x5ab769),
    (140.0, 0x3a8fc4),
    (190.0, 0x4b3a9b),
];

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
    /// The ages of the sea floor, and the sutures, that the plates' history has left.
    HISTORY: History = "history", "", Look::Plain;
    /// Millions of years since the sea floor formed. It is 0 on continents.
    CRUST_AGE: Vec<f32> = "crust_age", "Myr", Look::patchy(AGES);
    /// Distance to the nearest closing boundary.
    FAULT_DISTANCE: Vec<f32> = "fault_distance", "km", Look::Plain;
    /// From 0, level sediments, to 1, a young range.
    RUGGEDNESS: Vec<f32> = "ruggedness", "", Look::Plain;
}
