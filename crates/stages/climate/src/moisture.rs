//! The water in the air, in millimetres. It rises from the sea, is carried and mixed, falls, and is
//! handed on again by the land. All that falls has risen somewhere, so a planet with no sea has no rain.

use hexterra_climate_model::{MONTHS, SEA_FREEZES, cooling, evaporation};
use hexterra_kernels::shape::Between;
use hexterra_stage::Result;
use hexterra_water::given_back;

use crate::globe::Globe;
use crate::lanes::Months;
use crate::transport::{PER_DAY, Transport};
use crate::wind::Circulation;

const DAYS_PER_MONTH: f32 = 365.25 / MONTHS as f32;
/// What a full column holds at 27 degrees, and its growth for each degree (Clausius and Clapeyron).
const FULL_IN_THE_TROPICS: f32 = 68.0;
const TROPICS: f32 = 27.0;
const GROWTH: f32 = 0.052;
/// The degrees beyond which it is taken to hold no more, and no less.
const BOUNDS: [f32; 2] = [-70.0, 60.0];
/// The kilometres of mean height over which a column loses all but 1/e of it. It is more than the
/// true 2, since moist air enters by the valleys.
const SCALE_HEIGHT: f32 = 6.0;
/// Land heats only the lowest air, so this share of its excess over the sea counts.
const LAND_HEAT_COUNTS: f32 = 0.464;
/// The days in which a full column would rain itself out. Rain goes as the fourth power of how full
/// it is (after Bretherton, Peters and Back 2004).
const DAYS_TO_RAIN: f32 = 3.64;
/// The days in which a calm sea would fill a column, and the wind in metres a second that halves them.
const DAYS_TO_FILL: f32 = 5.27;
const BRISK: f32 = 4.41;
/// Sea ice lets through this share.
const THROUGH_ICE: f32 = 0.1;
/// In square kilometres a day, in the tropics and in the storm tracks.
const MIXING: Between = Between(118_000.0, 270_000.0);
/// Its share over the sea, and over land.
const MIXING_OVER_LAND: Between = Between(1.0, 1.89);
/// Moist air lies low, so a range of this many kilometres lets half of it by.
const BARRIER: f32 = 0.899;
/// The months for which soil keeps the rain, for plants to give back when it is warm.
const SOIL_MEMORY: f32 = 0.645;
/// The land's part is worked out afresh in each of these rounds, and its temperature after every so many.
const ROUNDS: usize = 7;
const ROUNDS_TO_WARM: usize = 5;
const SWEEPS: usize = 10;
/// A planet that is mostly land needs more of them, until rain and evaporation agree within this share.
const MOST_ROUNDS: usize = 40;
const TOLERANCE: f32 = 0.003;
/// Land that gives back a share of its rain gives back about this much of that share of any more.
const RETURNED_AGAIN: f32 = 0.6;
/// The share of a column that the air over the sea starts with.
const FIRST_GUESS: f32 = 0.62;

/// In millimetres, for each cell.
pub struct Water {
    pub rain: Vec<Months>,
    /// The temperature, as the rain has changed it.
    pub air: Vec<Months>,
    /// In a year, from each square metre of the cell's sea.
    pub from_sea: Vec<f32>,
}

/// What a cell does to the air over it.
#[derive(Clone, Default)]
struct Column {
    /// The rain of a day, over the fourth power of the water.
    wringing: Months,
    /// What the sea would fill it to, and the share of the way that it goes in a day.
    saturated: Months,
    filling: Months,
}

/// `air` and `sea` are their temperatures, and `readiness` is that of [`crate::lift`]. `with_rain` gives
/// the air's temperature under some rain. Each round asks whether to `go_on`.
pub fn cycle(
    globe: &Globe,
    circulation: &Circulation,
    air: &[Months],
    sea: &[Months],
    readiness: &[Months],
    with_rain: impl Fn(&[Months]) -> Vec<Months>,
    go_on: impl Fn() -> Result<()>,
) -> Result<Water> {
    let grid = &globe.grid;
    let full = |degrees: Months| {
        let warmth = degrees.map(|degrees| degrees.clamp(BOUNDS[0], BOUNDS[1]) - TROPICS);
        (warmth * GROWTH).exp() * FULL_IN_THE_TROPICS
    };
    let columns = grid.map(|cell| {
        let felt = air[cell]
            .zip(sea[cell], |air, sea| air - (1.0 - LAND_HEAT_COUNTS) * (air - sea).max(0.0));
        let holds = full(felt) * libm::expf(-globe.height[cell].min(9.0) / SCALE_HEIGHT);
        let [east, north] = circulation.surface[cell];
        let stirred = (east * east + north * north).map(|square| 1.0 + square.sqrt() / BRISK);
        let open = sea[cell].map(|water| 1.0 - (1.0 - THROUGH_ICE) * SEA_FREEZES.at(water));
        Column {
            wringing: readiness[cell] / (holds * holds * holds * DAYS_TO_RAIN),
            saturated: full(sea[cell]),
            filling: stirred * open / DAYS_TO_FILL,
        }
    });
    let flow = grid.map(|cell| circulation.steering[cell].map(|part| part * PER_DAY));
    let mixing = grid.map(|cell| {
        circulation.storms[cell].map(|stormy| MIXING.at(stormy))
            * MIXING_OVER_LAND.at(globe.land[cell])
    });
    let transport = Transport::new(globe, &flow, &mixing, |cell| {
        let height = globe.height[cell] / BARRIER;
        1.0 / (1.0 + height * height)
    });

    let sea_share = |cell: usize| 1.0 - globe.land[cell];
    let mut water = grid.map(|cell| columns[cell].saturated * (FIRST_GUESS * sea_share(cell)));
    let rain = |water: &[Months], cell: usize| {
        let square = water[cell] * water[cell];
        square * square * columns[cell].wringing * DAYS_PER_MONTH
    };
    let mut from_land = vec![Months::default(); grid.cells()];
    let mut warmed = Vec::new();
    for round in 0..MOST_ROUNDS {
        go_on()?;
        if round > 0 {
            // Sweeps are slow to change the planet's whole store of water, so that takes a step of its own.
            let filled = |cell: usize, water: Months| {
                (water * columns[cell].filling).mean() * sea_share(cell)
            };
            let fallen = globe.mean(|cell| rain(&water, cell).mean()) / DAYS_PER_MONTH;
            let returned = globe.mean(|cell| from_land[cell].mean());
            let held_back = globe.mean(|cell| filled(cell, water[cell]));
            let risen =
                globe.mean(|cell| filled(cell, columns[cell].saturated)) - held_back + returned;
            if round >= ROUNDS && (risen - fallen).abs() <= TOLERANCE * fallen {
                break;
            }
            let response = 4.0 * (fallen - RETURNED_AGAIN * returned) + held_back;
            let factor = 1.0 + (risen - fallen) / (response + f32::MIN_POSITIVE);
            water.iter_mut().for_each(|water| *water = *water * factor.clamp(0.5, 2.0));
        }
        transport.sweep(
            &mut water,
            SWEEPS,
            #[inline(always)]
            |cell, last, arriving, exchange| {
                let Column { wringing, saturated, filling, .. } = &columns[cell];
                // One step of Newton's method on the fourth power.
                let last = last.map(|water| water.max(0.0));
                let rate = last * last * last * *wringing;
                let filling = *filling * sea_share(cell);
                let gains = arriving + *saturated * filling + from_land[cell] + rate * last * 3.0;
                gains / (exchange.leaving + filling + rate * 4.0 + 1e-6)
            },
        );
        let fallen = grid.map(|cell| rain(&water, cell));
        if round % ROUNDS_TO_WARM == 0 {
            warmed = with_rain(&fallen);
        }
        from_land = grid.map(|cell| match globe.land[cell] {
            0.0 => Months::default(),
            land => {
                handed_on(fallen[cell], warmed[cell] - cooling(1000.0 * globe.height[cell]))
                    * (land / DAYS_PER_MONTH)
            }
        });
    }
    let yearly = |monthly: Months| monthly.mean() * MONTHS as f32;
    Ok(Water {
        from_sea: grid.map(|cell| {
            yearly((columns[cell].saturated - water[cell]) * columns[cell].filling * DAYS_PER_MONTH)
        }),
        rain: grid.map(|cell| rain(&water, cell)),
        air: warmed,
    })
}

/// What land evaporates of its `rain`, in the months that are both `warm` and wet.
fn handed_on(rain: Months, warmth: Months) -> Months {
    let shares =
        rain.lagged(SOIL_MEMORY) * warmth.map(|degrees| degrees.max(0.01)) + f32::MIN_POSITIVE;
    shares / shares.mean()
        * (given_back(rain.mean() * MONTHS as f32, evaporation(&warmth.0)) / MONTHS as f32)
}
