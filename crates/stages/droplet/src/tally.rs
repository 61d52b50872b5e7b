//! Whole numbers that many threads add to cells, without a lock for most of them.
//!
//! Each task owns a band of the grid and starts its droplets there, so only those that stray from
//! the band need an atomic add. The sums are exact, and so the same however the grid is divided.

use std::mem::take;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use hexterra_grid::{Grid, parallel, stretches};

/// A band is at least about this many rows of a square map.
const LEAST_ROWS: usize = 24;
/// Some bands are all sea, so each thread has several.
const BANDS_PER_THREAD: usize = 6;

/// Strays are read back in blocks of this many cells, and only where one has been added to.
const BLOCK: usize = 64;
const BLOCKS_PER_TASK: usize = 64;

pub struct Tally {
    own: Vec<i64>,
    strayed: Vec<AtomicI64>,
    /// By block.
    has_strayed: Vec<AtomicBool>,
    band: usize,
}

/// One task's way into a [`Tally`].
pub struct Band<'a> {
    first: usize,
    own: &'a mut [i64],
    strayed: &'a [AtomicI64],
    has_strayed: &'a [AtomicBool],
}

impl Tally {
    pub fn new(grid: &Grid) -> Self {
        let blocks = grid.cells().div_ceil(BLOCK);
        let share = grid.cells().div_ceil(BANDS_PER_THREAD * parallel::threads());
        Self {
            own: parallel::repeat(0, grid.cells()),
            strayed: Vec::from_iter(
                parallel::repeat(0, grid.cells()).into_iter().map(AtomicI64::new),
            ),
            has_strayed: (0..blocks).map(|_| AtomicBool::new(false)).collect(),
            band: share.max(LEAST_ROWS * grid.cells().isqrt()),
        }
    }

    /// Runs `task` on each band, and returns what each gave.
    pub fn fill<T: Send>(&mut self, task: impl Fn(&mut Band<'_>) -> T + Sync) -> Vec<T> {
        let Self { own, strayed, has_strayed, band } = self;
        parallel::map(own.chunks_mut(*band).enumerate(), |(index, own)| {
            task(&mut Band { first: index * *band, own, strayed, has_strayed })
        })
    }

    /// Hands each sum that is not 0 to `apply`, with its cell and that cell's item of `layer`, and
    /// starts afresh.
    pub fn drain<T: Send>(&mut self, layer: &mut [T], apply: impl Fn(usize, &mut T, i64) + Sync) {
        const PART: usize = BLOCKS_PER_TASK * BLOCK;
        let Self { own, strayed, has_strayed, .. } = self;
        let parts = layer.chunks_mut(PART).zip(own.chunks_mut(PART)).zip(strayed.chunks_mut(PART));
        let parts = parts.zip(has_strayed.chunks_mut(BLOCKS_PER_TASK)).enumerate();
        parallel::for_each(parts, |(part, (((layer, own), strayed), has_strayed))| {
            let blocks = own.chunks_mut(BLOCK).zip(strayed.chunks_mut(BLOCK));
            for ((own, strayed), has_strayed) in blocks.zip(has_strayed) {
                if take(has_strayed.get_mut()) {
                    own.iter_mut()
                        .zip(strayed)
                        .for_each(|(own, more)| *own += take(more.get_mut()));
                }
            }
            for stretch in Vec::from_iter(stretches(own, |sum| sum != 0)) {
                for i in stretch {
                    if own[i] != 0 {
                        apply(part * PART + i, &mut layer[i], take(&mut own[i]));
                    }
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
        let within = cell.wrapping_sub(self.first);
        if let Some(sum) = self.own.get_mut(within) {
            *sum += amount;
        } else {
            self.strayed[cell].fetch_add(amount, Relaxed);
            self.has_strayed[cell / BLOCK].store(true, Relaxed);
        }
    }
}
