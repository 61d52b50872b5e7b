//! A value for each cell, and the cells themselves.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use hexterra_grid::{DVec2, Grid};

/// One layer of a world. Cells are numbered from 0, as in the hex table.
///
/// The methods that take a cell panic if there is no such cell.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(crate) grid: Arc<Grid>,
    pub(crate) layer: hexterra_stage::Layer,
}

// It never changes, but for a record that is unpacked once.
impl UnwindSafe for Layer {}
impl RefUnwindSafe for Layer {}

impl Layer {
    /// Number of cells.
    pub fn cells(&self) -> usize {
        self.grid.cells()
    }

    /// Such as `m`. Empty if the layer has none.
    pub fn unit(&self) -> &str {
        &self.layer.info.unit
    }

    /// Each cell's value, if the layer holds amounts, as `elevation` does.
    pub fn amounts(&self) -> Option<&[f32]> {
        self.layer.holding().map(Vec::as_slice)
    }

    /// Each cell's value, if the layer holds ids or classes, as `plate` does. `u32::MAX` means none.
    pub fn labels(&self) -> Option<&[u32]> {
        self.layer.holding().map(Vec::as_slice)
    }

    /// A cell's centre: longitude and latitude in degrees, or on a flat grid x and y in metres.
    pub fn position(&self, cell: usize) -> [f64; 2] {
        self.grid.surface().to_map(self.grid.position(self.checked(cell))).to_array()
    }

    /// The cell that holds a [position](Self::position). Beyond a flat map's edge, the closest.
    pub fn cell_at(&self, position: [f64; 2]) -> usize {
        self.grid.locate(self.grid.surface().point_at(DVec2::from_array(position))).nearest()
    }

    /// A cell's area in square kilometres.
    pub fn area_km2(&self, cell: usize) -> f64 {
        f64::from(self.grid.area(self.checked(cell))) / 1e6
    }

    /// The cells that touch a cell, clockwise.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.grid.neighbours(self.checked(cell))
    }

    fn checked(&self, cell: usize) -> usize {
        assert!(cell < self.cells(), "there is no cell {cell} among {}", self.cells());
        cell
    }
}
