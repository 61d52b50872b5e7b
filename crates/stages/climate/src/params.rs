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
        /// In hours. A shorter day makes more and narrower wind belts, and colder poles.
        day_length: f64 = "24", "4" ..= "10000";
        /// Of the orbit. Earth's is 0.017, and Mars's 0.09. It gives the whole planet seasons.
        eccentricity: f64 = "0", "0" ..= "0.6";
        /// The month in which an eccentric orbit passes closest to the sun.
        perihelion: u32 = "1", "1" ..= "12";
        /// Whether one face always looks at the sun, which then stands over longitude 0.
        locked: bool = "false";
        /// On a flat map: the latitude of its north edge. Without either edge, it lies where its file says,
        /// or else with its middle at 45 degrees.
        north: Option<Angle>, "-90 deg" ..= "90 deg";
        /// On a flat map: the latitude of its south edge. A missing edge follows from Earth's size.
        south: Option<Angle>, "-90 deg" ..= "90 deg";
    }
}
