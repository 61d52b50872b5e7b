//! Places and roads, before they are rows.

use hexterra_geography::RoadKind;
use hexterra_grid::DVec3;

pub struct Place {
    pub point: DVec3,
    /// 0 on the hexes, and one more for each tier.
    pub depth: usize,
    pub name: Option<String>,
    pub kind: Option<String>,
    pub population: Option<u32>,
}

pub struct Road {
    pub kind: RoadKind,
    /// The numbers of two places.
    pub ends: [usize; 2],
    pub points: Vec<DVec3>,
}
