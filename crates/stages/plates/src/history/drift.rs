//! The pieces of a supercontinent drift apart.
//!
//! At each rift the torn side takes a new, steady motion and the other keeps its own, so today's
//! motions, run backwards, close the ocean between them. Of many motions that open the rift, it takes
//! the one that keeps clearest of the other blocks.

use std::ops::Range;

use hexterra_grid::{DQuat, DVec3, Grid, parallel};
use hexterra_kernels::sort;
use hexterra_stage::Random;

use super::block::{Block, Placed};
use super::course::{Course, Leg, PRIME, STRIDE, Tick};
use super::sphere::{RADIUS, carrying, veered};
use super::supercontinent::Rift;
use crate::partition::least_by;

/// How fast a rift opens, in strides a tick. The Atlantic does at 0.6, and south of Australia the
/// ocean does at 1.4.
const OPENING: Range<f64> = 0.6..1.35;
/// In radians: how obliquely it opens. And how much faster it does 6,000 km along, like scissors.
const OBLIQUITY: Range<f64> = -0.8..0.8;
const SCISSORS: Range<f64> = -0.55..0.55;
/// The share of the time that is left, after which a mass rifts again.
const PAUSE: Range<f64> = 0.05..0.55;
/// The youngest ocean opens by then, and is as wide as the Labrador Sea.
const LAST_RIFT: Tick = PRIME - 25;
const MOTIONS_TRIED: usize = 40;
/// The shares of its journey at which a block's way is checked, and the kilometres of sea that it
/// should have round it by then.
const CHECKS: [(f64, f32); 4] = [(0.12, 0.0), (0.4, 0.0), (0.7, 400.0), (1.0, 1100.0)];

/// The tick at which each of `rifts` opens.
pub fn schedule(rifts: &[Rift], random: &mut Random) -> Vec<Tick> {
    let mut ticks: Vec<Tick> = Vec::new();
    for rift in rifts {
        // A mass of many pieces must leave time for the rifts that follow.
        let haste = f64::from((rift.sides[0].len() + rift.sides[1].len()).ilog2()).sqrt();
        ticks.push(rift.after.map_or(0, |earlier| {
            let left = f64::from(LAST_RIFT - ticks[earlier]);
            ticks[earlier] + (left * random.within(PAUSE) / haste) as Tick
        }));
    }
    ticks
}

/// Blocks, each on its course.
pub struct Fleet<'a> {
    pub atlas: &'a Grid,
    pub blocks: Vec<Block>,
    pub courses: Vec<Course>,
}

impl<'a> Fleet<'a> {
    /// `blocks` as one mass, at rest.
    pub fn moored(atlas: &'a Grid, blocks: Vec<Block>) -> Self {
        Self { atlas, courses: vec![Course::at_rest(DQuat::IDENTITY, 0); blocks.len()], blocks }
    }

    pub fn placed(&self, block: usize, tick: Tick) -> Placed<'_> {
        self.blocks[block].placed(self.courses[block].turn_at(tick))
    }

    pub fn all_placed(&self, tick: Tick) -> Vec<Placed<'_>> {
        (0..self.blocks.len()).map(|block| self.placed(block, tick)).collect()
    }

    /// Opens each of `rifts` at its tick.
    pub fn disperse(&mut self, rifts: &[Rift], ticks: &[Tick], random: &mut Random) {
        let mut order = Vec::from_iter(0..rifts.len());
        sort::by(&mut order, |&rift| ticks[rift].into());
        for rift in order {
            self.open(&rifts[rift], ticks[rift], random);
        }
    }

    fn open(&mut self, rift: &Rift, tick: Tick, random: &mut Random) {
        let [kept, torn] = &rift.sides;
        let shared = *self.courses[kept[0]].last();
        let middle = shared.turn_at(tick) * rift.middle;
        let across = shared.turn_at(tick) * rift.across;
        let openings: [DVec3; MOTIONS_TRIED] = std::array::from_fn(|_| {
            let speed = STRIDE * random.within(OPENING);
            let way = veered(middle, across, random.within(OBLIQUITY));
            carrying(middle, way * speed)
                + middle * (speed * random.within(SCISSORS) / RADIUS / RADIUS)
        });
        let leg = |rate: DVec3| Leg { from: tick, start: shared.turn_at(tick), rate, ..shared };
        let crowding =
            parallel::map(openings, |opening| self.crowding(torn, &leg(shared.rate + opening)));
        let opening = openings[least_by(0..MOTIONS_TRIED, |tried| crowding[tried]).unwrap_or(0)];

        // Nothing else is under way at the first rift, so both sides are free to move.
        let recoil = if rift.after.is_none() { -0.5 * opening } else { DVec3::ZERO };
        for (side, rate) in [(kept, recoil), (torn, recoil + opening)] {
            for &block in side {
                self.courses[block].change(tick, shared.rate + rate, side[0]);
            }
        }
    }

    /// How badly the blocks of `group` would run into the others on `leg`.
    fn crowding(&self, group: &[usize], leg: &Leg) -> f64 {
        let at = |(share, gap): (f64, f32)| {
            let tick = leg.from + (share * f64::from(PRIME - leg.from)) as Tick;
            let others = (0..self.blocks.len()).filter(|other| !group.contains(other));
            let others = Vec::from_iter(others.map(|other| self.placed(other, tick)));
            let turn = leg.turn_at(tick);
            let of_block =
                |&block: &usize| self.pressure(&self.blocks[block].placed(turn), &others, gap);
            group.iter().map(of_block).sum::<f64>()
        };
        CHECKS.map(at).iter().sum()
    }

    /// 0 if `block` has `gap` kilometres of sea round it, and more the deeper it lies in `others`.
    pub fn pressure(&self, block: &Placed<'_>, others: &[Placed<'_>], gap: f32) -> f64 {
        let against = |other: &Placed<'_>| {
            let depths = block
                .intrusions(self.atlas, other, gap)
                .chain(other.intrusions(self.atlas, block, gap));
            depths.map(|depth| f64::from((depth + gap) * (depth + gap))).sum::<f64>()
        };
        others.iter().map(against).sum()
    }
}
