//! The tree of receivers that leads from every cell to an outlet, through depressions too.

use hexterra_grid::{Grid, NONE};
use hexterra_kernels::hash;

use crate::basins;
use crate::order::upstream_first;

/// A breached channel loses this share of its height at each cell, so it falls and never reaches 0.
pub(crate) const CHANNEL_FALL: f32 = 2e-5;

/// Whether water that reaches `cell` leaves the land.
#[inline]
pub fn is_outlet(grid: &Grid, heights: &[f32], cell: usize) -> bool {
    heights[cell] <= 0.0 || grid.on_edge(cell)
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
}

impl Network {
    /// Routes water over `heights`. It leaves each depression by the lowest pass, climbing the
    /// valley that leads there, so the same tree serves to [fill](Self::filled) and to
    /// [breach](Self::breach).
    pub fn new(grid: &Grid, heights: &[f32], steering: Steering) -> Self {
        let mut receivers = descend(grid, heights, steering);
        let mut pits = grid.cells_where(|cell| {
            (receivers[cell] == NONE) & (heights[cell] > 0.0) && !grid.on_edge(cell)
        });
        let mut sink = None;
        if !(0..grid.cells()).any(|cell| is_outlet(grid, heights, cell)) {
            sink = pits.iter().copied().min_by(|&a, &b| heights[a].total_cmp(&heights[b]));
            pits.retain(|&pit| Some(pit) != sink);
        }
        if !pits.is_empty() {
            basins::connect(grid, heights, &pits, &mut receivers);
        }
        Self { sink, ..Self::of(grid, receivers) }
    }

    /// From receivers that are neighbours, and form no loop.
    pub fn of(grid: &Grid, receivers: Vec<u32>) -> Self {
        let (order, bands) = upstream_first(grid, &receivers);
        Self { receivers, order, bands, sink: None }
    }

    /// Makes an outlet of each cell that `is_closed`, given its receiver. It is asked from the
    /// sources down.
    pub fn close(&mut self, mut is_closed: impl FnMut(usize, usize) -> bool) {
        self.bands.clear();
        self.order.retain(|&cell| {
            let receiver = &mut self.receivers[cell as usize];
            if is_closed(cell as usize, *receiver as usize) {
                *receiver = NONE;
            }
            *receiver != NONE
        });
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
    pub fn breach(&self, heights: &mut [f32], deepest: f32) {
        let mut wanted = heights.to_vec();
        for (cell, receiver) in self.links() {
            heights[cell] = wanted[cell].max(heights[cell] - deepest);
            wanted[receiver] = wanted[receiver].min(heights[cell] * (1.0 - CHANNEL_FALL));
        }
        for outlet in (0..heights.len()).filter(|&cell| self.receivers[cell] == NONE) {
            heights[outlet] = wanted[outlet].max(heights[outlet] - deepest);
        }
    }
}

/// Each cell's way down, or [`NONE`] at outlets and pits.
fn descend(grid: &Grid, heights: &[f32], steering: Steering) -> Vec<u32> {
    let (key, no_luck) = match steering {
        Steering::Steepest => (0, u32::MAX),
        Steering::Wandering(key) => (key, 0),
    };
    let mut receivers = vec![0; grid.cells()];
    grid.stencil(
        &mut receivers,
        #[inline(always)]
        |span, out| {
            let (own, around, distances) =
                (span.own(heights), span.around(heights), span.distances());
            let (first, offsets, out) =
                (span.cells().start as u32, span.offsets(), &mut out[..own.len()]);
            for i in 0..own.len() {
                let cell = first + i as u32;
                let luck = hash::mix_narrow(key, cell) | no_luck;
                let (mut steepest, mut receiver) = (0.0, NONE);
                for side in 0..6 {
                    let weight = 2.5 + ((luck >> (5 * side)) & 31) as i32 as f32;
                    // The sea's surface is what a river runs down to, however deep the sea.
                    let slope = (own[i] - around[side][i].max(0.0)) * weight / distances[side][i];
                    if slope > steepest {
                        (steepest, receiver) = (slope, cell.wrapping_add_signed(offsets[side]));
                    }
                }
                out[i] = receiver;
            }
        },
    );
    grid.edge().for_each(|cell| receivers[cell] = NONE);
    receivers
}
