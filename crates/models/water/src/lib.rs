//! The layers of the water cycle: what falls, what flows and what stands.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Rain is declared here and not with the climate, so that rivers do not depend on how it is made.

mod courses;

use hexterra_stage::{Cover, Look, layers};

pub use courses::Courses;

layers! {
    /// Rain and snow in a year.
    PRECIPITATION: Vec<f32> = "precipitation", "mm", Look::Plain;
    /// What would evaporate in a year if the ground stayed wet.
    EVAPORATION: Vec<f32> = "evaporation", "mm", Look::Plain;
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
    /// The land beyond a region that drains into a cell of it.
    INFLOW_AREA: Vec<f32> = "inflow_area", "km2", Look::Logarithmic;
    /// The water that enters a region at a cell.
    INFLOW: Vec<f32> = "inflow", "m3/s", Look::Logarithmic;
    /// The rivers and lakes that a region has from its parent, for its own `drainage` step to take over.
    COURSES: Courses = "courses", "", Look::Plain;
}

/// Fresh water, as pictures and time-lapses show it.
pub const OPEN_WATER: Cover = Cover { name: "water", colour: 0x4a8fc9, opaque_depth: 2.5 };
