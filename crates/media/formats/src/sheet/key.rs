//! The key to a sheet: a row for each numbered hex.

use std::io::{self, Write};

use hexterra_geo::LATTICE_NUMBER;
use hexterra_grid::{Grid, GridSpec};
use hexterra_stage::{Field, Layer, Layers};
use hexterra_water::RECEIVER;

use crate::spreadsheet::{as_text, cell_of};

/// The layers that a sheet or its key uses if the world has them.
pub const OTHER_LAYERS: [&str; 9] = [
    "biome",
    "koppen",
    "temperature",
    "precipitation",
    "discharge",
    "receiver",
    "drainage_area",
    "lattice_number",
    "placement",
];

/// A hex's number: its column and then its row, on the planet's lattice, or else from 01 in the north-west.
pub fn number(grid: &Grid, layers: &Layers, cell: usize) -> String {
    let GridSpec::Flat { columns, rows, .. } = grid.spec() else {
        unreachable!("a globe is refused when the export is read")
    };
    let digits = columns.max(rows).to_string().len().max(2);
    let [column, row] = match LATTICE_NUMBER.among(layers) {
        Some(numbers) => [numbers[cell] / 1000, numbers[cell] % 1000]
            .map(|count| count % 10_u32.pow(digits as u32)),
        None => [cell as u32 % columns + 1, cell as u32 / columns + 1],
    };
    format!("{column:0digits$}{row:0digits$}")
}

/// Writes the key in the order of the hexes' numbers. `layers` are as for the map.
pub fn write_key(out: &mut dyn Write, grid: &Grid, layers: &Layers) -> io::Result<()> {
    let is_receiver = |layer: &Layer| layer.info.name == RECEIVER.name();
    let heading = |layer: &Layer| match is_receiver(layer) {
        true => "drains_to".into(),
        false => as_text(&layer.info.column().heading()),
    };
    let is_shown =
        |layer: &&Layer| layer.info.form.has_cells() && layer.info.name != LATTICE_NUMBER.name();
    let shown = || layers.0.iter().filter(is_shown);
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["hex".into()].into_iter().chain(shown().map(heading)))?;
    let mut cells: Vec<usize> = (0..grid.cells()).collect();
    cells.sort_by_cached_key(|&cell| number(grid, layers, cell));
    for cell in cells {
        let entry = |layer: &Layer| match layer.field(cell) {
            Field::Real(real) => (real.round() + 0.0).to_string(),
            Field::Whole(next) if is_receiver(layer) => number(grid, layers, next as usize),
            other => cell_of(&other),
        };
        writer.write_record([number(grid, layers, cell)].into_iter().chain(shown().map(entry)))?;
    }
    writer.flush()
}
