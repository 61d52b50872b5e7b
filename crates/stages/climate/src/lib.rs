//! Temperature, wind and precipitation for each month, from the terrain and the planet's tilt and spin.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! It knows nothing of Earth's geography. It is solved on a coarse grid, and only the yearly means
//! are refined by the fine elevation.

mod belts;
mod coarse;
mod globe;
mod heat;
mod lanes;
mod lift;
mod moisture;
mod ocean;
mod params;
mod planet;
mod refine;
mod setting;
mod solve;
mod sunlight;
mod transport;
mod wind;

use hexterra_climate_model::{CLIMATE, CURRENTS, PARENT_CLIMATE, PRESSURE, TEMPERATURE};
use hexterra_geo::PLACEMENT;
use hexterra_grid::{GridSpec, Surface};
use hexterra_stage::{Context, Idle, Inputs, Mistake, Outputs, Ports, Result, Stage};
use hexterra_terrain::{ELEVATION, SURROUNDINGS};
use hexterra_water::{ACTUAL_EVAPORATION, BASE_FLOW, EVAPORATION, PRECIPITATION};

use crate::coarse::Coarse;
pub use crate::params::{Params, Spin};

/// The `climate` stage.
pub struct Climate;

impl Stage for Climate {
    const NAME: &str = "climate";
    const ABOUT: &str = "Works out ocean currents, and each month's temperature, pressure, wind and precipitation. \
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
                ACTUAL_EVAPORATION.output(),
                BASE_FLOW.output(),
                PRESSURE.output(),
                CURRENTS.output(),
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

    fn idle(params: &Params, has: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        const ALL: &[&str] = &[
            "tilt",
            "mean_temperature",
            "wetness",
            "spin",
            "day_length",
            "eccentricity",
            "perihelion",
            "locked",
            "north",
            "south",
        ];
        Idle::among(&[
            (has(PARENT_CLIMATE.name()), ALL, "in a region; set it in the parent's climate"),
            (params.eccentricity == 0.0, &["perihelion"], "without an `eccentricity`"),
        ])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let elevation = inputs.get(&ELEVATION)?;
        let coarse = match inputs.optional(&PARENT_CLIMATE)? {
            Some(inherited) => Coarse::inherited(inherited),
            None => {
                let placed = inputs.optional(&PLACEMENT)?.and_then(|placement| placement.latitudes);
                Coarse::solved(cx, elevation, placed, params)?
            }
        };
        cx.progress(60, 100)?;
        let fine = refine::yearly(
            cx.grid,
            elevation,
            inputs.optional(&SURROUNDINGS)?,
            &coarse.climate,
            &coarse.from_sea,
        );
        Ok(Outputs::of(&TEMPERATURE, fine.temperature)
            .and(&PRECIPITATION, fine.precipitation)
            .and(&EVAPORATION, fine.evaporation)
            .and(&ACTUAL_EVAPORATION, fine.actual_evaporation)
            .and(&BASE_FLOW, fine.base_flow)
            .and(&CLIMATE, coarse.climate)
            .and(&PRESSURE, coarse.pressure)
            .and(&CURRENTS, coarse.currents))
    }
}
