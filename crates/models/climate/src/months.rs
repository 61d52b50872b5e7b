//! A place's own months: the coarse year gives their shape, and its yearly layers their level. So the
//! months average to its temperature, and add up to its precipitation.

use hexterra_grid::Grid;

use crate::year::{Climate, MONTHS, Year};

/// In order.
pub const MONTH_NAMES: [&str; MONTHS] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// A yearly layer that has months.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is the layer of its name")]
pub enum Seasonal {
    Temperature,
    Precipitation,
}

impl Seasonal {
    /// The one whose layer has this `name`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "temperature" => Some(Self::Temperature),
            "precipitation" => Some(Self::Precipitation),
            _ => None,
        }
    }

    /// The months of a place that has this `yearly` value.
    #[inline]
    pub fn months(self, year: &Year, yearly: f32) -> [f32; MONTHS] {
        match self {
            Self::Temperature => {
                let mean = year.iter().map(|month| month.temperature).sum::<f32>() / MONTHS as f32;
                year.map(|month| month.temperature - mean + yearly)
            }
            Self::Precipitation => {
                match year.iter().map(|month| month.precipitation).sum::<f32>() {
                    total if total > 0.0 => year.map(|month| month.precipitation / total * yearly),
                    _ => [yearly / MONTHS as f32; MONTHS],
                }
            }
        }
    }

    /// One `month`, counted from 0, of a `yearly` layer on `grid`.
    pub fn in_month(
        self,
        grid: &Grid,
        yearly: &[f32],
        climate: &Climate,
        month: usize,
    ) -> Vec<f32> {
        let of_cell =
            |cell: usize, triangle: &_| self.months(&climate.at(triangle), yearly[cell])[month];
        climate.grid().locate_all(grid.cells(), |cell| grid.position(cell), of_cell)
    }
}
