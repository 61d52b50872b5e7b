//! The points from which plates grow.

use hexterra_grid::DVec3;
use hexterra_stage::Record;
use serde::{Deserialize, Serialize};

/// They lie on the surface and not on the map, so that turning a globe changes no bit of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sites {
    /// At least one.
    pub points: Vec<DVec3>,
}

impl Record for Sites {
    const KIND: &str = "sites";
    type Fields = Self;

    fn pack(&self) -> (Self, Vec<u8>) {
        (self.clone(), Vec::new())
    }

    fn unpack(sites: Self, _: &[u8]) -> Option<Self> {
        (!sites.points.is_empty()).then_some(sites)
    }
}
