//! A few hundred droplets that step together.
//!
//! One droplet's step is a long chain in which each link waits for the last. So each part of a step
//! is done for the whole flock in turn, and the arithmetic eight abreast.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, i32x8, mask32x8, u32x8};
use hexterra_grid::{Grid, simd_level};
use hexterra_kernels::hash;

use crate::hillslope::{Hillslope, Way};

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
    /// Room for the halves of their [`Way`]s.
    ways: [[u32; FLOCK]; 2],
    /// After a step: for each eight droplets that there were, a bit for each that went on.
    went_on: [u8; FLOCK / ABREAST],
    len_before: usize,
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
        let mut flock = Self {
            len: 0,
            cells: [0; FLOCK],
            luck: [0; FLOCK],
            ways: [[0; FLOCK]; 2],
            went_on: [0; FLOCK / ABREAST],
            len_before: 0,
        };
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
        let len = self.len.min(FLOCK);
        let halves = &mut self.ways;
        let mut going = 0;
        for i in 0..len {
            [halves[0][i], halves[1][i]] = ways[self.cells[i] as usize].0;
        }
        dispatch!(simd_level(), simd => {
            for first in (0..len).step_by(ABREAST) {
                let read = |all: &[u32; FLOCK]| u32x8::from_slice(simd, &all[first..][..ABREAST]);
                let cells = read(&self.cells);
                let luck = read(&self.luck);
                let (flows, sides) = Way::choose([read(&halves[0]), read(&halves[1])], luck);
                let in_use = u8::MAX >> ABREAST.saturating_sub(len - first);
                let went_on = flows.to_bitmask() as u8 & in_use;
                let luck = luck * 0x2c92_77b5 + 0xac56_4b05;
                cells.compress(flows).store_slice(&mut self.cells[going..][..ABREAST]);
                sides.compress(flows).store_slice(&mut halves[0][going..][..ABREAST]);
                luck.compress(flows).store_slice(&mut self.luck[going..][..ABREAST]);
                self.went_on[first / ABREAST] = went_on;
                going += went_on.count_ones() as usize;
            }
        });
        let offsets = grid.rings().as_flattened();
        for (cell, &side) in self.cells[..going].iter_mut().zip(&halves[0]) {
            *cell = cell.wrapping_add_signed(offsets[side as usize]);
        }
        (self.len_before, self.len) = (len, going);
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
        hillslopes: &[Hillslope],
        rain: &Rain,
        per_slope: f32,
    ) -> &[i32] {
        for (i, &cell) in flock.cells().iter().enumerate().take(FLOCK) {
            let Hillslope { slope, stride, can_lose, can_gain } = hillslopes[cell as usize];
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
        let fall = read(&self.under[0]) * per_slope;
        let stride = read(&self.under[1]);
        let water = read(&self.water);
        let load = i32x8::from_slice(simd, &self.load[lanes.clone()]);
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
        dispatch!(simd_level(), simd => {
            let mut going = 0;
            for (first, went_on) in (0..flock.len_before).step_by(ABREAST).zip(flock.went_on) {
                let (from, to) = (first..first + ABREAST, going..going + ABREAST);
                let kept = mask32x8::from_bitmask(simd, went_on.into());
                i32x8::from_slice(simd, &self.load[from.clone()]).compress(kept).store_slice(&mut self.load[to.clone()]);
                for amounts in [&mut self.water, &mut self.energy] {
                    f32x8::from_slice(simd, &amounts[from.clone()]).compress(kept).store_slice(&mut amounts[to.clone()]);
                }
                going += went_on.count_ones() as usize;
            }
        });
    }
}
