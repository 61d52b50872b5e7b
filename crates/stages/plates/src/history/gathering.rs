//! How plates merge: ridges die where there would be too many, and after the [`PRIME`] the
//! continents turn towards one another and are welded into the next supercontinent.

use hexterra_grid::DVec3;

use super::course::{CYCLE, PRIME, STRIDE, Tick};
use super::drift::Fleet;
use super::sphere::{RADIUS, carrying, grounded, way_along};
use crate::partition::least_by;

/// Surplus ridges die then, as the Labrador Sea's and the Tasman Sea's have.
const RIDGES_DIE: Tick = PRIME - 20;
/// The continents are widest apart at the first, and would all be in one place at the second.
const TURNING: Tick = CYCLE / 2;
const MEETING: Tick = CYCLE + 30;
const STEP: Tick = 5;
/// A collision jams once it has shortened the crust by so many kilometres: one that was planned,
/// and one that comes of the gathering.
const JAMMED: [f32; 2] = [1600.0, 800.0];
/// No plate closes in more slowly than this, in strides a tick.
const SLOWEST: f64 = 0.35;

impl Fleet<'_> {
    /// Leaves the blocks that pass `leads` as plates. Every other joins the nearest of them.
    pub fn keep_plates(&mut self, leads: impl Fn(usize) -> bool) {
        let centres = Vec::from_iter(self.all_placed(PRIME).iter().map(|placed| placed.centre));
        for block in (0..centres.len()).filter(|&block| !leads(block)) {
            let leaders = (0..centres.len()).filter(|&block| leads(block));
            let leader = least_by(leaders, |leader| centres[leader].distance(centres[block]));
            let leader = leader.unwrap_or(0);
            let rate = self.courses[leader].last().rate;
            self.courses[block].change(RIDGES_DIE, rate, leader);
        }
    }

    /// Carries the courses on from the [`PRIME`] to `end`.
    pub fn gather(&mut self, end: Tick) {
        let mut meeting_place = None;
        for tick in (PRIME + STEP..end).step_by(STEP as usize) {
            if tick >= TURNING {
                let place = *meeting_place.get_or_insert_with(|| self.middle(tick, |_| true));
                self.head_for(place, tick);
            }
            while let Some(pair) = self.jammed(tick) {
                self.weld(pair, tick);
            }
        }
    }

    fn leader(&self, block: usize) -> usize {
        self.courses[block].last().leader
    }

    /// The middle of the blocks that pass `counts`.
    fn middle(&self, tick: Tick, counts: impl Fn(usize) -> bool) -> DVec3 {
        let weighed =
            |block: usize| self.placed(block, tick).centre * self.blocks[block].cells.len() as f64;
        grounded((0..self.blocks.len()).filter(|&block| counts(block)).map(weighed).sum())
    }

    fn head_for(&mut self, place: DVec3, tick: Tick) {
        for block in 0..self.blocks.len() {
            if self.leader(block) == block {
                let middle = self.middle(tick, |other| self.leader(other) == block);
                let away = RADIUS * middle.angle_between(place);
                let speed = (away / f64::from(MEETING - tick))
                    .max((SLOWEST * STRIDE).min(away / f64::from(STEP)));
                let rate = carrying(middle, way_along(middle, place - middle) * speed);
                self.steer(block, tick, rate, block);
            }
        }
    }

    /// The leaders of two plates whose collision can go no further.
    fn jammed(&self, tick: Tick) -> Option<[usize; 2]> {
        let placed = self.all_placed(tick);
        let limit = JAMMED[usize::from(tick >= TURNING)];
        let mut pairs = (0..placed.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        let pair = pairs.find(|&[a, b]| {
            let narrower = placed[a].block.reach.min(placed[b].block.reach) as f32;
            self.leader(a) != self.leader(b)
                && placed[a].penetration(self.atlas, &placed[b]) > limit.min(0.7 * narrower)
        })?;
        Some(pair.map(|block| self.leader(block)))
    }

    /// The smaller plate takes the motion of the larger.
    fn weld(&mut self, [a, b]: [usize; 2], tick: Tick) {
        let rate = self.courses[a.min(b)].last().rate;
        self.steer(a.max(b), tick, rate, a.min(b));
    }

    /// Gives all the blocks of `plate` a new motion and leader.
    fn steer(&mut self, plate: usize, tick: Tick, rate: DVec3, leader: usize) {
        for course in self.courses.iter_mut().filter(|course| course.last().leader == plate) {
            course.change(tick, rate, leader);
        }
    }
}
