//! Whole numbers that many threads add to cells, without a lock for most of them.
//!
//! Each task owns a band of the grid and starts its droplets there, so only those that stray from
//! the band need an atomic add. The sums are exact, and so the same however the grid is divided.

use std::ops::Range;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use hexterra_grid::Grid;
use rayon::prelude::*;

/// A band is at least about this many rows of a square map.
const LEAST_ROWS: usize = 24;
/// Some bands are all sea, so each thread has several.
const BANDS_PER_THREAD: usize = 6;

pub struct Tally {
    own: Vec<i64>,
    strayed: Vec<AtomicI64>,
    band: usize,
}

/// One task's way into a [`Tally`].
pub struct Band<'a> {
    first: usize,
    own: &'a mut [i64],
    strayed: &'a [AtomicI64],
}

impl Tally {
    pub fn new(grid: &Grid) -> Self {
        let share = grid.cells().div_ceil(BANDS_PER_THREAD * rayon::current_num_threads());
        Self {
            own: grid.map(|_| 0),
            strayed: grid.map(|_| AtomicI64::new(0)),
            band: share.max(LEAST_ROWS * grid.cells().isqrt()),
        }
    }

    /// Runs `task` on each band, and returns what each gave.
    pub fn fill<T: Send>(&mut self, task: impl Fn(&mut Band<'_>) -> T + Sync) -> Vec<T> {
        let bands = self.own.par_chunks_mut(self.band).enumerate().with_max_len(1);
        bands
            .map(|(index, own)| {
                task(&mut Band { first: index * self.band, own, strayed: &self.strayed })
            })
            .collect()
    }

    /// Hands each sum that is not 0 to `apply`, with its cell and that cell's item of `layer`, and
    /// starts afresh.
    pub fn drain<T: Send>(&mut self, layer: &mut [T], apply: impl Fn(usize, &mut T, i64) + Sync) {
        const PART: usize = 1 << 13;
        let parts = (
            layer.par_chunks_mut(PART),
            self.own.par_chunks_mut(PART),
            self.strayed.par_chunks_mut(PART),
        );
        parts.into_par_iter().enumerate().for_each(|(part, (layer, own, strayed))| {
            for (i, ((item, own), strayed)) in layer.iter_mut().zip(own).zip(strayed).enumerate() {
                if *own | *strayed.get_mut() != 0 {
                    apply(
                        part * PART + i,
                        item,
                        std::mem::take(own) + std::mem::take(strayed.get_mut()),
                    );
                }
            }
        });
    }
}

impl Band<'_> {
    pub fn cells(&self) -> Range<usize> {
        self.first..self.first + self.own.len()
    }

    /// `cell` may lie anywhere on the grid.
    #[inline(always)]
    pub fn add(&mut self, cell: usize, amount: i64) {
        match self.own.get_mut(cell.wrapping_sub(self.first)) {
            Some(sum) => *sum += amount,
            None => _ = self.strayed[cell].fetch_add(amount, Relaxed),
        }
    }
}
