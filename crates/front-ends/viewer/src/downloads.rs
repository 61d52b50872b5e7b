//! The files and the time-lapses that the page can ask for.

use std::fs::File;
use std::path::Path;

use hexterra_engine::Run;
use hexterra_export::Export;
use hexterra_pipeline::{Pipeline, Steps};
use hexterra_stage::{Error, Form, Mistake, Result};

use crate::world::encode;

/// Offered beside the pipeline's own exports, where the world has what they need.
const FURTHER_FILES: [&str; 4] = ["elevation.tif", "relief.png", "hexes.csv", "world.hexworld"];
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
    let failed = |error| Error::Failure(format!("cannot prepare {name}: {error}"));
    let folder = tempfile::tempdir().map_err(failed)?;
    hexterra_export::write(run, &download.export, folder.path())?;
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
