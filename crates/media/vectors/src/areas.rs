//! Polygons: the hexes themselves, lakes, and whatever has one label.

use hexterra_grid::NONE;
use hexterra_outlines::{Hexes, of_hex, of_labels, of_pieces};
use hexterra_stage::Field::{self, Real};
use hexterra_stage::{Column, Geometry, Layers, Polygon, Row};

/// One hex, with its area and its value in each of `layers`.
pub fn hex(hexes: Hexes<'_>, layers: &Layers, cell: usize) -> Row {
    let values = layers.0.iter().map(|layer| layer.field(cell));
    let fields = [Real(hexes.0.area(cell) / 1e6)].into_iter().chain(values);
    row(of_hex(hexes, cell), fields.collect())
}

pub fn lake_columns() -> [Column; 3] {
    [Column::real("area", "km2"), Column::real("level", "m"), Column::real("depth", "m")]
}

/// Each lake's area, level and depth.
pub fn lakes(hexes: Hexes<'_>, heights: &[f32], depths: &[f32]) -> Vec<Row> {
    let (pieces, polygons) =
        of_pieces(hexes, &hexes.0.map(|cell| if depths[cell] > 0.0 { 0 } else { NONE }));
    let mut deepest = pieces.first_cell.clone();
    for (cell, &piece) in pieces.piece.iter().enumerate() {
        if depths[cell] > depths[deepest[piece as usize]] {
            deepest[piece as usize] = cell;
        }
    }
    let lake = |(piece, polygons): (u32, _)| {
        let (cell, km2) = (deepest[piece as usize], pieces.area[piece as usize] / 1e6);
        row(
            polygons,
            vec![Real(km2 as f32), Real(heights[cell] + depths[cell]), Real(depths[cell])],
        )
    };
    polygons.into_iter().map(lake).collect()
}

/// A row for each label: what `describe` says of it, and its area.
pub fn labelled(hexes: Hexes<'_>, labels: &[u32], describe: impl Fn(u32) -> Field) -> Vec<Row> {
    let each = |(label, (area, parts)): (u32, (f64, _))| {
        row(parts, vec![describe(label), Real((area / 1e6) as f32)])
    };
    of_labels(hexes, labels).into_iter().map(each).collect()
}

/// A row for each connected piece of one label: what `describe` says of a cell of it, and its area.
pub fn pieces(hexes: Hexes<'_>, labels: &[u32], describe: impl Fn(usize) -> Field) -> Vec<Row> {
    let (pieces, polygons) = of_pieces(hexes, labels);
    let each = |(piece, parts): (u32, _)| {
        let km2 = (pieces.area[piece as usize] / 1e6) as f32;
        row(parts, vec![describe(pieces.first_cell[piece as usize]), Real(km2)])
    };
    polygons.into_iter().map(each).collect()
}

fn row(polygons: Vec<Polygon>, fields: Vec<Field>) -> Row {
    Row { geometry: Some(Geometry::Polygons(polygons)), fields }
}
