//! What a user may say of the ground between the hexes.

use hexterra_stage::{Packed, Record, Seed};
use serde::{Deserialize, Serialize};

/// The factors are 1 for the usual amount. The stage `detail` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "see the stage")]
pub struct Controls {
    pub relief: f32,
    pub gullies: f32,
    pub floors: f32,
    pub winding: f32,
    pub variant: u32,
}

impl Default for Controls {
    fn default() -> Self {
        Self { relief: 1.0, gullies: 1.0, floors: 1.0, winding: 1.0, variant: 0 }
    }
}

impl Controls {
    /// The key of the random numbers for one `purpose`. It is of no seed, so that a saved world and
    /// one without a `detail` step have the ground that their pipeline gives.
    pub(crate) fn key(&self, purpose: &str) -> u64 {
        Seed::new(self.variant.into(), Self::KIND).key(purpose)
    }

    pub(crate) fn are_sound(&self) -> bool {
        let factors = [self.relief, self.gullies, self.floors, self.winding];
        factors.iter().all(|factor| (0.0..=5.0).contains(factor))
    }
}

impl Record for Controls {
    const KIND: &str = "detail";

    fn pack(&self) -> Packed {
        Packed::new(Self::KIND, self, Vec::new())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        packed.fields().filter(Self::are_sound)
    }
}
