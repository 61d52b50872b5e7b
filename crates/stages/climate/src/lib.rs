//! Temperature, wind and precipitation for each month, from the terrain and the planet's tilt and spin.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! It knows nothing of Earth's geography. It is solved on a coarse grid, and only the yearly means
//! are refined by the fine elevation.

mod air;
mod heat;
mod params;
mod rain;
mod refine;
mod sunlight;
mod terrain;
mod wind;

use hexterra_climate_model::{
    self as model, CLIMATE, MONTHS, PARENT_CLIMATE, TEMPERATURE, Weather,
};
use hexterra_geo::PLACEMENT;
use hexterra_grid::{GridSpec, Surface, parallel};
use hexterra_stage::{Context, Idle, Inputs, Mistake, Outputs, Ports, Result, Stage};
use hexterra_terrain::{ELEVATION, SURROUNDINGS};
use hexterra_water::{EVAPORATION, PRECIPITATION};

use crate::heat::Heat;
pub use crate::params::{Params, Spin};
use crate::terrain::Terrain;

/// The `climate` stage.
pub struct Climate;

impl Stage for Climate {
    const NAME: &str = "climate";
    const ABOUT: &str = "Works out each month's temperature, wind and precipitation. \
        Winds follow the sun and carry the sea's moisture and mildness inland, and ranges cast rain shadows. \
        In a region it only refines the parent's climate, and its parameters do nothing.";
    const BYTES_PER_CELL: u32 = 40;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                ELEVATION.required(),
                PARENT_CLIMATE.optional(),
                PLACEMENT.optional(),
                SURROUNDINGS.optional(),
            ],
            writes: vec![
                TEMPERATURE.output(),
                PRECIPITATION.output(),
                EVAPORATION.output(),
                CLIMATE.output(),
            ],
        }
    }

    fn check(params: &Params, grid: &GridSpec) -> Result<(), Mistake> {
        let given = if params.north.is_some() { "north" } else { "south" };
        match (grid.surface(), params.north, params.south) {
            (Surface::Sphere { .. }, north, south) if north.or(south).is_some() => {
                Err(Mistake::of(given, "a globe has its own latitudes", "leave it out"))
            }
            (_, Some(north), Some(south)) if north < south => {
                Err(Mistake::of(given, "it is less than `south`", "swap them"))
            }
            _ => Ok(()),
        }
    }

    fn idle(_: &Params, has: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        const ALL: &[&str] = &["tilt", "mean_temperature", "wetness", "spin", "north", "south"];
        Idle::among(&[(
            has(PARENT_CLIMATE.name()),
            ALL,
            "in a region; set it in the parent's climate",
        )])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let elevation = inputs.get(&ELEVATION)?;
        let climate = match inputs.optional(&PARENT_CLIMATE)? {
            Some(inherited) => inherited.clone(),
            None => {
                let placed = inputs.optional(&PLACEMENT)?.and_then(|placement| placement.latitudes);
                solve(&Terrain::new(cx.grid, elevation, placed, params), params)
            }
        };
        cx.progress(1, 2)?;
        let [temperature, precipitation, evaporation] =
            refine::yearly(cx.grid, elevation, inputs.optional(&SURROUNDINGS)?, &climate);
        Ok(Outputs::of(&TEMPERATURE, temperature)
            .and(&PRECIPITATION, precipitation)
            .and(&EVAPORATION, evaporation)
            .and(&CLIMATE, climate))
    }
}

fn solve(terrain: &Terrain, params: &Params) -> model::Climate {
    let heat = Heat::new(terrain, params);
    let flank = rain::moist_flanks(terrain);
    let warmths = parallel::map(0..MONTHS, |month| heat.month(terrain, month));
    let month = |(month, heat_low): (usize, Vec<f32>)| {
        let (warmth, circulation) =
            (&warmths[month], wind::circulation(terrain, heat_low, heat.sun_latitude(month)));
        let precipitation = rain::fall(terrain, warmth, &heat.currents, &flank, &circulation);
        terrain.grid.map(|cell| Weather {
            temperature: warmth.temperature[cell],
            precipitation: params.wetness as f32 * precipitation[cell],
            wind: circulation.wind[cell],
        })
    };
    let months: Vec<Vec<Weather>> =
        parallel::map(heat::lows(terrain, &warmths).into_iter().enumerate(), month);
    model::Climate {
        grid: terrain.grid.spec(),
        years: terrain.grid.map(|cell| std::array::from_fn(|month| months[month][cell])),
    }
}
