//! A place's own months: the coarse year gives their shape, and its yearly layers their level. So the
//! months average to its temperature, and add up to its precipitation.

use hexterra_grid::{Grid, Triangle};

use crate::year::{Climate, MONTHS, Year, over_the_year};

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
        self.levelled(self.of(year), yearly)
    }

    /// For reading many places of `climate`.
    pub fn shapes(self, climate: &Climate) -> Shapes {
        Shapes { layer: self, years: climate.years.iter().map(|year| self.of(year)).collect() }
    }

    #[inline]
    fn of(self, year: &Year) -> [f32; MONTHS] {
        match self {
            Self::Temperature => year.map(|month| month.temperature),
            Self::Precipitation => year.map(|month| month.precipitation),
        }
    }

    #[inline(always)]
    fn levelled(self, shape: [f32; MONTHS], yearly: f32) -> [f32; MONTHS] {
        let total = over_the_year(shape, |a, b| a + b);
        match self {
            Self::Temperature => shape.map(|month| month + (yearly - total / MONTHS as f32)),
            Self::Precipitation if total > 0.0 => shape.map(|month| month / total * yearly),
            Self::Precipitation => [yearly / MONTHS as f32; MONTHS],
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
        let shapes = self.shapes(climate);
        climate.grid().carry_to(grid, |cell, triangle| shapes.months(triangle, yearly[cell])[month])
    }
}

/// The months of one layer, for each cell of a climate's grid.
pub struct Shapes {
    layer: Seasonal,
    years: Vec<[f32; MONTHS]>,
}

impl Shapes {
    /// As [`Seasonal::months`], for a place in this `triangle` of that grid.
    #[inline(always)]
    pub fn months(&self, triangle: &Triangle, yearly: f32) -> [f32; MONTHS] {
        self.layer.levelled(self.at(triangle), yearly)
    }

    /// The coarse months there, as they are.
    #[inline(always)]
    pub fn at(&self, triangle: &Triangle) -> [f32; MONTHS] {
        let [a, b, c] = triangle.cells.map(|cell| &self.years[cell]);
        let [u, v, w] = triangle.weights;
        std::array::from_fn(|month| u * a[month] + v * b[month] + w * c[month])
    }
}
