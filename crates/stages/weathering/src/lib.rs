//! Rock, dirt and water in layers, worked by rain, slides, streams and evaporation.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod land;
mod moves;

use hexterra_stage::{
    Angle, Context, Cover, Inputs, Length, Look, Outputs, Port, Ports, Result, Scene, Share, Stage,
    parameters,
};
use hexterra_terrain::ELEVATION;
use hexterra_water::{OPEN_WATER, WATER};

use crate::land::Land;

static DIRT: Port<Vec<f32>> =
    Port::new("dirt", "m", Look::Plain, "How much of `elevation` is loose, over the rock.");
static SNOW: Port<Vec<f32>> = Port::new("snow", "m", Look::Plain, "Depth of snow on the ground.");

const LOOSE_DIRT: Cover = Cover { name: "dirt", colour: 0xb0914f, opaque_depth: 4.0 };
const LYING_SNOW: Cover = Cover { name: "snow", colour: 0xffffff, opaque_depth: 0.5 };

parameters! {
    /// See [`Weathering`].
    pub struct Params {
        /// Everything moves one hex a step.
        steps: u32 = "300", "0" ..= "100000";
        /// The share of steps in which it rains.
        rain_chance: Share = "70%", "0%" ..= "100%";
        /// The mean rain on a cell in a wet step.
        rain: Length = "4 cm", "0 m" ..= "1000 m";
        /// The deviation of a cell's rain, against the mean.
        rain_spread: Share = "50%", "0%" ..= "100%";
        /// Water above this height is snow, which slides but does not flow.
        snow_line: Length = "1500 m", "0 m" ..= "100 km";
        /// Steeper slopes slide. It falls on coarse grids, as `thermal`'s does.
        repose: Angle = "30 deg", "1 deg" ..= "89 deg";
        /// How much of the way to that slope snow slides in a step.
        snow_slide: Share = "30%", "0%" ..= "100%";
        /// The same for dirt.
        dirt_slide: Share = "50%", "0%" ..= "100%";
        /// The same for rock, which becomes dirt as it moves.
        rock_slide: Share = "2%", "0%" ..= "100%";
        /// The ground holds this much water. The rest leaves for the lowest neighbour.
        saturation: Length = "10 cm", "0 m" ..= "1000 m";
        /// The dirt that water takes down a slope as steep as `repose`, against its own volume.
        dirt_wash: f64 = "3", "0" ..= "20";
        /// The same for bare rock, which becomes dirt as it moves.
        rock_wash: f64 = "1", "0" ..= "20";
        /// What open water loses in the last step, against the mean rain. It rises to this from a
        /// tenth of it, so that lakes form first, and then hold their level.
        evaporation: f64 = "1.1", "0" ..= "10";
    }
}

/// The `weathering` stage.
pub struct Weathering;

impl Stage for Weathering {
    const NAME: &str = "weathering";
    const ABOUT: &str = "Rain, slides and streams turn rock into dirt, and fill lakes. \
        It keeps rock, dirt, water and snow apart, which makes it the model to watch as a time-lapse.";
    const SEEDED: bool = true;
    const ITERATES: bool = true;
    const BYTES_PER_CELL: u32 = 64;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![ELEVATION.required()],
            writes: vec![ELEVATION.output(), DIRT.output(), WATER.output(), SNOW.output()],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let mut land = Land::new(cx.grid, inputs.get(&ELEVATION)?, params);
        for done in 0..=params.steps {
            cx.iteration_with(done, params.steps, |record| {
                let [elevation, dirt, water, snow] = &land.layers();
                let covers = &[(LOOSE_DIRT, &dirt[..]), (OPEN_WATER, water), (LYING_SNOW, snow)];
                record(Scene { elevation, bare: Some(("rock", 0x8f8b88)), covers });
            })?;
            if done < params.steps {
                land.step(done, &mut cx.seed.stream("weather", done as usize));
            }
        }
        tracing::debug!(budget = ?land.budget(), "in cubic metres");
        let [elevation, dirt, water, snow] = land.layers();
        Ok(Outputs::of(&ELEVATION, elevation).and(&DIRT, dirt).and(&WATER, water).and(&SNOW, snow))
    }
}
