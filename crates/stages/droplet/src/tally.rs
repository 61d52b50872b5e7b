//! Whole numbers that many threads add to cells, without a lock for most of them.
//!
//! Each task owns a band of the grid and starts its droplets there, so only those that stray from
//! the band need an atomic add. The sums are exact, and so the same however the grid is divided.

use std::mem::take;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use hexterra_grid::{Grid, parallel};

/// A band is at least about this many rows of a square map.
const LEAST_ROWS: usize = 24;
/// Some bands are all sea, so each thread has several.
const BANDS_PER_THREAD: usize = 6;

/// Sums are read back in blocks of this many cells, and only where one has been added to.
const BLOCK: usize = 64;

pub struct Tally {
    own: Vec<i64>,
    strayed: Vec<AtomicI64>,
    /// By block.
    has_own: Vec<bool>,
    has_strayed: Vec<AtomicBool>,
    band: usize,
}

/// One task's way into a [`Tally`].
pub struct Band<'a> {
    first: usize,
    own: &'a mut [i64],
    has_own: &'a mut [bool],
    strayed: &'a [AtomicI64],
    has_strayed: &'a [AtomicBool],
}

impl Tally {
    pub fn new(grid: &Grid) -> Self {
        let blocks = grid.cells().div_ceil(BLOCK);
        let share = grid.cells().div_ceil(BANDS_PER_THREAD * parallel::threads());
        Self {
            own: grid.map(|_| 0),
            strayed: Vec::from_iter(vec![0; grid.cells()].into_iter().map(AtomicI64::new)),
            has_own: vec![false; blocks],
            has_strayed: (0..blocks).map(|_| AtomicBool::new(false)).collect(),
            band: share.max(LEAST_ROWS * grid.cells().isqrt()).next_multiple_of(BLOCK),
        }
    }

    /// Runs `task` on each band, and returns what each gave.
    pub fn fill<T: Send>(&mut self, task: impl Fn(&mut Band<'_>) -> T + Sync) -> Vec<T> {
        let Self { own, has_own, strayed, has_strayed, band } = self;
        let bands = own.chunks_mut(*band).zip(has_own.chunks_mut(*band / BLOCK));
        parallel::map(bands.enumerate(), |(index, (own, has_own))| {
            task(&mut Band { first: index * *band, own, has_own, strayed, has_strayed })
        })
    }

    /// Hands each sum that is not 0 to `apply`, with its cell and that cell's item of `layer`, and
    /// starts afresh.
    pub fn drain<T: Send>(&mut self, layer: &mut [T], apply: impl Fn(usize, &mut T, i64) + Sync) {
        let Self { own, has_own, strayed, has_strayed, .. } = self;
        let blocks =
            layer.chunks_mut(BLOCK).zip(own.chunks_mut(BLOCK)).zip(strayed.chunks_mut(BLOCK));
        parallel::for_each(
            blocks.zip(has_own.iter_mut().zip(has_strayed)).enumerate(),
            |(block, (((layer, own), strayed), (has_own, has_strayed)))| {
                if take(has_strayed.get_mut()) {
                    own.iter_mut()
                        .zip(strayed)
                        .for_each(|(own, strayed)| *own += take(strayed.get_mut()));
                    *has_own = true;
                }
                if take(has_own) {
                    for (i, (item, sum)) in
                        layer.iter_mut().zip(own).enumerate().filter(|(_, (_, sum))| **sum != 0)
                    {
                        apply(block * BLOCK + i, item, take(sum));
                    }
                }
            },
        );
    }
}

impl Band<'_> {
    pub fn cells(&self) -> Range<usize> {
        self.first..self.first + self.own.len()
    }

    /// `cell` may lie anywhere on the grid.
    #[inline(always)]
    pub fn add(&mut self, cell: usize, amount: i64) {
        let within = cell.wrapping_sub(self.first);
        if let Some(sum) = self.own.get_mut(within) {
            (*sum, self.has_own[within / BLOCK]) = (*sum + amount, true);
        } else {
            self.strayed[cell].fetch_add(amount, Relaxed);
            self.has_strayed[cell / BLOCK].store(true, Relaxed);
        }
    }
}
