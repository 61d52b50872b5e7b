//! Connected pieces of a layer.

use std::collections::BTreeMap;
use std::ops::Range;

use hexterra_grid::{Grid, NONE, indices_where, parallel};

use crate::Mesh;

/// The pieces of a layer, numbered in the order of their lowest cells.
pub struct Regions {
    /// Each cell's piece.
    pub piece: Vec<u32>,
    /// Each piece's lowest cell.
    pub first_cell: Vec<usize>,
    /// Each piece's area, in square metres.
    pub area: Vec<f64>,
}

/// Joins neighbours that have the same label.
pub fn connected(grid: &Grid, labels: &[u32]) -> Regions {
    let runs = Runs::of(grid, labels);
    let mut regions =
        Regions { piece: Vec::with_capacity(grid.cells()), first_cell: vec![], area: vec![] };
    for (run, &first) in runs.piece.iter().enumerate() {
        if first == run {
            regions.first_cell.push(runs.starts[run]);
            regions.area.push(0.0);
        }
        let newest = regions.area.len() as u32 - 1;
        let number = regions.piece.get(runs.starts[first]).map_or(newest, |&number| number);
        regions.area[number as usize] += runs.areas[run];
        regions.piece.resize(runs.cells(run, grid).end, number);
    }
    regions
}

/// The same for the cells in a `mask`, and for those outside it.
pub fn of_mask(grid: &Grid, mask: &[bool]) -> Regions {
    connected(grid, &grid.map(|cell| mask[cell].into()))
}

/// As [`connected`], on any mesh, and more slowly.
pub fn flooded<T: PartialEq>(grid: &impl Mesh, layer: &[T]) -> Regions {
    let mut regions = Regions { piece: vec![NONE; grid.cells()], first_cell: vec![], area: vec![] };
    let mut pending = Vec::new();
    for first in 0..grid.cells() {
        if regions.piece[first] != NONE {
            continue;
        }
        let number = regions.area.len() as u32;
        let mut area = 0.0;
        regions.piece[first] = number;
        pending.push(first);
        while let Some(cell) = pending.pop() {
            area += f64::from(grid.area(cell));
            for other in grid.neighbours(cell) {
                if regions.piece[other] == NONE && layer[other] == layer[first] {
                    regions.piece[other] = number;
                    pending.push(other);
                }
            }
        }
        regions.first_cell.push(first);
        regions.area.push(area);
    }
    regions
}

/// Whether each cell touches one with another label.
pub fn rims(grid: &Grid, labels: &[u32]) -> Vec<bool> {
    let mut rims = vec![false; grid.cells()];
    grid.stencil(
        &mut rims,
        #[inline(always)]
        |span, out| {
            let own = span.own(labels);
            let around = span.around(labels);
            let out = &mut out[..own.len()];
            for i in 0..own.len() {
                let mut differs = false;
                for side in 0..6 {
                    differs |= around[side][i] != own[i];
                }
                out[i] = differs;
            }
        },
    );
    rims
}

/// Leaves each label only its largest piece. The others are overgrown by their neighbours.
pub fn keep_largest_pieces(grid: &Grid, labels: &mut [u32]) {
    let runs = Runs::of(grid, labels);
    let mut areas = vec![0.0; runs.starts.len()];
    (0..runs.starts.len()).for_each(|run| areas[runs.piece[run]] += runs.areas[run]);
    let mut largest = BTreeMap::new();
    for (piece, &first) in runs.starts.iter().enumerate() {
        let best = largest.entry(labels[first]).or_insert(piece);
        if areas[piece] > areas[*best] {
            *best = piece;
        }
    }
    let is_stray = |&run: &usize| largest[&labels[runs.starts[run]]] != runs.piece[run];
    let mut strays: Vec<usize> =
        (0..runs.starts.len()).filter(is_stray).flat_map(|run| runs.cells(run, grid)).collect();
    let mut settled = vec![true; grid.cells()];
    strays.iter().for_each(|&cell| settled[cell] = false);
    while !strays.is_empty() {
        let claim = |&cell: &usize| Some((cell, grid.neighbours(cell).find(|&n| settled[n])?));
        let claims: Vec<(usize, usize)> = strays.iter().filter_map(claim).collect();
        for (cell, owner) in claims {
            (labels[cell], settled[cell]) = (labels[owner], true);
        }
        strays.retain(|&cell| !settled[cell]);
    }
}

/// Stretches of neighbouring cells that have consecutive ids and one label. A layer of large
/// pieces has far fewer of them than cells.
struct Runs {
    starts: Vec<usize>,
    areas: Vec<f64>,
    /// The first run of each one's piece.
    piece: Vec<usize>,
}

impl Runs {
    fn of(grid: &Grid, labels: &[u32]) -> Self {
        let mut is_last = vec![false; grid.cells()];
        grid.stencil(
            &mut is_last,
            #[inline(always)]
            |span, out| {
                let is_apart = span.offsets()[0] != 1;
                let pairs = span.own(labels).iter().zip(span.around(labels)[0]);
                out.iter_mut()
                    .zip(pairs)
                    .for_each(|(out, (own, next))| *out = is_apart | (own != next));
            },
        );
        // The last cell ends a run, and so the first starts one.
        is_last.rotate_right(1);
        let starts = indices_where(&is_last, |is_first| is_first);
        let mut runs = Self { piece: (0..starts.len()).collect(), areas: Vec::new(), starts };
        let area = |run: usize| runs.cells(run, grid).map(|cell| f64::from(grid.area(cell))).sum();
        runs.areas = parallel::tabulate(runs.starts.len(), area);
        // Of two runs that touch, an end of one touches the other.
        for run in 0..runs.starts.len() {
            let cells = runs.cells(run, grid);
            let label = labels[cells.start];
            for other in [cells.start, cells.end - 1].into_iter().flat_map(|end| grid.ring(end)) {
                if labels[other] == label && !cells.contains(&other) {
                    let found = runs.starts.partition_point(|&start| start <= other) - 1;
                    let [a, b] = [run, found].map(|run| runs.root(run));
                    runs.piece[a.max(b)] = a.min(b);
                }
            }
        }
        // A run is always joined to an earlier one, so one sweep flattens them all.
        (0..runs.piece.len()).for_each(|run| runs.piece[run] = runs.piece[runs.piece[run]]);
        runs
    }

    fn cells(&self, run: usize, grid: &Grid) -> Range<usize> {
        self.starts[run]..self.starts.get(run + 1).copied().unwrap_or(grid.cells())
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.piece[run] != run {
            self.piece[run] = self.piece[self.piece[run]];
            run = self.piece[run];
        }
        run
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;
    use crate::hash;

    #[test]
    fn runs_find_the_pieces_that_a_flood_does() {
        for spec in [
            GridSpec::globe(6e6, 4e5),
            GridSpec::globe(6e6, 2e6),
            GridSpec::flat(40, 30, 1.0),
            GridSpec::Flat { columns: 40, rows: 30, spacing: 1.0, wrap: true },
        ] {
            let grid = Grid::new(spec);
            for length in [1, 2, 7, 23, 60] {
                let labels = grid.map(|cell| (hash::unit(1, cell as u64 / length) * 2.5) as u32);
                let [by_runs, by_flood] = [connected(&grid, &labels), flooded(&grid, &labels)];
                assert_eq!(by_runs.piece, by_flood.piece);
                assert_eq!(by_runs.first_cell, by_flood.first_cell);
                assert!(
                    by_runs
                        .area
                        .iter()
                        .zip(by_flood.area)
                        .all(|(a, b)| (a / b - 1.0).abs() < 1e-12)
                );
            }
        }
    }
}
