//! The yearly means on the world's own grid, with what its finer heights add.

use hexterra_climate_model::{Climate, MONTHS, Seasonal, Weather, Year, cooling, evaporation};
use hexterra_grid::{Grid, Vec3, greater};
use hexterra_kernels::blur;
use hexterra_kernels::exponential::exp;
use hexterra_terrain::Surroundings;
use hexterra_water::given_back;

use crate::lanes::Lanes;

/// Ground is compared with that this many hexes upwind.
const FETCH_HEXES: f64 = 2.0;
/// A rise of this many metres over that fetch multiplies the rain by e, within these bounds.
const RISE_SCALE: f32 = 2200.0;
const SHADOW_AND_SOAK: (f32, f32) = (0.45, 2.2);
/// The months for which the ground goes on feeding its streams.
const GROUND_WATER_MEMORY: f32 = 1.0;

/// Each is the layer of its name.
pub struct Yearly {
    pub temperature: Vec<f32>,
    pub precipitation: Vec<f32>,
    pub evaporation: Vec<f32>,
    pub actual_evaporation: Vec<f32>,
    pub base_flow: Vec<f32>,
}

/// The last are what the sea evaporates, as [`Coarse`](crate::coarse::Coarse) has it.
pub fn yearly(
    grid: &Grid,
    elevation: &[f32],
    surroundings: Option<&Surroundings>,
    climate: &Climate,
    [from_sea, sea]: &[Vec<f32>; 2],
) -> Yearly {
    let (coarse, surface) = (climate.grid(), grid.surface());
    let of_years = |value: &(dyn Fn(&Weather) -> f32 + Sync)| {
        coarse.map(|cell| climate.years[cell].iter().map(value).sum::<f32>())
    };
    let [temperature, precipitation] = [
        of_years(&|month| month.temperature / MONTHS as f32),
        of_years(&|month| month.precipitation),
    ]
    .map(|layer| blur::interpolate(&coarse, &layer, grid));
    // The wind that brings the rain.
    let wet_wind = [0, 1].map(|axis| of_years(&|month| month.wind[axis] * month.precipitation));
    let wet_wind = coarse.map(|cell| {
        let (east, north) = surface.compass(coarse.position(cell));
        east.as_vec3() * wet_wind[0][cell] + north.as_vec3() * wet_wind[1][cell]
    });
    let base_flows = coarse.map(|cell| base_flow(&climate.years[cell]));
    let months = Seasonal::Temperature.shapes(climate);
    let cooling = |cell: usize| cooling(elevation[cell]);
    let [potential, from_sea, base_flow, wind @ ..] =
        coarse.carry_each_to(grid, |cell, triangle| {
            let [a, b, c] = triangle.cells.map(|corner| wet_wind[corner]);
            let [u, v, w] = triangle.weights;
            let wind = a * u + b * v + c * w;
            // A faint wind has no direction to speak of.
            let way =
                wind / greater((2.0 * precipitation[cell]).max(1.0), wind.length_squared().sqrt());
            [
                evaporation(&months.at(triangle).map(|degrees| degrees - cooling(cell))),
                triangle.blend(from_sea) / triangle.blend(sea),
                triangle.blend(&base_flows),
                way.x,
                way.y,
                way.z,
            ]
        });

    let wider = surroundings.and_then(|wider| {
        Some((wider.around(grid, elevation)?, Grid::new(wider.grid), &wider.heights[..]))
    });
    let (whole, heights) = wider.as_ref().map_or((grid, elevation), |wider| (&wider.1, wider.2));
    let ground =
        blur::gaussian(whole, &whole.map(|cell| heights[cell].max(0.0)), 0.7 * grid.spacing());
    let upwind = |cell: usize| {
        let way = Vec3::new(wind[0][cell], wind[1][cell], wind[2][cell]);
        grid.position(cell) - way.as_dvec3() * (FETCH_HEXES * grid.spacing())
    };
    let soaked = whole.locate_all(grid.cells(), upwind, |cell, upwind| {
        let own = ground[wider.as_ref().map_or(cell, |wider| wider.0[cell])];
        let rise = own - upwind.blend(&ground);
        let soak = if rise == 0.0 { 1.0 } else { exp((rise / RISE_SCALE).into()) as f32 };
        precipitation[cell].max(0.0) * soak.clamp(SHADOW_AND_SOAK.0, SHADOW_AND_SOAK.1)
    });
    Yearly {
        temperature: grid.map(|cell| temperature[cell] - cooling(cell)),
        actual_evaporation: grid.map(|cell| match elevation[cell] > 0.0 {
            true => given_back(soaked[cell], potential[cell]),
            false => from_sea[cell],
        }),
        evaporation: potential,
        base_flow,
        precipitation: soaked,
    }
}

/// A value of the layer `base_flow`.
fn base_flow(year: &Year) -> f32 {
    let surplus = year.map(|month| {
        let thirst = evaporation(&[month.temperature; MONTHS]) / MONTHS as f32;
        month.precipitation - given_back(month.precipitation, thirst)
    });
    let flows = Lanes(surplus).lagged(GROUND_WATER_MEMORY);
    flows.0.into_iter().fold(f32::MAX, f32::min) / flows.mean().max(1e-9)
}
