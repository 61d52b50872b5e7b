//! Sweeps down and up the rivers, in parallel.
//!
//! The cells that have a receiver are numbered in the network's order, as reaches. Each band's
//! headwaters are swept by one thread, and the trunk, which joins them, before or after all.

use std::ops::AddAssign;

use hexterra_grid::{Grid, NONE, parallel};

use crate::Network;
use crate::order::band_size;

/// The index of its first reach, and an item for each.
type Part<'a, T> = (usize, &'a mut [T]);

pub struct Tree<'a> {
    /// Each reach's cell.
    pub cells: &'a [u32],
    /// The reach that each flows into, or [`NONE`] if that is an outlet.
    below: Vec<u32>,
    bands: &'a [usize],
}

impl<'a> Tree<'a> {
    pub fn new(grid: &Grid, network: &'a Network) -> Self {
        let mut tree = Self { cells: &network.order, below: Vec::new(), bands: &network.bands };
        let mut reach_of = parallel::repeat(NONE, grid.cells());
        let size = band_size(grid);
        let mut units = vec![(); tree.cells.len()];
        let (bands, (first, _)) = tree.split(&mut units);
        parallel::for_each(
            reach_of.chunks_mut(size).zip(bands).enumerate(),
            |(band, (reach_of, (first, reaches)))| {
                (first..first + reaches.len())
                    .for_each(|at| reach_of[tree.cells[at] as usize - band * size] = at as u32);
            },
        );
        (first..tree.cells.len()).for_each(|at| reach_of[tree.cells[at] as usize] = at as u32);
        tree.below = parallel::tabulate(tree.cells.len(), |at| {
            reach_of[network.receivers[tree.cells[at] as usize] as usize]
        });
        tree
    }

    /// The bands' parts of `items`, and the trunk's.
    fn split<'b, T>(&self, mut items: &'b mut [T]) -> (Vec<Part<'b, T>>, Part<'b, T>) {
        let mut first = 0;
        let cut = |&length: &usize| {
            first += length;
            (
                first - length,
                items.split_off_mut(..length).expect("there is an item for each reach"),
            )
        };
        (self.bands.iter().map(cut).collect(), (first, items))
    }

    /// From the sources down: `send` gets a reach once all above it have arrived, and what it
    /// returns is added to the reach below.
    pub fn descend<T: Copy + Send + AddAssign>(
        &self,
        items: &mut [T],
        send: impl Fn(usize, &mut T) -> T + Sync,
    ) {
        let sweep = |(first, items): Part<'_, T>| {
            let mut leaving = Vec::new();
            for at in first..first + items.len() {
                let sent = send(at, &mut items[at - first]);
                let below = self.below[at];
                match items.get_mut(below as usize - first) {
                    Some(item) => *item += sent,
                    None => leaving.extend((below != NONE).then_some((below as usize, sent))),
                }
            }
            leaving
        };
        let (bands, (first, trunk)) = self.split(items);
        let leaving = parallel::map(bands, sweep);
        leaving.into_iter().flatten().for_each(|(below, sent)| trunk[below - first] += sent);
        sweep((first, trunk));
    }

    /// From the mouths up: `visit` gets each reach with the one below it, if that is no outlet.
    pub fn climb<T: Copy + Send + Sync>(
        &self,
        items: &mut [T],
        visit: impl Fn(usize, &mut T, Option<T>) + Sync,
    ) {
        let sweep = |(first, items): Part<'_, T>, (trunk_first, trunk): (usize, &[T])| {
            for at in (first..first + items.len()).rev() {
                let below = self.below[at] as usize;
                let below =
                    items.get(below - first).or_else(|| trunk.get(below - trunk_first)).copied();
                visit(at, &mut items[at - first], below);
            }
        };
        let (bands, (first, trunk)) = self.split(items);
        sweep((first, trunk), (first, &[]));
        parallel::for_each(bands, |band| sweep(band, (first, trunk)));
    }
}
