//! Where an area's name belongs.

use std::collections::BTreeMap;

use hexterra_grid::{DVec2, Grid, NONE, parallel};
use hexterra_kernels::{distance, regions};

use crate::centre;

/// For each label of some `layers`, the place that is furthest from its edge.
pub fn hearts(grid: &Grid, layers: &[&[u32]]) -> BTreeMap<u32, DVec2> {
    let of_layer = |labels: &&[u32]| {
        let rims = regions::rims(grid, labels);
        let is_edge = grid.map(|cell| labels[cell] == NONE || rims[cell] || grid.on_edge(cell));
        let depths = distance::nearest(grid, |cell| is_edge[cell]).distance;
        let mut deepest: BTreeMap<u32, usize> = BTreeMap::new();
        let cells = grid.cells_where(|cell| labels[cell] != NONE);
        for run in cells.chunk_by(|&a, &b| labels[a] == labels[b]) {
            let known = deepest.entry(labels[run[0]]).or_insert(run[0]);
            for &cell in run {
                *known = if depths[cell] > depths[*known] { cell } else { *known };
            }
        }
        deepest
    };
    let all = parallel::map(layers, of_layer).into_iter().flatten();
    all.map(|(label, cell)| (label, centre(grid, cell))).collect()
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn a_dumbbells_heart_is_in_its_greater_half() {
        let grid = &Grid::new(GridSpec::flat(80, 40, 1.0));
        let labels = grid.map(|cell| {
            let place = centre(grid, cell);
            let is_within = |x: f64, radius: f64| place.distance(DVec2::X * x) < radius;
            let is_bar = place.x.abs() < 20.0 && place.y.abs() < 2.0;
            if is_within(-20.0, 8.0) || is_within(20.0, 12.0) || is_bar { 7 } else { NONE }
        });
        let found = hearts(grid, &[&labels]);
        assert!(found.len() == 1 && found[&7].distance(DVec2::X * 20.0) < 1.0, "{found:?}");
    }
}
