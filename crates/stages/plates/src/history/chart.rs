//! The map at one tick: land, plates, and the age of the sea floor.
//!
//! Whatever a block or its apron has ever passed over is new ocean, and belongs to the nearest
//! block, so a ridge lies midway between two that part. The rest is the old ocean. A piece of floor
//! is as old as the time for which it can be followed back along its plate without leaving it.

use hexterra_grid::{DQuat, DVec3, Grid, parallel};
use hexterra_kernels::blur;
use hexterra_kernels::shape::ramp;
use hexterra_stage::Seed;

use super::course::{CYCLE, PRIME, Tick};
use super::old_ocean::OldOcean;
use super::script::{Moment, Script};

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
        let nearest = atlas.map(|cell| moment.nearest(atlas.position(cell), 0));
        let wake = atlas.map(|cell| f32::from(self.overrun[cell] <= tick));
        let wake = blur::gaussian(atlas, &wake, WAKE_SMOOTHING);
        let afloat = FIRST_TRENCHES * ramp(FOUNDERING[1] as f32, FOUNDERING[0] as f32, tick as f32);
        let in_wake =
            |cell: usize| wake[cell] > 0.5 && (tick < FOUNDERING[0] || -nearest[cell].1 < afloat);
        let held = moment.holds(&Vec::from_iter(0..atlas.cells()));
        let plates = atlas.map(|cell| match in_wake(cell) || held[cell] {
            true => moment.actors[nearest[cell].0].leader as u32,
            false => moment.actors.len() as u32 + self.old_ocean.plates[cell],
        });
        Chart { tick, nearest, plates }
    }

    /// The ticks since each cell's floor was made, and at most `oldest`. A continent has 0.
    pub fn ages(&self, chart: &Chart, oldest: Tick) -> Vec<f32> {
        let atlas = self.atlas;
        let now = self.moment(chart.tick);
        atlas.map(|cell| {
            let point = atlas.position(cell);
            let (carrier, inland) = chart.nearest[cell];
            if inland > 0.0 {
                return 0.0;
            }
            match (chart.plates[cell] as usize).checked_sub(now.actors.len()) {
                Some(plate) => self.age_in_old_ocean(point, plate, chart.tick, oldest),
                None => self.age_beside_block(point, carrier, chart.tick, oldest),
            }
        })
    }

    fn age_in_old_ocean(&self, point: DVec3, plate: usize, now: Tick, oldest: Tick) -> f32 {
        lifetime(oldest, |ago| {
            let turn = DQuat::from_scaled_axis(self.old_ocean.rates[plate] * f64::from(-ago));
            let cell = self.atlas.locate(turn * point).nearest();
            self.old_ocean.plates[cell] as usize == plate
                && (now >= FOUNDERING[0] || self.overrun[cell] > (now - ago - STEP).max(0))
        })
    }

    fn age_beside_block(&self, point: DVec3, carrier: usize, now: Tick, oldest: Tick) -> f32 {
        let host = self.moment(now).actors[carrier].host;
        let own = self.moment(now).actors[host].placed.turn.conjugate() * point;
        lifetime(oldest, |ago| {
            let then = self.moment(now - ago);
            let point = then.actors[host].placed.turn * own;
            let (nearest, inland) = then.nearest(point, host);
            inland < 0.0
                && then.actors[nearest].leader == then.actors[host].leader
                && self.overrun[self.atlas.locate(point).nearest()] <= (now - ago).max(0) + STEP
        })
    }
}

/// For how many ticks, up to `oldest`, something has `existed` without a break.
fn lifetime(oldest: Tick, existed: impl Fn(Tick) -> bool) -> f32 {
    let mut steps = (STEP..oldest).step_by(STEP as usize).chain([oldest]);
    let Some(mut before) = steps.find(|&ago| !existed(ago)) else { return oldest as f32 };
    let mut after = (before - STEP).max(0);
    while before - after > 1 {
        let ago = after.midpoint(before);
        *(if existed(ago) { &mut after } else { &mut before }) = ago;
    }
    after.midpoint(before) as f32
}
