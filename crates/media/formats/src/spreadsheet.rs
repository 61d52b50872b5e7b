//! CSV in which text stays text, and any table as such a file.

use std::io::{self, Write};

use hexterra_grid::DVec2;
use hexterra_stage::{Column, Field, Geometry, Shape};
use hexterra_vectors::Collection;

/// Keeps a spreadsheet from taking a user's text for a formula.
pub fn as_text(cell: &str) -> String {
    let risky = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
    format!("{}{cell}", if risky { "'" } else { "" })
}

/// [`as_text`], in quotes if it needs them, for files that are too large to pass through a CSV writer.
pub(crate) fn quoted(text: &str) -> String {
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record([as_text(text)]).expect("memory takes any bytes");
    String::from_utf8_lossy(&line.into_inner().expect("memory takes any bytes"))
        .trim_end_matches('\n')
        .into()
}

/// A field as a cell, not yet quoted.
pub fn cell_of(field: &Field) -> String {
    match field {
        Field::Empty => String::new(),
        Field::Whole(whole) => whole.to_string(),
        Field::Real(real) => real.to_string(),
        Field::Text(text) => as_text(text),
    }
}

/// Writes each row's fields, and then its point along the two `axes`, or its shape as well-known text.
pub fn write(out: &mut dyn Write, collection: Collection<'_>, axes: [&str; 2]) -> io::Result<()> {
    let place = match collection.shape {
        None => &[][..],
        Some(Shape::Point) => &axes,
        Some(Shape::Line | Shape::Polygons | Shape::Mixed) => &["wkt"],
    };
    let headings = collection.columns.iter().map(Column::heading).map(|name| as_text(&name));
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(headings.chain(place.iter().map(|&name| name.into())))?;
    for row in collection.rows {
        let place =
            row.geometry.iter().flat_map(|geometry| cells_of_geometry(geometry, place.len()));
        writer.write_record(row.fields.iter().map(cell_of).chain(place))?;
    }
    writer.flush()
}

/// In so many `columns`.
fn cells_of_geometry(geometry: &Geometry, columns: usize) -> Vec<String> {
    fn list<T>(items: &[T], each: impl Fn(&T) -> String) -> String {
        format!("({})", items.iter().map(each).collect::<Vec<_>>().join(", "))
    }
    let rounded = |point: &DVec2| ((*point * 1e7).round() / 1e7).to_array().map(|x| x.to_string());
    let line = |points: &Vec<DVec2>| list(points, |point| rounded(point).join(" "));
    match geometry {
        Geometry::Point(point) if columns == 2 => rounded(point).into(),
        Geometry::Point(point) => vec![format!("POINT ({})", rounded(point).join(" "))],
        Geometry::Line(points) => vec![format!("LINESTRING {}", line(points))],
        Geometry::Polygons(polygons) => {
            vec![format!("MULTIPOLYGON {}", list(polygons, |rings| list(rings, line)))]
        }
    }
}
