//! A year of weather on a coarse grid. Twelve layers of each field at full size would outweigh the
//! rest of a world, and hold nothing more.

use hexterra_grid::{Grid, GridSpec, Triangle};
use hexterra_stage::{Packed, Record, SavedGrid};
use serde::{Deserialize, Serialize};

/// The year starts ten days after the northern winter solstice.
pub const MONTHS: usize = 12;

/// The weather of each month at one place.
pub type Year = [Weather; MONTHS];

/// The means of one month.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weather {
    /// In degrees Celsius, at sea level.
    pub temperature: f32,
    /// In millimetres.
    pub precipitation: f32,
    /// Towards the map's east and north, in metres a second.
    pub wind: [f32; 2],
}

/// A year for each cell of a grid of its own, which covers the same ground as the world's.
#[derive(Clone, Debug, PartialEq)]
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

/// The fields of a saved [`Climate`]. Its block has four floats for each month of each cell.
#[derive(Serialize, Deserialize)]
struct SavedClimate {
    grid: SavedGrid,
}

impl Record for Climate {
    const KIND: &str = "climate";

    fn pack(&self) -> Packed {
        let floats =
            |month: Weather| [month.temperature, month.precipitation, month.wind[0], month.wind[1]];
        let years: Vec<_> = self.years.iter().map(|year| year.map(floats)).collect();
        Packed::new(
            Self::KIND,
            &SavedClimate { grid: SavedGrid::of(self.grid) },
            bytemuck::cast_slice(&years).to_vec(),
        )
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let saved: SavedClimate = packed.fields()?;
        let block = &packed.block;
        type SavedYear = [[f32; 4]; MONTHS];
        let grid = saved.grid.spec()?;
        let month = |[temperature, precipitation, east, north]: [f32; 4]| Weather {
            temperature,
            precipitation,
            wind: [east, north],
        };
        let year = |bytes| bytemuck::pod_read_unaligned::<SavedYear>(bytes).map(month);
        (block.len() as u64 == grid.cells() * size_of::<SavedYear>() as u64).then(|| Self {
            grid,
            years: block.chunks_exact(size_of::<SavedYear>()).map(year).collect(),
        })
    }
}
