//! The map at one tick: land, plates, and the age of the sea floor.
//!
//! Whatever a block or its apron has ever passed over is new ocean, and belongs to the nearest
//! block, so a ridge lies midway between two that part. The rest is the old ocean. A piece of floor
//! is as old as the time for which it can be followed back along its plate without leaving it.

use std::ops::Range;

use hexterra_grid::{DQuat, DVec3, Grid, parallel};
use hexterra_kernels::blur;
use hexterra_kernels::shape::ramp;
use hexterra_stage::Seed;

use super::course::{CYCLE, PRIME, Tick};
use super::old_ocean::OldOcean;
use super::script::{Moment, Probe, Script, nearest};

/// In kilometres. Blocks that lie side by side leave no gap wider than twice this between their rasters.
pub const SEAM: f32 = 60.0;
/// The wake is laid down, and floor is followed back, so many ticks at a time.
const STEP: Tick = 8;
/// In kilometres: the rounding of the wake's outline.
const WAKE_SMOOTHING: f64 = 230.0;
/// As the continents gather, the wake grows old and founders into a new world ocean. Between these
/// ticks its trenches close in from so many kilometres offshore.
const FOUNDERING: [Tick; 2] = [CYCLE * 5 / 8, CYCLE * 7 / 8];
const FIRST_TRENCHES: f32 = 5000.0;
const CELLS_PER_TASK: usize = 512;

/// What all charts of one history share.
pub struct Log<'a> {
    atlas: &'a Grid,
    /// From tick 0.
    pub moments: Vec<Moment<'a>>,
    /// The tick at which a block first reached each cell.
    overrun: Vec<Tick>,
    pub old_ocean: OldOcean,
}

/// For each cell of the atlas.
pub struct Chart {
    pub tick: Tick,
    /// The nearest actor, and how many kilometres inside it.
    pub nearest: Vec<(usize, f32)>,
    /// The number of a leading block, or, after all the actors, of a plate of the old ocean.
    pub plates: Vec<u32>,
}

impl<'a> Log<'a> {
    /// As far as the tick `end`, for a world of `plates` plates.
    pub fn new(
        script: &'a Script<'a>,
        sites: &[DVec3],
        plates: usize,
        end: Tick,
        seed: Seed,
    ) -> Self {
        let atlas = script.fleet.atlas;
        let last = end.max(PRIME);
        let moments = parallel::map(0..=last, |tick| script.moment(tick));
        let mut overrun = vec![Tick::MAX; atlas.cells()];
        parallel::in_parts(&mut overrun, CELLS_PER_TASK, |first, overrun| {
            let mut open = Vec::from_iter(first..first + overrun.len());
            for tick in (0..last).step_by(STEP as usize).chain([last]) {
                let held = moments[tick as usize].holds(&open);
                for (cell, _) in open.iter().zip(held).filter(|&(_, is_held)| is_held) {
                    overrun[cell - first] = tick;
                }
                open.retain(|cell| overrun[cell - first] == Tick::MAX);
            }
        });
        let prime = &moments[PRIME as usize].actors[..script.fleet.blocks.len()];
        let drifting = prime.iter().filter(|actor| actor.leader == actor.host).count();
        let is_left = atlas.map(|cell| overrun[cell] > PRIME);
        let old_ocean =
            OldOcean::new(atlas, sites, &is_left, plates.saturating_sub(drifting).max(1), seed);
        Self { atlas, moments, overrun, old_ocean }
    }

    pub fn moment(&self, tick: Tick) -> &Moment<'a> {
        &self.moments[tick.max(0) as usize]
    }

    pub fn chart(&self, tick: Tick) -> Chart {
        let atlas = self.atlas;
        let moment = self.moment(tick);
        let nearest = by_task(atlas, |cells| {
            let probe = |cell: usize| Probe { moment, point: atlas.position(cell), guess: 0 };
            nearest(atlas, &Vec::from_iter(cells.map(probe)))
        });
        let wake = atlas.map(|cell| f32::from(self.overrun[cell] <= tick));
        let wake = blur::gaussian(atlas, &wake, WAKE_SMOOTHING);
        let afloat = FIRST_TRENCHES * ramp(FOUNDERING[1] as f32, FOUNDERING[0] as f32, tick as f32);
        let in_wake =
            |cell: usize| wake[cell] > 0.5 && (tick < FOUNDERING[0] || -nearest[cell].1 < afloat);
        let held = by_task(atlas, |cells| moment.holds(&Vec::from_iter(cells)));
        let plates = atlas.map(|cell| match in_wake(cell) || held[cell] {
            true => moment.actors[nearest[cell].0].leader as u32,
            false => moment.actors.len() as u32 + self.old_ocean.plates[cell],
        });
        Chart { tick, nearest, plates }
    }

    /// The ticks since each cell's floor was made, and at most `oldest`. A continent has 0.
    pub fn ages(&self, chart: &Chart, oldest: Tick) -> Vec<f32> {
        let actors = self.moment(chart.tick).actors.len();
        let backwards = |rate: &DVec3| {
            Vec::from_iter((0..=oldest).map(|ago| DQuat::from_scaled_axis(*rate * f64::from(-ago))))
        };
        let turns = Vec::from_iter(self.old_ocean.rates.iter().map(backwards));
        by_task(self.atlas, |cells| {
            let at_sea = cells.clone().filter(|&cell| chart.nearest[cell].1 <= 0.0);
            let (old, new): (Vec<_>, Vec<_>) =
                at_sea.partition(|&cell| chart.plates[cell] as usize >= actors);
            let old =
                lifetimes(old, oldest, &|floors| self.were_in_old_ocean(chart, &turns, floors));
            let new = lifetimes(new, oldest, &|floors| self.were_beside_blocks(chart, floors));
            let mut ages = vec![0.0; cells.len()];
            old.into_iter().chain(new).for_each(|(cell, age)| ages[cell - cells.start] = age);
            ages
        })
    }

    /// `turns` carry each of its plates back by each number of ticks.
    fn were_in_old_ocean(
        &self,
        chart: &Chart,
        turns: &[Vec<DQuat>],
        floors: &[Floor],
    ) -> Vec<bool> {
        let now = chart.tick;
        let actors = self.moment(now).actors.len();
        let plate = |i: usize| chart.plates[floors[i].cell] as usize - actors;
        let mut were = vec![false; floors.len()];
        self.atlas.locate_each(
            &mut were,
            |i| turns[plate(i)][floors[i].ago as usize] * self.atlas.position(floors[i].cell),
            |i, around| {
                let cell = around.nearest();
                self.old_ocean.plates[cell] as usize == plate(i)
                    && (now >= FOUNDERING[0]
                        || self.overrun[cell] > (now - floors[i].ago - STEP).max(0))
            },
        );
        were
    }

    fn were_beside_blocks(&self, chart: &Chart, floors: &[Floor]) -> Vec<bool> {
        let now = self.moment(chart.tick);
        let carried_back = |&Floor { cell, ago }: &Floor| {
            let host = now.actors[chart.nearest[cell].0].host;
            let moment = self.moment(chart.tick - ago);
            let own = now.actors[host].placed.turn.conjugate() * self.atlas.position(cell);
            Probe { moment, point: moment.actors[host].placed.turn * own, guess: host }
        };
        let probes = Vec::from_iter(floors.iter().map(carried_back));
        let nearest = nearest(self.atlas, &probes);
        let mut were = vec![false; floors.len()];
        self.atlas.locate_each(
            &mut were,
            |i| probes[i].point,
            |i, around| {
                let Probe { moment, guess: host, .. } = probes[i];
                let (actor, inland) = nearest[i];
                inland < 0.0
                    && moment.actors[actor].leader == moment.actors[host].leader
                    && self.overrun[around.nearest()] <= (chart.tick - floors[i].ago).max(0) + STEP
            },
        );
        were
    }
}

/// The floor that is at a cell now, so many ticks ago.
struct Floor {
    cell: usize,
    ago: Tick,
}

/// A layer, from the `values` of runs of its cells.
fn by_task<T: Clone + Send>(
    atlas: &Grid,
    values: impl Fn(Range<usize>) -> Vec<T> + Sync,
) -> Vec<T> {
    let run = |first: usize| values(first..atlas.cells().min(first + CELLS_PER_TASK));
    parallel::map((0..atlas.cells()).step_by(CELLS_PER_TASK), run).concat()
}

/// Each of `cells`, with the ticks for which its floor has `existed` without a break, up to `oldest`.
/// It steps back until the floor is gone, and then halves the last step.
fn lifetimes(
    cells: Vec<usize>,
    oldest: Tick,
    existed: &dyn Fn(&[Floor]) -> Vec<bool>,
) -> Vec<(usize, f32)> {
    // Each with when it was last seen, and when it was gone.
    let mut open = Vec::from_iter(cells.into_iter().map(|cell| (cell, 0, None)));
    let mut found = Vec::new();
    while !open.is_empty() {
        let next = |&(cell, seen, gone): &(usize, Tick, Option<Tick>)| Floor {
            cell,
            ago: gone.map_or(oldest.min(seen + STEP), |gone| seen.midpoint(gone)),
        };
        let floors = Vec::from_iter(open.iter().map(next));
        for (((_, seen, gone), floor), existed) in
            open.iter_mut().zip(&floors).zip(existed(&floors))
        {
            if existed { *seen = floor.ago } else { *gone = Some(floor.ago) }
        }
        let is_settled = |&mut (_, seen, gone): &mut (usize, Tick, Option<Tick>)| {
            gone.map_or(seen == oldest, |gone| gone - seen <= 1)
        };
        found.extend(open.extract_if(.., is_settled).map(|(cell, seen, _)| (cell, seen as f32)));
    }
    found
}
