//! The cheapest way to every cell from the nearest of some sources (Dijkstra 1959).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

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
        let mut cheapest = BinaryHeap::new();
        let entry = |cost: f32, cell: usize| Reverse(u64::from(cost.to_bits()) << 32 | cell as u64);
        for ((cell, start), number) in sources.into_iter().zip(0..) {
            if owner[cell] == NONE {
                (owner[cell], cost[cell]) = (number, start);
                cheapest.push(entry(start, cell));
            }
        }
        let is_source = Vec::from_iter(owner.iter().map(|&owner| owner != NONE));
        while let Some(popped) = cheapest.pop() {
            let cell = popped.0 as u32 as usize;
            let spent = cost[cell];
            if popped != entry(spent, cell) {
                continue;
            }
            for next in grid.neighbours(cell).filter(|&next| !is_source[next]) {
                if cost[next] > spent
                    && let Some(more) = step(cell, next)
                    && spent + more < cost[next]
                {
                    (owner[next], cost[next], previous[next]) =
                        (owner[cell], spent + more, cell as u32);
                    cheapest.push(entry(cost[next], next));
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
