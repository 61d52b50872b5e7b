//! The shapes of a table, drawn over the ground.

use hexterra_grid::{DVec2, Grid, Surface};
use hexterra_stage::{Geometry, Shape, Table};

use crate::colour::{Colour, NOTHING, PAPER};
use crate::legend::Legend;
use crate::relief::Terrain;
use crate::{Canvas, View};

/// In pixels.
const DOT_WIDTHS: (f64, f64) = (4.0, 14.0);
/// A light rim sets a mark off from any ground.
const RIM: f64 = 2.0;

/// Draws points as dots, and lines and polygons as their outlines.
pub fn draw(
    view: &View,
    grid: &Grid,
    table: &Table,
    elevation: Option<&Vec<f32>>,
    colour: Colour,
    title: String,
) -> (Canvas, Legend) {
    let mut canvas = match elevation {
        Some(heights) => Terrain::new(view, grid, heights).tinted(),
        None => Canvas::paint(view.size, |_, _| NOTHING),
    };
    let across = view.size[0] as f64;
    let dot = (across / 10.0 / (table.rows.len() as f64).sqrt()).clamp(DOT_WIDTHS.0, DOT_WIDTHS.1);
    let (width, things) = match table.shape {
        Some(Shape::Point) => (dot, "points"),
        Some(Shape::Line) => (2.0, "lines"),
        Some(Shape::Polygons) => (2.0, "areas"),
        Some(Shape::Mixed) => (1.5, "shapes"),
        None => (0.0, "rows, with no shapes"),
    };
    let shapes = table.rows.iter().filter_map(|row| row.geometry.as_ref());
    let paths = shapes.flat_map(Geometry::paths);
    let strokes: Vec<_> = paths.flat_map(|path| strokes(view, grid.surface(), path)).collect();
    for (width, colour) in [(width + RIM, PAPER), (width, colour)] {
        strokes.iter().for_each(|&[from, to]| canvas.line(from, to, width, colour));
    }
    (canvas, Legend::new(title).with([(format!("{} {things}", table.rows.len()), colour)]))
}

/// The ends in pixels of each step of `path`. One across the map's seam comes from both its ends.
fn strokes(view: &View, surface: &Surface, path: &[DVec2]) -> Vec<[DVec2; 2]> {
    let stroke = |from: DVec2, to: DVec2| {
        let start = view.place(surface, surface.point_at(from));
        [start, view.pixel(surface, surface.point_at(to), start.x)]
    };
    match path {
        [point] => vec![stroke(*point, *point)],
        _ => path
            .windows(2)
            .flat_map(|ends| [stroke(ends[0], ends[1]), stroke(ends[1], ends[0])])
            .collect(),
    }
}
