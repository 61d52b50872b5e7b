//! A year of weather on a coarse grid. Twelve layers of each field at full size would outweigh the
//! rest of a world, and hold nothing more.

use bytemuck::Pod;
use hexterra_grid::{Grid, GridSpec, Triangle};
use hexterra_stage::{Packed, Record, SavedGrid};
use serde::{Deserialize, Serialize};

/// The year starts ten days after the northern winter solstice.
pub const MONTHS: usize = 12;

/// The weather of each month at one place.
pub type Year = [Weather; MONTHS];

/// Joins the months four abreast, which is quicker than one after another.
#[inline(always)]
pub(crate) fn over_the_year(months: [f32; MONTHS], join: impl Fn(f32, f32) -> f32) -> f32 {
    let [a, b, c, d] = std::array::from_fn(|i| join(join(months[i], months[i + 4]), months[i + 8]));
    join(join(a, c), join(b, d))
}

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

/// Its block has four floats for each month of each cell.
impl Record for Climate {
    const KIND: &str = "climate";

    fn pack(&self) -> Packed {
        let floats =
            |month: Weather| [month.temperature, month.precipitation, month.wind[0], month.wind[1]];
        pack_cells(
            Self::KIND,
            self.grid,
            &Vec::from_iter(self.years.iter().map(|year| year.map(floats))),
        )
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let month = |[temperature, precipitation, east, north]: [f32; 4]| Weather {
            temperature,
            precipitation,
            wind: [east, north],
        };
        let (grid, years) = unpack_cells::<[[f32; 4]; MONTHS]>(packed)?;
        Some(Self { grid, years: years.into_iter().map(|year| year.map(month)).collect() })
    }
}

/// The fields of a saved record whose block has the same floats for each cell of a grid.
#[derive(Serialize, Deserialize)]
struct OnGrid {
    grid: SavedGrid,
}

pub(crate) fn pack_cells<T: Pod>(kind: &str, grid: GridSpec, cells: &[T]) -> Packed {
    Packed::new(kind, &OnGrid { grid: SavedGrid::of(grid) }, bytemuck::cast_slice(cells).to_vec())
}

pub(crate) fn unpack_cells<T: Pod>(packed: &Packed) -> Option<(GridSpec, Vec<T>)> {
    let grid = packed.fields::<OnGrid>()?.grid.spec()?;
    let fits = packed.block.len() as u64 == grid.cells() * size_of::<T>() as u64;
    fits.then(|| (grid, bytemuck::pod_collect_to_vec(&packed.block)))
}
