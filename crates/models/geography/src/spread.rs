//! The cheapest way to every cell from the nearest of some sources (Dijkstra 1959).
//!
//! Bands of cost serve as the priority queue (Meyer and Sanders 2003). Within one, neighbours are
//! taken one after another, and so found in the processor's cache. A cell that is then reached more
//! cheaply is taken again, so the result is that of a strict order.

use std::collections::BTreeMap;
use std::mem::replace;

use hexterra_grid::{Grid, NONE};

/// Ties go by cell, so what lies beyond a barrier changes nothing.
pub struct Spread {
    /// For each cell: the number of its source, or [`NONE`].
    pub owner: Vec<u32>,
    /// What it cost to reach.
    pub cost: Vec<f32>,
    previous: Vec<u32>,
}

impl Spread {
    /// Each source is a cell and what it starts with, which is not negative. `step` gives the cost
    /// from a cell to its neighbour, if it can be taken. Nothing is reached for more than `limit`.
    pub fn new(
        grid: &Grid,
        sources: impl IntoIterator<Item = (usize, f32)>,
        limit: f32,
        step: impl Fn(usize, usize) -> Option<f32>,
    ) -> Self {
        let mut owner = vec![NONE; grid.cells()];
        let mut cost = vec![limit; grid.cells()];
        let mut previous = vec![NONE; grid.cells()];
        let mut is_waiting = vec![false; grid.cells()];
        let mut bands: BTreeMap<u64, Vec<u32>> = BTreeMap::new();
        let band = |cost: f32| (cost / grid.spacing() as f32) as u64;
        for ((cell, start), number) in sources.into_iter().zip(0..) {
            if owner[cell] == NONE {
                (owner[cell], cost[cell], is_waiting[cell]) = (number, start, true);
                bands.entry(band(start)).or_default().push(cell as u32);
            }
        }
        let is_source = is_waiting.clone();
        while let Some((_, cells)) = bands.pop_first() {
            for cell in cells.into_iter().map(|cell| cell as usize) {
                if !replace(&mut is_waiting[cell], false) {
                    continue;
                }
                let spent = cost[cell];
                for next in grid.neighbours(cell) {
                    let wins_a_tie = || {
                        let rival = previous[next] as usize;
                        cost.get(rival).is_some_and(|&theirs| (spent, cell) <= (theirs, rival))
                    };
                    if cost[next] > spent
                        && !is_source[next]
                        && let Some(total) = step(cell, next).map(|more| spent + more)
                        && (total < cost[next] || total == cost[next] && wins_a_tie())
                    {
                        (owner[next], cost[next], previous[next]) =
                            (owner[cell], total, cell as u32);
                        is_waiting[next] = true;
                        bands.entry(band(total)).or_default().push(next as u32);
                    }
                }
            }
        }
        Self { owner, cost, previous }
    }

    /// The cells from `cell` back to its source.
    pub fn way_back(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), |&cell| {
            Some(self.previous[cell]).filter(|&before| before != NONE).map(|before| before as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use hexterra_kernels::hash;

    use super::*;

    #[test]
    fn agrees_with_taking_the_cheapest_cell_each_time() {
        let grid = &Grid::new(GridSpec::flat(30, 24, 8.0));
        let sources = [(40, 0.0), (333, 9.0), (334, 0.0), (700, 0.0)];
        let limit: f32 = 90.0;
        // Whole costs make many ties, and most are less than a band is wide.
        let step = |from: usize, to: usize| {
            let cost = hash::mix(from as u64, to as u64) % 12;
            (cost > 0).then_some(cost as f32)
        };
        let mut found = vec![(NONE, limit, NONE); grid.cells()];
        sources
            .iter()
            .zip(0..)
            .for_each(|(&(cell, start), number)| found[cell] = (number, start, NONE));
        let mut open = Vec::from_iter(0..grid.cells());
        while let Some(&cell) = open.iter().min_by(|&&a, &&b| found[a].1.total_cmp(&found[b].1)) {
            open.retain(|&other| other != cell);
            let (owner, spent, _) = found[cell];
            for next in grid.neighbours(cell).filter(|&next| sources.iter().all(|it| it.0 != next))
            {
                let total = step(cell, next).map_or(limit, |more| spent + more);
                if total < found[next].1 {
                    found[next] = (owner, total, cell as u32);
                }
            }
        }
        let Spread { owner, cost, previous } = Spread::new(grid, sources, limit, step);
        assert!(owner.contains(&NONE));
        assert_eq!(grid.map(|cell| (owner[cell], cost[cell], previous[cell])), found);
    }
}
