//! Carries the parent's rivers into the window, as winding channels with banks that hold them.

use std::collections::{BTreeMap, BTreeSet};

use hexterra_grid::{Grid, NONE};
use hexterra_kernels::sort;
use hexterra_stage::{Inputs, Result, Seed};
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, LAKE_DEPTH, RECEIVER};

use crate::course::Courses;
use crate::window::Window;

/// Smaller rivers that rise within the window find their own courses. In parent hexes drained.
const SMALLEST_KEPT: f32 = 12.0;
/// A channel falls by at least this share of its height at each cell, and its banks stand ten
/// times as much above it.
const FALL: f32 = 1e-4;
/// Along this many parent hexes each way, the edge is held above a river that enters, which on
/// level ground would otherwise turn and leave again.
const BANK_LENGTH: f64 = 3.0;
/// A river steeper than this slope finds its own way in, and a bank at its height would be a wall.
const LEVEL_GROUND: f32 = 2e-3;

pub struct ParentRivers<'a> {
    grid: &'a Grid,
    heights: &'a [f32],
    receivers: &'a [u32],
    areas: &'a [f32],
    discharges: &'a [f32],
    lake_depths: &'a [f32],
}

impl<'a> ParentRivers<'a> {
    /// `None` unless `drainage` has run.
    pub fn of(grid: &'a Grid, heights: &'a [f32], inputs: &'a Inputs) -> Result<Option<Self>> {
        let (Some(receivers), Some(areas), Some(discharges), Some(lake_depths)) = (
            inputs.optional(&RECEIVER)?,
            inputs.optional(&DRAINAGE_AREA)?,
            inputs.optional(&DISCHARGE)?,
            inputs.optional(&LAKE_DEPTH)?,
        ) else {
            return Ok(None);
        };
        Ok(Some(Self { grid, heights, receivers, areas, discharges, lake_depths }))
    }

    fn is_large(&self, cell: usize) -> bool {
        self.areas[cell] * 1e6 >= SMALLEST_KEPT * self.grid.area(cell)
    }

    /// The bed at both ends of each of `links`, which run from the sources down. None lies below
    /// the one that it runs into.
    fn levels(&self, links: &[usize], pieces: usize) -> BTreeMap<usize, f32> {
        let mut levels = BTreeMap::new();
        for &cell in links.iter().rev() {
            let to = self.receivers[cell] as usize;
            let below: f32 = *levels.entry(to).or_insert(self.bed(to).max(0.05));
            levels.insert(cell, self.bed(cell).max(below * (1.0 + FALL * pieces as f32)));
        }
        levels
    }

    /// The height of a river's bed, which lies below the mean of its hex, except in a lake.
    fn bed(&self, cell: usize) -> f32 {
        let level = (self.heights[cell] + self.lake_depths[cell]).max(0.0);
        level
            - if self.lake_depths[cell] > 0.0 { 0.0 } else { (0.2 * level).min(3.5 * level.sqrt()) }
    }
}

pub struct Channels {
    /// Each cell of a channel, and the most that its height may be.
    beds: Vec<(usize, f32)>,
    /// The same for the cells of the edge by which channels leave.
    exits: Vec<(usize, f32)>,
    /// Cells of the edge beside an entering river, and the least that their heights may be.
    banks: Vec<(usize, f32)>,
    pub inflow_area: Vec<f32>,
    pub inflow: Vec<f32>,
}

impl Channels {
    pub fn trace(
        window: &Window,
        grid: &Grid,
        parent: Option<ParentRivers<'_>>,
        land: &[bool],
        seed: Seed,
    ) -> Self {
        let zeros = || vec![0.0; grid.cells()];
        let mut channels = Self {
            beds: vec![],
            exits: vec![],
            banks: vec![],
            inflow_area: zeros(),
            inflow: zeros(),
        };
        let Some(parent) = parent else { return channels };
        let (courses, hex) = (Courses::new(window, grid, parent.grid, seed), parent.grid.spacing());
        let mut links = parent
            .grid
            .cells_where(|cell| parent.receivers[cell] != NONE && courses.is_within(cell, 3.0));
        sort::by(&mut links, |&link| parent.areas[link].into());
        let (levels, mut fed) = (parent.levels(&links, courses.pieces), BTreeSet::new());
        for cell in links {
            let to = parent.receivers[cell] as usize;
            let Some(course) = courses.between(cell, to) else { continue };
            // A river enters where it last leaves the edge.
            let entry = course
                .iter()
                .rposition(|&at| grid.on_edge(at))
                .and_then(|piece| course.get(piece + 1));
            if let Some(&first) = entry.filter(|&&first| land[first]) {
                channels.inflow_area[first] += parent.areas[cell];
                channels.inflow[first] += parent.discharges[cell];
                if levels[&cell] - levels[&to] < LEVEL_GROUND * hex as f32 && parent.is_large(cell)
                {
                    let close = |&bank: &usize| {
                        land[bank]
                            && grid.position(bank).distance(grid.position(first))
                                < BANK_LENGTH * hex
                    };
                    channels.banks.extend(
                        grid.edge()
                            .filter(close)
                            .map(|bank| (bank, levels[&cell] * (1.0 + 10.0 * FALL))),
                    );
                }
            }
            if entry.is_some() || fed.contains(&cell) || parent.is_large(cell) {
                fed.insert(to);
                channels.lay(grid, land, &course, [levels[&cell], levels[&to]]);
            }
        }
        channels
    }

    /// Adds a channel along `course`, which falls evenly.
    fn lay(&mut self, grid: &Grid, land: &[bool], course: &[usize], [top, foot]: [f32; 2]) {
        let bed = |piece: usize| {
            (course[piece], top + (foot - top) * (piece as f32 / (course.len() - 1) as f32))
        };
        self.beds.extend(
            (0..course.len()).map(bed).filter(|&(cell, _)| land[cell] && !grid.on_edge(cell)),
        );
        let exit = course.iter().rposition(|&cell| !grid.on_edge(cell)).map(|last| last + 1);
        self.exits.extend(exit.filter(|&piece| piece < course.len()).map(bed));
    }

    /// Lowers the channels to their beds. Where a channel runs beside the window's edge, over which
    /// its water would leave, the edge is raised into a bank.
    pub fn carve(&self, grid: &Grid, heights: &mut [f32]) {
        self.beds.iter().for_each(|&(cell, bed)| heights[cell] = heights[cell].min(bed));
        for &(cell, bed) in &self.beds {
            let nearby = grid.neighbours(cell).flat_map(|other| grid.ring(other));
            for bank in nearby.filter(|&bank| grid.on_edge(bank)) {
                if heights[bank] > 0.0 {
                    heights[bank] = heights[bank].max(bed * (1.0 + 10.0 * FALL));
                }
            }
        }
        self.banks.iter().for_each(|&(cell, least)| heights[cell] = heights[cell].max(least));
        self.exits.iter().for_each(|&(cell, bed)| heights[cell] = heights[cell].min(bed));
    }
}
