//! The tree of receivers that leads from every cell to an outlet, through depressions too.

use hexterra_grid::{Grid, NONE, indices_where, parallel};
use hexterra_kernels::hash;

use crate::basins;
use crate::order::upstream_first;
use crate::outlets::{Outlets, ground_or_sea};

/// A breached channel loses this share of its height above the sea at each cell, so it falls and
/// never reaches the sea's level.
const CHANNEL_FALL: f32 = 2e-5;

/// Stands for the receiver of a cell that has no way down, until it is given one.
const PIT: u32 = NONE - 1;

/// The bed of a breached channel, one cell downstream of `bed`.
#[inline(always)]
pub(crate) fn next_bed(bed: f32, sea_level: f32) -> f32 {
    let next = sea_level + (bed - sea_level) * (1.0 - CHANNEL_FALL);
    if next < bed {
        return next;
    }
    // Just above a sea that is far from 0, that fall is lost in rounding.
    (bed - sea_level.abs() * f32::EPSILON).max(sea_level.next_up())
}

/// How a cell chooses among its lower neighbours.
#[derive(Clone, Copy, Debug)]
pub enum Steering {
    /// The steepest. Ties go to the first, clockwise.
    Steepest,
    /// The steepest after weighting each side at random, by this key. On smooth ground the steepest
    /// of six draws the lattice (Fairfield and Leymarie 1991).
    Wandering(u64),
}

/// Single-receiver flow.
#[derive(Clone, Debug)]
pub struct Network {
    /// The neighbour that takes each cell's water, or [`NONE`] at an outlet.
    pub receivers: Vec<u32>,
    /// The cells that have a receiver, each before its receiver.
    pub(crate) order: Vec<u32>,
    /// The lengths of the first stretches of `order`, which nothing outside them drains into.
    pub(crate) bands: Vec<usize>,
    /// Where all water ends on a world that has no outlet: its lowest cell.
    pub sink: Option<usize>,
    pub(crate) outlets: Outlets,
}

impl Network {
    /// Routes water over `heights`. It leaves each depression by the lowest pass, climbing the
    /// valley that leads there, so the same tree serves to [fill](Self::filled) and to
    /// [breach](Self::breach).
    pub fn new(grid: &Grid, heights: &[f32], outlets: &Outlets, steering: Steering) -> Self {
        let mut receivers = descend(grid, heights, outlets, steering);
        let mut pits = indices_where(&receivers, |receiver| receiver == PIT);
        pits.iter().for_each(|&pit| receivers[pit] = NONE);
        let mut sink = None;
        if !(0..grid.cells()).any(|cell| outlets.contains(grid, heights, cell)) {
            sink = pits.iter().copied().min_by(|&a, &b| heights[a].total_cmp(&heights[b]));
            pits.retain(|&pit| Some(pit) != sink);
        }
        if !pits.is_empty() {
            basins::connect(grid, heights, &pits, &mut receivers);
        }
        Self { sink, ..Self::of(grid, receivers, outlets) }
    }

    /// From receivers that are neighbours, form no loop, and are [`NONE`] at `outlets`.
    pub fn of(grid: &Grid, receivers: Vec<u32>, outlets: &Outlets) -> Self {
        let (order, bands) = upstream_first(grid, &receivers);
        Self { receivers, order, bands, sink: None, outlets: outlets.clone() }
    }

    /// The base level that the water was routed to.
    pub fn outlets(&self) -> &Outlets {
        &self.outlets
    }

    /// Each cell that has a receiver, with that receiver, from the sources down.
    #[inline]
    pub fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.order.iter().map(|&cell| (cell as usize, self.receivers[cell as usize] as usize))
    }

    /// Adds to each cell all that lies upstream of it.
    pub fn accumulate(&self, mut amounts: Vec<f64>) -> Vec<f64> {
        self.links().for_each(|(cell, receiver)| amounts[receiver] += amounts[cell]);
        amounts
    }

    /// The water surface when every depression is full to its pass.
    pub fn filled(&self, heights: &[f32]) -> Vec<f32> {
        let mut surface = heights.to_vec();
        self.links()
            .rev()
            .for_each(|(cell, receiver)| surface[cell] = surface[cell].max(surface[receiver]));
        surface
    }

    /// Lowers the cells that block the flow, each by at most `deepest` metres. Land stays land.
    /// An outlet above the sea is cut like any other cell.
    pub fn breach(&self, heights: &mut [f32], deepest: f32) {
        let sea_level = self.outlets.sea_level;
        let mut wanted = heights.to_vec();
        for (cell, receiver) in self.links() {
            heights[cell] = wanted[cell].max(heights[cell] - deepest);
            wanted[receiver] = wanted[receiver].min(next_bed(heights[cell], sea_level));
        }
        for outlet in (0..heights.len()).filter(|&cell| self.receivers[cell] == NONE) {
            heights[outlet] = wanted[outlet].max(heights[outlet] - deepest);
        }
    }
}

/// Each cell's way down, [`NONE`] at an outlet, or [`PIT`].
fn descend(grid: &Grid, heights: &[f32], outlets: &Outlets, steering: Steering) -> Vec<u32> {
    let (key, no_luck) = match steering {
        Steering::Steepest => (0, u32::MAX),
        Steering::Wandering(key) => (key, 0),
    };
    let sea_level = outlets.sea_level;
    let mut receivers = parallel::repeat(NONE, grid.cells());
    grid.stencil_where(
        (heights, |height| height > sea_level),
        &mut receivers,
        #[inline(always)]
        move |span, out| {
            let own = span.own(heights);
            let around = span.around(heights);
            let distances = span.distances();
            let first = span.cells().start as u32;
            let offsets = span.offsets();
            let out = &mut out[..own.len()];
            for i in 0..own.len() {
                let cell = first + i as u32;
                let luck = hash::mix_narrow(key, cell) | no_luck;
                let mut steepest = 0.0;
                let mut receiver = if own[i] > sea_level { PIT } else { NONE };
                for side in 0..6 {
                    let weight = 2.5 + ((luck >> (5 * side)) & 31) as i32 as f32;
                    let fall = own[i] - ground_or_sea(around[side][i], sea_level);
                    let slope = fall * weight / distances[side][i];
                    if slope > steepest {
                        (steepest, receiver) = (slope, cell.wrapping_add_signed(offsets[side]));
                    }
                }
                out[i] = receiver;
            }
        },
    );
    outlets.fixed(grid).for_each(|cell| receivers[cell] = NONE);
    receivers
}
