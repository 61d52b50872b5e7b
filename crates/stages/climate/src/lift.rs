//! How readily the air gives up its moisture: much where it is lifted, and little where it sinks.
//! Each cause adds to the logarithm of that readiness.

use hexterra_kernels::shape::{Band, Onset};

use crate::globe::Globe;
use crate::lanes::{Lanes, Months};
use crate::planet::Planet;
use crate::transport::smoothed;
use crate::wind::Circulation;

/// By belt latitude, each with its effect: the rain belt, the sinking side of the Hadley cell, and the storm track.
const RAIN_BELT: Band = Band { middle: 0.0, reach: 13.3 };
const IN_RAIN_BELT: f32 = 0.421;
const SUBSIDENCE: Band = Band { middle: 22.0, reach: 18.9 };
const IN_SUBSIDENCE: f32 = -1.95;
const IN_STORM_TRACK: f32 = -0.00333;
/// What a continent adds to the first two. Its air is deeper and more restless than the sea's.
const RAIN_BELT_OVER_LAND: f32 = 0.177;
const SUBSIDENCE_OVER_LAND: f32 = -0.258;
/// A summer continent's dry heat carries that sinking poleward, as over Turkestan: where, and for each
/// 100 watts a square metre of the season's sun.
const STEPPES: Band = Band { middle: 39.9, reach: 15.2 };
const IN_STEPPES: f32 = -0.394;
/// Storms feed on the sea, and starve over a continent.
const STORMS_OVER_LAND: f32 = -0.469;
/// Air that flows poleward must rise, and air that flows to the equator sink: that waters the east of a
/// summer continent, and makes deserts in its west (Rodwell and Hoskins 2001). For each hectopascal that
/// pressure rises in 1,000 km eastwards, within the band, and at most.
const POLEWARD_FLOW: f32 = 0.758;
const POLEWARD_BAND: Band = Band { middle: 33.2, reach: 28.6 };
const MOST_BY_FLOW: f32 = 1.12;
/// The same for the year's mean over a whole continent, which is blurred over so many kilometres.
const CONTINENT_SIDE: f32 = 1.8;
const CONTINENT_WIDTH: f32 = 805.0;
/// On the equator it is the other way about: the air that rises over a continent sinks on its eastern
/// side, as over Somalia and the Sertão.
const EQUATORIAL_SIDE: f32 = 0.503;
const EQUATORIAL_BAND: Band = Band { middle: 0.0, reach: 22.9 };
/// For each hectopascal of a heat low, and of a cold high.
const IN_HEAT_LOW: f32 = 0.0714;
const IN_COLD_HIGH: f32 = -0.0443;
/// For each share of the surface air that gathers in a day, and at most.
const GATHERING: f32 = 1.2;
const MOST_BY_GATHERING: f32 = 1.11;
/// For each metre a second up a slope of a metre a kilometre, and down one, and at most.
const UPSLOPE: f32 = 0.0819;
const DOWNSLOPE: f32 = 0.0809;
const MOST_BY_SLOPE: f32 = 1.52;
/// The same for a whole highland, blurred over so many kilometres. Air sinks all along its lee, as in Patagonia.
const HIGHLAND_WIDTH: f32 = 383.0;
const UP_A_HIGHLAND: f32 = 0.00431;
/// For each kilometre by which the ground lies below that highland, as the Tarim does.
const IN_A_BASIN: f32 = -0.241;
/// Cold water puts a lid on the air, as off Peru. For each degree of it, and of warm water, within so
/// many kilometres, and where.
const OVER_COLD_WATER: f32 = 0.437;
const OVER_WARM_WATER: f32 = -0.0709;
const LID_REACH: f32 = 303.0;
const LID: Onset = Onset(49.8, 24.9);
const LID_BY_THE_EQUATOR: Onset = Onset(6.23, 10.8);
/// Water that is colder than its latitude by no more than this does nothing.
const HARMLESS_COLD: f32 = 1.99;
/// Over land; for each 100 watts a square metre of sun on it, which sets off thunderstorms; and for
/// each kilometre of its height.
const OVER_LAND: f32 = -0.0496;
const BY_SUN: f32 = 0.612;
const USUAL_SUN: f32 = 350.0;
const BY_HEIGHT: f32 = -0.693;
/// Cold air rains and snows when it is further from full. For each ten degrees below these.
const BY_COLD: f32 = 0.271;
const WARM: f32 = 25.0;
/// In hot air a storm must be higher to start. For each degree above these.
const BY_HEAT: f32 = -0.0341;
const HOT: f32 = 27.6;
const WIDEST: f32 = 4.0;

/// The weather that decides it.
pub struct Causes<'a> {
    pub circulation: &'a Circulation,
    pub air: &'a [Months],
    pub sunlight: &'a [Months],
    /// The degrees that currents add to the sea.
    pub currents: &'a [f32],
}

/// Against the usual.
pub fn readiness(globe: &Globe, planet: Planet, causes: &Causes<'_>) -> Vec<Months> {
    let grid = &globe.grid;
    let Circulation { belt, storms, thermal, surface, steering, .. } = causes.circulation;
    let water = smoothed(globe, grid.map(|cell| Lanes([causes.currents[cell]])), LID_REACH);
    let continent = smoothed(globe, grid.map(|cell| Lanes([globe.land[cell]])), CONTINENT_WIDTH);
    let highland = smoothed(globe, grid.map(|cell| Lanes([globe.height[cell]])), HIGHLAND_WIDTH);
    let has_belts = f32::from(!planet.is_locked);
    grid.map(|cell| {
        let land = globe.land[cell];
        let latitude = globe.latitude[cell].abs() / planet.belts;
        let eastward = has_belts * planet.spin * 1000.0 * POLEWARD_BAND.at(latitude);
        let poleward = globe.gradient(|cell| thermal[cell], cell)[0] * (eastward * POLEWARD_FLOW);
        let landward = globe.gradient(|cell| continent[cell], cell)[0][0];
        let equatorial = has_belts * planet.spin * 1000.0 * EQUATORIAL_BAND.at(latitude);
        let side = landward * (EQUATORIAL_SIDE * equatorial - CONTINENT_SIDE * eastward);
        let spreading = globe.sides[cell]
            .iter()
            .fold(Months::default(), |sum, side| sum + side.outflow(surface, cell));
        let gathering = spreading * (-GATHERING * crate::transport::PER_DAY / globe.area[cell]);
        let slope = globe.slope(&globe.height, cell);
        let climbing = (steering[cell][0] * slope[0] + steering[cell][1] * slope[1]) * 1000.0;
        let rise = globe.gradient(|cell| highland[cell], cell);
        let rising = (steering[cell][0] * rise[0][0] + steering[cell][1] * rise[1][0])
            * (1000.0 * UP_A_HIGHLAND);
        let inland = continent[cell][0];
        let season = causes.sunlight[cell] - causes.sunlight[cell].mean();
        let water = water[cell][0].max(0.0) + (water[cell][0] + HARMLESS_COLD).min(0.0);
        let all_year = side
            + water
                * LID.at(latitude)
                * LID_BY_THE_EQUATOR.at(latitude)
                * if water < 0.0 { OVER_COLD_WATER } else { OVER_WARM_WATER }
            + IN_A_BASIN * land * (highland[cell][0] - globe.height[cell]).max(0.0)
            + land * OVER_LAND
            + BY_HEIGHT * globe.height[cell];
        Lanes(std::array::from_fn(|month| {
            let away = belt[cell][month].abs();
            let pressure = thermal[cell][month];
            let air = causes.air[cell][month];
            let sum = all_year
                + has_belts * RAIN_BELT.at(away) * (IN_RAIN_BELT + RAIN_BELT_OVER_LAND * inland)
                + has_belts * SUBSIDENCE.at(away) * (IN_SUBSIDENCE + SUBSIDENCE_OVER_LAND * inland)
                + has_belts
                    * IN_STEPPES
                    * STEPPES.at(latitude)
                    * inland
                    * season[month].clamp(0.0, 300.0)
                    / 100.0
                + storms[cell][month] * (IN_STORM_TRACK + STORMS_OVER_LAND * inland)
                + within(MOST_BY_SLOPE, rising[month])
                + within(MOST_BY_FLOW, poleward[month])
                + pressure.abs() * if pressure < 0.0 { IN_HEAT_LOW } else { IN_COLD_HIGH }
                + within(MOST_BY_GATHERING, gathering[month])
                + within(
                    MOST_BY_SLOPE,
                    climbing[month] * if climbing[month] > 0.0 { UPSLOPE } else { DOWNSLOPE },
                )
                + land * BY_SUN * (causes.sunlight[cell][month].min(2.0 * USUAL_SUN) - USUAL_SUN)
                    / 100.0
                + BY_COLD * (WARM - air).max(0.0) / 10.0
                + BY_HEAT * (air - HOT).max(0.0);
            libm::expf(sum.clamp(-WIDEST, WIDEST))
        }))
    })
}

/// `value`, eased so that it stays within `limit` of 0.
#[inline]
fn within(limit: f32, value: f32) -> f32 {
    value / (1.0 + (value / limit) * (value / limit)).sqrt()
}
