//! The history's clock, and the course that a block takes by it.
//!
//! Time is counted in ticks from the supercontinent's first rift. In one tick a typical plate moves
//! a [`STRIDE`], so faster plates go through the same motions in fewer years.

use hexterra_grid::{DQuat, DVec3};

pub type Tick = i32;

/// In kilometres. At 4.5 cm a year a tick is 1.1 million years, and a cycle 440 million.
pub const STRIDE: f64 = 50.0;
/// From one supercontinent to the next.
pub const CYCLE: Tick = 400;
/// The moment that the drift is planned for: as long after the first rift as Earth is after Pangaea's.
pub const PRIME: Tick = 160;

/// A stretch of steady motion.
#[derive(Clone, Copy)]
pub struct Leg {
    pub from: Tick,
    /// The block's turn at that tick.
    pub start: DQuat,
    /// The Euler vector, in radians a tick.
    pub rate: DVec3,
    /// The block that stands for the plate that it is part of.
    pub leader: usize,
}

impl Leg {
    pub fn turn_at(&self, tick: Tick) -> DQuat {
        DQuat::from_scaled_axis(self.rate * f64::from(tick - self.from)) * self.start
    }
}

/// Legs in order of time, from tick 0. The last goes on for ever.
#[derive(Clone)]
pub struct Course(Vec<Leg>);

impl Course {
    pub fn at_rest(start: DQuat, leader: usize) -> Self {
        Self(vec![Leg { from: 0, start, rate: DVec3::ZERO, leader }])
    }

    /// The leg that brought the block to `tick`.
    pub fn leg(&self, tick: Tick) -> &Leg {
        self.0.iter().rev().find(|leg| leg.from < tick).unwrap_or(&self.0[0])
    }

    pub fn last(&self) -> &Leg {
        self.leg(Tick::MAX)
    }

    pub fn turn_at(&self, tick: Tick) -> DQuat {
        self.leg(tick).turn_at(tick)
    }

    /// Replaces all that comes after `from`.
    pub fn change(&mut self, from: Tick, rate: DVec3, leader: usize) {
        let start = self.turn_at(from);
        self.0.truncate(self.0.partition_point(|leg| leg.from <= from));
        self.0.push(Leg { from, start, rate, leader });
    }

    /// The same course on a globe that is turned by `turn`.
    pub fn turned(&mut self, turn: DQuat) {
        for leg in &mut self.0 {
            leg.start = turn * leg.start;
            leg.rate = turn * leg.rate;
        }
    }
}
