//! Waves cut exposed land, and leave the spoil on the shelf.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_kernels::waves;
use hexterra_stage::{Context, Inputs, Length, Outputs, Ports, Result, Scene, Stage, parameters};
use hexterra_terrain::ELEVATION;

parameters! {
    /// See [`Coastal`].
    pub struct Params {
        /// A coast retreats by at most one hex a pass.
        passes: u32 = "3", "0" ..= "10000";
        /// The height of rock that a pass loosens on a headland.
        cut: Length = "40 m", "0 m" ..= "10 km";
        /// The sea within about this distance raises the waves.
        fetch: Length = "4 hex", "0 m" ..= "100000 km";
    }
}

/// The `coastal` stage.
pub struct Coastal;

impl Stage for Coastal {
    const NAME: &str = "coastal";
    const ABOUT: &str = "Waves cut back headlands and islets, and spare the bays. \
        The spoil builds a shelf, so no volume is lost.";
    const ITERATES: bool = true;
    const BYTES_PER_CELL: u32 = 20;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports { reads: vec![ELEVATION.required()], writes: vec![ELEVATION.output()] }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let mut heights = inputs.get(&ELEVATION)?.clone();
        let exposure = waves::exposure(cx.grid, &heights, params.fetch.metres);
        for pass in 0..params.passes {
            cx.iteration(pass, params.passes, Scene::of(&heights))?;
            heights = waves::attack(cx.grid, &heights, &exposure, params.cut.metres as f32);
        }
        cx.iteration(params.passes, params.passes, Scene::of(&heights))?;
        Ok(Outputs::of(&ELEVATION, heights))
    }
}
