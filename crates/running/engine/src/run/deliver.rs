//! Puts an export in its place, from the cache or made afresh, whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::Instant;

use hexterra_formats::qgis;
use hexterra_stage::Placement;
use hexterra_store::{Blob, Hash, KeyBuilder, Partial};

use super::cache::Lookup;
use super::{Outcome, Run, write};
use crate::pipeline::Product;
use crate::{Error, Export, Mistake, Pipeline, Result};

/// Finds out before any work whether an export can be written.
pub fn prepare_place(pipeline: &Pipeline, export: &Export, out: &Path) -> Result<()> {
    let path = &out.join(&export.file);
    let parts =
        if export.product == Product::NumberedFrames { export.options.frames as usize } else { 2 };
    let existing =
        (0..parts).filter_map(|part| out.join(export.part_name(part)).canonicalize().ok());
    let inputs: Vec<PathBuf> =
        pipeline.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    if let Some(input) = existing.into_iter().find(|part| inputs.contains(part)) {
        let problem = format!("{} is read by this run, and would be overwritten", input.display());
        return Err(Mistake::new(problem, "export to another name or folder").into());
    }
    let folder = folder_of(path);
    let checked = match path.is_dir() {
        true => Err(io::ErrorKind::IsADirectory.into()),
        false => Partial::new(folder).map(|_| Partial::sweep(folder)),
    };
    checked.map_err(|error| Error::writing(path, &error))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `fill` write a file beside `path`, and then puts that in its place. Not even a power cut
/// leaves half of it.
pub fn replace_file<T>(path: &Path, fill: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
    put_in_place(path, true, fill)
}

/// Waiting for the disk is worth it only for what is `irreplaceable`. A run makes any other export
/// again if it finds that damaged.
fn put_in_place<T>(
    path: &Path,
    irreplaceable: bool,
    fill: impl FnOnce(&File) -> io::Result<T>,
) -> Result<T> {
    let attempt = || {
        let partial = Partial::new(folder_of(path))?;
        let filled = fill(partial.file())?;
        if irreplaceable {
            partial.file().sync_data()?;
        }
        partial.commit(path).map(|()| filled)
    };
    attempt().map_err(|error| Error::writing(path, &error))
}

impl Run {
    /// All that an export's bytes depend on. `None` until the steps before it are settled.
    pub(super) fn export_key(&self, export: &Export) -> Option<Hash> {
        let meanings: Vec<_> =
            export.layers.iter().map(|&layer| self.pipeline.info(layer)).collect();
        let Placement { crs, bounds, pixels, nodata, voids } = &export.placement;
        let key = KeyBuilder::new("export")
            .part(&self.pipeline.catalogue.writer_fingerprint)
            .part(&self.pipeline.steps[export.step].output.grid)
            .part(&format!(
                "{:?}",
                (export.product, export.theme, export.view, &export.options, meanings)
            ))
            .part(&(
                format!("{:?}", (crs, bounds, pixels, nodata)),
                Blob::of(bytemuck::cast_slice(voids)),
            ))
            .part(&self.blobs(export.layers.iter().copied())?);
        Some(match export.product {
            Product::GeoTiff => key.part(&write::metadata(&self.pipeline, export)).finish(),
            Product::World => key.part(&self.pipeline.provenance()).finish(),
            product if product.is_time_lapse() => {
                key.part(&self.recipe(export.step)?.key()).finish()
            }
            _ => key.finish(),
        })
    }

    pub(super) fn has_export(&self, export: &Export) -> bool {
        self.export_key(export).is_some_and(|key| matches!(self.cache.lookup(&key), Lookup::Hit(_)))
    }

    /// `index` is the export's place among those of this run.
    pub(super) fn deliver(
        &mut self,
        index: usize,
        export: &Export,
        folder: &Path,
    ) -> Result<(Outcome, Vec<PathBuf>)> {
        let _span = tracing::info_span!("export", file = %export.file.display()).entered();
        let started = Instant::now();
        let path = |part: usize| folder.join(export.part_name(part));
        let key = self.export_key(export).expect("its steps are settled");
        let (parts, reason) = match self.copy_cached(export, &key, path)? {
            Lookup::Hit(blobs) => (blobs.len(), None),
            miss => (self.make(index, export, &key, path)?, Some(miss.reason().into())),
        };
        let style = path(0).with_extension("qml");
        // One that is there already may be the user's own.
        if export.product == Product::GeoTiff
            && self.pipeline.info(export.layers[0]).name == "elevation"
            && !style.exists()
        {
            put_in_place(&style, false, |file| {
                qgis::write_style(file, &hexterra_render::height_tints())
            })?;
        }
        Ok((Outcome::of_export(export, reason, started.elapsed()), (0..parts).map(path).collect()))
    }

    fn copy_cached(
        &mut self,
        export: &Export,
        key: &Hash,
        path: impl Fn(usize) -> PathBuf,
    ) -> Result<Lookup> {
        let lookup = self.cache.lookup(key);
        let Lookup::Hit(blobs) = &lookup else { return Ok(lookup) };
        for (part, blob) in blobs.iter().enumerate() {
            // Leaving an equal file alone spares whatever has it open a reload.
            let path = path(part);
            let in_place = || {
                fs::metadata(&path).is_ok_and(|facts| facts.len() == blob.size)
                    && File::open(&path)
                        .and_then(|file| Blob::of_file(&file))
                        .is_ok_and(|found| found == *blob)
            };
            match rayon::join(|| self.cache.open(blob), in_place) {
                (Err(miss), _) => return Ok(miss),
                (Ok(_), true) => {}
                (Ok(mut cached), false) => {
                    put_in_place(&path, export.product == Product::World, |mut file| {
                        io::copy(&mut cached, &mut file).map(drop)
                    })?
                }
            }
        }
        self.cache.touch(key, blobs);
        Ok(lookup)
    }

    /// Returns the number of files.
    fn make(
        &mut self,
        index: usize,
        export: &Export,
        key: &Hash,
        path: impl Fn(usize) -> PathBuf,
    ) -> Result<usize> {
        if export.product.is_time_lapse() && !self.films.contains_key(&index) {
            self.compute(export.step, "recording its frames".into(), &[(index, export)])?;
        }
        let frames = self.films.remove(&index).unwrap_or_default();
        let layers = self.layers_of(export)?;
        self.begin(&export.file.display().to_string())?;

        let pipeline = self.pipeline.clone();
        let parts = write::parts(&pipeline, export, &layers, &frames);
        let (count, mut blobs) = (parts.len(), Vec::new());
        for (part, write) in parts.into_iter().enumerate() {
            blobs.push(put_in_place(&path(part), export.product == Product::World, |file| {
                let mut out = BufWriter::with_capacity(1 << 16, file);
                write(&mut out)?;
                Ok(self.cache.keep_file(out.into_inner()?))
            })?);
        }
        if let Some(blobs) = blobs.into_iter().collect::<Option<Vec<_>>>() {
            self.cache.keep_entry(key, &blobs);
        }
        Ok(count)
    }
}
