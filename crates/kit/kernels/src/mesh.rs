//! The little that flood fills need of a grid, so that they also run on other sets of points.

use hexterra_grid::{DVec3, Grid};

/// Evenly spread points, each linked to those round it. The methods are those of [`Grid`].
#[expect(missing_docs, reason = "see `Grid`")]
pub trait Mesh {
    fn cells(&self) -> usize;
    fn spacing(&self) -> f64;
    fn area(&self, cell: usize) -> f32;
    fn position(&self, cell: usize) -> DVec3;
    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize>;
}

impl Mesh for Grid {
    fn cells(&self) -> usize {
        self.cells()
    }

    fn spacing(&self) -> f64 {
        self.spacing()
    }

    #[inline]
    fn area(&self, cell: usize) -> f32 {
        self.area(cell)
    }

    #[inline]
    fn position(&self, cell: usize) -> DVec3 {
        self.position(cell)
    }

    #[inline]
    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.neighbours(cell)
    }
}
