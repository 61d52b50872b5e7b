//! Holds the coarsest levels to the hexes, so that each hex keeps its mean height.

use std::collections::BTreeMap;

use hexterra_kernels::shape::ramp;

use crate::country::Country;
use crate::plot::{Field, MARGIN, NODES, Plot, field, home, is_rim};

/// Between hexes deeper than this many metres, the floor is lifted by at most that share of its depth at once.
const OFFSHORE: f32 = -20.0;
const SHOALING: f32 = 0.6;
/// Floor deeper than this takes so many times its share, since the shallows beside it take none.
const DEEP: f32 = -250.0;
const DEEP_SHARE: f32 = 1.5;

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
        let mut hexes = vec![[(0, 0.0); 3]; NODES];
        grid.locate_each(
            &mut hexes,
            |node| plot.point(home(node)),
            |_, triangle| {
                let own =
                    triangle.cells.iter().position(|&hex| hex == triangle.nearest()).unwrap_or(0);
                [own, (own + 1) % 3, (own + 2) % 3].map(|corner| {
                    let next = numbers.len() as u32;
                    (
                        *numbers.entry(triangle.cells[corner]).or_insert(next),
                        triangle.weights[corner],
                    )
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
            let lift: f32 = corners.iter().map(|&(hex, weight)| weight * short[hex as usize]).sum();
            // An open shelf must not become land to make up for the slope beside it.
            let is_offshore =
                corners.iter().all(|corner| self.targets[corner.0 as usize].0 < OFFSHORE);
            if is_offshore { lift.min(SHOALING * -heights[node].min(0.0)) } else { lift }
        })
    }
}
