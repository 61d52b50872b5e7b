//! The files and the time-lapses that the page can ask for.

use std::fs::File;
use std::path::Path;

use hexterra_engine::Run;
use hexterra_export::Export;
use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::{DVec2, Surface};
use hexterra_pipeline::{Pipeline, Steps};
use hexterra_stage::{Error, Form, Mistake, Result};

use crate::world::{Shot, encode};

/// Offered beside the pipeline's own exports, where the world has what they need.
const FURTHER_FILES: [&str; 4] = ["elevation.tif", "relief.png", "hexes.csv", "world.hexworld"];
/// The same for a world that has names, each with its layer.
const NAMED_FILES: [(&str, &str); 3] =
    [("atlas.pdf", "atlas"), ("gazetteer.md", "gazetteer"), ("gazetteer.csv", "gazetteer")];
/// What the page may ask for of its view, and whether each shows the layer in view, or else the heights.
const VIEWS: [(&str, bool); 4] =
    [("view.png", true), ("view.tif", true), ("view-heightmap.png", false), ("view.glb", false)];
/// A wider view of a globe, in radii, is given in longitude and latitude.
const WIDEST_WINDOW: f64 = 1.0;
const MOST_VERTICES_ACROSS: usize = 1024;
const FILM_FRAMES: u32 = 40;

pub struct Download {
    pub name: String,
    export: Export,
}

/// Only these can be asked for, so no request names a place on the disk. `own` are the pipeline's exports.
pub fn offered(pipeline: &Pipeline, own: &[Export]) -> Vec<Download> {
    let layers = pipeline.steps.final_layers().into_iter().map(|id| pipeline.steps.info(id));
    let tables = layers.filter(|info| info.form == Form::Table);
    let tables = tables
        .map(|info| (format!("{}.geojson", info.name), vec![("layer", info.name.to_string())]));
    let named = NAMED_FILES.into_iter().filter(|_| pipeline.steps.latest("features").is_some());
    let tables = tables
        .chain(named.map(|(name, layer)| (name.to_owned(), vec![("layer", layer.to_owned())])));
    let further =
        (FURTHER_FILES.into_iter().map(|name| (name.to_owned(), Vec::new())).chain(tables))
            .filter(|(name, _)| own.iter().all(|export| export.file() != Path::new(name)))
            .filter_map(|(name, options)| Export::to(pipeline, Path::new(&name), &options).ok());
    let files = |export: Export| {
        let names = export.files().into_iter().map(|file| file.display().to_string());
        names.map(move |name| Download { name, export: export.clone() })
    };
    own.iter().cloned().chain(further).flat_map(files).collect()
}

/// Makes one of those [`offered`], and opens it. The file has no name by then.
pub fn make(run: &Run, name: &str) -> Result<File> {
    let offered = offered(run.pipeline(), &Export::all_of(run.pipeline())?);
    let unknown = || Mistake::new(format!("there is no export `{name}`"), "reload the page");
    let download = offered.iter().find(|download| download.name == name).ok_or_else(unknown)?;
    written(run, &download.export, name)
}

/// One of the [`VIEWS`] of the ground in `shot`, likewise.
pub fn view(run: &Run, name: &str, layer: &str, shot: &Shot) -> Result<File> {
    let unknown = || Mistake::new(format!("there is no view `{name}`"), "reload the page");
    let &(name, has_layer) = VIEWS.iter().find(|view| view.0 == name).ok_or_else(unknown)?;
    let steps = &run.pipeline().steps;
    let step = steps.layer(layer)?.step;
    let surface = steps[step].output_grid.surface();
    let layers = run.layers(steps[..=step].latest(PLACEMENT.name()).as_slice())?;
    let usual = Placement::usual(&surface);
    let asked = PLACEMENT.among(&layers).unwrap_or(&usual).asked_bounds(&surface);

    let whole = surface.bounds();
    let bounds = shot.bounds.unwrap_or(whole);
    // A map that wraps may have been dragged round many times.
    let turns = (bounds.west.midpoint(bounds.east) / whole.size().x).round();
    let turns = if surface.wraps() && shot.at.is_none() { turns } else { 0.0 };
    let bounds = bounds.map(|corner| corner - DVec2::X * turns * whole.size().x);
    let middle = DVec2::new(bounds.west.midpoint(bounds.east), bounds.south.midpoint(bounds.north));
    let size =
        bounds.size() * if shot.at.is_some() { DVec2::ONE } else { surface.map_scale(middle.y) };
    let is_wide = matches!(surface, Surface::Sphere { radius, .. } if size.max_element() > WIDEST_WINDOW * radius);
    let mut options = if is_wide && shot.at.is_none() {
        let edges =
            [bounds.west, bounds.south, bounds.east, bounds.north].map(|edge| edge.to_string());
        vec![("bounds", edges.join(",")), ("detail", "true".into())]
    } else {
        let at = surface.bounds().carry(shot.at.unwrap_or(middle), &asked);
        vec![("at", format!("{},{}", at.x, at.y)), ("size", format!("{} m,{} m", size.x, size.y))]
    };
    let most = if name.ends_with(".glb") { MOST_VERTICES_ACROSS } else { usize::MAX };
    options.push(("width", shot.size[0].min(most).to_string()));
    options.extend(has_layer.then(|| ("layer", layer.into())));
    options.extend(name.contains("heightmap").then(|| ("as", "heightmap".into())));
    written(run, &Export::to(run.pipeline(), Path::new(name), &options)?, name)
}

fn written(run: &Run, export: &Export, name: &str) -> Result<File> {
    let failed = |error| Error::Failure(format!("cannot prepare {name}: {error}"));
    let folder = tempfile::tempdir().map_err(failed)?;
    hexterra_export::write(run, export, folder.path())?;
    File::open(folder.path().join(name)).map_err(failed)
}

/// The time-lapse of `step`: each frame's length in four bytes, little-endian, and then its PNG.
pub fn film(run: &Run, step: &str) -> Result<Vec<u8>> {
    let options = [
        ("layer", format!("{step}.frames")),
        ("frames", FILM_FRAMES.to_string()),
        ("legend", "false".into()),
    ];
    let mut bytes = Vec::new();
    for frame in Export::to(run.pipeline(), Path::new("film.png"), &options)?.film(run)? {
        let png = encode(&frame)?;
        bytes.extend((png.len() as u32).to_le_bytes().into_iter().chain(png));
    }
    Ok(bytes)
}
