//! Floods or drains a finished world.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_stage::{Context, Inputs, Length, Outputs, Ports, Result, Stage, parameters};
use hexterra_terrain::ELEVATION;

parameters! {
    /// See [`SeaLevel`].
    pub struct Params {
        /// The last ice age lowered Earth's sea by 120 m, and melting all its ice would raise it by 66 m.
        rise: Length = "0 m", "-100 km" ..= "100 km";
    }
}

/// The `sea-level` stage.
pub struct SeaLevel;

impl Stage for SeaLevel {
    const NAME: &str = "sea-level";
    const ABOUT: &str = "Floods or drains a finished world, for a hothouse or an ice age's land bridges. \
        Heights stay relative to the new sea. Put it before `climate`, so that the weather and the rivers follow.";
    const BYTES_PER_CELL: u32 = 4;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports { reads: vec![ELEVATION.required()], writes: vec![ELEVATION.output()] }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let heights = inputs.get(&ELEVATION)?;
        Ok(Outputs::of(&ELEVATION, cx.grid.map(|cell| heights[cell] - params.rise.metres as f32)))
    }
}
