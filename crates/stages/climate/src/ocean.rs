//! Currents, from the year's winds and the coasts alone, and the warmth that they carry.
//!
//! Gyres balance the wind's twist against friction, and crowd to the west (Stommel 1948). Where the
//! surface water is blown away from a coast or from the equator, cold water wells up (Ekman 1905).

use hexterra_climate_model::MONTHS;
use hexterra_grid::parallel;
use hexterra_kernels::shape::{Band, Onset};

use crate::globe::{Globe, Vector};
use crate::lanes::Lanes;
use crate::planet::Planet;
use crate::transport::{PER_DAY, Transport, smoothed};

/// Of a cell's share of land: where it stops a current.
const SHORE: Onset = Onset(0.2, 0.75);
/// In kilometres: the width of a western boundary current, and the way in which a gyre forgets the wind.
const BOUNDARY_WIDTH: f32 = 248.0;
const GYRE_MEMORY: f32 = 20_000.0;
/// Metres a second of current for each unit of the stream function's slope.
const GYRE_SPEED: f32 = 1.89;
/// Of the share of land on a circle of latitude: where a current can run right round it, as through Drake Passage.
const OPEN_CIRCLE: Onset = Onset(0.035, 0.005);
/// Metres a second of that current, for each square metre a square second of the wind's stress.
const CIRCUMPOLAR: f32 = 0.004;
/// The same for the drift of the surface water, at the rate of turning of the mid-latitudes, and the
/// friction that bounds it at the equator, in radians in 100,000 seconds.
const DRIFT: f32 = 0.00937;
const DRIFT_FRICTION: f32 = 3.24;

/// The days for which the surface water keeps its warmth, and its mixing in square kilometres a day.
const MEMORY: f32 = 116.0;
const MIXING: f32 = 543.0;
/// Warmth travels this many times as fast as the currents, whose swiftest streams the grid blurs.
const CARRIED: f32 = 1.32;
/// Water wells up from under the warm layer at this temperature, and makes up so many times the share of
/// the surface that has drifted apart, or away from a coast. In the west of an ocean the warm layer is too thick, and only that share counts.
const DEEP_WATER: f32 = 17.0;
const OPEN_UPWELLING: f32 = 0.123;
const COASTAL_UPWELLING: f32 = 8.95;
const WESTERN_UPWELLING: f32 = 0.103;
/// In kilometres: how far from an eastern shore the warm layer is thin, and how far that spreads north and south.
const THIN_LAYER: f32 = 1560.0;
const THIN_LAYER_SPREAD: f32 = 51.8;
/// Water that sinks in a closed polar sea draws warm water after it, along the eastern side, as off Norway.
/// In degrees a day, and the share of that which the rest of the sea there gets.
const OVERTURNING: f32 = 0.102;
const OVERTURNING_BAND: Band = Band { middle: 63.8, reach: 24.6 };
const OVERTURNING_ELSEWHERE: f32 = 0.1;
/// Of the share of land on a circle of latitude: where a sea counts as closed.
const CLOSED: Onset = Onset(0.0493, 0.378);
/// In degrees. No current does more.
const MOST_WARMTH: f32 = 12.0;
const SWEEPS: usize = 90;

pub struct Ocean {
    /// East and north, in metres a second.
    pub currents: Vec<[f32; 2]>,
    /// The degrees that they add.
    pub warmth: Vec<f32>,
}

impl Ocean {
    /// `background` is the temperature that the sea would have without them.
    pub fn new(globe: &Globe, planet: Planet, wind: &[Vector<MONTHS>], background: &[f32]) -> Self {
        let grid = &globe.grid;
        let open = grid.map(|cell| 1.0 - SHORE.at(globe.land[cell]));
        let stress = grid.map(|cell| {
            let [east, north] = wind[cell];
            let speed = (east * east + north * north).map(f32::sqrt);
            [east, north].map(|part| Lanes([(part * speed).mean()]))
        });
        let enclosed = globe.zonal(|cell| globe.land[cell], |_| 1.0);
        let westerlies = globe.zonal(|cell| stress[cell][0][0], |cell| open[cell]);
        let (stream, eastern) = parallel::join(
            || stream_function(globe, planet, &stress, &open),
            || nearness_of_eastern_shore(globe, planet, &open),
        );
        let drift = grid.map(|cell| {
            let [east, north] = stress[cell];
            let coriolis = planet.coriolis(globe.latitude[cell]);
            let response = DRIFT / (coriolis * coriolis + DRIFT_FRICTION * DRIFT_FRICTION);
            [
                (east * DRIFT_FRICTION + north * coriolis) * response,
                (north * DRIFT_FRICTION - east * coriolis) * response,
            ]
        });
        let currents = grid.map(|cell| {
            let [to_east, to_north] = globe.gradient(|cell| stream[cell], cell);
            let circumpolar = CIRCUMPOLAR * westerlies[cell] * OPEN_CIRCLE.at(enclosed[cell]);
            let gyres = [to_north * -GYRE_SPEED + circumpolar, to_east * GYRE_SPEED];
            [0, 1].map(|axis| (gyres[axis] + drift[cell][axis]) * open[cell])
        });

        let flow = grid.map(|cell| currents[cell].map(|part| part * (CARRIED * PER_DAY)));
        let welling = grid.map(|cell| {
            let mut spreading = 0.0;
            let mut offshore = 0.0;
            for side in &globe.sides[cell] {
                let out = side.outflow(&drift, cell)[0];
                spreading += out;
                offshore -= out * (open[cell] - open[side.other as usize]).max(0.0);
            }
            let risen = OPEN_UPWELLING * open[cell] * spreading.max(0.0)
                + COASTAL_UPWELLING * offshore.max(0.0);
            PER_DAY * risen / globe.area[cell] * eastern[cell][0].max(WESTERN_UPWELLING)
        });
        let source = grid.map(|cell| {
            let [east, north] = globe.slope(background, cell);
            let carried = flow[cell][0] * -east - flow[cell][1] * north;
            let drawn = OVERTURNING
                * OVERTURNING_BAND.at(globe.latitude[cell].abs())
                * CLOSED.at(enclosed[cell]);
            carried + drawn * open[cell] * eastern[cell][0].max(OVERTURNING_ELSEWHERE)
                - welling[cell] * (background[cell] - DEEP_WATER).max(0.0)
        });
        let decay = grid.map(|cell| Lanes([1.0 / MEMORY + welling[cell]]));
        let mixing = vec![Lanes([MIXING]); grid.cells()];
        let warmth =
            Transport::new(globe, &flow, &mixing, |cell| open[cell]).carry(&source, &decay, SWEEPS);
        // A shore's own cells take the warmth of the open sea beside them.
        let weighed = smoothed(
            globe,
            grid.map(|cell| Lanes([warmth[cell][0] * open[cell], open[cell]])),
            0.6 * globe.spacing(),
        );
        let bounded = |degrees: f32| {
            degrees / (1.0 + (degrees / MOST_WARMTH) * (degrees / MOST_WARMTH)).sqrt()
        };
        Self {
            currents: grid.map(|cell| currents[cell].map(|part| part[0])),
            warmth: grid.map(|cell| bounded(weighed[cell][0] / (weighed[cell][1] + 0.01))),
        }
    }
}

/// Along whose contours the gyres run. What the wind puts into it travels west, until a shore takes it up.
fn stream_function(
    globe: &Globe,
    planet: Planet,
    stress: &[Vector<1>],
    open: &[f32],
) -> Vec<Lanes<1>> {
    let grid = &globe.grid;
    let turned = grid.map(|cell| [stress[cell][1], stress[cell][0] * -1.0]);
    let twist = grid.map(|cell| {
        let curl: f32 = globe.sides[cell].iter().map(|side| side.outflow(&turned, cell)[0]).sum();
        Lanes([-curl * open[cell] / globe.area[cell]])
    });
    let westward = grid.map(|cell| {
        [-planet.spin * libm::cosf(globe.latitude[cell].to_radians()), 0.0].map(Lanes::all)
    });
    let decay = grid.map(|cell| Lanes([1.0 / GYRE_MEMORY + 1.0 - open[cell]]));
    let friction = vec![Lanes([BOUNDARY_WIDTH]); grid.cells()];
    Transport::new(globe, &westward, &friction, |_| 1.0).carry(&twist, &decay, SWEEPS)
}

/// From 1 at the shore that the trade winds blow from, to 0 far out.
fn nearness_of_eastern_shore(globe: &Globe, planet: Planet, open: &[f32]) -> Vec<Lanes<1>> {
    let grid = &globe.grid;
    let westward = vec![[-planet.spin, 0.0].map(Lanes::all); grid.cells()];
    let shore = grid.map(|cell| Lanes([(1.0 - open[cell]) / globe.spacing()]));
    let decay = grid.map(|cell| shore[cell] + 1.0 / THIN_LAYER);
    let spread = vec![Lanes([THIN_LAYER_SPREAD]); grid.cells()];
    Transport::new(globe, &westward, &spread, |_| 1.0).carry(&shore, &decay, SWEEPS / 2)
}
