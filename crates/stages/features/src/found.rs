//! One feature, and its figures.

use hexterra_geography::{EARTH_AREA, FeatureKind, Going, centre};
use hexterra_grid::{Grid, Surface};
use hexterra_stage::{Field, Geometry};

/// Lengths are in metres.
#[derive(Clone)]
pub struct Found {
    pub kind: FeatureKind,
    /// The cell that its name is drawn from. It is chosen by the ground, which the weather does not move.
    pub anchor: usize,
    /// Its area, or a river's course from its source.
    pub cells: Vec<usize>,
    pub area: Option<f64>,
    pub length: Option<f64>,
    pub height: f32,
    pub discharge: Option<f32>,
}

impl Found {
    pub fn point(kind: FeatureKind, going: &Going<'_>, anchor: usize) -> Self {
        Self {
            kind,
            anchor,
            cells: Vec::new(),
            area: None,
            length: None,
            height: going.heights[anchor],
            discharge: None,
        }
    }

    /// Its anchor and its height are those of its highest cell, or at sea of its deepest.
    pub fn area(kind: FeatureKind, going: &Going<'_>, cells: Vec<usize>) -> Self {
        let grid = going.grid;
        let most = |measure: &dyn Fn(usize) -> f64| {
            let measured = cells.iter().map(|&cell| (measure(cell), cell));
            measured.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(cells[0], |best| best.1)
        };
        let furthest = |from: usize| {
            let from = grid.position(from);
            most(&|cell| grid.position(cell).distance_squared(from))
        };
        let anchor = most(&|cell| going.heights[cell].abs().into());
        let end = furthest(anchor);
        let across = grid.surface().distance(grid.position(end), grid.position(furthest(end)));
        Self {
            area: Some(area_of(grid, &cells)),
            length: Some(across + grid.spacing()),
            cells,
            ..Self::point(kind, going, anchor)
        }
    }

    /// What ranks it among its kind.
    pub fn size(&self) -> f64 {
        self.area.unwrap_or(self.height.into())
    }

    pub fn fields(&self) -> [Field; 7] {
        [
            Field::Empty,
            self.kind.word().into(),
            self.area.map(|area| (area / 1e6) as f32).into(),
            self.length.map(|length| (length / 1e3) as f32).into(),
            self.height.into(),
            self.discharge.into(),
            (self.anchor as u32).into(),
        ]
    }

    /// A river's line, or else its anchor. Areas are traced together.
    pub fn geometry(&self, grid: &Grid) -> Geometry {
        match self.kind {
            FeatureKind::River => {
                Geometry::Line(self.cells.iter().map(|&cell| centre(grid, cell)).collect())
            }
            _ => Geometry::Point(centre(grid, self.anchor)),
        }
    }
}

/// Multiplies the areas that make a continent or an ocean: a small globe has small ones.
pub fn scale(grid: &Grid) -> f64 {
    let is_globe = matches!(grid.surface(), Surface::Sphere { .. });
    if is_globe { grid.surface().area() / EARTH_AREA } else { 1.0 }
}

/// In square metres.
pub fn area_of(grid: &Grid, cells: &[usize]) -> f64 {
    cells.iter().map(|&cell| f64::from(grid.area(cell))).sum()
}
