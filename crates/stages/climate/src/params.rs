//! What a pipeline can set.

use hexterra_stage::{Angle, choice, parameters};

choice! {
    /// Which way the ground turns.
    pub enum Spin { East = "east", West = "west" }
}

parameters! {
    /// See [`Climate`](crate::Climate).
    pub struct Params {
        /// Of the axis. With none there are no seasons.
        tilt: Angle = "23.44 deg", "0 deg" ..= "90 deg";
        /// Of the whole planet at sea level, in degrees Celsius.
        mean_temperature: f64 = "15", "-60" ..= "60";
        /// All precipitation is multiplied by this.
        wetness: f64 = "1", "0" ..= "10";
        /// The way that the ground turns. Earth's turns `east`; `west` mirrors the winds and currents.
        spin: Spin = "east";
        /// On a flat map: the latitude of its north edge. Without either edge, it lies where its file says,
        /// or else with its middle at 45 degrees.
        north: Option<Angle>, "-90 deg" ..= "90 deg";
        /// On a flat map: the latitude of its south edge. A missing edge follows from Earth's size.
        south: Option<Angle>, "-90 deg" ..= "90 deg";
    }
}
