//! Closes outlines into polygons.

use std::collections::BTreeMap;

use hexterra_grid::{DVec2, NONE};
use hexterra_kernels::regions::{Regions, connected};

use crate::cut;
use crate::sides::{Hexes, Side};

/// Each is a shell and then its holes.
type Polygons = Vec<Vec<Vec<DVec2>>>;

/// One hex.
pub fn of_hex(hexes: Hexes<'_>, cell: usize) -> Polygons {
    cut::polygons(vec![ring(hexes, hexes.sides(cell))], hexes.is_globe())
}

/// The connected pieces of `labels`, and the polygons of each that has a label.
pub fn of_pieces(hexes: Hexes<'_>, labels: &[u32]) -> (Regions, BTreeMap<u32, Polygons>) {
    let pieces = connected(hexes.0, labels);
    let labelled = (0..pieces.area.len()).filter(|&piece| labels[pieces.first_cell[piece]] != NONE);
    let mut rings: BTreeMap<u32, Vec<_>> =
        labelled.map(|piece| (piece as u32, Vec::new())).collect();
    for outline in hexes.outlines(|cell| Some(labels[cell]).filter(|&label| label != NONE)) {
        let piece = pieces.piece[outline[0].cell];
        rings.entry(piece).or_default().push(ring(hexes, outline.into_iter()));
    }
    let closed = |(piece, rings)| (piece, cut::polygons(rings, hexes.is_globe()));
    (pieces, rings.into_iter().map(closed).collect())
}

/// Each label's area in square metres, and its polygons.
pub fn of_labels(hexes: Hexes<'_>, labels: &[u32]) -> BTreeMap<u32, (f64, Polygons)> {
    let (pieces, polygons) = of_pieces(hexes, labels);
    let mut by_label: BTreeMap<u32, (f64, Polygons)> = BTreeMap::new();
    for (piece, polygons) in polygons {
        let (area, parts) = by_label.entry(labels[pieces.first_cell[piece as usize]]).or_default();
        *area += pieces.area[piece as usize];
        parts.extend(polygons);
    }
    by_label
}

/// The closed, anticlockwise ring of a clockwise outline.
fn ring(hexes: Hexes<'_>, outline: impl DoubleEndedIterator<Item = Side>) -> Vec<DVec2> {
    let mut ring: Vec<DVec2> = outline.rev().map(|side| hexes.corner(side)).collect();
    ring.push(ring[0]);
    ring
}
