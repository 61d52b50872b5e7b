//! One feature, and its figures.

use hexterra_geography::{FeatureKind, Going, centre, closeness};
use hexterra_grid::{Grid, NONE};
use hexterra_stage::{Column, Field, Geometry};

/// Lengths are in metres.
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

    pub fn columns() -> [Column; 7] {
        [
            Column::text("name"),
            Column::text("kind"),
            Column::real("area", "km2"),
            Column::real("length", "km"),
            Column::real("height", "m"),
            Column::real("discharge", "m3/s"),
            Column::whole("hex"),
        ]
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

/// In square metres.
pub fn area_of(grid: &Grid, cells: &[usize]) -> f64 {
    cells.iter().map(|&cell| f64::from(grid.area(cell))).sum()
}

/// The least that is worth a name: so many square kilometres on Earth, and so many hexes anywhere.
#[derive(Clone, Copy)]
pub struct Smallest(pub f64, pub f64);

impl Smallest {
    /// In square metres.
    pub fn on(self, grid: &Grid) -> f64 {
        let hex = grid.surface().area() / grid.cells() as f64;
        (1e6 * self.0 * closeness(grid) * closeness(grid)).max(self.1 * hex)
    }

    /// The cells of each of `labels` that is this large.
    pub fn groups(self, grid: &Grid, labels: impl Iterator<Item = u32>) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (cell, label) in labels.enumerate().filter(|cell| cell.1 != NONE) {
            groups.resize(groups.len().max(label as usize + 1), Vec::new());
            groups[label as usize].push(cell);
        }
        let least = self.on(grid);
        groups.retain(|cells| area_of(grid, cells) >= least);
        groups
    }
}
