//! A few hundred droplets that step together.
//!
//! One droplet's step is a long chain in which each link waits for the last. So each part of a step
//! is done for the whole flock in turn, and the arithmetic eight abreast.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, i32x8};
use hexterra_grid::{Grid, simd_level};
use hexterra_kernels::hash;

use crate::ground::{CERTAIN, Ground, Way};

const FLOCK: usize = 512;
const ABREAST: usize = 8;
/// The share of its energy that a droplet keeps from one hex to the next.
const MOMENTUM: f32 = 0.6;
/// Against a droplet on the land's mean slope.
const TOP_SPEED: f32 = 1.6;
/// Units of rock in the mean fall over one hex of mean area.
pub const UNITS_PER_FALL: f32 = 1e6;
/// In units: a thousand mean falls, which leaves room in 32 bits.
const HEAVIEST_LOAD: f32 = 1e9;

/// See [`Params`](crate::Params).
#[expect(missing_docs, reason = "see `Params`")]
pub struct Rain {
    pub lifetime: u32,
    pub capacity: f32,
    pub erosion: f32,
    pub deposition: f32,
    pub evaporation: f32,
}

/// Where the droplets are. Their paths are the same whatever they carry.
pub struct Flock {
    len: usize,
    cells: [u32; FLOCK],
    luck: [u32; FLOCK],
    /// After a step: where each droplet stood in the flock before it.
    came_from: [u16; FLOCK],
}

/// What they carry.
pub struct Cargo {
    /// In units.
    load: [i32; FLOCK],
    water: [f32; FLOCK],
    energy: [f32; FLOCK],
    /// The slope, stride, `can_lose` and `can_gain` of the ground under each.
    under: [[f32; FLOCK]; 4],
    taken: [i32; FLOCK],
}

impl Flock {
    /// Takes as many of `sources` as it has room for, or is `None` if there are none.
    pub fn gather(sources: &mut impl Iterator<Item = usize>, key: u64) -> Option<Self> {
        let mut flock = Self { len: 0, cells: [0; FLOCK], luck: [0; FLOCK], came_from: [0; FLOCK] };
        for (i, cell) in sources.take(FLOCK).enumerate() {
            (flock.cells[i], flock.luck[i], flock.len) =
                (cell as u32, hash::mix_narrow(key, cell as u32), i + 1);
        }
        (flock.len > 0).then_some(flock)
    }

    #[inline]
    pub fn cells(&self) -> &[u32] {
        &self.cells[..self.len]
    }

    /// Moves each droplet on, or drops it if it has stopped. Returns whether any is left.
    pub fn step(&mut self, grid: &Grid, ways: &[Way]) -> bool {
        let mut going = 0;
        for i in 0..self.len.min(FLOCK) {
            let (cell, luck) = (self.cells[i], self.luck[i]);
            let (way, at) = (ways[cell as usize], going % FLOCK);
            let offset =
                way.offset(grid.rings(), ((u64::from(luck) * u64::from(CERTAIN)) >> 32) as u8);
            // One that has stopped is written too, and then written over: a branch would cost more.
            (self.cells[at], self.came_from[at]) = (cell.wrapping_add_signed(offset), i as u16);
            self.luck[at] = luck.wrapping_mul(0x2c92_77b5).wrapping_add(0xac56_4b05);
            going += usize::from(way.flows());
        }
        self.len = going;
        going > 0
    }
}

impl Cargo {
    pub const FRESH: Self = Self {
        load: [0; FLOCK],
        water: [1.0; FLOCK],
        energy: [0.0; FLOCK],
        under: [[0.0; FLOCK]; 4],
        taken: [0; FLOCK],
    };

    /// The units of rock that each droplet picks up, or if negative drops. `per_slope` is 1 over
    /// the land's mean slope.
    pub fn trade(
        &mut self,
        flock: &Flock,
        ground: &[Ground],
        rain: &Rain,
        per_slope: f32,
    ) -> &[i32] {
        for (i, &cell) in flock.cells().iter().enumerate().take(FLOCK) {
            let Ground { slope, stride, can_lose, can_gain } = ground[cell as usize];
            (self.under[0][i], self.under[1][i], self.under[2][i], self.under[3][i]) =
                (slope, stride, can_lose, can_gain);
        }
        dispatch!(simd_level(), simd => {
            for first in (0..flock.len).step_by(ABREAST) {
                self.trade_abreast(simd, first, rain, per_slope);
            }
        });
        &self.taken[..flock.len]
    }

    #[inline(always)]
    fn trade_abreast<S: Simd>(&mut self, simd: S, first: usize, rain: &Rain, per_slope: f32) {
        let lanes = first..first + ABREAST;
        let read = |all: &[f32; FLOCK]| f32x8::from_slice(simd, &all[lanes.clone()]);
        let (fall, stride) = (read(&self.under[0]) * per_slope, read(&self.under[1]));
        let (water, load) = (read(&self.water), i32x8::from_slice(simd, &self.load[lanes.clone()]));
        let carried: f32x8<S> = load.to_float();

        let energy = read(&self.energy) * MOMENTUM + fall * (1.0 - MOMENTUM);
        let capacity =
            fall * energy.sqrt().min(TOP_SPEED) * water * (rain.capacity * UNITS_PER_FALL);
        let spare = (capacity - carried) * stride;
        let wanted = spare.max(0.0) * rain.erosion + spare.min(0.0) * rain.deposition;
        // A droplet that stops drops all that it can.
        let wanted = stride.simd_gt(0.0).select(wanted, f32x8::splat(simd, -2.0 * HEAVIEST_LOAD));
        let most = read(&self.under[2]).min((-carried + HEAVIEST_LOAD).max(0.0));
        let taken: i32x8<S> =
            wanted.min(most).max(-read(&self.under[3])).max(-2.0 * HEAVIEST_LOAD).to_int();
        let taken = taken.max(-load);

        taken.store_slice(&mut self.taken[lanes.clone()]);
        (load + taken).store_slice(&mut self.load[lanes.clone()]);
        energy.store_slice(&mut self.energy[lanes.clone()]);
        (water - water * stride.min(1.0) * rain.evaporation).store_slice(&mut self.water[lanes]);
    }

    /// Keeps with the droplets that are left after [`Flock::step`].
    pub fn follow(&mut self, flock: &Flock) {
        for (i, &from) in flock.came_from.iter().enumerate().take(flock.len) {
            let from = usize::from(from) % FLOCK;
            (self.load[i], self.water[i], self.energy[i]) =
                (self.load[from], self.water[from], self.energy[from]);
        }
    }
}
