//! Divides a field among its summits, and finds the saddles between them.
//!
//! The level falls from the top. Where two summits' ground meets, the lower is swallowed unless it
//! stands out enough (persistence, after Edelsbrunner, Letscher and Zomorodian 2002).

use std::collections::BTreeMap;

use hexterra_grid::{Grid, NONE};
use hexterra_kernels::rank::sortable;

pub struct Watershed {
    /// For each cell: the number of its summit, or [`NONE`].
    pub labels: Vec<u32>,
    /// By number. Those that were swallowed have `None`.
    pub summits: Vec<Option<usize>>,
    /// The highest cell on the border of two summits, by their numbers.
    pub saddles: BTreeMap<[u32; 2], usize>,
}

impl Watershed {
    /// Over the cells that are `within`. `stands_out` hears the values of a summit and of its saddle.
    pub fn new(
        grid: &Grid,
        field: &[f32],
        within: impl Fn(usize) -> bool + Sync,
        stands_out: impl Fn(f32, f32) -> bool,
    ) -> Self {
        let keyed = |cell: usize| u64::from(sortable(field[cell])) << 32 | cell as u64;
        let mut rising = Vec::from_iter(grid.cells_where(within).into_iter().map(keyed));
        rising.sort_unstable();
        let mut labels = vec![NONE; grid.cells()];
        let mut summits = Vec::new();
        let mut swallowers = Vec::new();
        let mut saddles = BTreeMap::new();
        for cell in rising.into_iter().rev().map(|key| key as u32 as usize) {
            let above = || grid.neighbours(cell).filter(|&other| labels[other] != NONE);
            let Some(highest) = above().max_by_key(|&other| keyed(other)) else {
                labels[cell] = summits.len() as u32;
                swallowers.push(labels[cell]);
                summits.push(cell);
                continue;
            };
            for other in above().filter(|&other| labels[other] != labels[highest]) {
                let [one, another] =
                    [highest, other].map(|cell| root(&mut swallowers, labels[cell]));
                let pair @ [higher, lower] = [one.min(another), one.max(another)];
                if higher != lower && stands_out(field[summits[lower as usize]], field[cell]) {
                    saddles.entry(pair).or_insert(cell);
                } else {
                    swallowers[lower as usize] = higher;
                }
            }
            labels[cell] = labels[highest];
        }
        for label in labels.iter_mut().filter(|label| **label != NONE) {
            *label = root(&mut swallowers, *label);
        }
        let lasts =
            |(cell, number): (usize, u32)| (swallowers[number as usize] == number).then_some(cell);
        Self { labels, summits: summits.into_iter().zip(0..).map(lasts).collect(), saddles }
    }
}

fn root(swallowers: &mut [u32], mut summit: u32) -> u32 {
    while swallowers[summit as usize] != summit {
        let next = swallowers[summit as usize];
        swallowers[summit as usize] = swallowers[next as usize];
        summit = next;
    }
    summit
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn a_shoulder_is_swallowed_and_a_second_peak_is_not() {
        let grid = Grid::new(GridSpec::flat(80, 9, 1.0));
        let x = |cell: usize| grid.surface().to_map(grid.position(cell)).x as f32;
        let cones = [(-20.0, 30.0), (-12.0, 25.0), (20.0, 28.0)];
        let field = grid.map(|cell| {
            let aside = grid.surface().to_map(grid.position(cell)).y.abs() as f32;
            cones
                .map(|(at, top)| top - (x(cell) - at).abs() - aside)
                .into_iter()
                .fold(0.0, f32::max)
        });
        let found = Watershed::new(&grid, &field, |_| true, |top, saddle| top - saddle > 5.0);
        let summits = Vec::from_iter(found.summits.iter().flatten().map(|&cell| x(cell).round()));
        assert_eq!(summits, [-20.0, 20.0]);
        let saddles = Vec::from_iter(found.saddles.values().map(|&cell| x(cell)));
        assert!(saddles.len() == 1 && (saddles[0] - 2.5).abs() < 1.0, "{saddles:?}");
    }
}
