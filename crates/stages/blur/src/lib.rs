//! Gaussian blur of any layer.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_kernels::blur::gaussian;
use hexterra_stage::{
    Context, Inputs, LayerName, Length, Outputs, Ports, Result, Stage, parameters,
};

parameters! {
    /// See [`Blur`].
    pub struct Params {
        /// The layer to blur. Before any step has made `elevation`, it is `uplift` unless given.
        layer: LayerName = "elevation";
        /// The standard deviation of the blur.
        sigma: Length = "2 hex", "0 m" ..= "100000 km";
    }
}

/// The `blur` stage.
pub struct Blur;

impl Stage for Blur {
    const NAME: &str = "blur";
    const ABOUT: &str = "Smooths any layer of amounts with a Gaussian blur.";
    const BYTES_PER_CELL: u32 = 8;
    const STAND_INS: &[(&str, &str)] = &[("layer", "uplift")];
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        Ports { reads: vec![params.layer.required()], writes: vec![params.layer.output()] }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let blurred = gaussian(cx.grid, inputs.named(&params.layer)?, params.sigma.metres);
        Ok(Outputs::revised(&params.layer, blurred))
    }
}
