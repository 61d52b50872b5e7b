//! Places and roads, from hex to hex.

use hexterra_geography::{RoadKind, centre, length};
use hexterra_stage::{Geometry, Table};

use crate::window::Window;

/// Those of `seen` that are in the region, and the id that each of `seen` has among them.
pub fn places(window: &Window<'_>, seen: &Table) -> (Table, Vec<Option<u32>>) {
    let mut table = Table::new(seen.shape, seen.columns.clone());
    let id = |id: usize| {
        let Some(Geometry::Point(map)) = seen.rows[id].geometry else { return None };
        let place = window.place(map);
        let cell = window.ways.dry_hex(place)?;
        let is_in_it = window.ways.hex(place) == Some(cell);
        table.push(
            Geometry::Point(if is_in_it { place } else { centre(window.grid, cell) }),
            seen.rows[id].fields.clone(),
        );
        let id = table.rows.len() - 1;
        table.set(id, "hex", cell as u32);
        Some(id as u32)
    };
    let ids = (0..seen.rows.len()).map(id).collect();
    (table, ids)
}

/// A row for each stretch of `seen` in the region. An end that is beyond it has no id.
pub fn roads(window: &Window<'_>, seen: &Table, ids: &[Option<u32>]) -> Table {
    let mut table = Table::new(seen.shape, seen.columns.clone());
    for (id, row) in seen.rows.iter().enumerate() {
        let Some(Geometry::Line(line)) = &row.geometry else { continue };
        let line = Vec::from_iter(line.iter().map(|&map| window.place(map)));
        let stretches = match seen.text(id, "kind") == Some(RoadKind::SeaLane.word()) {
            true => window.ways.stretches(&line),
            false => window.ways.dry_stretches(&line),
        };
        for (index, cells) in stretches.iter().enumerate() {
            let points = cells.iter().map(|&cell| centre(window.grid, cell)).collect();
            table.push(Geometry::Line(points), row.fields.clone());
            let new = table.rows.len() - 1;
            for (column, has_it) in [("from", index == 0), ("to", index + 1 == stretches.len())] {
                let end = seen.whole(id, column).and_then(|end| *ids.get(end as usize)?);
                table.set(new, column, end.filter(|_| has_it));
            }
            table.set(new, "length", (length(window.grid, cells) / 1e3) as f32);
        }
    }
    table
}
