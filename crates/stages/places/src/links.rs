//! The cheapest way between each two places whose hinterlands touch.

use std::collections::BTreeMap;

use hexterra_geography::{RoadKind, Spread};
use hexterra_grid::{Grid, NONE, indices_where};
use hexterra_kernels::regions::rims;

#[derive(Clone, Copy)]
pub struct Link {
    /// The numbers of two sources.
    pub ends: [usize; 2],
    pub cost: f32,
    /// The cell of each where it crosses their border.
    border: [usize; 2],
}

/// A link that is in use.
pub struct Way {
    pub kind: RoadKind,
    pub ends: [usize; 2],
    pub cells: Vec<usize>,
}

impl Link {
    /// From its first end to its second.
    pub fn cells(&self, spread: &Spread) -> Vec<usize> {
        let mut cells = Vec::from_iter(spread.way_back(self.border[0]));
        cells.reverse();
        cells.extend(spread.way_back(self.border[1]));
        cells
    }
}

pub fn between(grid: &Grid, spread: &Spread) -> Vec<Link> {
    let Spread { owner, cost, .. } = spread;
    let crosses = |cell: usize, other: usize| owner[cell] < owner[other] && owner[other] != NONE;
    let mut cheapest: BTreeMap<[usize; 2], Link> = BTreeMap::new();
    for cell in indices_where(&rims(grid, owner), |is_rim| is_rim) {
        for other in grid.neighbours(cell).filter(|&other| crosses(cell, other)) {
            let link = Link {
                ends: [cell, other].map(|cell| owner[cell] as usize),
                cost: cost[cell] + grid.distance(cell, other) + cost[other],
                border: [cell, other],
            };
            let known = cheapest.entry(link.ends).or_insert(link);
            if link.cost < known.cost {
                *known = link;
            }
        }
    }
    cheapest.into_values().collect()
}
