//! The bytes of an export: a pure function of what its key covers.

use std::io::{self, Write};

use hexterra_formats::geotiff::{self, Band, Header};
use hexterra_formats::{image, table};
use hexterra_grid::Surface;
use hexterra_render::{Canvas, Subject};
use hexterra_stage::{Inputs, Look, Value};

use super::Layer;
use crate::pipeline::{Crs, Product};
use crate::{Export, Pipeline};

/// What a GeoTIFF says of where it came from.
pub fn metadata(pipeline: &Pipeline, export: &Export) -> Vec<(&'static str, String)> {
    let (step, info) = (&pipeline.steps[export.step], pipeline.info(export.layers[0]));
    let mut items = vec![
        ("HEXTERRA_VERSION", env!("CARGO_PKG_VERSION").into()),
        ("HEXTERRA_LAYER", format!("{}.{}", step.name, info.name)),
        ("HEXTERRA_SEED", pipeline.seed.to_string()),
        ("HEXTERRA_PIPELINE", pipeline.canonical()),
    ];
    if let Surface::Sphere { radius, .. } = step.output_grid.surface() {
        items.push(("HEXTERRA_RADIUS_M", radius.to_string()));
    }
    if let Look::Classes(classes) = info.look {
        items.push((
            "HEXTERRA_CLASSES",
            classes.iter().map(|class| class.0).collect::<Vec<_>>().join(","),
        ));
    }
    items
}

/// `layers` are the export's own. A time-lapse has `frames` instead.
pub fn export(
    out: impl Write,
    pipeline: &Pipeline,
    export: &Export,
    layers: &[Layer],
    frames: &[Canvas],
) -> io::Result<()> {
    let frames: Vec<&[u8]> = frames.iter().map(|frame| &frame.rgb[..]).collect();
    match export.product {
        Product::GeoTiff => raster(out, pipeline, export, &layers[0]),
        Product::Picture => {
            let Layer { grid, info, value } = &layers[0];
            let companions =
                Inputs(layers.iter().map(|l| (l.info.name.into(), l.value.clone())).collect());
            let subject = Subject { grid, info, value, companions: &companions };
            let canvas = tracing::info_span!("draw").in_scope(|| {
                hexterra_render::picture(&export.view, &subject, export.options.legend)
            });
            image::write_png(out, canvas.size, &[&canvas.rgb])
        }
        Product::Table => {
            let mut columns: Vec<_> =
                layers.iter().map(|layer| (layer.info, layer.value.clone())).collect();
            let usual = table::USUAL_LAYERS;
            columns.sort_by_key(|(info, _)| {
                usual.iter().position(|name| *name == info.name).unwrap_or(usual.len())
            });
            table::write(out, &layers[0].grid, &columns)
        }
        Product::AnimatedPng | Product::NumberedFrames => {
            image::write_png(out, export.view.size, &frames)
        }
        Product::Gif => image::write_gif(out, export.view.size, &frames),
    }
}

fn raster(out: impl Write, pipeline: &Pipeline, export: &Export, layer: &Layer) -> io::Result<()> {
    let (view, grid) = (&export.view, &*layer.grid);
    let band = tracing::info_span!("sample").in_scope(|| match (&layer.value, layer.info.look) {
        (Value::Reals(flows), Look::Flow) => Band::Reals(view.nearest(grid, flows)),
        (Value::Reals(reals), _) => Band::Reals(view.smooth(grid, reals)),
        (Value::Labels(labels), _) => Band::Labels(view.nearest(grid, labels)),
        (Value::Record(_), _) => unreachable!("a record is refused when the export is read"),
    });
    let crs = match (*grid.surface(), export.options.crs) {
        (Surface::Sphere { .. }, Crs::Epsg) => geotiff::Crs::Degrees,
        (Surface::Sphere { radius, .. }, Crs::Sphere) => geotiff::Crs::Sphere(radius),
        _ => geotiff::Crs::Metres,
    };
    let (name, unit, items) = (layer.info.name, layer.info.unit, &metadata(pipeline, export));
    geotiff::write(
        out,
        &Header { size: view.size, bounds: view.bounds, crs, name, unit, items },
        band,
    )
}
