//! A year of weather on a coarse grid. Twelve layers of each field at full size would outweigh the
//! rest of a world, and hold nothing more.

use hexterra_grid::{Grid, GridSpec, Triangle};
use serde::{Deserialize, Serialize};

/// The year starts ten days after the northern winter solstice.
pub const MONTHS: usize = 12;

/// The weather of each month at one place.
pub type Year = [Weather; MONTHS];

/// The means of one month.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weather {
    /// In degrees Celsius, at sea level.
    pub temperature: f32,
    /// In millimetres.
    pub precipitation: f32,
    /// Towards the map's east and north, in metres a second.
    pub wind: [f32; 2],
}

/// A year for each cell of a grid of its own, which covers the same ground as the world's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Climate {
    /// The coarse grid.
    pub grid: GridSpec,
    /// By cell.
    pub years: Vec<Year>,
}

impl Climate {
    /// The year at a point, given its [triangle](Grid::locate) on the climate's grid.
    #[inline]
    pub fn at(&self, triangle: &Triangle) -> Year {
        let mut year = Year::default();
        for (cell, weight) in triangle.cells.into_iter().zip(triangle.weights) {
            for (sum, month) in year.iter_mut().zip(&self.years[cell]) {
                sum.temperature += weight * month.temperature;
                sum.precipitation += weight * month.precipitation;
                sum.wind =
                    [sum.wind[0] + weight * month.wind[0], sum.wind[1] + weight * month.wind[1]];
            }
        }
        year
    }

    /// Builds its grid.
    pub fn grid(&self) -> Grid {
        Grid::new(self.grid)
    }
}
