//! The layers that describe the solid ground, and the distribution of heights that it is held to.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod fine_relief;
mod surroundings;

use hexterra_kernels::rank::Target;
use hexterra_stage::{Look, Packed, Record, layers};

pub use fine_relief::FineRelief;
pub use surroundings::Surroundings;

/// The values of [`DRAWN_HEIGHT`], in metres.
pub const LOWLAND: f32 = 200.0;
/// See [`LOWLAND`].
pub const HILLS: f32 = 900.0;
/// See [`LOWLAND`].
pub const MOUNTAINS: f32 = 2800.0;

layers! {
    /// How much of a cell the user drew as land. Above 0.5, every rescale keeps it land.
    LAND_MASK: Vec<f32> = "land_mask", "", Look::Plain;
    /// The height that a drawn map's colour stands for, or 0 where none does.
    DRAWN_HEIGHT: Vec<f32> = "drawn_height", "m", Look::Plain;
    /// 1 where an imported file has no data, and the heights only continue those beside it.
    NODATA: Vec<u32> = "nodata", "", Look::Rank;
    /// The height that tectonics alone would give.
    UPLIFT: Vec<f32> = "uplift", "m", Look::Relief;
    /// How fast rivers wear the ground, against the usual: less on hard ridges and on dry plateaus.
    SOFTNESS: Vec<f32> = "softness", "", Look::Plain;
    /// The depth of rock that rivers have carried off.
    ERODED: Vec<f32> = "eroded", "m", Look::Plain;
    /// The depth of sediment on plains, deltas and the sea floor.
    ALLUVIUM: Vec<f32> = "alluvium", "m", Look::Plain;
    /// From 0 to 1: how hard the ice ages have worked the ground.
    GLACIATION: Vec<f32> = "glaciation", "", Look::Plain;
    /// Height above sea level. Every cell above 0 is land, and every other is sea.
    ELEVATION: Vec<f32> = "elevation", "m", Look::Relief;
    /// The land share, peak and curve that every later rescale restores.
    TARGET: HeldTarget = "target", "", Look::Plain;
    /// What an imported file shows between hexes that are coarser than its pixels.
    FINE_RELIEF: FineRelief = "fine_relief", "", Look::Plain;
    /// A region's heights with those just beyond its edges, so that its border is like any other place.
    SURROUNDINGS: Surroundings = "surroundings", "", Look::Plain;
}

/// A [`Target`], as one step hands it to another.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldTarget(pub Target);

impl Record for HeldTarget {
    const KIND: &str = "target";

    fn pack(&self) -> Packed {
        Packed::new(Self::KIND, &self.0, Vec::new())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let target: Target = packed.fields()?;
        (!target.heights.is_empty() && !target.depths.is_empty()).then_some(Self(target))
    }
}

/// The curves of a [`Target`], as a user's file gives them. It may leave out the depths.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "see `Target`")]
pub struct HeightCurve {
    pub heights: Vec<(f64, f64)>,
    pub depths: Option<Vec<(f64, f64)>>,
}
