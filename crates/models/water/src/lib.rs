//! The layers of the water cycle: what falls, what flows and what stands.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Rain is declared here and not with the climate, so that rivers do not depend on how it is made.

mod courses;

use hexterra_stage::{Cover, Look, layers};

pub use courses::Courses;

/// The values of [`WATER_KIND`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "see the layer")]
pub enum WaterKind {
    River,
    SeasonalRiver,
    Lake,
    SaltLake,
    SaltFlat,
}

const WATER_KINDS: &[(&str, u32)] = &[
    ("river", 0x4a8fc9),
    ("seasonal river", 0xd9a441),
    ("lake", 0x1f5f9f),
    ("salt lake", 0x4fc3b8),
    ("salt flat", 0xc9709b),
];

layers! {
    /// Rain and snow in a year.
    PRECIPITATION: Vec<f32> = "precipitation", "mm", Look::Plain;
    /// What would evaporate in a year if the ground stayed wet.
    EVAPORATION: Vec<f32> = "evaporation", "mm", Look::Plain;
    /// What does evaporate in a year. Over a whole planet it equals the precipitation.
    ACTUAL_EVAPORATION: Vec<f32> = "actual_evaporation", "mm", Look::Plain;
    /// Depth of the water that an erosion model leaves on the ground.
    WATER: Vec<f32> = "water", "m", Look::Plain;
    /// The neighbour that takes most of a cell's water. There is none where water stops.
    RECEIVER: Vec<u32> = "receiver", "", Look::Direction;
    /// The land that drains through a cell, itself included.
    DRAINAGE_AREA: Vec<f32> = "drainage_area", "km2", Look::Logarithmic;
    /// The mean flow of water through a cell.
    DISCHARGE: Vec<f32> = "discharge", "m3/s", Look::Logarithmic;
    /// Depth of standing water above `elevation`.
    LAKE_DEPTH: Vec<f32> = "lake_depth", "m", Look::Plain;
    /// The share of a cell's mean runoff that still runs in its driest month.
    BASE_FLOW: Vec<f32> = "base_flow", "", Look::Plain;
    /// What a cell's water is, if it has any to speak of. A salt lake has no outflow.
    WATER_KIND: Vec<u32> = "water_kind", "", Look::classes(WATER_KINDS);
    /// The land beyond a region that drains into a cell of it.
    INFLOW_AREA: Vec<f32> = "inflow_area", "km2", Look::Logarithmic;
    /// The water that enters a region at a cell.
    INFLOW: Vec<f32> = "inflow", "m3/s", Look::Logarithmic;
    /// The rivers and lakes that a region has from its parent, for its own `drainage` step to take over.
    COURSES: Courses = "courses", "", Look::Plain;
}

/// What land evaporates of its `rain`, given what it could: the curve of Pike (1964).
#[inline]
pub fn given_back(rain: f32, thirst: f32) -> f32 {
    (rain * thirst / (rain * rain + thirst * thirst).sqrt().max(1e-6)).min(rain)
}

/// Fresh water, as pictures and time-lapses show it.
pub const OPEN_WATER: Cover = Cover { name: "water", colour: 0x4a8fc9, opaque_depth: 2.5 };
