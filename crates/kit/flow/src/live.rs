//! Proportional flow that is kept up to date while a few heights change.
//!
//! An edit changes the proportions of the edited cells and their neighbours. Their old flow is
//! withdrawn and the new added in one sweep downhill, which gathers each affected cell afresh and
//! stops wherever nothing changes. Gathering leaves no rounding behind: the result equals a full
//! recompute bit for bit. Nothing recurses, since rivers are long.

use std::collections::BinaryHeap;

use hexterra_grid::Grid;
use hexterra_kernels::rank::{ascending, sortable};

use crate::outlets::{Outlets, ground_or_sea};
use crate::spread::falls;

/// Heights, and the area that drains through each cell. Water stops in pits.
pub struct LiveFlow<'a> {
    grid: &'a Grid,
    heights: Vec<f32>,
    outlets: Outlets,
    /// The sum of each cell's slopes to its lower neighbours; 0 at outlets and pits.
    pull: Vec<f32>,
    flow: Vec<f64>,
    queued: Vec<bool>,
}

impl<'a> LiveFlow<'a> {
    /// Computes the flow in full.
    pub fn new(grid: &'a Grid, heights: Vec<f32>, outlets: &Outlets) -> Self {
        let pull = grid.map(|cell| pull(grid, &heights, outlets, cell));
        let mut live = Self {
            grid,
            heights,
            outlets: outlets.clone(),
            pull,
            flow: vec![0.0; grid.cells()],
            queued: vec![false; grid.cells()],
        };
        for cell in ascending(&live.heights).into_iter().rev() {
            live.flow[cell as usize] = live.gather(cell as usize);
        }
        live
    }

    /// In metres.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// In square metres of land.
    pub fn flow(&self) -> &[f64] {
        &self.flow
    }

    /// Whether water stops at `cell` without leaving the land.
    pub fn is_pit(&self, cell: usize) -> bool {
        self.pull[cell] == 0.0 && !self.outlets.contains(self.grid, &self.heights, cell)
    }

    /// Gives some cells new heights.
    pub fn edit(&mut self, changes: &[(usize, f32)]) {
        let grid = self.grid;
        let with_neighbours = |cell: usize| grid.neighbours(cell).chain([cell]);
        changes.iter().for_each(|&(cell, height)| self.heights[cell] = height);
        let mut highest_first = BinaryHeap::new();
        for cell in changes.iter().flat_map(|change| with_neighbours(change.0)) {
            self.pull[cell] = pull(grid, &self.heights, &self.outlets, cell);
            with_neighbours(cell).for_each(|affected| self.enqueue(affected, &mut highest_first));
        }
        while let Some((_, cell)) = highest_first.pop() {
            self.queued[cell] = false;
            let flow = self.gather(cell);
            if flow != std::mem::replace(&mut self.flow[cell], flow) && self.pull[cell] > 0.0 {
                for below in grid.neighbours(cell) {
                    if self.heights[below] < self.heights[cell] {
                        self.enqueue(below, &mut highest_first);
                    }
                }
            }
        }
    }

    fn enqueue(&mut self, cell: usize, queue: &mut BinaryHeap<(u32, usize)>) {
        if !std::mem::replace(&mut self.queued[cell], true) {
            queue.push((sortable(self.heights[cell]), cell));
        }
    }

    #[inline]
    fn gather(&self, cell: usize) -> f64 {
        let sea_level = self.outlets.sea_level;
        let own =
            if self.heights[cell] > sea_level { f64::from(self.grid.area(cell)) } else { 0.0 };
        let level = ground_or_sea(self.heights[cell], sea_level);
        let sides = self.grid.ring(cell).into_iter().zip(self.grid.distances(cell));
        let donors =
            sides.filter(|&(donor, _)| self.heights[donor] > level && self.pull[donor] > 0.0);
        donors.fold(own, |sum, (donor, distance)| {
            sum + self.flow[donor]
                * f64::from((self.heights[donor] - level) / distance / self.pull[donor])
        })
    }
}

fn pull(grid: &Grid, heights: &[f32], outlets: &Outlets, cell: usize) -> f32 {
    if outlets.contains(grid, heights, cell) {
        0.0
    } else {
        falls(grid, heights, outlets.sea_level, cell).iter().sum()
    }
}
