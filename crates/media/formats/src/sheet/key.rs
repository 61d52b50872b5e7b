//! The key to a sheet: a row for each numbered hex.

use std::io::{self, Write};

use hexterra_grid::{Grid, GridSpec};
use hexterra_stage::{Field, Layer, Layers};
use hexterra_water::RECEIVER;

use crate::spreadsheet::{as_text, cell_of};

/// The layers that a sheet or its key uses if the world has them.
pub const OTHER_LAYERS: [&str; 7] =
    ["biome", "koppen", "temperature", "precipitation", "discharge", "receiver", "drainage_area"];

/// A hex's number: its column and then its row, from 01 in the north-west.
pub fn number(grid: &Grid, cell: usize) -> String {
    let GridSpec::Flat { columns, rows, .. } = grid.spec() else {
        unreachable!("a globe is refused when the export is read")
    };
    let digits = columns.max(rows).to_string().len().max(2);
    format!("{:0digits$}{:0digits$}", cell as u32 % columns + 1, cell as u32 / columns + 1)
}

/// Writes the key in the order of the hexes' numbers. `layers` are as for the map.
pub fn write_key(out: &mut dyn Write, grid: &Grid, layers: &Layers) -> io::Result<()> {
    let is_receiver = |layer: &Layer| layer.info.name == RECEIVER.name();
    let heading = |layer: &Layer| match is_receiver(layer) {
        true => "drains_to".into(),
        false => as_text(&layer.info.column().heading()),
    };
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["hex".into()].into_iter().chain(layers.0.iter().map(heading)))?;
    let mut cells: Vec<usize> = (0..grid.cells()).collect();
    cells.sort_by_cached_key(|&cell| number(grid, cell));
    for cell in cells {
        let entry = |layer: &Layer| match layer.field(cell) {
            Field::Real(real) => (real.round() + 0.0).to_string(),
            Field::Whole(next) if is_receiver(layer) => number(grid, next as usize),
            other => cell_of(&other),
        };
        writer.write_record([number(grid, cell)].into_iter().chain(layers.0.iter().map(entry)))?;
    }
    writer.flush()
}
