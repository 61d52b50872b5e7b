//! A sheet of rain water dissolves rock, carries it, and drops it (after Mei, Decaudin and Hu 2007).
//!
//! Internal to hexterra: use the `hexterra` crate.

mod sheet;

use hexterra_stage::{
    Context, Inputs, Look, Outputs, Port, Ports, Result, Scene, Share, Stage, parameters,
};
use hexterra_terrain::ELEVATION;
use hexterra_water::{OPEN_WATER, WATER};

use crate::sheet::Sheet;

static SEDIMENT: Port<Vec<f32>> =
    Port::new("sediment", "m", Look::Plain, "The rock that the water still carries at the end.");

parameters! {
    /// See [`Hydraulic`].
    pub struct Params {
        /// Water moves one hex an iteration.
        iterations: u32 = "300", "0" ..= "100000";
        /// The rain of an iteration. Its unit is a metre on a 30 m grid, and scales with the spacing.
        kr: f64 = "0.1", "0" ..= "10";
        /// Capacity: water can carry kc x sin(ka x slope angle) x speed of its own volume.
        kc: f64 = "0.9", "0" ..= "10";
        /// How strongly the slope's angle counts in the capacity.
        ka: f64 = "1", "0" ..= "10";
        /// The share of its free capacity that water dissolves in an iteration.
        ks: f64 = "0.1", "0" ..= "1";
        /// The share of its excess load that water drops in an iteration.
        kdep: f64 = "0", "0" ..= "1";
        /// How much of the water evaporates in an iteration.
        evaporation: Share = "2%", "0%" ..= "100%";
    }
}

/// The `hydraulic` stage.
pub struct Hydraulic;

impl Stage for Hydraulic {
    const NAME: &str = "hydraulic";
    const ABOUT: &str = "A sheet of rain water gathers into rills, and cuts gullies down every hillside. \
        It dissolves rock below its capacity, and with `kdep` drops sediment above it.";
    const ITERATES: bool = true;
    const BYTES_PER_CELL: u32 = 56;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![ELEVATION.required()],
            writes: vec![ELEVATION.output(), WATER.output(), SEDIMENT.output()],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let mut sheet = Sheet::new(cx.grid, inputs.get(&ELEVATION)?);
        for done in 0..=params.iterations {
            cx.iteration_with(done, params.iterations, |record| {
                record(Scene {
                    covers: &[(OPEN_WATER, &sheet.water())],
                    ..Scene::of(&sheet.rock())
                });
            })?;
            if done < params.iterations {
                sheet.iterate(params);
            }
        }
        tracing::debug!(budget = ?sheet.budget(), "in cubic metres");
        Ok(Outputs::of(&ELEVATION, sheet.rock())
            .and(&WATER, sheet.water())
            .and(&SEDIMENT, sheet.sediment()))
    }
}
