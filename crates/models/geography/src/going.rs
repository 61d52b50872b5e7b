//! How hard the ground is to cross.

use hexterra_grid::Grid;
use hexterra_kernels::slope;

/// As rise over run of the hillsides: a climb this steep doubles the cost of a step, and so does ground this rugged.
const HARD_CLIMB: f32 = 0.07;
const HARD_GROUND: f32 = 0.14;

/// The ground of one world, as a traveller finds it.
pub struct Going<'a> {
    /// Of the layers.
    pub grid: &'a Grid,
    /// In metres.
    pub heights: &'a [f32],
    /// The rise over run of the hillsides within each hex. Mountains have over 0.19.
    pub steepness: Vec<f32>,
    /// The rise over run between hexes whose hillsides have 1.
    hillside: f32,
}

impl<'a> Going<'a> {
    /// Measures `heights`.
    pub fn new(grid: &'a Grid, heights: &'a [f32]) -> Self {
        let hillside = slope::at_spacing(1.0, grid.spacing());
        let steepness = grid.map(|cell| {
            let own = heights[cell].max(0.0);
            let around = grid.ring(cell).map(|other| heights[other].max(0.0));
            let relief =
                around.into_iter().fold(own, f32::max) - around.into_iter().fold(own, f32::min);
            relief / (2.0 * grid.spacing() as f32) / hillside
        });
        Self { grid, heights, steepness, hillside }
    }

    /// Whether `cell` is above the sea.
    #[inline]
    pub fn is_land(&self, cell: usize) -> bool {
        self.heights[cell] > 0.0
    }

    /// The metres of level ground that are as hard as the step to a neighbour, if that is land.
    #[inline]
    pub fn step(&self, from: usize, to: usize) -> Option<f32> {
        self.is_land(to).then(|| {
            let run = self.grid.distance(from, to);
            let rise = self.heights[to] - self.heights[from].max(0.0);
            let climb = rise / run / self.hillside / HARD_CLIMB;
            let rugged = 0.5 * (self.steepness[from] + self.steepness[to]) / HARD_GROUND;
            run * (1.0 + climb * climb + rugged)
        })
    }
}
