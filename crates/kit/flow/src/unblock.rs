//! Breaches pits one at a time, each along its cheapest cut (Lindsay and Dhun 2015), and as deep as
//! the river that it blocks can manage.
//!
//! The highest pit goes first. Its whole catchment has then been connected to it, and the water
//! that it lets go travels only as far as the next pit, so each update of the flow is short.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_grid::{Grid, NONE};
use hexterra_kernels::rank::{from_sortable, sortable};
use hexterra_kernels::sort;

use crate::network::next_bed;
use crate::{LiveFlow, Outlets};

/// Returns the breached heights. The water of one hex cuts at most `cut` metres deep, and that of a
/// larger catchment more, by the root of its area. `proceed` hears of progress, and may stop it.
pub fn unblock<E>(
    grid: &Grid,
    heights: Vec<f32>,
    outlets: &Outlets,
    cut: f32,
    proceed: impl Fn(u32, u32) -> Result<(), E>,
) -> Result<Vec<f32>, E> {
    let mut live = LiveFlow::new(grid, heights, outlets);
    let mut pits: Vec<usize> = (0..grid.cells()).filter(|&cell| live.is_pit(cell)).collect();
    sort::by(&mut pits, |&pit| -f64::from(sortable(live.heights()[pit])));
    let mut search = Search { outlets, came_from: vec![NONE; grid.cells()], reached: Vec::new() };
    for (done, &pit) in pits.iter().enumerate() {
        if done % 64 == 0 {
            proceed(done as u32, pits.len() as u32)?;
        }
        if live.is_pit(pit) {
            let deepest = cut * (live.flow()[pit] as f32 / grid.area(pit)).sqrt();
            live.edit(&search.channel(grid, live.heights(), pit, deepest));
        }
    }
    Ok(live.heights().to_vec())
}

/// Scratch space, kept between pits so that a search costs only what it visits.
struct Search<'a> {
    outlets: &'a Outlets,
    came_from: Vec<u32>,
    reached: Vec<usize>,
}

impl Search<'_> {
    /// The new heights that lead from `pit` to lower ground. None if that needs too deep a cut.
    fn channel(
        &mut self,
        grid: &Grid,
        heights: &[f32],
        pit: usize,
        deepest: f32,
    ) -> Vec<(usize, f32)> {
        self.reached.drain(..).for_each(|cell| self.came_from[cell] = NONE);
        self.reach(pit, pit);
        // By the rock cut so far, and then by nearness. The bits of a positive float sort as it does.
        let mut cheapest_first = BinaryHeap::from([(Reverse(0), sortable(heights[pit]), pit)]);
        while let Some((Reverse(cost), bed, cell)) = cheapest_first.pop() {
            let cost = f32::from_bits(cost);
            let bed = from_sortable(bed);
            if heights[cell] < bed || self.outlets.contains(grid, heights, cell) {
                return self.cut(heights, pit, cell);
            }
            let bed = next_bed(bed, self.outlets.sea_level);
            for next in grid.neighbours(cell) {
                let depth = (heights[next] - bed).max(0.0);
                if self.came_from[next] == NONE && depth <= deepest {
                    self.reach(next, cell);
                    cheapest_first.push((Reverse((cost + depth).to_bits()), sortable(bed), next));
                }
            }
        }
        Vec::new()
    }

    fn reach(&mut self, cell: usize, from: usize) {
        self.came_from[cell] = from as u32;
        self.reached.push(cell);
    }

    fn cut(&self, heights: &[f32], pit: usize, end: usize) -> Vec<(usize, f32)> {
        let back = std::iter::successors(Some(end), |&cell| Some(self.came_from[cell] as usize));
        let path: Vec<usize> = back.take_while(|&cell| cell != pit).collect();
        let downstream = |&bed: &f32| Some(next_bed(bed, self.outlets.sea_level));
        let beds = std::iter::successors(Some(heights[pit]), downstream).skip(1);
        path.into_iter().rev().zip(beds).filter(|&(cell, bed)| bed < heights[cell]).collect()
    }
}
