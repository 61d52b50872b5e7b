//! The features and realms that reach into a region. Each keeps its own figures, and has the shape of the part that is there.

use std::collections::BTreeMap;

use hexterra_geography::{centre, shapes};
use hexterra_grid::NONE;
use hexterra_kernels::sort;
use hexterra_stage::{Geometry, Table};

use crate::window::Window;

/// The table of features, and each of the world's `labels` by the ids in that.
pub fn features(
    window: &Window<'_>,
    seen: &Table,
    labels: [&Vec<u32>; 3],
) -> (Table, [Vec<u32>; 3]) {
    let hexes = window.hexes();
    let labels = labels.map(|labels| carried(&hexes, labels));
    let mut parts = Vec::from_iter(labels.iter().flat_map(|labels| parts(window, labels)));
    for (id, row) in seen.rows.iter().enumerate() {
        match &row.geometry {
            Some(Geometry::Point(map)) => {
                let place = window.place(*map);
                parts.extend(
                    window.ways.hex(place).map(|cell| (id, (Geometry::Point(place), cell))),
                );
            }
            Some(Geometry::Line(line)) => {
                let line = Vec::from_iter(line.iter().map(|&map| window.place(map)));
                for cells in window.ways.stretches(&line) {
                    let points = cells.iter().map(|&cell| centre(window.grid, cell)).collect();
                    parts.push((id, (Geometry::Line(points), cells[cells.len() - 1])));
                }
            }
            _ => {}
        }
    }
    sort::by(&mut parts, |part| part.0 as f64);
    let (table, ids) = rows_of(seen, parts);
    (table, labels.map(|labels| renumbered(&labels, &ids)))
}

/// The table of realms, the one that holds each cell, and `places` with the ids in that.
pub fn realms(
    window: &Window<'_>,
    all: &Table,
    holders: &[u32],
    mut places: Table,
) -> (Table, Vec<u32>, Table) {
    let holders = carried(&window.hexes(), holders);
    let (mut table, ids) = rows_of(all, parts(window, &holders).collect());
    let holders = renumbered(&holders, &ids);
    for id in 0..places.rows.len() {
        let holder = places.whole(id, "hex").map(|cell| holders[cell as usize]);
        places.set(id, "realm", holder.filter(|&realm| realm != NONE));
    }
    for (&old, &new) in &ids {
        // A capital is the greatest place of its hex, and a realm's hex is its capital's.
        let seat = all
            .whole(old as usize, "hex")
            .map(|hex| hex as usize)
            .filter(|&hex| hex < window.world.cells());
        let is_there = |&id: &usize| {
            let at = places.whole(id, "hex").map(|cell| window.on_world(cell as usize));
            seat.zip(at).is_some_and(|(seat, at)| {
                at.distance(window.world.position(seat)) < window.world.spacing()
            })
        };
        table.set(
            new as usize,
            "capital",
            (0..places.rows.len()).find(is_there).map(|id| id as u32),
        );
    }
    (table, holders, places)
}

fn carried(hexes: &[Option<usize>], labels: &[u32]) -> Vec<u32> {
    hexes.iter().map(|hex| hex.map_or(NONE, |hex| labels[hex])).collect()
}

/// The polygons of each of `labels`, and one of its cells.
fn parts(
    window: &Window<'_>,
    labels: &[u32],
) -> impl Iterator<Item = (usize, (Geometry, usize))> + use<> {
    let cells = BTreeMap::from_iter(labels.iter().map(|&label| label as usize).zip(0..));
    shapes(window.grid, labels).map(move |(id, polygons)| (id, (polygons, cells[&id])))
}

/// A row of `all` for each of `parts`, and the new id of each.
fn rows_of(all: &Table, parts: Vec<(usize, (Geometry, usize))>) -> (Table, BTreeMap<u32, u32>) {
    let mut table = Table::new(all.shape, all.columns.clone());
    let mut ids = BTreeMap::new();
    for (old, (geometry, cell)) in parts.into_iter().filter(|part| part.0 < all.rows.len()) {
        let new = table.rows.len();
        table.push(geometry, all.rows[old].fields.clone());
        table.set(new, "hex", cell as u32);
        ids.insert(old as u32, new as u32);
    }
    (table, ids)
}

fn renumbered(labels: &[u32], ids: &BTreeMap<u32, u32>) -> Vec<u32> {
    labels.iter().map(|label| ids.get(label).copied().unwrap_or(NONE)).collect()
}
