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
    pub fn at(&self, triangle: &Triangle) -> Year {
        std::array::from_fn(|month| {
            let blend = |field: fn(&Weather) -> f32| {
                (0..3)
                    .map(|corner| {
                        triangle.weights[corner] * field(&self.years[triangle.cells[corner]][month])
                    })
                    .sum()
            };
            Weather {
                temperature: blend(|weather| weather.temperature),
                precipitation: blend(|weather| weather.precipitation),
                wind: [blend(|weather| weather.wind[0]), blend(|weather| weather.wind[1])],
            }
        })
    }

    /// Builds its grid.
    pub fn grid(&self) -> Grid {
        Grid::new(self.grid)
    }
}
