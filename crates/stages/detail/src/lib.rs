//! Holds the controls of the ground between the hexes, which is made only where it is looked at.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_ground::{Controls, DETAIL};
use hexterra_stage::{Context, Inputs, Outputs, Ports, Result, Stage, parameters};

parameters! {
    /// See [`Detail`].
    pub struct Params {
        /// How deep the valleys between the hexes are, against the usual.
        relief: f64 = "1", "0" ..= "3";
        /// How deeply side valleys and gullies cut the slopes. At 0 they are smooth.
        gullies: f64 = "1", "0" ..= "3";
        /// How wide the valley floors and flood plains are.
        floors: f64 = "1", "0" ..= "3";
        /// How much the rivers wind.
        winding: f64 = "1", "0" ..= "2";
        /// Another number gives other valleys in the same world.
        variant: u32 = "0";
    }
}

/// The `detail` stage.
pub struct Detail;

impl Stage for Detail {
    const NAME: &str = "detail";
    const ABOUT: &str = "Sets the character of the ground between the hexes, which windows, regions and \
        close-ups show. It changes no hex, and a world without it gets these defaults.";
    const BYTES_PER_CELL: u32 = 0;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports { reads: Vec::new(), writes: vec![DETAIL.output()] }
    }

    fn run(params: &Params, _: &Inputs, _: &Context<'_>) -> Result<Outputs> {
        let controls = Controls {
            relief: params.relief as f32,
            gullies: params.gullies as f32,
            floors: params.floors as f32,
            winding: params.winding as f32,
            variant: params.variant,
        };
        Ok(Outputs::of(&DETAIL, controls))
    }
}
