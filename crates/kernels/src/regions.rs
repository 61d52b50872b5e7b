//! Connected pieces of a layer.

use hexterra_grid::{Grid, NONE};

use crate::Mesh;

/// The pieces of a layer, numbered in the order of their lowest cells.
pub struct Regions {
    /// Each cell's piece.
    pub piece: Vec<u32>,
    /// Each piece's lowest cell.
    pub first_cell: Vec<usize>,
    /// Each piece's area, in square metres.
    pub area: Vec<f64>,
}

/// Joins neighbours that have the same value in `layer`.
pub fn connected<T: PartialEq>(grid: &impl Mesh, layer: &[T]) -> Regions {
    let mut regions = Regions { piece: vec![NONE; grid.cells()], first_cell: vec![], area: vec![] };
    let mut pending = Vec::new();
    for first in 0..grid.cells() {
        if regions.piece[first] != NONE {
            continue;
        }
        let (number, mut area) = (regions.area.len() as u32, 0.0);
        regions.piece[first] = number;
        pending.push(first);
        while let Some(cell) = pending.pop() {
            area += f64::from(grid.area(cell));
            for other in grid.neighbours(cell) {
                if regions.piece[other] == NONE && layer[other] == layer[first] {
                    regions.piece[other] = number;
                    pending.push(other);
                }
            }
        }
        regions.first_cell.push(first);
        regions.area.push(area);
    }
    regions
}

/// Leaves each label only its largest piece. The others are overgrown by their neighbours.
pub fn keep_largest_pieces(grid: &Grid, labels: &mut [u32]) {
    let regions = connected(grid, labels);
    let mut largest = std::collections::BTreeMap::new();
    for (piece, &first) in regions.first_cell.iter().enumerate() {
        let best = largest.entry(labels[first]).or_insert(piece);
        if regions.area[piece] > regions.area[*best] {
            *best = piece;
        }
    }
    let mut settled = grid.map(|cell| largest[&labels[cell]] == regions.piece[cell] as usize);
    let mut strays: Vec<usize> = (0..grid.cells()).filter(|&cell| !settled[cell]).collect();
    while !strays.is_empty() {
        let claim = |&cell: &usize| Some((cell, grid.neighbours(cell).find(|&n| settled[n])?));
        let claims: Vec<(usize, usize)> = strays.iter().filter_map(claim).collect();
        for (cell, owner) in claims {
            (labels[cell], settled[cell]) = (labels[owner], true);
        }
        strays.retain(|&cell| !settled[cell]);
    }
}
