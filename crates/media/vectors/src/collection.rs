//! Rows on their way to a file.

use hexterra_grid::{DVec2, Surface};
use hexterra_outlines::cut;
use hexterra_stage::{Column, Geometry, Polygon, Row, Shape, Table};

/// A table whose rows are made as they are read, so that a million hexes are never all in memory.
pub struct Collection<'a> {
    /// Of every row's geometry.
    pub shape: Option<Shape>,
    /// One of them is `id`.
    pub columns: Vec<Column>,
    /// In order of their ids.
    pub rows: Box<dyn Iterator<Item = Row> + 'a>,
}

impl<'a> Collection<'a> {
    /// Gives the rows an `id` column, unless they have one.
    pub(crate) fn numbered(
        shape: impl Into<Option<Shape>>,
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Row, IntoIter: 'a>,
    ) -> Self {
        let mut columns = Vec::from_iter(columns);
        let needs_ids = columns.iter().all(|column| column.heading() != "id");
        if needs_ids {
            columns.insert(0, Column::whole("id"));
        }
        let rows = rows.into_iter().zip(0_u32..).map(move |(mut row, id)| {
            if needs_ids {
                row.fields.insert(0, id.into());
            }
            row
        });
        Self { shape: shape.into(), columns, rows: Box::new(rows) }
    }

    /// The rows of `table`. On a globe, a line that crosses 180 degrees gives a row for each piece.
    pub fn of(table: &'a Table, surface: &Surface) -> Self {
        let whole = Self::numbered(table.shape, table.columns.clone(), table.rows.iter().cloned());
        if !matches!(surface, Surface::Sphere { .. }) {
            return whole;
        }
        let pieces = |Row { geometry, fields }| {
            let pieces = match geometry {
                Some(Geometry::Line(line)) if cut::crosses(&line) => {
                    cut::lines(&line).into_iter().map(Geometry::Line).map(Some).collect()
                }
                Some(Geometry::Polygons(polygons)) => {
                    vec![Some(Geometry::Polygons(
                        polygons.into_iter().flat_map(cut_polygon).collect(),
                    ))]
                }
                other => vec![other],
            };
            pieces.into_iter().map(move |geometry| Row { geometry, fields: fields.clone() })
        };
        Self { rows: Box::new(whole.rows.flat_map(pieces)), ..whole }
    }

    /// The same with every point moved.
    pub fn transformed(self, change: impl Fn(DVec2) -> DVec2 + 'a) -> Self {
        let rows = self.rows.map(move |mut row| {
            row.geometry.iter_mut().for_each(|geometry| geometry.transform(&change));
            row
        });
        Self { rows: Box::new(rows), ..self }
    }
}

fn cut_polygon(rings: Polygon) -> Vec<Polygon> {
    if rings.iter().any(|ring| cut::crosses(ring)) {
        cut::polygons(rings, true)
    } else {
        vec![rings]
    }
}
