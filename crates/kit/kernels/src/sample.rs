//! Small worlds for the tests of erosion models.

use hexterra_grid::{Grid, GridSpec};

use crate::noise::Noise;

/// A globe and a flat map of some 2000 hexes each, with hills about `mean_height` high and some sea.
pub fn hills(spacing: f64, mean_height: f32) -> [(Grid, Vec<f32>); 2] {
    let noise = Noise::new(1, 25.0 * spacing, 2.0 * spacing, 0.5);
    let relief = mean_height * 5.0 / 6.0;
    [GridSpec::globe(12.0 * spacing, spacing), GridSpec::flat(40, 40, spacing)].map(|spec| {
        let grid = Grid::new(spec);
        let heights = grid.map(|cell| mean_height + relief * noise.at(grid.position(cell)));
        (grid, heights)
    })
}
