//! Names what the climate and the ground make of each cell.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_climate_model::{
    BIOME, CLIMATE, FROZEN_MONTHS, ICE, KOPPEN, NATURAL_COLOUR, Seasonal, Site, TEMPERATURE,
    TERRAIN, months_of_sea_ice, months_of_snow, seasons,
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
        let warmth = Seasonal::Temperature.shapes(climate);
        let rain = Seasonal::Precipitation.shapes(climate);
        let [koppen, biomes, ice, terrain, colours, frozen] =
            coarse.carry_each_to(grid, |cell, triangle| {
                let warmth = warmth.months(triangle, temperature[cell]);
                if heights[cell] <= 0.0 {
                    let site = Site::at_sea(heights[cell], temperature[cell]);
                    return classes(&site, NONE, months_of_sea_ice(&warmth));
                }
                let rain = rain.months(triangle, precipitation[cell]);
                let (class, warmest) = seasons(&warmth, &rain);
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
                classes(&site, class, months_of_snow(&warmth, &rain))
            });
        Ok(Outputs::of(&FROZEN_MONTHS, grid.map(|cell| frozen[cell] as f32))
            .and(&KOPPEN, koppen)
            .and(&BIOME, biomes)
            .and(&ICE, ice)
            .and(&TERRAIN, terrain)
            .and(&NATURAL_COLOUR, colours))
    }
}

/// A cell's value in each layer.
#[inline(always)]
fn classes(site: &Site, koppen: u32, frozen_months: u32) -> [u32; 6] {
    [koppen, site.biome(), site.ice(), site.terrain(), site.colour(), frozen_months]
}
