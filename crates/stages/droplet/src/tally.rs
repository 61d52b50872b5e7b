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
const BLOCKS_PER_TASK: usize = 64;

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
            own: parallel::repeat(0, grid.cells()),
            strayed: Vec::from_iter(
                parallel::repeat(0, grid.cells()).into_iter().map(AtomicI64::new),
            ),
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
        let mut touched = Vec::new();
        for (block, (((layer, own), strayed), (has_own, has_strayed))) in
            blocks.zip(has_own.iter_mut().zip(has_strayed)).enumerate()
        {
            let strayed = if take(has_strayed.get_mut()) { strayed } else { &mut [] };
            if take(has_own) || !strayed.is_empty() {
                touched.push((block * BLOCK, layer, own, strayed));
            }
        }
        parallel::for_each(touched.chunks_mut(BLOCKS_PER_TASK), |blocks| {
            for (first, layer, own, strayed) in blocks {
                own.iter_mut()
                    .zip(&mut **strayed)
                    .for_each(|(own, more)| *own += take(more.get_mut()));
                for (i, (item, sum)) in layer.iter_mut().zip(&mut **own).enumerate() {
                    if *sum != 0 {
                        apply(*first + i, item, take(sum));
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
            (*sum, self.has_own[within / BLOCK]) = (*sum + amount, true);
        } else {
            self.strayed[cell].fetch_add(amount, Relaxed);
            self.has_strayed[cell / BLOCK].store(true, Relaxed);
        }
    }
}
