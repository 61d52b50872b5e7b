//! Continents with a past: they assemble, rift, drift and collide (after Wilson 1966).
//!
//! The story is scripted, and the seed fills it in. It is played on the atlas, at Earth's size, so
//! neither the planet's radius nor its spacing changes it. `docs/earthlike.md` has the method.

mod aprons;
mod assembly;
mod block;
mod chart;
mod course;
mod drift;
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
use hexterra_kernels::regions::keep_largest_pieces;
use hexterra_kernels::{blur, distance, sort};
use hexterra_stage::{Context, Result, Scene, Seed};
use hexterra_tectonics::{History, Motion, Plate, PlateTable, Suture};

use self::chart::{Chart, Log, SEAM};
use self::course::{CYCLE, STRIDE, Tick};
pub use self::film::PLATFORM;
use self::script::Script;
use self::sphere::RADIUS;
use crate::{Layout, Params, Today, continents, enlarge, motion};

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
    // Plates are mended and counted by one thread, so the others date the sea floor meanwhile.
    let ((charted, table), history) = parallel::join(
        || {
            plates_today(
                world,
                &script,
                &log,
                chart.plates.clone(),
                &clock,
                (&sites, plates),
                cx.seed,
            )
        },
        || History {
            divisions,
            floor_ages: floor_ages(atlas, &log, &chart, &clock),
            sutures: sutures(&script, &log, &chart, &clock),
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

fn sutures(script: &Script<'_>, log: &Log<'_>, chart: &Chart, clock: &Clock) -> Vec<Suture> {
    let atlas = script.fleet.atlas;
    let mut sutures = sutures::between_blocks(atlas, log, chart, |tick| clock.since(tick));
    if clock.assembly() > 0.0 {
        let age = |before: f64| clock.since(0) + before * clock.assembly();
        sutures.extend(sutures::between_cratons(atlas, log, chart, &script.assembly, age));
    }
    sutures.retain(|suture| !suture.stitches.is_empty() && f64::from(suture.age) <= clock.duration);
    sutures
}

/// The `charted` plates, each in one piece and with spares up to `count`, and their table.
fn plates_today(
    world: &Grid,
    script: &Script<'_>,
    log: &Log<'_>,
    mut charted: Vec<u32>,
    clock: &Clock,
    (sites, count): (&[DVec3], usize),
    seed: Seed,
) -> (Vec<u32>, PlateTable) {
    let atlas = script.fleet.atlas;
    keep_largest_pieces(atlas, &mut charted);
    let actors = log.moment(clock.now).actors.len();
    let mut by_size = renumber(&mut charted);
    let is_oceanic = Vec::from_iter(by_size.iter().map(|&old| old >= actors));
    for origin in spares::break_off(atlas, &mut charted, sites, count, &is_oceanic, seed) {
        by_size.push(by_size[origin]);
    }
    let plate = |(&old, centre): (&usize, DVec3)| {
        // The larger continent overrides the smaller, and any overrides the old ocean.
        let (rate, buoyancy) = match old.checked_sub(actors) {
            Some(plate) => (log.old_ocean.rates[plate], 0.4 / (1.0 + plate as f32)),
            None => (
                script.fleet.courses[old].leg(clock.now.max(1)).rate,
                0.5 + 0.5 / (1.0 + old as f32),
            ),
        };
        let rate = rate / (1e6 * clock.tick);
        let spin = rate.dot(centre.normalize());
        Plate { motion: Motion::new(world.surface(), centre, rate.cross(centre), spin), buoyancy }
    };
    let centres = motion::centres(world, &charted, by_size.len());
    (charted, PlateTable(by_size.iter().zip(centres).map(plate).collect()))
}

/// In millions of years. A continent has the age of the floor at its nearest shore.
fn floor_ages(atlas: &Grid, log: &Log<'_>, chart: &Chart, clock: &Clock) -> Vec<f32> {
    let ticks = log.ages(chart, clock.oldest());
    let shores = distance::nearest(atlas, |cell| chart.nearest[cell].1 < -SEAM).source;
    let ages = atlas.map(|cell| {
        ticks.get(shores[cell] as usize).map_or(0.0, |ticks| ticks * clock.tick as f32)
    });
    blur::gaussian(atlas, &ages, 0.6 * atlas.spacing())
}

/// Numbers the `plates` by falling size, and returns the old number of each.
fn renumber(plates: &mut [u32]) -> Vec<usize> {
    let mut sizes = vec![0_u32; plates.iter().max().map_or(0, |&last| last as usize + 1)];
    plates.iter().for_each(|&plate| sizes[plate as usize] += 1);
    let mut by_size = Vec::from_iter((0..sizes.len()).filter(|&plate| sizes[plate] > 0));
    sort::by(&mut by_size, |&plate| -f64::from(sizes[plate]));
    let mut numbers = vec![0; sizes.len()];
    by_size.iter().zip(0..).for_each(|(&old, number)| numbers[old] = number);
    plates.iter_mut().for_each(|plate| *plate = numbers[*plate as usize]);
    by_size
}
