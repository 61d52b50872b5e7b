//! Measures a world against Earth.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Coast length, relief and island counts all depend on the ruler. So the hexes are read at the same
//! stations at which Earth was measured, whatever their spacing, and any globe is taken at Earth's size.

mod forms;
mod measures;
mod stations;
mod survey;

use hexterra_grid::{Grid, Surface, parallel};
use hexterra_kernels::earth;
use hexterra_kernels::rank::{Target, ascending};
use hexterra_render::Canvas;

pub use measures::{MEASURES, Measure};

use crate::forms::FORMS;
use crate::measures::Method;
use crate::survey::Survey;

/// How a world compares with Earth.
pub struct Statistics {
    /// Each measure, and the world's value. A flat map has only those that need no distances.
    pub readings: Vec<(&'static Measure, f64)>,
    /// The world's hypsometric curve.
    pub curve: Target,
    /// Earth's.
    pub earth: Target,
}

impl Statistics {
    /// Measures `elevation`, a layer on `grid`.
    pub fn of(grid: &Grid, elevation: &[f32]) -> Self {
        let [statistics] = Self::by([&MEASURES], grid, elevation);
        statistics
    }

    /// The same, and then by the measures of form, which only a globe has.
    pub fn with_form(grid: &Grid, elevation: &[f32]) -> [Self; 2] {
        Self::by([&MEASURES, &FORMS], grid, elevation)
    }

    fn by<const N: usize>(
        sets: [&'static [Measure]; N],
        grid: &Grid,
        elevation: &[f32],
    ) -> [Self; N] {
        let survey =
            matches!(grid.surface(), Surface::Sphere { .. }).then(|| Survey::new(grid, elevation));
        let read = |measure: &'static Measure| match (measure.method, &survey) {
            (Method::Heights(read), _) => {
                Some((measure, read(survey.as_ref().map_or(elevation, |s| &s.heights))))
            }
            (Method::Map(read), survey) => Some((measure, read(survey.as_ref()?))),
        };
        let curve = curve(grid, elevation);
        sets.map(|measures| Self {
            readings: parallel::map(measures.iter(), read).into_iter().flatten().collect(),
            curve: curve.clone(),
            earth: earth::target(),
        })
    }

    /// How many of the readings are like Earth's.
    pub fn score(&self) -> usize {
        self.readings.iter().filter(|(measure, value)| measure.allowed().contains(value)).count()
    }

    /// The world's curve, with Earth's drawn over it.
    pub fn plot(&self) -> Canvas {
        hexterra_render::hypsometric_chart([960, 540], &self.curve, Some(("Earth", &self.earth)))
    }
}

fn curve(grid: &Grid, elevation: &[f32]) -> Target {
    const POINTS: usize = 400;
    let order = ascending(elevation);
    let (sea, land) =
        order.split_at(order.partition_point(|&cell| elevation[cell as usize] <= 0.0));
    let from_the_shore = |cells: Vec<&u32>| {
        let total: f64 = cells.iter().map(|&&cell| f64::from(grid.area(cell as usize))).sum();
        let (mut points, mut covered) = (vec![(0.0, 0.0)], 0.0);
        for (rank, &&cell) in cells.iter().enumerate() {
            covered += f64::from(grid.area(cell as usize));
            if (cells.len() - 1 - rank).is_multiple_of(cells.len().div_ceil(POINTS)) {
                points.push((covered / total, elevation[cell as usize].abs().into()));
            }
        }
        points
    };
    Target {
        land: grid.area_where(|cell| elevation[cell] > 0.0) / grid.surface().area(),
        heights: from_the_shore(land.iter().collect()),
        depths: from_the_shore(sea.iter().rev().collect()),
    }
}
