//! The bytes of an export: a pure function of what its key covers.

use std::io::{self, Write};
use std::ops::Range;
use std::rc::Rc;

use hexterra_formats::geotiff::{self, Band, Header};
use hexterra_formats::heightmap::Heightmap;
use hexterra_formats::{hexworld, image, mesh, sheet, table, vector};
use hexterra_grid::{Grid, NONE, Smooth, Surface};
use hexterra_kernels::blur;
use hexterra_render::{Canvas, Legend, Style, Subject, View};
use hexterra_stage::{Inputs, LayerInfo, Look, Placement, SavedWorld, Value};
use hexterra_vectors::Mesh;

use super::Layer;
use crate::pipeline::Product;
use crate::{Export, Pipeline};

/// Writes one file.
type Part<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// What a GeoTIFF says of where it came from.
pub fn metadata(pipeline: &Pipeline, export: &Export) -> Vec<(&'static str, String)> {
    let (step, info) = (&pipeline.steps[export.step], pipeline.info(export.layers[0]));
    let is_last = pipeline.final_layers().contains(&export.layers[0]);
    let (seed, canonical) = pipeline.provenance();
    let mut items = vec![
        ("HEXTERRA_VERSION", env!("CARGO_PKG_VERSION").into()),
        (
            "HEXTERRA_LAYER",
            if is_last { info.name.into() } else { format!("{}.{}", step.name, info.name) },
        ),
        ("HEXTERRA_SEED", seed.to_string()),
        ("HEXTERRA_PIPELINE", canonical),
    ];
    if let Surface::Sphere { radius, .. } = step.output.grid.surface() {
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

/// The export's files, in the order of [`Export::part_name`]. `layers` are its own; a time-lapse
/// has `frames` instead.
pub fn parts<'a>(
    pipeline: &'a Pipeline,
    export: &'a Export,
    layers: &'a [Layer],
    frames: &'a [Canvas],
) -> Vec<Part<'a>> {
    let size = export.view.size;
    match export.product {
        Product::NumberedFrames => frames
            .iter()
            .map(|frame| -> Part<'a> {
                Box::new(move |out| image::write_png(out, size, &[&frame.rgb]))
            })
            .collect(),
        Product::HeightmapPng | Product::HeightmapRaw => {
            let (grid, bounds) = (&layers[0].grid, export.view.bounds);
            let map = Rc::new(Heightmap::new(size, &export.view.smooth(grid, heights(&layers[0]))));
            let extent =
                bounds.size() * grid.surface().map_scale(bounds.south.midpoint(bounds.north));
            let (scale, is_png) = (map.clone(), export.product == Product::HeightmapPng);
            vec![
                Box::new(move |out| if is_png { map.write_png(out) } else { map.write_raw(out) }),
                Box::new(move |out| scale.write_sidecar(out, extent.to_array())),
            ]
        }
        _ => vec![Box::new(move |out| single(out, pipeline, export, layers, frames))],
    }
}

fn single(
    out: &mut dyn Write,
    pipeline: &Pipeline,
    export: &Export,
    layers: &[Layer],
    frames: &[Canvas],
) -> io::Result<()> {
    let frames: Vec<&[u8]> = frames.iter().map(|frame| &frame.rgb[..]).collect();
    let mut columns: Vec<(LayerInfo, Value)> =
        layers.iter().map(|layer| (layer.info, layer.value.clone())).collect();
    let (ground, placement) = (&pipeline.steps[export.step].output, &export.placement);
    match export.product {
        Product::AnimatedPng => image::write_png(out, export.view.size, &frames),
        Product::Gif => image::write_gif(out, export.view.size, &frames),
        Product::GeoTiff => raster(out, pipeline, export, &layers[0]),
        Product::Picture => {
            let (mut canvas, legend) = export.draw(layers, &export.view);
            if export.options.legend {
                legend.draw(&mut canvas);
            }
            image::write_png(out, canvas.size, &[&canvas.rgb])
        }
        Product::Table => {
            let usual = table::USUAL_LAYERS;
            columns.sort_by_key(|(info, _)| {
                usual.iter().position(|name| *name == info.name).unwrap_or(usual.len())
            });
            table::write(out, &layers[0].grid, placement, &columns)
        }
        Product::GeoJson | Product::FlatGeobuf => {
            let grid = layers
                .first()
                .map_or_else(|| Grid::new(ground.grid).into(), |layer| layer.grid.clone());
            let mut collection = hexterra_vectors::features(export.theme, &grid, &columns)
                .map_err(io::Error::other)?;
            collection.features = Box::new(collection.features.map(|mut feature| {
                feature.geometry.transform(|map| placement.place(grid.surface(), map));
                feature
            }));
            let write = if export.product == Product::GeoJson {
                vector::write_geojson
            } else {
                vector::write_flatgeobuf
            };
            write(out, collection, &placement.crs)
        }
        Product::Sheet => sheet::write_map(out, &layers[0].grid, &columns),
        Product::SheetKey => sheet::write_key(out, &layers[0].grid, &columns),
        Product::World => {
            let ((seed, pipeline), placement) =
                (pipeline.provenance(), Placement::clone(&ground.placement));
            hexworld::write(
                out,
                &SavedWorld { grid: ground.grid, placement, seed, pipeline, layers: columns },
            )
        }
        _ => surface(out, export, &layers[0]),
    }
}

impl Export {
    /// The picture of its `layers` in any `view`, and the legend apart.
    pub fn draw(&self, layers: &[Layer], view: &View) -> (Canvas, Legend) {
        let _span = tracing::info_span!("draw").entered();
        let Layer { grid, info, value } = &layers[0];
        let companions = Inputs(
            layers.iter().map(|layer| (layer.info.name.into(), layer.value.clone())).collect(),
        );
        let style = Style { projection: self.projection, placement: &self.placement };
        hexterra_render::picture(
            view,
            &Subject { grid, info, value, companions: &companions },
            &style,
        )
    }
}

fn heights(layer: &Layer) -> &[f32] {
    let Value::Reals(heights) = &layer.value else {
        unreachable!("anything else is refused when the export is read")
    };
    heights
}

fn surface(out: &mut dyn Write, export: &Export, layer: &Layer) -> io::Result<()> {
    let (own, surface) = (&*layer.grid, layer.grid.surface());
    let spacing = export
        .options
        .width
        .map(|across| surface.bounds().size().x * surface.map_scale(0.0).x / f64::from(across));
    let coarser = spacing
        .filter(|&spacing| spacing > own.spacing())
        .map(|spacing| Grid::new(own.spec().with_spacing(spacing)));
    let heights = match &coarser {
        Some(grid) => {
            blur::interpolate(own, &blur::gaussian(own, heights(layer), 0.3 * grid.spacing()), grid)
        }
        None => heights(layer).to_vec(),
    };
    let mesh = Mesh::new(coarser.as_ref().unwrap_or(own), &heights, export.options.exaggeration);
    match export.product {
        Product::Obj => mesh::write_obj(out, &mesh),
        Product::BlenderRaw => mesh::write_raw(out, &mesh),
        product => {
            let tints: Vec<_> = heights.into_iter().map(hexterra_render::tint).collect();
            mesh::write_gltf(out, &mesh, &tints, product == Product::Glb)
        }
    }
}

fn raster(
    out: &mut dyn Write,
    pipeline: &Pipeline,
    export: &Export,
    layer: &Layer,
) -> io::Result<()> {
    let (view, grid, placement) = (&export.view, &*layer.grid, &export.placement);
    // The file's own mark is no height, but it may well be a depth or an area.
    let nodata =
        placement.nodata.map(|mark| if layer.info.look == Look::Relief { mark } else { f64::NAN });
    let bounds = view.bounds.map(|corner| placement.place(grid.surface(), corner));
    let (name, unit, items) = (layer.info.name, layer.info.unit, &metadata(pipeline, export));
    let header = Header { size: view.size, bounds, crs: &placement.crs, nodata, name, unit, items };
    match (&layer.value, layer.info.look) {
        (Value::Labels(labels), _) => {
            let rows = |rows: Range<usize>| {
                blank(export, grid, rows.start, view.nearest_rows(grid, labels, rows), NONE)
            };
            geotiff::write(out, &header, Band::Labels(&rows))
        }
        (_, look) => {
            let smooth = (look != Look::Flow).then(|| Smooth::new(grid, heights(layer)));
            let rows = |rows: Range<usize>| {
                let pixels = match &smooth {
                    Some(smooth) => view.smooth_rows(grid, smooth, rows.clone()),
                    None => view.nearest_rows(grid, heights(layer), rows.clone()),
                };
                blank(export, grid, rows.start, pixels, f32::NAN)
            };
            geotiff::write(out, &header, Band::Reals(&rows))
        }
    }
}

/// `pixels`, which start at the row `top`, with `mark` where an imported file had no data.
fn blank<T: Copy>(export: &Export, grid: &Grid, top: usize, mut pixels: Vec<T>, mark: T) -> Vec<T> {
    let Export { view, placement, .. } = export;
    if !placement.voids.is_empty() {
        for (index, pixel) in (top * view.size[0]..).zip(&mut pixels) {
            if placement.is_void(grid.surface(), view.centre(index)) {
                *pixel = mark;
            }
        }
    }
    pixels
}
