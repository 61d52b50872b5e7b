//! Blue-noise sites, no two closer than a radius along the ground.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod scatter;

use hexterra_grid::GridSpec;
use hexterra_stage::{Context, Inputs, Length, Mistake, Outputs, Ports, Result, Stage, parameters};
use hexterra_tectonics::{SITES, Sites};

const MAX_SITES: f64 = 50_000.0;
/// Sites in a square whose side is the radius.
const DENSITY: f64 = 0.75;

parameters! {
    /// See [`Poisson`].
    pub struct Params {
        /// No two sites are closer than this. On Earth, 2000 mi gives about 36.
        radius: Length = "2000 mi", "1 cm" ..= "1000000 km";
    }
}

/// The `poisson` stage.
pub struct Poisson;

impl Stage for Poisson {
    const NAME: &str = "poisson";
    const ABOUT: &str = "Scatters sites evenly but irregularly, for plates to grow from.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 0;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports { reads: vec![], writes: vec![SITES.output()] }
    }

    fn check(params: &Params, grid: &GridSpec) -> Result<(), Mistake> {
        let surface = grid.surface();
        let along_a_strip =
            surface.bounds().size().max_element() * surface.map_scale(0.0).x / MAX_SITES;
        let least = (DENSITY * surface.area() / MAX_SITES).sqrt().max(along_a_strip);
        if params.radius.metres >= least {
            return Ok(());
        }
        let remedy = format!("use at least \"{} m\" on this grid", least.ceil());
        Err(Mistake::of("radius", format!("it would give more than {MAX_SITES} sites"), remedy))
    }

    fn run(params: &Params, _: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let points = scatter::scatter(
            cx.grid.surface(),
            params.radius.metres,
            &mut cx.seed.stream("sites", 0),
        );
        Ok(Outputs::of(&SITES, Sites { points }))
    }
}
