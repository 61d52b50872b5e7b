//! The hex table: a CSV with a row for each cell.

use std::fmt::Write as _;
use std::io::{self, Write};

use hexterra_geo::Placement;
use hexterra_grid::{Grid, NONE, Surface, parallel};
use hexterra_stage::{Layer, Layers, Look, Value};

use crate::spreadsheet::quoted;

/// The layers that a table has, in this order, where the world has them.
pub const USUAL_LAYERS: [&str; 12] = [
    "elevation",
    "plate",
    "receiver",
    "drainage_area",
    "lake_depth",
    "temperature",
    "precipitation",
    "koppen",
    "biome",
    "terrain",
    "nodata",
    "crust_age",
];

const ROWS_PER_TASK: usize = 2048;
/// Bounds the text held in memory.
const ROWS_PER_WRITE: usize = 64 * ROWS_PER_TASK;

/// Writes each cell's id, place, area and neighbours, and then its value in each of `layers`.
pub fn write(
    out: &mut dyn Write,
    grid: &Grid,
    placement: &Placement,
    layers: &Layers,
) -> io::Result<()> {
    write!(out, "id,{},area_km2,neighbours", axes(grid).join(","))?;
    for layer in &layers.0 {
        write!(out, ",{}", quoted(&layer.info.column().heading()))?;
    }
    writeln!(out)?;

    let class_names: Vec<Vec<String>> = layers.0.iter().map(class_names).collect();
    let decimals = if placement.bounds.size().x <= 360.0 { 7 } else { 3 };
    let row = |text: &mut String, cell: usize| -> std::fmt::Result {
        let place = placement.place(grid.surface(), grid.surface().to_map(grid.position(cell)));
        write!(
            text,
            "{cell},{:.decimals$},{:.decimals$},{},",
            place.x,
            place.y,
            grid.area(cell) / 1e6
        )?;
        for (index, neighbour) in grid.neighbours(cell).enumerate() {
            write!(text, "{}{neighbour}", if index == 0 { "" } else { " " })?;
        }
        for (layer, names) in layers.0.iter().zip(&class_names) {
            match &layer.value {
                Value::Reals(reals) if !layer.info.look.is_empty(reals[cell]) => {
                    write!(text, ",{}", reals[cell])?
                }
                Value::Labels(labels) if let Some(name) = names.get(labels[cell] as usize) => {
                    write!(text, ",{name}")?
                }
                Value::Labels(labels) if labels[cell] != NONE => write!(text, ",{}", labels[cell])?,
                _ => text.push(','),
            }
        }
        writeln!(text)
    };
    for first in (0..grid.cells()).step_by(ROWS_PER_WRITE) {
        let end = grid.cells().min(first + ROWS_PER_WRITE);
        let parts = parallel::map((first..end).step_by(ROWS_PER_TASK), |start| {
            let mut text = String::new();
            for cell in start..end.min(start + ROWS_PER_TASK) {
                row(&mut text, cell).expect("a string takes any text");
            }
            text
        });
        parts.iter().try_for_each(|part| out.write_all(part.as_bytes()))?;
    }
    out.flush()
}

/// What the two coordinates of a place are called.
pub fn axes(grid: &Grid) -> [&'static str; 2] {
    if let Surface::Sphere { .. } = grid.surface() { ["lon", "lat"] } else { ["x", "y"] }
}

fn class_names(layer: &Layer) -> Vec<String> {
    match &layer.info.look {
        Look::Classes(classes) => classes.iter().map(|class| quoted(class.0)).collect(),
        _ => Vec::new(),
    }
}
