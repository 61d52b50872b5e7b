//! A flat map's open edges are base level, so erosion would leave them standing as a wall.

use hexterra_grid::Grid;

use crate::Outlets;

/// Lowers each cell of an open edge as far as the ground inside it has been lowered since `before`,
/// unless that ground drains over it. Marked outlets stay.
pub fn lower_edges(grid: &Grid, outlets: &Outlets, before: &[f32], after: &mut [f32]) {
    if !outlets.open_edges {
        return;
    }
    let sea_level = outlets.sea_level;
    for cell in grid.edge().filter(|&cell| before[cell] > sea_level && !outlets.is_marked(cell)) {
        let inside =
            grid.neighbours(cell).filter(|&other| !grid.on_edge(other) && after[other] > sea_level);
        let followed = inside.map(|other| after[other] + (before[cell] - before[other]).max(0.0));
        after[cell] =
            followed.reduce(f32::max).map_or(after[cell], |height| height.min(after[cell]));
    }
}
