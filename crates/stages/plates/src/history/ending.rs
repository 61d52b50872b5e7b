//! What a history leaves: today's plates, the ages of the sea floor, and the sutures.

use hexterra_grid::{DVec3, Grid};
use hexterra_kernels::regions::keep_largest_pieces;
use hexterra_kernels::{blur, distance, sort};
use hexterra_stage::Seed;
use hexterra_tectonics::{Motion, Plate, PlateTable, Suture};

use super::chart::{Chart, Log, SEAM};
use super::script::Script;
use super::{Clock, spares, sutures};
use crate::motion;

pub struct Ending<'a> {
    pub atlas: &'a Grid,
    pub script: &'a Script<'a>,
    pub log: &'a Log<'a>,
    pub clock: &'a Clock,
    /// Of the clock's last tick.
    pub chart: &'a Chart,
}

impl Ending<'_> {
    /// The plate of each cell, and their table. Each is in one piece, and spares make them up to `count`.
    pub fn plates(
        &self,
        world: &Grid,
        sites: &[DVec3],
        count: usize,
        seed: Seed,
    ) -> (Vec<u32>, PlateTable) {
        let Self { atlas, script, log, clock, chart } = *self;
        let mut charted = chart.plates.clone();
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
            Plate {
                motion: Motion::new(world.surface(), centre, rate.cross(centre), spin),
                buoyancy,
            }
        };
        let centres = motion::centres(world, &charted, by_size.len());
        (charted, PlateTable(by_size.iter().zip(centres).map(plate).collect()))
    }

    pub fn sutures(&self) -> Vec<Suture> {
        let Self { atlas, script, log, clock, chart } = *self;
        let mut sutures = sutures::between_blocks(atlas, log, chart, |tick| clock.since(tick));
        if clock.assembly() > 0.0 {
            let age = |before: f64| clock.since(0) + before * clock.assembly();
            sutures.extend(sutures::between_cratons(atlas, log, chart, &script.assembly, age));
        }
        sutures.retain(|suture| {
            !suture.stitches.is_empty() && f64::from(suture.age) <= clock.duration
        });
        sutures
    }
}

/// In millions of years. A continent has the age of the floor at its nearest shore.
pub fn floor_ages(atlas: &Grid, log: &Log<'_>, chart: &Chart, clock: &Clock) -> Vec<f32> {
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
