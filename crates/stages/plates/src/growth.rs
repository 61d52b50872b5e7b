//! Continents grow from their nuclei along the cheapest paths, and keep apart.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_grid::NONE;
use hexterra_kernels::distance;
use hexterra_stage::Seed;

use crate::cost_surface::{CostSurface, Nucleus, PLACES_TRIED};
use crate::partition::least_by;

pub struct Growth<'a> {
    costs: &'a CostSurface<'a>,
    /// The continent that each cell belongs to.
    pub owner: Vec<u32>,
    /// The one continent that may still take a cell, [`CONTESTED`] if none may, or [`NONE`].
    claim: Vec<u32>,
    count: u32,
}

const CONTESTED: u32 = NONE - 1;

impl<'a> Growth<'a> {
    pub fn new(costs: &'a CostSurface<'a>) -> Self {
        Self { costs, owner: vec![NONE; costs.atlas.cells()], claim: Vec::new(), count: 0 }
    }

    /// Grows all of `nuclei` at once, each at the pace of its size, keeping `strait` cells apart.
    pub fn grow(&mut self, nuclei: &[Nucleus], strait: usize) {
        let atlas = self.costs.atlas;
        self.claim = vec![NONE; atlas.cells()];
        for land in (0..atlas.cells()).filter(|&cell| self.owner[cell] != NONE) {
            atlas.neighbours(land).for_each(|cell| self.claim[cell] = CONTESTED);
        }
        let mut fronts: Vec<_> =
            nuclei.iter().map(|n| BinaryHeap::from([Reverse(n.cell as u64)])).collect();
        // The last front that reached each cell, and by how costly a way.
        let mut queued = vec![(usize::MAX, 0.0); atlas.cells()];
        let mut taken = vec![0.0; nuclei.len()];
        let wanted: f64 = nuclei.iter().map(|nucleus| nucleus.size).sum();
        for _ in 0..wanted as usize {
            let (index, cell, way) = loop {
                let growing = (0..nuclei.len()).filter(|&index| !fronts[index].is_empty());
                let Some(index) = least_by(growing, |index| taken[index] / nuclei[index].size)
                else {
                    return;
                };
                if let Some((way, cell)) = fronts[index]
                    .pop()
                    .map(|Reverse(key)| ((key >> 32) as u32, key as u32 as usize))
                    && self.owner[cell] == NONE
                    && [NONE, self.count + index as u32].contains(&self.claim[cell])
                {
                    break (index, cell, f32::from_bits(way));
                }
            };
            taken[index] += 1.0;
            self.take(cell, self.count + index as u32, strait);
            for next in atlas.neighbours(cell).filter(|&next| self.owner[next] == NONE) {
                let way = way + self.costs.step(&nuclei[index], cell, next);
                if queued[next].0 == index && queued[next].1 <= way {
                    continue;
                }
                queued[next] = (index, way);
                // The bits of a positive float sort as it does.
                fronts[index].push(Reverse(u64::from(way.to_bits()) << 32 | next as u64));
            }
        }
        self.count += nuclei.len() as u32;
    }

    fn take(&mut self, cell: usize, continent: u32, strait: usize) {
        self.owner[cell] = continent;
        // Six spokes are enough: the cells taken next fill the gaps between them.
        for side in 0..6 {
            let mut near = cell;
            for _ in 0..strait {
                near = self.costs.atlas.across(near, side);
                let free = [NONE, continent].contains(&self.claim[near]);
                self.claim[near] = if free { continent } else { CONTESTED };
            }
        }
    }

    /// Nuclei a little off the continents' shores.
    pub fn offshore_nuclei(&self, sizes: &[f64], seed: Seed) -> Vec<Nucleus> {
        let atlas = self.costs.atlas;
        let offshore = distance::nearest(atlas, |cell| self.owner[cell] != NONE).distance;
        let nucleus = |(rank, &size): (usize, &f64)| {
            let mut random = seed.stream("fragment", rank);
            let wanted = 3.0 + 7.0 * random.unit() * random.unit();
            let drawback = |cell: usize| {
                let trench =
                    (f64::from(self.costs.to_closing.distance[cell]) / atlas.spacing()).min(12.0);
                (f64::from(offshore[cell]) / atlas.spacing() - wanted).abs()
                    + 0.2 * trench
                    + 0.5 * libm::log(self.costs.cost[cell].into())
            };
            let cell =
                least_by((0..PLACES_TRIED / 8).map(|_| random.index(atlas.cells())), drawback)
                    .unwrap_or(0);
            Nucleus { cell, size, partner: NONE }
        };
        sizes.iter().enumerate().map(nucleus).collect()
    }
}
