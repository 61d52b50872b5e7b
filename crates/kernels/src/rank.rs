//! Remaps heights by their area-weighted rank, to a land share, a peak and a hypsometric curve.

use hexterra_grid::Grid;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::shape::through;

/// The lowest land and the shallowest sea, in metres: room for rivers to fall on the way.
const SHORE: f32 = 0.25;

/// The distribution of heights that a world is held to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// Share of the area above sea level.
    pub land: f64,
    /// The height in metres that each share of the land stays below. It ends at the peak.
    pub heights: Vec<(f64, f64)>,
    /// The depth in metres that each share of the sea stays above.
    pub depths: Vec<(f64, f64)>,
}

impl Target {
    /// The height that `share` of the whole surface lies above.
    pub fn height_exceeded_by(&self, share: f64) -> f64 {
        if share < self.land || self.land >= 1.0 {
            through(&self.heights, 1.0 - share / self.land)
        } else {
            -through(&self.depths, (share - self.land) / (1.0 - self.land))
        }
    }

    /// Gives `layer` this distribution. A higher cell stays strictly higher; ties break by cell id.
    ///
    /// With a `mask`, the land is where that exceeds 0.5, and land and sea are each ranked alone.
    pub fn impose(&self, grid: &Grid, layer: &[f32], mask: Option<&Vec<f32>>) -> Vec<f32> {
        let mut order = ascending(layer);
        let sea_cells = match mask {
            Some(mask) => {
                order.sort_by_key(|&cell| mask[cell as usize] > 0.5);
                order.partition_point(|&cell| mask[cell as usize] <= 0.5)
            }
            None => count_within(grid, &order, 1.0 - self.land),
        };
        let (sea, land) = order.split_at(sea_cells);
        let mut heights = vec![0.0; layer.len()];
        let (above, below) = rayon::join(
            || follow(grid, layer, land.iter(), &self.heights),
            || follow(grid, layer, sea.iter().rev(), &self.depths),
        );
        land.iter().zip(above).for_each(|(&cell, height)| heights[cell as usize] = height);
        sea.iter().rev().zip(below).for_each(|(&cell, depth)| heights[cell as usize] = -depth);
        heights
    }
}

/// The cells from the lowest value to the highest, ties by id.
pub fn ascending(layer: &[f32]) -> Vec<u32> {
    let key = |(cell, &value): (usize, &f32)| u64::from(sortable(value)) << 32 | cell as u64;
    let mut keys: Vec<u64> = layer.par_iter().enumerate().map(key).collect();
    keys.par_sort_unstable();
    keys.par_iter().map(|&key| key as u32).collect()
}

/// An integer that sorts as `value` does.
#[inline]
pub fn sortable(value: f32) -> u32 {
    // Adding zero turns -0 into 0.
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

/// The value that `share` of the area stays below.
pub fn quantile(grid: &Grid, layer: &[f32], share: f64) -> f32 {
    let order = ascending(layer);
    layer[order[count_within(grid, &order, share).min(order.len() - 1)] as usize]
}

/// How many of `order`'s first cells come closest to `share` of the area.
fn count_within(grid: &Grid, order: &[u32], share: f64) -> usize {
    let mut left = share * grid.surface().area();
    let fits = |&&cell: &&u32| {
        let area = f64::from(grid.area(cell as usize));
        left -= area;
        left > -area / 2.0
    };
    if share >= 1.0 { order.len() } else { order.iter().take_while(fits).count() }
}

/// Lays `curve` over `cells`, which run away from the shore. The last one reaches its end.
fn follow<'a>(
    grid: &Grid,
    layer: &[f32],
    cells: impl Iterator<Item = &'a u32> + Clone,
    curve: &[(f64, f64)],
) -> Vec<f32> {
    let area = |cell: u32| f64::from(grid.area(cell as usize));
    let total: f64 = cells.clone().map(|&cell| area(cell)).sum();
    let (mut covered, mut last_input, mut last) = (0.0, f32::NAN, SHORE);
    let next = |&cell: &u32| {
        covered += area(cell);
        let input = layer[cell as usize];
        let least = if input == last_input { last } else { last.next_up() };
        (last_input, last) = (input, (through(curve, covered / total) as f32).max(least));
        last
    };
    cells.map(next).collect()
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{hash, shape};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..Default::default() })]

        #[test]
        fn meets_the_target_and_keeps_the_order(key: u64, land in 0.05..0.95, globe: bool) {
            let spec = if globe { GridSpec::globe(6e6, 4e5) } else { GridSpec::flat(60, 50, 9.0) };
            let grid = Grid::new(spec);
            // The level stretch would merge heights, were the order not kept strictly.
            let heights = vec![(0.0, 0.0), (0.2, 100.0), (0.6, 100.0), (1.0, 5000.0)];
            let target = Target { land, heights, depths: vec![(0.0, 0.0), (1.0, 4000.0)] };
            let before = grid.map(|cell| hash::normal(key, cell as u64));
            let after = target.impose(&grid, &before, None);

            let share = grid.area_where(|cell| after[cell] > 0.0) / grid.surface().area();
            prop_assert!((share - land).abs() < 0.0005);
            prop_assert_eq!(shape::range(&after), (-4000.0, 5000.0));
            for pair in ascending(&before).windows(2) {
                let (low, high) = (pair[0] as usize, pair[1] as usize);
                prop_assert!(before[low] == before[high] || after[low] < after[high]);
            }
        }
    }
}
