//! Temperature at sea level: the latitude's, with seasons that the sea damps, and with currents.

use hexterra_grid::parallel;
use hexterra_kernels::blur;
use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::air::{Airflow, relaxation};
use crate::sunlight::{self, Zonal};
use crate::terrain::Terrain;
use crate::{Params, wind};

/// Degrees for each watt a square metre of the season's sunlight, and the months by which they lag.
const LAND_RESPONSE: (f32, f64) = (0.1, 1.0);
const SEA_RESPONSE: (f32, f64) = (0.018, 2.1);
/// The kilometres over which air takes on the character of land, and of sea.
const TO_CONTINENTAL: f32 = 1550.0;
const TO_MARITIME: f32 = 1100.0;
/// How far a boundary current reaches out to sea, and its warmth inland, in kilometres.
const CURRENT_WIDTH: f32 = 1700.0;
const CURRENT_INLAND: f32 = 1800.0;
/// Snow cools a continent's interior at high latitudes by this many degrees over the year.
const SNOW_COOLING: f32 = 2.5;
/// Clear skies and dry ground warm it in the subtropics by this many.
const DESERT_WARMING: f32 = 2.5;
/// The water under cold air gives back this share of its chill, until it freezes over.
const OPEN_WATER: f32 = 0.5;

pub struct Heat {
    tilt: f64,
    sunlight: Zonal,
    yearly: Vec<f32>,
    /// From 0 in sea air to 1 in the heart of a continent.
    continentality: Vec<f32>,
    /// The degrees that ocean currents add.
    pub currents: Vec<f32>,
}

/// One month.
pub struct Warmth {
    pub temperature: Vec<f32>,
    /// The degrees by which the land's quicker seasons put it ahead of the sea's.
    pub land_excess: Vec<f32>,
}

impl Heat {
    pub fn new(terrain: &Terrain, params: &Params) -> Self {
        let Terrain { grid, latitude, land, spin, .. } = terrain;
        let (tilt, step) = (params.tilt.degrees.to_radians(), terrain.spacing());
        let prevailing = Airflow::new(terrain, |cell| {
            wind::belts(latitude[cell], *spin).map(|speed| 0.55 * speed)
        });
        let continentality = || {
            prevailing.settle(vec![0.15; grid.cells()], |cell, air| {
                air + land[cell] * relaxation(step, TO_CONTINENTAL) * (1.0 - air)
                    - (1.0 - land[cell]) * relaxation(step, TO_MARITIME) * air
            })
        };

        // A gyre runs poleward along an ocean's western shore, and back along its eastern one. The
        // subpolar gyre turns the other way.
        let nearness_of_shore = |eastward: f32| {
            let airflow = Airflow::new(terrain, |_| [-30.0 * eastward, 0.0]);
            airflow.settle(vec![0.0; grid.cells()], |cell, near| {
                lerp(near * (1.0 - relaxation(step, CURRENT_WIDTH)), 1.0, land[cell])
            })
        };
        let (ahead, behind) =
            parallel::join(|| nearness_of_shore(*spin), || nearness_of_shore(-*spin));
        let at_sea = grid.map(|cell| {
            let (from_equator, eastern) = (latitude[cell].abs(), ahead[cell] - behind[cell]);
            let drift = bump(61.0, 23.0, from_equator) * (eastern + 0.35);
            9.0 * drift - 6.5 * eastern * bump(22.0, 22.0, from_equator)
        });
        let currents = || {
            prevailing.settle(vec![0.0; grid.cells()], |cell, air| {
                lerp(
                    lerp(air, at_sea[cell], relaxation(step, 150.0)),
                    air * (1.0 - relaxation(step, CURRENT_INLAND)),
                    land[cell],
                )
            })
        };
        let (continentality, currents) = parallel::join(continentality, currents);

        let sunlight = sunlight::yearly(tilt);
        let zonal = sunlight::temperature_anomaly(&sunlight);
        let yearly = grid.map(|cell| {
            let snow = SNOW_COOLING
                * continentality[cell]
                * (2.0 * ramp(25.0, 60.0, latitude[cell].abs()) - 0.8);
            params.mean_temperature as f32 + zonal.at(latitude[cell]) + currents[cell] - snow
                + DESERT_WARMING * continentality[cell] * bump(20.0, 22.0, latitude[cell].abs())
        });
        Self { tilt, sunlight, yearly, continentality, currents }
    }

    /// The latitude in degrees that the sun heats most in a month.
    pub fn sun_latitude(&self, month: usize) -> f32 {
        sunlight::declination(self.tilt, month as f64 + 0.5 - LAND_RESPONSE.1).to_degrees() as f32
    }

    pub fn month(&self, terrain: &Terrain, month: usize) -> Warmth {
        let excess = |(_, lag): (f32, f64)| -> Zonal {
            sunlight::seasonal_excess(self.tilt, &self.sunlight, month as f64 + 0.5 - lag)
        };
        let (on_land, at_sea) = (excess(LAND_RESPONSE), excess(SEA_RESPONSE));
        let season_at_sea =
            terrain.grid.map(|cell| SEA_RESPONSE.0 * at_sea.at(terrain.latitude[cell]));
        let land_excess = terrain.grid.map(|cell| {
            let season = LAND_RESPONSE.0 * on_land.at(terrain.latitude[cell]);
            // Ice, like land, holds little heat; but melting it takes up most of a summer's.
            let frozen = ramp(-12.0, -20.0, self.yearly[cell]);
            let season = season
                * if season > 0.0 {
                    1.0 - 0.45 * frozen
                } else {
                    lerp(0.7, 1.0, ramp(15.0, 35.0, terrain.latitude[cell].abs()))
                };
            let exposure =
                lerp(self.continentality[cell], 1.0, 0.2 * terrain.land[cell]).max(0.5 * frozen);
            exposure * (season - season_at_sea[cell])
        });
        Warmth {
            temperature: terrain.grid.map(|cell| {
                let air = self.yearly[cell] + season_at_sea[cell] + land_excess[cell];
                air + OPEN_WATER * (1.0 - terrain.land[cell]) * (4.0 - air).clamp(0.0, 14.0)
            }),
            land_excess,
        }
    }
}

/// The [`wind::Circulation::heat_low`] of each month.
pub fn lows(terrain: &Terrain, months: &[Warmth]) -> Vec<Vec<f32>> {
    let excesses: Vec<&[f32]> = months.iter().map(|month| &month.land_excess[..]).collect();
    blur::gaussian_each(&terrain.grid, &excesses, 6.5e5)
}
