//! Polygons: the hexes themselves, lakes and plates.

use std::collections::BTreeMap;

use hexterra_grid::DVec2;
use hexterra_kernels::regions;
use hexterra_stage::Field::{Real, Whole};
use hexterra_stage::{Column, Geometry, Layers, Polygon, Row};

use crate::cut;
use crate::outline::{Hexes, Side};

/// One hex, with its area and its value in each of `layers`.
pub fn hex(hexes: Hexes<'_>, layers: &Layers, cell: usize) -> Row {
    let polygons = cut::polygons(vec![ring(hexes, hexes.sides(cell))], hexes.is_globe());
    let values = layers.0.iter().map(|layer| layer.field(cell));
    Row {
        geometry: Some(Geometry::Polygons(polygons)),
        fields: [Real(hexes.0.area(cell) / 1e6)].into_iter().chain(values).collect(),
    }
}

/// The closed, anticlockwise ring of a clockwise outline.
fn ring(hexes: Hexes<'_>, outline: impl DoubleEndedIterator<Item = Side>) -> Vec<DVec2> {
    let mut ring: Vec<DVec2> = outline.rev().map(|side| hexes.corner(side)).collect();
    ring.push(ring[0]);
    ring
}

/// The connected areas of equal `label`, and the polygons of each that has one.
fn areas<T: Clone + PartialEq + Send>(
    hexes: Hexes<'_>,
    label: impl Fn(usize) -> Option<T> + Sync + Send,
) -> (regions::Regions, BTreeMap<u32, Vec<Polygon>>) {
    let labels = hexes.0.map(label);
    let pieces = regions::connected(hexes.0, &labels);
    let labelled =
        (0..pieces.area.len()).filter(|&piece| labels[pieces.first_cell[piece]].is_some());
    let mut rings: BTreeMap<u32, Vec<_>> =
        labelled.map(|piece| (piece as u32, Vec::new())).collect();
    for outline in hexes.outlines(|cell| labels[cell].as_ref()) {
        rings
            .entry(pieces.piece[outline[0].cell])
            .or_default()
            .push(ring(hexes, outline.into_iter()));
    }
    (
        pieces,
        rings
            .into_iter()
            .map(|(piece, rings)| (piece, cut::polygons(rings, hexes.is_globe())))
            .collect(),
    )
}

pub fn lake_columns() -> [Column; 3] {
    [Column::real("area", "km2"), Column::real("level", "m"), Column::real("depth", "m")]
}

/// Each lake's area, level and depth.
pub fn lakes(hexes: Hexes<'_>, heights: &[f32], depths: &[f32]) -> Vec<Row> {
    let (pieces, polygons) = areas(hexes, |cell| (depths[cell] > 0.0).then_some(()));
    let mut deepest = pieces.first_cell.clone();
    for (cell, &piece) in pieces.piece.iter().enumerate() {
        if depths[cell] > depths[deepest[piece as usize]] {
            deepest[piece as usize] = cell;
        }
    }
    let lake = |(piece, polygons): (u32, _)| {
        let (cell, km2) = (deepest[piece as usize], pieces.area[piece as usize] / 1e6);
        let fields = vec![Real(km2 as f32), Real(heights[cell] + depths[cell]), Real(depths[cell])];
        Row { geometry: Some(Geometry::Polygons(polygons)), fields }
    };
    polygons.into_iter().map(lake).collect()
}

/// Each plate's id and area.
pub fn plates(hexes: Hexes<'_>, plates: &[u32]) -> Vec<Row> {
    let (pieces, polygons) = areas(hexes, |cell| Some(plates[cell]));
    let mut by_plate: BTreeMap<u32, (f64, Vec<_>)> = BTreeMap::new();
    for (piece, polygons) in polygons {
        let (area, parts) = by_plate.entry(plates[pieces.first_cell[piece as usize]]).or_default();
        *area += pieces.area[piece as usize] / 1e6;
        parts.extend(polygons);
    }
    let plate = |(plate, (km2, parts))| Row {
        geometry: Some(Geometry::Polygons(parts)),
        fields: vec![Whole(plate), Real(km2 as f32)],
    };
    by_plate.into_iter().map(plate).collect()
}
