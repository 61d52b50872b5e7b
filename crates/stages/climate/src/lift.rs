//! How readily the air gives up its moisture: much where it is lifted, and little where it sinks.
//! Each cause adds to the logarithm of that readiness.

use hexterra_kernels::shape::{Band, Onset};

use crate::globe::Globe;
use crate::lanes::{Lanes, Months};
use crate::planet::Planet;
use crate::transport::smoothed;
use crate::wind::Circulation;

/// By belt latitude: the rain belt, and the sinking side of the Hadley cell with its effect.
const RAIN_BELT: Band = Band { middle: 0.0, reach: 13.8 };
const SUBSIDENCE: Band = Band { middle: 22.5, reach: 19.9 };
const IN_SUBSIDENCE: f32 = -1.62;
/// What a continent adds in each. Its air is deeper and more restless than the sea's.
const RAIN_BELT_OVER_LAND: f32 = 0.55;
const SUBSIDENCE_OVER_LAND: f32 = -0.235;
/// A summer continent's dry heat carries that sinking poleward, as over Turkestan: where, and for each
/// 100 watts a square metre of the season's sun.
const STEPPES: Band = Band { middle: 43.1, reach: 14.2 };
const IN_STEPPES: f32 = -0.22;
/// Storms feed on the sea, where they bring moisture by their mixing. Over a continent they starve.
const STORMS_OVER_LAND: f32 = -0.31;
/// Air that flows poleward must rise, and air that flows to the equator sink: that waters the east of a
/// summer continent, and makes deserts in its west (Rodwell and Hoskins 2001). For each hectopascal that
/// pressure rises in 1,000 km eastwards, within the band, and at most.
const POLEWARD_FLOW: f32 = 1.17;
const POLEWARD_BAND: Band = Band { middle: 30.8, reach: 19.6 };
const MOST_BY_FLOW: f32 = 0.703;
/// The same for the year's mean over a whole continent, which is blurred over so many kilometres.
const CONTINENT_SIDE: f32 = 2.35;
const CONTINENT_WIDTH: f32 = 693.0;
/// On the equator it is the other way about: the air that rises over a continent sinks on its eastern
/// side, as over Somalia and the Sertão.
const EQUATORIAL_SIDE: f32 = 1.22;
const EQUATORIAL_BAND: Band = Band { middle: 0.0, reach: 26.0 };
/// For each hectopascal of a heat low, and of a cold high.
const IN_HEAT_LOW: f32 = 0.0662;
const IN_COLD_HIGH: f32 = -0.0269;
/// For each share of the surface air that gathers in a day, and at most.
const GATHERING: f32 = 0.73;
const MOST_BY_GATHERING: f32 = 0.971;
/// For each metre a second up a slope of a metre a kilometre, and down one, and at most.
const UPSLOPE: f32 = 0.0786;
const DOWNSLOPE: f32 = 0.0797;
const MOST_BY_SLOPE: f32 = 1.5;
/// Cold water puts a lid on the air, as off Peru. For each degree of it within so
/// many kilometres, and where.
const OVER_COLD_WATER: f32 = 0.3;
const LID_REACH: f32 = 287.0;
const LID: Onset = Onset(50.1, 25.1);
const LID_BY_THE_EQUATOR: Onset = Onset(5.98, 11.1);
/// Water that is colder than its latitude by no more than this does nothing.
const HARMLESS_COLD: f32 = 1.29;
/// For each 100 watts a square metre of sun on land, which sets off thunderstorms, and for each
/// kilometre of its height.
const BY_SUN: f32 = 0.609;
const USUAL_SUN: f32 = 350.0;
const BY_HEIGHT: f32 = -0.572;
/// Cold air rains and snows when it is further from full. For each ten degrees below these.
const BY_COLD: f32 = 0.386;
const WARM: f32 = 25.0;
/// In hot air a storm must be higher to start. For each degree above these.
const BY_HEAT: f32 = -0.0227;
const HOT: f32 = 25.1;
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
        let inland = continent[cell][0];
        let season = causes.sunlight[cell] - causes.sunlight[cell].mean();
        let water = (water[cell][0] + HARMLESS_COLD).min(0.0);
        let all_year = side
            + water * LID.at(latitude) * LID_BY_THE_EQUATOR.at(latitude) * OVER_COLD_WATER
            + BY_HEIGHT * globe.height[cell];
        let logarithms = Lanes(std::array::from_fn(|month| {
            let away = belt[cell][month].abs();
            let pressure = thermal[cell][month];
            let air = causes.air[cell][month];
            all_year
                + has_belts * RAIN_BELT.at(away) * RAIN_BELT_OVER_LAND * inland
                + has_belts * SUBSIDENCE.at(away) * (IN_SUBSIDENCE + SUBSIDENCE_OVER_LAND * inland)
                + has_belts
                    * IN_STEPPES
                    * STEPPES.at(latitude)
                    * inland
                    * season[month].clamp(0.0, 300.0)
                    / 100.0
                + storms[cell][month] * STORMS_OVER_LAND * inland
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
                + BY_HEAT * (air - HOT).max(0.0)
        }));
        logarithms.map(|sum| sum.clamp(-WIDEST, WIDEST)).exp()
    })
}

/// `value`, eased so that it stays within `limit` of 0.
#[inline]
fn within(limit: f32, value: f32) -> f32 {
    value / (1.0 + (value / limit) * (value / limit)).sqrt()
}
