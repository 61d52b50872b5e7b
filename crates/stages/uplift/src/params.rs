//! What a pipeline can set.

use hexterra_stage::{Length, choice, parameters};

choice! {
    /// How boundaries become heights.
    pub enum Model { Landforms = "landforms", Summed = "summed" }
}

parameters! {
    /// See [`Uplift`](crate::Uplift).
    pub struct Params {
        /// `landforms` lays a cross-section along each kind of boundary, knowing which side overrides.
        /// `summed` adds each fault's closing speed to the cells on it, and wants a `blur` after it.
        model: Model = "landforms";
        /// The width of young ranges and plateaus, against Earth's.
        range_width: f64 = "1", "0.2" ..= "2";
        /// How ragged the coasts are, against Earth's: more gulfs, peninsulas and offshore islands.
        ragged: f64 = "1", "0" ..= "4";
        /// Worn-down ranges of past collisions, on a world of Earth's size.
        old_ranges: u32 = "16", "0" ..= "200";
        /// Plumes that leave chains of volcanoes, on a world of Earth's size.
        hotspots: u32 = "26", "0" ..= "300";
        /// `summed`: how much higher continental crust floats than oceanic.
        buoyancy: Length = "4500 m", "0 m" ..= "50 km";
        /// `summed`: the uplift of a cell on a fault that closes at 1 cm a year.
        fault_uplift: Length = "4000 m", "0 m" ..= "100 km";
    }
}
