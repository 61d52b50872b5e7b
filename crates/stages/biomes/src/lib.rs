//! Names what the climate and the ground make of each cell.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_climate_model::{
    BIOME, CLIMATE, FROZEN_MONTHS, ICE, KOPPEN, NATURAL_COLOUR, Seasonal, Site, TEMPERATURE,
    TERRAIN, frozen_months, seasons,
};
use hexterra_geography::CLEARED;
use hexterra_grid::{Grid, NONE};
use hexterra_kernels::slope;
use hexterra_stage::{Context, Inputs, Outputs, Ports, Result, Stage, parameters};
use hexterra_terrain::{ELEVATION, SURROUNDINGS};
use hexterra_water::{DISCHARGE, EVAPORATION, LAKE_DEPTH, PRECIPITATION, WATER_KIND, WaterKind};

/// A river can flood a hex if it carries this many cubic metres a second for each metre of that.
const FLOODING: f32 = 0.005;

parameters! {
    /// None: the classes have fixed definitions.
    pub struct Params {}
}

/// The `biomes` stage.
pub struct Biomes;

impl Stage for Biomes {
    const NAME: &str = "biomes";
    const ABOUT: &str = "Gives each cell its Köppen-Geiger class, its biome, its snow and ice, a plain terrain word and a natural colour.";
    const BYTES_PER_CELL: u32 = 44;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        let climate = [
            TEMPERATURE.required(),
            PRECIPITATION.required(),
            EVAPORATION.required(),
            CLIMATE.required(),
        ];
        Ports {
            reads: [ELEVATION.required()]
                .into_iter()
                .chain(climate)
                .chain([LAKE_DEPTH.optional(), SURROUNDINGS.optional(), WATER_KIND.optional()])
                .chain([DISCHARGE.optional(), CLEARED.optional()])
                .collect(),
            writes: vec![
                KOPPEN.output(),
                BIOME.output(),
                ICE.output(),
                TERRAIN.output(),
                FROZEN_MONTHS.output(),
                NATURAL_COLOUR.output(),
            ],
        }
    }

    fn run(_: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (grid, climate, lakes) =
            (cx.grid, inputs.get(&CLIMATE)?, inputs.optional(&LAKE_DEPTH)?);
        let (heights, temperature) = (inputs.get(&ELEVATION)?, inputs.get(&TEMPERATURE)?);
        let (precipitation, evaporation) = (inputs.get(&PRECIPITATION)?, inputs.get(&EVAPORATION)?);
        let (coarse, hillside) = (climate.grid(), slope::at_spacing(1.0, grid.spacing()));
        let wider = inputs.optional(&SURROUNDINGS)?.and_then(|wider| {
            Some((wider.around(grid, heights)?, Grid::new(wider.grid), &wider.heights))
        });
        let around = |cell: usize| match &wider {
            Some((cells, wider, heights)) => {
                wider.ring(cells[cell]).map(|other| heights[other].max(0.0))
            }
            None => grid.ring(cell).map(|other| heights[other].max(0.0)),
        };
        let kinds = inputs.optional(&WATER_KIND)?;
        let discharge = inputs.optional(&DISCHARGE)?;
        let cleared = inputs.optional(&CLEARED)?;
        let flooding = FLOODING * grid.spacing() as f32;
        let classes = coarse.locate_all(
            grid.cells(),
            |cell| grid.position(cell),
            |cell, triangle| {
                let year = climate.at(triangle);
                let is_land = heights[cell] > 0.0;
                // Nothing at sea depends on them.
                let (class, warmest) = match is_land {
                    true => seasons(&year, temperature[cell], precipitation[cell]),
                    false => (NONE, temperature[cell]),
                };
                let warmth = Seasonal::Temperature.months(&year, temperature[cell]);
                let frozen = frozen_months(is_land, &warmth, || {
                    Seasonal::Precipitation.months(&year, precipitation[cell])
                });

                let around = around(cell);
                let relief = around.into_iter().fold(heights[cell], f32::max)
                    - around.into_iter().fold(heights[cell], f32::min);
                let site = Site {
                    height: heights[cell],
                    lake: lakes.is_some_and(|depths| depths[cell] > 0.0),
                    salt_flat: kinds.is_some_and(|kinds| kinds[cell] == WaterKind::SaltFlat as u32),
                    steepness: relief / (2.0 * grid.spacing() as f32) / hillside,
                    is_waterside: around.contains(&0.0)
                        || discharge.is_some_and(|flows| flows[cell] > flooding),
                    cleared: cleared.map(|shares| shares[cell]),
                    temperature: temperature[cell],
                    warmest,
                    precipitation: precipitation[cell],
                    evaporation: evaporation[cell],
                };
                [class, site.biome(), site.ice(), site.terrain(), site.colour(), frozen as u32]
            },
        );
        let ports = [&KOPPEN, &BIOME, &ICE, &TERRAIN, &NATURAL_COLOUR].into_iter().enumerate();
        let frozen = Outputs::of(&FROZEN_MONTHS, grid.map(|cell| classes[cell][5] as f32));
        Ok(ports.fold(frozen, |outputs, (index, port)| {
            outputs.and(port, grid.map(|cell| classes[cell][index]))
        }))
    }
}
