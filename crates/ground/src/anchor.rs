//! Holds the coarsest levels to the hexes, so that each hex keeps its mean height.

use std::collections::BTreeMap;

use hexterra_kernels::hash;
use hexterra_kernels::shape::ramp;

use crate::country::Country;
use crate::plot::{Field, MARGIN, NODES, Plot, SIDE, field, is_rim};

/// Between hexes deeper than this many metres, even an islet counts as floor.
const OFFSHORE: f32 = -20.0;
/// For a hex of sea, the floor is lifted by at most this share of its depth at once.
const SHOALING: f32 = 0.6;
/// Floor deeper than this takes so many times its share, since the shallows beside it take none.
const DEEP: f32 = -250.0;
const DEEP_SHARE: f32 = 1.5;
/// The hexes whose numbers are kept at hand.
const RECENT: usize = 2048;

pub struct Anchor {
    /// For each node: the three hexes round it and their weights, its own first.
    hexes: Vec<[(u32, f32); 3]>,
    /// For each of those: its height, and how many nodes it holds. With none, the plot cuts it.
    targets: Vec<(f32, f32)>,
}

impl Anchor {
    /// `None` if a hex is wider than a plot's margin, since neighbouring plots would not agree on its mean.
    pub fn new(plot: &Plot, country: &Country) -> Option<Self> {
        let grid = &country.grid;
        if grid.spacing() as f32 > MARGIN as f32 * plot.cell {
            return None;
        }
        let mut numbers = BTreeMap::new();
        let mut recent = [(usize::MAX, 0); RECENT];
        let mut hexes = vec![[(0, 0.0); 3]; NODES];
        let points = plot.lattice(1, SIDE);
        grid.locate_each(
            &mut hexes,
            |node| points[node],
            |_, triangle| {
                let own =
                    triangle.cells.iter().position(|&hex| hex == triangle.nearest()).unwrap_or(0);
                [own, (own + 1) % 3, (own + 2) % 3].map(|corner| {
                    let hex = triangle.cells[corner];
                    let known = &mut recent[hash::mix_narrow(0, hex as u32) as usize % RECENT];
                    if known.0 != hex {
                        let next = numbers.len() as u32;
                        *known = (hex, *numbers.entry(hex).or_insert(next));
                    }
                    (known.1, triangle.weights[corner])
                })
            },
        );
        let mut targets = vec![(0.0, 0.0); numbers.len()];
        hexes.iter().for_each(|corners| targets[corners[0].0 as usize].1 += 1.0);
        for (hex, number) in numbers {
            let (height, count) = &mut targets[number as usize];
            // One on a flat map's edge has all that lies beyond.
            (*height, *count) =
                (country.heights[hex], if grid.on_edge(hex) { 0.0 } else { *count });
        }
        (0..NODES)
            .filter(|&node| is_rim(node))
            .for_each(|node| targets[hexes[node][0].0 as usize].1 = 0.0);
        Some(Self { hexes, targets })
    }

    /// Those of its hexes. All else in it follows from the grid.
    pub fn heights(&self) -> impl Iterator<Item = f32> {
        self.targets.iter().map(|target| target.0)
    }

    /// `heights`, with the deep sea's floor making up what the hexes lack. No stream there needs its fall.
    pub fn settle_the_deep(&self, heights: &Field) -> Field {
        let short = self.shortfall(heights);
        field(|node| {
            let lift = DEEP_SHARE * ramp(OFFSHORE, DEEP, heights[node]) * short[node];
            let is_sea = self.targets[self.hexes[node][0].0 as usize].0 <= 0.0;
            heights[node] + if is_sea { lift.min(SHOALING * -heights[node].min(0.0)) } else { 0.0 }
        })
    }

    /// How far the means of `heights` lie below the hexes, blended between them.
    pub fn shortfall(&self, heights: &Field) -> Field {
        let mut short = vec![0.0; self.targets.len()];
        for (corners, height) in self.hexes.iter().zip(heights.iter()) {
            let (target, count) = self.targets[corners[0].0 as usize];
            short[corners[0].0 as usize] +=
                if count > 0.0 { (target - height) / count } else { 0.0 };
        }
        field(|node| {
            let corners = self.hexes[node];
            let target = |hex: u32| self.targets[hex as usize].0;
            // A shelf must not become land to make up for the slope beside it.
            let is_shelf =
                heights[node] <= 0.0 || corners.iter().all(|corner| target(corner.0) < OFFSHORE);
            let room = SHOALING * -heights[node].min(0.0);
            let lift = |(hex, weight): (u32, f32)| {
                let short = short[hex as usize];
                weight * if is_shelf && target(hex) <= 0.0 { short.min(room) } else { short }
            };
            corners.into_iter().map(lift).sum()
        })
    }
}
