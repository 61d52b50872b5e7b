//! Pressure, and the wind that it drives against friction and the planet's spin (Ekman's balance).
//!
//! Beside the belts, pressure is low over whatever is warmer than the sea of its latitude (Lindzen and
//! Nigam 1987). That makes the monsoons, the oceans' summer highs and the continents' winter ones.

use hexterra_climate_model::MONTHS;
use hexterra_kernels::shape::{Between, Onset};

use crate::belts;
use crate::globe::{Globe, Vector};
use crate::heat::Heat;
use crate::lanes::Months;
use crate::planet::Planet;
use crate::transport::smoothed;

/// Hectopascals for each degree of warmth, in the tropics and beyond them, and for each of cold.
const HEAT_LOW: Between = Between(0.445, 1.05);
const COLD_HIGH: f32 = 2.69;
const EXTRATROPICAL: Onset = Onset(18.0, 45.4);
/// In kilometres: the smallest weather that such warmth makes.
const LOW_WIDTH: f32 = 1250.0;
/// A kilometre of high ground heats the middle of the air, as Tibet does, like so many degrees for
/// each watt a square metre above the threshold.
const HIGH_GROUND: f32 = 0.0424;
const HIGH_GROUND_SUNLIGHT: f32 = 169.0;
/// On a locked planet, hectopascals for each degree by which the day side is warmer.
const DAY_SIDE: f32 = 0.35;

/// The pull of a hectopascal in a kilometre, in metres a second in 100,000 seconds.
const PULL: f32 = 8300.0;
/// The share of the wind that friction takes in that time, over sea and over land.
const FRICTION: Between = Between(1.95, 9.02);
/// The same for the deeper layer that carries warmth and moisture.
const FRICTION_ALOFT: Between = Between(4.49, 3.19);
/// That layer's wind against what the surface's pressure would drive, and the metres a second that the jet adds over a storm track.
const STEERING: f32 = 0.225;
const JET: f32 = 4.01;
/// Wind turns along a slope of this many kilometres in one, rather than climb it.
const BLOCKING_SLOPE: f32 = 0.00209;
const FASTEST: f32 = 18.0;

/// For each cell and month. Winds are in metres a second.
pub struct Circulation {
    pub belt: Vec<Months>,
    /// From 0 to 1.
    pub storms: Vec<Months>,
    /// In hectopascals: all of it, and the part that is no belt's.
    pub pressure: Vec<Months>,
    pub thermal: Vec<Months>,
    pub surface: Vec<Vector<MONTHS>>,
    pub steering: Vec<Vector<MONTHS>>,
}

impl Circulation {
    pub fn new(globe: &Globe, planet: Planet, heat: &Heat<'_>, air: &[Months]) -> Self {
        let grid = &globe.grid;
        let belt = belts::latitudes(globe, planet, air);
        let has_belts = f32::from(!planet.is_locked);
        let storms = globe.monthly(|cell, month| has_belts * belts::storms(belt[cell][month]));
        let thermal = globe.monthly(|cell, month| {
            let raised = HIGH_GROUND
                * globe.height[cell]
                * (heat.sunlight[cell][month] - HIGH_GROUND_SUNLIGHT).clamp(0.0, 250.0);
            let warmth =
                air[cell][month] - heat.background[cell] - heat.sea_seasons[cell][month] + raised;
            let response = if warmth > 0.0 {
                HEAT_LOW.at(EXTRATROPICAL.at(globe.latitude[cell].abs()))
            } else {
                COLD_HIGH
            };
            -response * warmth
                - (1.0 - has_belts) * DAY_SIDE * (heat.background[cell] - planet.mean_temperature)
        });
        let thermal = smoothed(globe, thermal, LOW_WIDTH);
        let pressure = globe.monthly(|cell, month| {
            thermal[cell][month]
                + has_belts * belts::pressure(belt[cell][month]) / planet.belts.max(1.0).sqrt()
        });
        let winds = grid.map(|cell| {
            let [east, north] = globe.gradient(|cell| pressure[cell], cell);
            let coriolis = planet.coriolis(globe.latitude[cell]);
            let [surface, aloft] = [FRICTION, FRICTION_ALOFT].map(|friction| {
                let friction = friction.at(globe.land[cell]);
                let response = -PULL / (friction * friction + coriolis * coriolis);
                [
                    (east * friction + north * coriolis) * response,
                    (north * friction - east * coriolis) * response,
                ]
            });
            let steering =
                [aloft[0] * STEERING + storms[cell] * (JET * planet.spin), aloft[1] * STEERING];
            [surface, steering]
                .map(|wind| limited(deflected(wind, globe.slope(&globe.height, cell))))
        });
        let [surface, steering] = [0, 1].map(|kind| grid.map(|cell| winds[cell][kind]));
        Self { belt, storms, pressure, thermal, surface, steering }
    }
}

fn deflected([east, north]: Vector<MONTHS>, slope: [f32; 2]) -> Vector<MONTHS> {
    let steepness = slope[0] * slope[0] + slope[1] * slope[1];
    let blocked =
        (east * slope[0] + north * slope[1]) / (steepness + BLOCKING_SLOPE * BLOCKING_SLOPE);
    [east - blocked * slope[0], north - blocked * slope[1]]
}

fn limited([east, north]: Vector<MONTHS>) -> Vector<MONTHS> {
    let share = (east * east + north * north)
        .map(|square| 1.0 / (1.0 + square / (FASTEST * FASTEST)).sqrt());
    [east * share, north * share]
}
