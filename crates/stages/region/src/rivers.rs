//! Carries the parent's rivers into the window, as winding channels with banks that hold them.

use hexterra_grid::{DVec2, DVec3, Grid, NONE};
use hexterra_kernels::noise::Warp;
use hexterra_stage::layers::{DISCHARGE, DRAINAGE_AREA, LAKE_DEPTH, RECEIVER};
use hexterra_stage::{Inputs, Seed};

use crate::window::Window;

/// Smaller rivers that rise within the window find their own courses. In parent hexes drained.
const SMALLEST_KEPT: f32 = 12.0;
/// How far a channel strays from the line between parent centres, in parent hexes.
const MEANDER: f64 = 0.14;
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
    pub fn of(grid: &'a Grid, heights: &'a [f32], inputs: &'a Inputs) -> Option<Self> {
        let [areas, discharges, lake_depths] =
            [&DRAINAGE_AREA, &DISCHARGE, &LAKE_DEPTH].map(|port| inputs.optional(port));
        let receivers = inputs.optional(&RECEIVER)?;
        Some(Self {
            grid,
            heights,
            receivers,
            areas: areas?,
            discharges: discharges?,
            lake_depths: lake_depths?,
        })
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
        let hex = parent.grid.spacing();
        let meander =
            Warp::new(seed.key("meander"), 2.0 * hex, (4.0 * grid.spacing()).max(hex / 4.0), 0.5);
        let winding =
            |point: DVec3| window.to_map(point + meander.at(point) * MEANDER * hex).extend(0.0);

        let half = grid.surface().bounds().size() / 2.0;
        let inner = (half - 1.6 * grid.spacing()).max(DVec2::ZERO);
        let reach = half + DVec2::splat(3.0 * hex);
        let near = parent.grid.map(|cell| {
            parent.receivers[cell] != NONE
                && window.to_map(parent.grid.position(cell)).abs().cmplt(reach).all()
        });
        let mut links: Vec<usize> = (0..near.len()).filter(|&cell| near[cell]).collect();
        links.sort_by(|&a, &b| parent.areas[a].total_cmp(&parent.areas[b]));

        // From the mouths up, so that no bed lies below the one that it runs into.
        let pieces = (3.0 * hex / grid.spacing()).ceil() as usize;
        let mut levels = std::collections::BTreeMap::new();
        for &cell in links.iter().rev() {
            let to = parent.receivers[cell] as usize;
            let below: f32 = *levels.entry(to).or_insert(parent.bed(to).max(0.05));
            levels.insert(cell, parent.bed(cell).max(below * (1.0 + FALL * pieces as f32)));
        }
        let edge: Vec<usize> =
            (0..grid.cells()).filter(|&cell| grid.on_edge(cell) && land[cell]).collect();
        let mut fed = vec![false; near.len()];
        for cell in links {
            let to = parent.receivers[cell] as usize;
            let share = |piece: usize| piece as f64 / pieces as f64;
            let course = (0..=pieces).map(|piece| {
                winding(parent.grid.position(cell).lerp(parent.grid.position(to), share(piece)))
            });
            // A river that only grazes the edge is kept off it, or it would leave there.
            let [from_inside, to_inside] = [cell, to]
                .map(|hex| window.to_map(parent.grid.position(hex)).abs().cmplt(half).all());
            let kept_in = |(point, piece): (DVec3, usize)| {
                let held =
                    (from_inside && (to_inside || piece == 0)) || (to_inside && piece == pieces);
                if held { point.truncate().clamp(-inner, inner).extend(0.0) } else { point }
            };
            let mut cells: Vec<usize> =
                course.zip(0..).map(kept_in).map(|point| grid.locate(point).nearest()).collect();
            // And one that crosses it does so from the very cell where the next link ends or starts.
            if from_inside != to_inside {
                let [start, end] = [(cell, 0), (to, pieces)]
                    .map(|(hex, piece)| kept_in((winding(parent.grid.position(hex)), piece)));
                let outside = if from_inside { end } else { start };
                let beyond = outside * (half / outside.truncate().abs()).min_element().max(1.0);
                let (start, end) = if from_inside { (start, beyond) } else { (beyond, end) };
                cells = (0..=pieces)
                    .map(|piece| grid.locate(start.lerp(end, share(piece))).nearest())
                    .collect();
            } else if !from_inside {
                continue;
            }
            let course: Vec<Option<usize>> =
                cells.iter().map(|&at| (!grid.on_edge(at)).then_some(at)).collect();
            // A river may wind across the edge. It enters where it does so last.
            let entry = course
                .iter()
                .rposition(Option::is_none)
                .filter(|&outside| outside < pieces)
                .map(|outside| outside + 1);
            if let Some(first) = entry.and_then(|entry| course[entry]).filter(|&first| land[first])
            {
                channels.inflow_area[first] += parent.areas[cell];
                channels.inflow[first] += parent.discharges[cell];
                let sluggish = levels[&cell] - levels[&to] < LEVEL_GROUND * hex as f32;
                if sluggish && parent.areas[cell] * 1e6 >= SMALLEST_KEPT * parent.grid.area(cell) {
                    let close = |&&bank: &&usize| {
                        grid.position(bank).distance(grid.position(first)) < BANK_LENGTH * hex
                    };
                    channels.banks.extend(
                        edge.iter()
                            .filter(close)
                            .map(|&bank| (bank, levels[&cell] * (1.0 + 10.0 * FALL))),
                    );
                }
            }
            if entry.is_some()
                || fed[cell]
                || parent.areas[cell] * 1e6 >= SMALLEST_KEPT * parent.grid.area(cell)
            {
                fed[to] = true;
                let bed = |piece: usize| {
                    levels[&cell] + (levels[&to] - levels[&cell]) * share(piece) as f32
                };
                let wet = course
                    .iter()
                    .enumerate()
                    .filter_map(|(piece, at)| Some((at.filter(|&at| land[at])?, bed(piece))));
                channels.beds.extend(wet);
                if let Some(last) =
                    course.iter().rposition(Option::is_some).filter(|&last| last < pieces)
                {
                    channels.exits.push((cells[last + 1], bed(last + 1)));
                }
            }
        }
        channels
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
