//! Writers of GeoTIFFs and heightmaps.

use std::io::{self, Write};
use std::ops::Range;

use hexterra_formats::geotiff::{Header, Pixels};
use hexterra_formats::heightmap::Heightmap;
use hexterra_formats::qgis;
use hexterra_grid::{NONE, Smooth, Surface};
use hexterra_stage::{Layer, Look, Value};

use crate::Job;
use crate::format::Style;
use crate::window::Window;

pub fn png(job: &Job, out: &mut dyn Write) -> io::Result<Vec<u8>> {
    heightmap(job, |map| map.write_png(out))
}

pub fn raw(job: &Job, out: &mut dyn Write) -> io::Result<Vec<u8>> {
    heightmap(job, |map| map.write_raw(out))
}

/// Returns the sidecar.
fn heightmap(job: &Job, write: impl FnOnce(&Heightmap) -> io::Result<()>) -> io::Result<Vec<u8>> {
    let view = &job.window.view;
    let map = Heightmap::new(view.size, &view.smooth(&job.grid, job.amounts()));
    write(&map)?;
    let scale = job.grid.surface().map_scale(view.bounds.south.midpoint(view.bounds.north));
    let mut sidecar = Vec::new();
    map.write_sidecar(&mut sidecar, (view.bounds.size() * scale).to_array()).map(|()| sidecar)
}

pub fn geotiff(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    let Window { view, placement, .. } = &job.window;
    let Layer { info, value } = job.main();
    let grid = &*job.grid;
    let header = Header {
        size: view.size,
        bounds: view.bounds.map(|corner| placement.place(grid.surface(), corner)),
        crs: &placement.crs,
        // The file's own mark is no height, but it may well be a depth or an area.
        nodata: placement
            .nodata
            .map(|mark| if info.look == Look::Relief { mark } else { f64::NAN }),
        name: &info.name,
        unit: &info.unit,
        items: &metadata(job),
    };
    if let Value::Labels(labels) = value {
        let rows = |rows: Range<usize>| {
            blank(job, rows.start, view.nearest_rows(grid, labels, rows), NONE)
        };
        let header = Header { nodata: Some(NONE.into()), ..header };
        return hexterra_formats::geotiff::write(out, &header, Pixels::Labels(&rows));
    }
    let smooth = (info.look != Look::Logarithmic).then(|| Smooth::new(grid, job.amounts()));
    let rows = |rows: Range<usize>| {
        let pixels = match &smooth {
            Some(smooth) => view.smooth_rows(grid, smooth, rows.clone()),
            None => view.nearest_rows(grid, job.amounts(), rows.clone()),
        };
        blank(job, rows.start, pixels, f32::NAN)
    };
    let mark = header.nodata.map_or(f32::NAN, |mark| mark as f32);
    hexterra_formats::geotiff::write(out, &header, Pixels::Reals(&rows, mark))
}

/// Colours heights in QGIS as our pictures do.
pub fn qgis_style(layer: &str) -> Option<Style> {
    let mut style = Vec::new();
    qgis::write_style(&mut style, &hexterra_render::height_tints()).ok()?;
    (layer == "elevation").then_some(("qml", style))
}

/// What a GeoTIFF says of where it came from.
fn metadata(job: &Job) -> Vec<(&'static str, String)> {
    let (provenance, layer) = job.provenance();
    let mut items = vec![
        ("HEXTERRA_VERSION", env!("CARGO_PKG_VERSION").into()),
        ("HEXTERRA_LAYER", layer.clone()),
        ("HEXTERRA_SEED", provenance.seed.to_string()),
        ("HEXTERRA_PIPELINE", provenance.pipeline.clone()),
    ];
    if let Surface::Sphere { radius, .. } = job.grid.surface() {
        items.push(("HEXTERRA_RADIUS_M", radius.to_string()));
    }
    if let Look::Classes(classes) = &job.main().info.look {
        items.push((
            "HEXTERRA_CLASSES",
            Vec::from_iter(classes.iter().map(|class| class.0)).join(","),
        ));
    }
    items
}

/// `pixels`, which start at the row `top`, with `mark` where an imported file had no data.
fn blank<T: Copy>(job: &Job, top: usize, mut pixels: Vec<T>, mark: T) -> Vec<T> {
    let Window { view, placement, .. } = &job.window;
    if !placement.voids.is_empty() {
        for (index, pixel) in (top * view.size[0]..).zip(&mut pixels) {
            if placement.is_void(job.grid.surface(), view.centre(index)) {
                *pixel = mark;
            }
        }
    }
    pixels
}
