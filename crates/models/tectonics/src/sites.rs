//! The points from which plates grow.

use hexterra_grid::DVec3;
use hexterra_stage::{Packed, Record};
use serde::{Deserialize, Serialize};

/// They lie on the surface and not on the map, so that turning a globe changes no bit of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sites {
    /// At least one.
    pub points: Vec<DVec3>,
}

impl Record for Sites {
    const KIND: &str = "sites";

    fn pack(&self) -> Packed {
        Packed::new(Self::KIND, self, Vec::new())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let sites: Self = packed.fields()?;
        (!sites.points.is_empty()).then_some(sites)
    }
}
