//! Restores the land share, peak and curve that erosion has let drift.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_stage::{Context, Inputs, Outputs, Ports, Result, Stage, parameters};
use hexterra_terrain::{ELEVATION, LAND_MASK, TARGET};

parameters! {
    /// None: the target comes from `hypsometry`.
    pub struct Params {}
}

/// The `rescale` stage.
pub struct Rescale;

impl Stage for Rescale {
    const NAME: &str = "rescale";
    const ABOUT: &str = "Restores the land share, peak and curve that `hypsometry` set. \
        A higher cell stays strictly higher, so valleys keep their shape.";
    const BYTES_PER_CELL: u32 = 24;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![ELEVATION.required(), TARGET.required(), LAND_MASK.optional()],
            writes: vec![ELEVATION.output()],
        }
    }

    fn run(_: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let target = &inputs.get(&TARGET)?.0;
        let heights = target.impose(cx.grid, inputs.get(&ELEVATION)?, inputs.optional(&LAND_MASK)?);
        Ok(Outputs::of(&ELEVATION, heights))
    }
}
