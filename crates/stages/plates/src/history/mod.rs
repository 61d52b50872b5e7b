//! Continents with a past: they assemble, rift, drift and collide (after Wilson 1966).
//!
//! The story is scripted, and the seed fills it in. It is played on the atlas, at Earth's size, so
//! neither the planet's radius nor its spacing changes it. `docs/earthlike.md` has the method.

mod aprons;
mod assembly;
mod block;
mod chart;
mod cloud;
mod course;
mod drift;
mod ending;
mod film;
mod gathering;
mod old_ocean;
mod script;
mod spares;
mod sphere;
mod splinters;
mod supercontinent;
mod sutures;
mod terranes;
mod wanderers;

use std::ops::RangeInclusive;

use hexterra_grid::{DVec3, Grid, GridSpec, Rotation, parallel};
use hexterra_kernels::blur;
use hexterra_stage::{Context, Result, Scene};
use hexterra_tectonics::History;

use self::chart::{Log, SEAM};
use self::course::{CYCLE, STRIDE, Tick};
use self::ending::{Ending, floor_ages};
pub use self::film::PLATFORM;
use self::script::Script;
use self::sphere::RADIUS;
use crate::{Layout, Params, Today, continents, enlarge};

/// In millions of years. Older sea floor is so heavy that it has sunk somewhere.
const OLDEST_FLOOR: f64 = 190.0;
/// The moments that a time-lapse can show.
const SCENES: u32 = 60;

/// The share of oceanic crust that leaves both continents and the room for them to drift.
const OCEANIC: RangeInclusive<f64> = 0.3..=0.98;
/// One on each side of a rift, and one for the old ocean.
const FEWEST_PLATES: u32 = 3;

/// Turns ticks into millions of years.
struct Clock {
    tick: f64,
    now: Tick,
    /// How long the history runs.
    duration: f64,
}

impl Clock {
    fn since(&self, tick: Tick) -> f64 {
        f64::from(self.now - tick) * self.tick
    }

    /// How long the history ran before the first rift.
    fn assembly(&self) -> f64 {
        (self.duration - self.since(0)).max(0.0)
    }

    /// The age of the oldest floor, in ticks. On a small planet no floor lasts for many cycles.
    fn oldest(&self) -> Tick {
        (OLDEST_FLOOR.min(self.duration) / self.tick).ceil().min(CYCLE.into()) as Tick
    }
}

/// Whether `params` ask for a history that can be played on `grid`.
pub fn is_possible(params: &Params, grid: &Grid) -> bool {
    matches!(grid.spec(), GridSpec::Globe { .. })
        && params.history.years > 0.0
        && params.crust == Layout::Continents
        && OCEANIC.contains(&params.oceanic.fraction)
        && !(1..FEWEST_PLATES).contains(&params.count)
}

/// `world` is the atlas of the planet itself.
pub fn play(world: &Grid, sites: &[DVec3], params: &Params, cx: &Context<'_>) -> Result<Today> {
    let plates = match params.count {
        0 => sites.len().max(FEWEST_PLATES as usize),
        count => count as usize,
    };
    let GridSpec::Globe { radius, divisions, .. } = world.spec() else {
        unreachable!("only a globe has a history")
    };
    let atlas =
        &Grid::new(GridSpec::Globe { radius: RADIUS, divisions, rotation: Rotation::default() });
    let clock = Clock {
        tick: STRIDE * radius / RADIUS / params.speed.metres_per_year / 1e6,
        now: (params.cycle.fraction * f64::from(CYCLE)).round() as Tick,
        duration: params.history.years / 1e6,
    };
    let script = Script::write(atlas, params, plates, clock.now, cx.seed);
    let sites = Vec::from_iter(sites.iter().map(|&site| sphere::grounded(site)));
    let log = Log::new(&script, &sites, plates, clock.now, cx.seed);
    for scene in 0..=SCENES {
        cx.iteration_with(scene, SCENES, |record| {
            let ago = clock.duration * f64::from(SCENES - scene) / f64::from(SCENES);
            let heights = film::heights(atlas, &script, &log, &clock, ago);
            record(Scene::of(&blur::interpolate(world, &heights, cx.grid)));
        })?;
    }

    let chart = log.chart(clock.now);
    let continental = atlas.map(|cell| chart.nearest[cell].1 > -SEAM);
    let ending = Ending { atlas, script: &script, log: &log, clock: &clock, chart: &chart };
    // Plates are mended by one thread, so the others date the sea floor meanwhile.
    let ((charted, table), history) = parallel::join(
        || ending.plates(world, &sites, plates, cx.seed),
        || History {
            divisions,
            floor_ages: floor_ages(atlas, &log, &chart, &clock),
            sutures: ending.sutures(),
        },
    );
    params.check_overrides(table.0.len())?;
    Ok(Today {
        plates: enlarge::plates(world, &charted, cx.grid),
        table,
        crust: continents::crust(world, &charted, continental, params, cx.grid),
        history,
    })
}
