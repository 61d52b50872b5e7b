//! Keeps the detail of a file whose pixels are finer than the hexes.

use hexterra_grid::Grid;
use hexterra_kernels::blur;
use hexterra_terrain::FineRelief;

use crate::frame::Frame;

/// Hexes that are less than this many times as wide as the pixels lose too little to keep.
const LEAST_COARSENING: f64 = 1.5;
/// Of the grid on which it is kept.
const MOST_CELLS: f64 = 3e6;

/// `heights` are those of `grid`, and `sample` gives the file's on any other, with NaN for no data.
pub fn between(
    grid: &Grid,
    heights: &[f32],
    frame: &Frame<'_>,
    sample: impl FnOnce(&Grid) -> Vec<f32>,
) -> FineRelief {
    let affordable = grid.spacing() * (grid.cells() as f64 / MOST_CELLS).sqrt();
    let as_fine =
        frame.grid.spacing() * (grid.surface().area() / frame.grid.surface().area()).sqrt();
    let spacing = as_fine.max(affordable);
    if spacing * LEAST_COARSENING > grid.spacing() {
        return FineRelief { grid: grid.spec(), rises: Vec::new() };
    }
    let fine = Grid::new(grid.spec().with_spacing(spacing));
    let mut rises = sample(&fine);
    for (rise, smooth) in rises.iter_mut().zip(blur::interpolate(grid, heights, &fine)) {
        *rise = if rise.is_nan() { 0.0 } else { *rise - smooth };
    }
    FineRelief { grid: fine.spec(), rises }
}
