//! A grown world, and the ways in which the page looks at it.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};

use hexterra_engine::{
    CacheSettings, Error, Export, Layer, Mistake, Pipeline, Result, Run, Silent,
};
use hexterra_formats::image::write_png;
use hexterra_grid::{Bounds, DVec2, Grid, NONE, Vec3};
use hexterra_render::{Canvas, Legend, View, outline_hexes};
use hexterra_stage::{Form, Look, Value as Data};
use serde_json::{Value, json};

use crate::studio::lock;

/// Offered beside the pipeline's own exports, where the world has what they need.
const FURTHER_DOWNLOADS: [&str; 4] = ["elevation.tif", "relief.png", "hexes.csv", "world.hexworld"];
const FILM_FRAMES: u32 = 40;
const LEGEND_STOPS: usize = 48;

pub struct World {
    pub revision: u64,
    pub is_draft: bool,
    run: Mutex<Run>,
}

pub struct Download {
    pub name: String,
    export: Export,
}

/// Only these can be asked for, so no request names a place on the disk.
pub fn downloads(pipeline: &Pipeline) -> Vec<Download> {
    let is_new = |name: &&str| pipeline.exports.iter().all(|export| export.file != Path::new(name));
    let further = FURTHER_DOWNLOADS
        .into_iter()
        .filter(is_new)
        .filter_map(|name| pipeline.export_to(Path::new(name), &[]).ok());
    let files = |export: Export| {
        export
            .files()
            .into_iter()
            .map(move |file| Download { name: file.display().to_string(), export: export.clone() })
    };
    pipeline.exports.iter().cloned().chain(further).flat_map(files).collect()
}

/// Makes one of [`downloads`], and opens it. The file has no name by then.
pub fn download(pipeline: Pipeline, cache: CacheSettings, name: &str) -> Result<File> {
    let found = downloads(&pipeline).into_iter().find(|download| download.name == name);
    let mut export = found
        .ok_or_else(|| Mistake::new(format!("there is no export `{name}`"), "reload the page"))?
        .export;
    let failed = |error| Error::Failure(format!("cannot prepare {name}: {error}"));
    let folder = tempfile::tempdir().map_err(failed)?;
    export.file = folder.path().join(&export.file);
    Run::new(pipeline, Some(cache), Arc::new(Silent)).export(&export)?;
    File::open(folder.path().join(name)).map_err(failed)
}

/// The time-lapse of `step`: each frame's length in four bytes, little-endian, and then its PNG.
pub fn film(pipeline: Pipeline, cache: CacheSettings, step: &str) -> Result<Vec<u8>> {
    let options = [
        ("layer", format!("{step}.frames")),
        ("frames", FILM_FRAMES.to_string()),
        ("legend", "false".into()),
    ];
    let export = pipeline.export_to(Path::new("film.png"), &options)?;
    let mut bytes = Vec::new();
    for frame in Run::new(pipeline, Some(cache), Arc::new(Silent)).film(&export)? {
        let png = encode(&frame)?;
        bytes.extend((png.len() as u32).to_le_bytes().into_iter().chain(png));
    }
    Ok(bytes)
}

impl World {
    pub fn new(revision: u64, is_draft: bool, run: Run) -> Self {
        Self { revision, is_draft, run: run.into() }
    }

    pub fn has(&self, layer: &str) -> bool {
        lock(&self.run).pipeline().layer(layer).is_ok()
    }

    /// A PNG of `layer`, and its legend. Without `bounds` it is the whole map.
    pub fn picture(
        &self,
        layer: &str,
        size: [usize; 2],
        bounds: Option<Bounds>,
    ) -> Result<(Vec<u8>, Value)> {
        let mut run = lock(&self.run);
        let export =
            run.pipeline().export_to(Path::new("picture.png"), &[("layer", layer.into())])?;
        let layers = run.layers_of(&export)?;
        drop(run);
        let Layer { grid, info, .. } = &layers[0];
        let view = View { size, bounds: bounds.unwrap_or(grid.surface().bounds()) };
        let (mut canvas, legend) = export.draw(&layers, &view);
        if info.form != Form::Record && !self.is_draft {
            outline_hexes(&mut canvas, &view, grid);
        }
        Ok((encode(&canvas)?, describe_legend(&legend)))
    }

    /// The heights under `layer`, over the whole map, in rows from the north. They are 0 where the
    /// world has none yet.
    pub fn heights(&self, layer: &str, size: [usize; 2]) -> Result<Vec<f32>> {
        let mut run = lock(&self.run);
        let then = as_it_was(run.pipeline(), layer)?;
        let shown = Some(then.layer(layer)?).filter(|&id| then.info(id).look == Look::Relief);
        let Some(id) = shown.or(then.layer("elevation").ok()) else {
            return Ok(vec![0.0; size[0] * size[1]]);
        };
        let Layer { grid, value: Data::Reals(heights), .. } = run.layer(id)? else {
            unreachable!("heights are amounts")
        };
        Ok(View { size, bounds: grid.surface().bounds() }.smooth(&grid, &heights))
    }

    /// The hex at map coordinates, with its values in the world that `layer` shows.
    pub fn hex(&self, layer: &str, at: DVec2) -> Result<Value> {
        let mut run = lock(&self.run);
        let then = as_it_was(run.pipeline(), layer)?;
        let grid = run.layer(then.layer(layer)?)?.grid;
        let cell = grid.locate(grid.surface().point_at(at)).nearest();
        let mut values = Vec::new();
        for id in then.final_layers().into_iter().filter(|&id| then.info(id).form != Form::Record) {
            let Layer { info, value, .. } = run.layer(id)?;
            let value: Value = match (value, info.look) {
                (Data::Reals(amounts), _) => amounts[cell].into(),
                (Data::Labels(labels), _) if labels[cell] == NONE => Value::Null,
                (Data::Labels(labels), Look::Classes(classes)) => {
                    classes.get(labels[cell] as usize).map(|class| class.0).into()
                }
                (Data::Labels(labels), Look::Colours) => format!("#{:06x}", labels[cell]).into(),
                (Data::Labels(labels), _) => labels[cell].to_string().into(),
                (Data::Record(_), _) => continue,
            };
            values.push(json!({ "name": info.name, "unit": info.unit, "value": value }));
        }
        let centre = grid.surface().to_map(grid.position(cell));
        Ok(
            json!({ "id": cell, "centre": centre, "outline": outline(&grid, cell, at), "values": values }),
        )
    }
}

/// For `STEP.NAME`, the pipeline up to that step.
fn as_it_was(pipeline: &Pipeline, layer: &str) -> Result<Pipeline> {
    let mut then = pipeline.clone();
    layer.split_once('.').map_or(Ok(()), |(step, _)| then.stop_after(step))?;
    Ok(then)
}

/// A hex's corners in map coordinates. Where the map wraps, those closest to `near`.
fn outline(grid: &Grid, cell: usize, near: DVec2) -> Vec<DVec2> {
    let (surface, ring) = (grid.surface(), Vec::from_iter(grid.neighbours(cell)));
    let turn = surface.bounds().size().x;
    let corner = |side: usize| {
        let round = [cell, ring[side], ring[(side + 1) % ring.len()]];
        let map = surface.to_map(round.map(|cell| grid.position(cell) / 3.0).iter().sum());
        map - DVec2::X
            * if surface.wraps() { turn * ((map.x - near.x) / turn).round() } else { 0.0 }
    };
    (0..ring.len()).map(corner).collect()
}

fn describe_legend(Legend { title, bar, swatches }: &Legend) -> Value {
    let css = |colour: Vec3| format!("rgb({:.0} {:.0} {:.0})", colour.x, colour.y, colour.z);
    let bar = bar.as_ref().map(|bar| {
        let stops =
            (0..=LEGEND_STOPS).map(|stop| css((bar.colour)(stop as f32 / LEGEND_STOPS as f32)));
        json!({ "colours": stops.collect::<Vec<_>>(), "labels": bar.labels })
    });
    let swatches =
        swatches.iter().map(|(name, colour)| json!({ "name": name, "colour": css(*colour) }));
    json!({ "title": title, "bar": bar, "swatches": swatches.collect::<Vec<_>>() })
}

fn encode(canvas: &Canvas) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    write_png(&mut png, canvas.size, &[&canvas.rgb])
        .map_err(|error| Error::Failure(error.to_string()))?;
    Ok(png)
}
