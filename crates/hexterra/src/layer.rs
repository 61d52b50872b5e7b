//! A value for each cell, and the cells themselves.

use hexterra_grid::DVec2;
use hexterra_stage::Value;

/// One layer of a world. Cells are numbered from 0, as in the hex table.
///
/// The methods that take a cell panic if there is no such cell.
#[derive(Clone, Debug)]
pub struct Layer(pub(crate) hexterra_engine::Layer);

impl Layer {
    /// Number of cells.
    pub fn cells(&self) -> usize {
        self.0.grid.cells()
    }

    /// Such as `m`. Empty if the layer has none.
    pub fn unit(&self) -> &str {
        self.0.info.unit
    }

    /// Each cell's value, if the layer holds amounts, as `elevation` does.
    pub fn amounts(&self) -> Option<&[f32]> {
        if let Value::Reals(reals) = &self.0.value { Some(reals) } else { None }
    }

    /// Each cell's value, if the layer holds ids or classes, as `plate` does. `u32::MAX` means none.
    pub fn labels(&self) -> Option<&[u32]> {
        if let Value::Labels(labels) = &self.0.value { Some(labels) } else { None }
    }

    /// A cell's centre: longitude and latitude in degrees, or on a flat grid x and y in metres.
    pub fn position(&self, cell: usize) -> [f64; 2] {
        self.0.grid.surface().to_map(self.0.grid.position(self.checked(cell))).to_array()
    }

    /// The cell that holds a [position](Self::position). Beyond a flat map's edge, the closest.
    pub fn cell_at(&self, position: [f64; 2]) -> usize {
        self.0.grid.locate(self.0.grid.surface().point_at(DVec2::from_array(position))).nearest()
    }

    /// A cell's area in square kilometres.
    pub fn area_km2(&self, cell: usize) -> f64 {
        f64::from(self.0.grid.area(self.checked(cell))) / 1e6
    }

    /// The cells that touch a cell, clockwise.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.0.grid.neighbours(self.checked(cell))
    }

    fn checked(&self, cell: usize) -> usize {
        assert!(cell < self.cells(), "there is no cell {cell} among {}", self.cells());
        cell
    }
}
