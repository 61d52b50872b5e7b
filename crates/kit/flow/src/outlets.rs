//! Base level: the cells where water leaves the land. As in fastscapelib, it is the caller's data.

use std::sync::Arc;

use hexterra_grid::{Grid, greater};

/// Where water ends. Rivers cut down to an outlet, and no further. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Outlets {
    /// Every cell at or below this many metres is sea. For none, put it just under the lowest cell.
    pub sea_level: f32,
    /// Whether water runs off a flat map's edges. Otherwise they are walls.
    pub open_edges: bool,
    /// A layer that is true at any further outlets, such as closed basins or fixed river beds.
    pub marked: Option<Arc<[bool]>>,
}

impl Outlets {
    /// The sea at 0, and a flat map's edges.
    pub const SEA_AND_EDGES: Self = Self { sea_level: 0.0, open_edges: true, marked: None };

    /// Whether water that reaches `cell` leaves the land.
    #[inline]
    pub fn contains(&self, grid: &Grid, heights: &[f32], cell: usize) -> bool {
        heights[cell] <= self.sea_level || self.is_fixed(grid, cell)
    }

    /// [`Self::contains`] for every cell.
    pub fn mask(&self, grid: &Grid, heights: &[f32]) -> Vec<bool> {
        grid.map(|cell| self.contains(grid, heights, cell))
    }

    /// Whether `cell` is an outlet at any height.
    #[inline]
    pub(crate) fn is_fixed(&self, grid: &Grid, cell: usize) -> bool {
        self.is_marked(cell) || (self.open_edges && grid.on_edge(cell))
    }

    #[inline]
    pub(crate) fn is_marked(&self, cell: usize) -> bool {
        self.marked.as_ref().is_some_and(|marked| marked[cell])
    }

    /// The cells that are [fixed](Self::is_fixed). Some may come twice.
    pub(crate) fn fixed(&self, grid: &Grid) -> impl Iterator<Item = usize> {
        let edge = self.open_edges.then(|| grid.edge()).into_iter().flatten();
        let marked = self.marked.as_deref().unwrap_or_default();
        edge.chain((0..marked.len()).filter(|&cell| marked[cell]))
    }
}

/// What a river runs down to: the ground, or the sea's surface, however deep the sea.
#[inline(always)]
pub(crate) fn ground_or_sea(height: f32, sea_level: f32) -> f32 {
    greater(height, sea_level)
}
