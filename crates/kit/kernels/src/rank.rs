//! Remaps heights by their area-weighted rank, to a land share, a peak and a hypsometric curve.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use hexterra_grid::{Grid, parallel};
use serde::{Deserialize, Serialize};

use crate::shape::through;
use crate::sort::keyed_cells;
pub use crate::sort::{from_sortable, sortable};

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
        let mut keys = keyed_cells(layer);
        let masked_sea = mask.map(|mask| {
            let is_land = |key: &u64| mask[*key as u32 as usize] > 0.5;
            let (land, sea): (Vec<u64>, Vec<u64>) = keys.iter().copied().partition(is_land);
            keys = [&sea[..], &land].concat();
            sea.len()
        });
        let mut ranked = areas(grid, &keys);
        let sea_cells = masked_sea.unwrap_or_else(|| count_within(grid, &ranked, 1.0 - self.land));
        let (sea, land) = ranked.split_at_mut(sea_cells);
        let (sea_keys, land_keys) = keys.split_at(sea_cells);
        let (sea_area, land_area) = parallel::join(|| total(sea), || total(land));
        parallel::join(
            || follow(sea.iter_mut().zip(sea_keys).rev(), sea_area, &self.depths, -1.0),
            || follow(land.iter_mut().zip(land_keys), land_area, &self.heights, 1.0),
        );
        let heights =
            Vec::from_iter(parallel::repeat(0, grid.cells()).into_iter().map(AtomicU32::new));
        parallel::in_parts(&mut ranked, 1 << 12, |first, ranked| {
            for (&key, height) in keys[first..].iter().zip(ranked) {
                heights[key as u32 as usize].store(height.to_bits(), Relaxed);
            }
        });
        heights.into_iter().map(|bits| f32::from_bits(bits.into_inner())).collect()
    }
}

/// The cells from the lowest value to the highest, ties by id.
pub fn ascending(layer: &[f32]) -> Vec<u32> {
    keyed_cells(layer).iter().map(|&key| key as u32).collect()
}

/// The value that `share` of the area stays below.
pub fn quantile(grid: &Grid, layer: &[f32], share: f64) -> f32 {
    let keys = keyed_cells(layer);
    layer[keys[count_within(grid, &areas(grid, &keys), share).min(keys.len() - 1)] as u32 as usize]
}

fn areas(grid: &Grid, keys: &[u64]) -> Vec<f32> {
    grid.map(|rank| grid.area(keys[rank] as u32 as usize))
}

fn total(areas: &[f32]) -> f64 {
    areas.iter().map(|&area| f64::from(area)).sum()
}

/// How many of the first `areas` come closest to `share` of the whole.
fn count_within(grid: &Grid, areas: &[f32], share: f64) -> usize {
    let mut left = share * grid.surface().area();
    let fits = |&&area: &&f32| {
        left -= f64::from(area);
        left > f64::from(-area / 2.0)
    };
    if share >= 1.0 { areas.len() } else { areas.iter().take_while(fits).count() }
}

/// Lays `curve` over `cells`, which run away from the shore, in place of their areas. The last one
/// reaches its end.
fn follow<'a>(
    cells: impl Iterator<Item = (&'a mut f32, &'a u64)>,
    total: f64,
    curve: &[(f64, f64)],
    sign: f32,
) {
    let mut covered = 0.0;
    let mut last_input = u64::MAX;
    let mut last = SHORE.to_bits();
    let mut ahead = curve;
    for (slot, key) in cells {
        covered += f64::from(*slot);
        let share = covered / total;
        while ahead.len() > 2 && ahead[1].0 < share {
            ahead = &ahead[1..];
        }
        // The next positive float has the next bits.
        let least = last + u32::from(key >> 32 != last_input);
        let height = (through(&ahead[..ahead.len().min(2)], share) as f32).max(SHORE);
        (last_input, last) = (key >> 32, height.to_bits().max(least));
        *slot = sign * f32::from_bits(last);
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::hash;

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
            prop_assert_eq!(hexterra_grid::range(&after), (-4000.0, 5000.0));
            for pair in ascending(&before).windows(2) {
                let (low, high) = (pair[0] as usize, pair[1] as usize);
                prop_assert!(before[low] == before[high] || after[low] < after[high]);
            }
        }
    }
}
