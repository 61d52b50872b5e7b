//! Moisture rises from the sea, is carried downwind, and falls where the air is lifted.

use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::air::{Airflow, relaxation};
use crate::heat::Warmth;
use crate::terrain::Terrain;
use crate::wind::Circulation;
use hexterra_climate_model::cooling;

/// A month's millimetres from saturated air at 0 degrees, under full lift.
const RAIN_AT_FREEZING: f32 = 80.0;
/// Precipitation grows more slowly with warmth than the air's capacity does, which is 7% a degree.
const GROWTH_PER_DEGREE: f32 = 0.042;
/// The kilometres over which sea air is replenished, and over which full lift wrings it out.
const REPLENISHING: f32 = 1100.0;
const WRINGING: f32 = 2600.0;
/// The share of its rain that warm land gives back to the air.
const RECYCLED: f32 = 0.78;
/// The kilometres over which sinking air dries what is under it.
const DRYING: f32 = 1800.0;
/// The lift of a wind of 5 m/s up a slope of a metre a kilometre.
const UPSLOPE: f32 = 0.12;

/// Soil and storms too small for the grid bring air towards this humidity, over these kilometres.
const GROUND_HUMIDITY: f32 = 0.72;
const MOISTENING: f32 = 2600.0;

/// What a cell does to the moisture that passes over it.
#[derive(Clone, Default)]
struct Exchange {
    capacity: f32,
    land: f32,
    /// The shares of the way that air goes to the sea's moisture, and to the ground's.
    from_sea: f32,
    from_ground: f32,
    ground: f32,
    /// The share that neither rain nor sinking air takes over land.
    left: f32,
}

impl Exchange {
    #[inline]
    fn leaving(&self, arriving: f32) -> f32 {
        let moistened = arriving + self.from_ground * (self.ground - arriving).max(0.0);
        let over_land = (moistened * self.left).min(1.3 * self.capacity);
        lerp(lerp(arriving, self.capacity, self.from_sea), over_land, self.land)
    }
}

/// From 0 to 1: how far a cell is on the side of a subtropical high where air comes from the
/// equator, warm and wet. That is the side of a continent that faces the trade winds.
pub fn moist_flanks(terrain: &Terrain) -> Vec<f32> {
    terrain.grid.map(|cell| {
        let seaward = -terrain.spin * terrain.gradient(&terrain.landmass, cell)[0] * 2400.0;
        let away = terrain.latitude[cell].abs();
        ramp(-0.06, 0.3, seaward) * ramp(19.0, 29.0, away) * ramp(58.0, 40.0, away)
    })
}

/// One month's precipitation in millimetres.
pub fn fall(
    terrain: &Terrain,
    warmth: &Warmth,
    currents: &[f32],
    flank: &[f32],
    circulation: &Circulation,
) -> Vec<f32> {
    let (Terrain { grid, latitude, land, height, .. }, step) = (terrain, terrain.spacing());
    let Circulation { wind, belt_latitude, heat_low } = circulation;
    let temperature = grid.map(|cell| warmth.temperature[cell] - cooling(height[cell]));
    let capacity = grid.map(|cell| libm::expf(GROWTH_PER_DEGREE * temperature[cell].min(29.0)));
    // A monsoon draws the same air in, where hot land has sea on its equatorward side.
    let flank = grid.map(|cell| {
        let landward =
            2400.0 * terrain.gradient(&terrain.landmass, cell)[1] * latitude[cell].signum();
        let monsoon = ramp(0.25, 0.65, landward) * ramp(0.0, 2.0, heat_low[cell]);
        flank[cell].max(monsoon * bump(21.0, 14.0, latitude[cell].abs()))
    });
    // In summer, a continent's dry heat carries the subtropical high poleward.
    let sinking = grid.map(|cell| {
        let subtropical = bump(24.0, 19.0, belt_latitude[cell].midpoint(latitude[cell]).abs());
        let continental =
            0.8 * bump(41.0, 13.0, latitude[cell].abs()) * ramp(1.0, 8.0, heat_low[cell]);
        subtropical.max(continental) * (1.0 - 0.9 * flank[cell])
    });
    let lift = grid.map(|cell| {
        let (away, slope) = (belt_latitude[cell].abs(), terrain.gradient(height, cell));
        let upslope = (UPSLOPE * (wind[cell][0] * slope[0] + wind[cell][1] * slope[1]) / 5.0)
            .clamp(-0.7, 1.2);
        let belts = 1.3 * bump(0.0, 14.5, away)
            + 0.4 * bump(58.0, 24.0, away)
            + 0.36 * (1.0 - 0.9 * sinking[cell])
            + 0.2 * flank[cell];
        // Air is stable over a cold current, and under a continent's winter high.
        let stability = ramp(-5.5, 0.5, currents[cell])
            .max(ramp(35.0, 50.0, away))
            .max(flank[cell])
            .max(0.8 * land[cell] * bump(0.0, 15.0, away))
            * lerp(1.0, 0.5, ramp(0.0, -12.0, heat_low[cell]));
        (belts * stability * (1.0 + upslope.min(0.0))
            + upslope.max(0.0) * (1.0 - 0.6 * sinking[cell]))
            .max(0.01)
    });

    let airflow = Airflow::new(terrain, |cell| wind[cell]);
    let exchanges = grid.map(|cell| {
        let kept = 1.0 - RECYCLED * ramp(-8.0, 22.0, temperature[cell]);
        let loss = step * (lift[cell] * kept / WRINGING + sinking[cell] / DRYING);
        // Where the trade winds meet, they gather moisture from both sides.
        let fed = flank[cell].max(bump(0.0, 13.0, belt_latitude[cell]));
        let damp_ground = ramp(24.0, 8.0, temperature[cell]).max(fed);
        // What lies beyond a flat map's edge is taken to be sea.
        let beyond = grid.on_edge(cell);
        Exchange {
            capacity: capacity[cell],
            land: if beyond { 0.0 } else { land[cell] },
            from_sea: if beyond { 1.0 } else { relaxation(step, REPLENISHING) },
            from_ground: (1.0 - sinking[cell])
                * damp_ground
                * relaxation(step, lerp(MOISTENING, 0.5 * REPLENISHING, fed)),
            ground: lerp(GROUND_HUMIDITY, 1.0, fed) * capacity[cell],
            left: 1.0 / (1.0 + loss),
        }
    });
    let start = grid.map(|cell| 0.8 * capacity[cell]);
    let moisture = airflow.settle(start, |cell, arriving| exchanges[cell].leaving(arriving));
    grid.map(|cell| {
        let humidity = (airflow.arriving(&moisture, cell) / capacity[cell]).min(1.05);
        RAIN_AT_FREEZING * lift[cell] * capacity[cell] * humidity * ramp(-0.3, 0.7, humidity)
    })
}
