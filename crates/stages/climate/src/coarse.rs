//! The model's results as records, on a coarse grid over the world's own ground.

use std::array::from_fn;

use hexterra_climate_model::{Climate, Current, Currents, Pressure, Weather, cooling, evaporation};
use hexterra_grid::parallel;
use hexterra_stage::{Context, Result};
use hexterra_water::given_back;

use crate::Params;
use crate::globe::Globe;
use crate::setting::Setting;
use crate::solve::{Solution, solve};

/// In hectopascals, at sea level on Earth.
const MEAN_PRESSURE: f32 = 1011.0;

pub struct Coarse {
    pub climate: Climate,
    pub pressure: Pressure,
    pub currents: Currents,
    /// The millimetres that the sea evaporates in a year, times its share of each cell, and that share.
    pub from_sea: [Vec<f32>; 2],
}

impl Coarse {
    /// `placed` are the latitudes of a flat map's edges, if its file gave them.
    pub fn solved(
        cx: &Context<'_>,
        elevation: &[f32],
        placed: Option<[f64; 2]>,
        params: &Params,
    ) -> Result<Self> {
        let (setting, globe) = Setting::new(cx.grid, elevation, placed, params);
        let solution = solve(&globe, params, &|percent| cx.progress(percent, 100))?;
        let Solution { circulation, ocean, water } = &solution;
        let wetness = params.wetness as f32;
        let made_up = made_up_by_the_sea(&globe, &solution, wetness);
        let usual = MEAN_PRESSURE - globe.mean(|cell| circulation.pressure[cell].mean());
        let sea = |at: usize| (1.0 - globe.land[at]).max(1e-4);
        let grid = setting.grid;
        let cells = grid.cells() as usize;
        let weather = |cell: usize, month: usize| Weather {
            temperature: setting.read(cell, |at| water.air[at][month]),
            precipitation: setting.read(cell, |at| wetness * water.rain[at][month]),
            wind: [0, 1].map(|axis| setting.read(cell, |at| circulation.surface[at][axis][month])),
        };
        let current = |cell: usize| Current {
            velocity: [0, 1].map(|axis| setting.read(cell, |at| ocean.currents[at][axis])),
            warmth: setting.read(cell, |at| ocean.warmth[at]),
        };
        let pressure = |cell: usize| {
            from_fn(|month| usual + setting.read(cell, |at| circulation.pressure[at][month]))
        };
        Ok(Self {
            climate: Climate {
                grid,
                years: parallel::tabulate(cells, |cell| from_fn(|month| weather(cell, month))),
            },
            pressure: Pressure { grid, years: parallel::tabulate(cells, pressure) },
            currents: Currents { grid, cells: parallel::tabulate(cells, current) },
            from_sea: [
                parallel::tabulate(cells, |cell| {
                    setting.read(cell, |at| sea(at) * (wetness * water.from_sea[at] + made_up))
                }),
                parallel::tabulate(cells, |cell| setting.read(cell, sea)),
            ],
        })
    }

    /// A region has only its parent's months. Its air is still, its sea has no currents, and that evaporates all that it could.
    pub fn inherited(climate: &Climate) -> Self {
        let Climate { grid, years } = climate;
        Self {
            pressure: Pressure { grid: *grid, years: vec![[MEAN_PRESSURE; _]; years.len()] },
            currents: Currents { grid: *grid, cells: vec![Current::default(); years.len()] },
            from_sea: [
                years
                    .iter()
                    .map(|year| evaporation(&year.map(|month| month.temperature)))
                    .collect(),
                vec![1.0; years.len()],
            ],
            climate: climate.clone(),
        }
    }
}

/// Land does not give back twice as much of twice the rain, so the sea must. In millimetres a year.
fn made_up_by_the_sea(globe: &Globe, Solution { water, .. }: &Solution, wetness: f32) -> f32 {
    let short = globe.mean(|cell| {
        let thirst = evaporation(&(water.air[cell] - cooling(1000.0 * globe.height[cell])).0);
        let rain = water.rain[cell].0.iter().sum::<f32>();
        globe.land[cell] * (wetness * given_back(rain, thirst) - given_back(wetness * rain, thirst))
    });
    short / globe.mean(|cell| 1.0 - globe.land[cell]).max(1e-3)
}
