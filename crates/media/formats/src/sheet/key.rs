//! The key to a sheet: a row for each numbered hex.

use std::io::{self, Write};

use hexterra_grid::Grid;
use hexterra_stage::{LayerInfo, Value};

use super::number;
use crate::table::class_name;

/// The layers that a sheet or its key uses if the world has them.
pub const OTHER_LAYERS: [&str; 7] =
    ["biome", "koppen", "temperature", "precipitation", "discharge", "receiver", "drainage_area"];
/// Less than this many cubic metres a second is a creek, and is left off the map.
pub const SMALLEST_RIVER: f32 = 1.0;

/// Writes the key in the order of the hexes' numbers. `layers` are as for the map.
pub fn write_key(
    mut out: impl Write,
    grid: &Grid,
    layers: &[(LayerInfo, Value)],
) -> io::Result<()> {
    let name = |info: &LayerInfo| {
        if info.name == "receiver" { "drains_to".into() } else { info.column_name() }
    };
    writeln!(
        out,
        "hex,{}",
        layers.iter().map(|(info, _)| name(info)).collect::<Vec<_>>().join(",")
    )?;
    let mut cells: Vec<usize> = (0..grid.cells()).collect();
    cells.sort_by_cached_key(|&cell| number(grid, cell));
    for cell in cells {
        let field = |(info, value): &(LayerInfo, Value)| match value {
            Value::Reals(reals) => format!("{}", reals[cell].round() + 0.0),
            Value::Labels(labels)
                if info.name == "receiver" && (labels[cell] as usize) < grid.cells() =>
            {
                number(grid, labels[cell] as usize)
            }
            Value::Labels(labels) => class_name(info, labels[cell]).unwrap_or_default().into(),
            Value::Record(_) => String::new(),
        };
        writeln!(
            out,
            "{},{}",
            number(grid, cell),
            layers.iter().map(field).collect::<Vec<_>>().join(",")
        )?;
    }
    Ok(())
}
