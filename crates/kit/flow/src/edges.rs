//! A flat map's edges are base level, so erosion would leave them standing as a wall.

use hexterra_grid::Grid;

/// Lowers each edge cell as far as the ground inside it has been lowered since `before`, unless that
/// ground drains over it.
pub fn lower_edges(grid: &Grid, before: &[f32], after: &mut [f32]) {
    for cell in grid.edge().filter(|&cell| before[cell] > 0.0) {
        let inside =
            grid.neighbours(cell).filter(|&other| !grid.on_edge(other) && after[other] > 0.0);
        let followed = inside.map(|other| after[other] + (before[cell] - before[other]).max(0.0));
        after[cell] =
            followed.reduce(f32::max).map_or(after[cell], |height| height.min(after[cell]));
    }
}
