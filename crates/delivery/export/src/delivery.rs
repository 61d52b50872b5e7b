//! Puts one export in its place, from the cache or made afresh.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use hexterra_engine::{Lookup, Outcome, Run};
use hexterra_grid::parallel;
use hexterra_render::Canvas;
use hexterra_stage::{Error, Result};
use hexterra_store::{Blob, Hash};

use crate::format::Files;
use crate::pieces::LastFile;
use crate::receipt::{self, Receipt};
use crate::window::Extent;
use crate::{Export, Job, LastLandscape, companions, place};

pub struct Delivery<'a> {
    run: &'a Run,
    export: &'a Export,
    folder: &'a Path,
    key: Hash,
    /// Whether the run has gone well, once that is known. No file is replaced before.
    has_run: &'a OnceLock<bool>,
    /// Shared with the run's other exports.
    landscape: &'a LastLandscape,
}

impl<'a> Delivery<'a> {
    /// The export's steps must be settled.
    pub fn new(
        run: &'a Run,
        export: &'a Export,
        folder: &'a Path,
        has_run: &'a OnceLock<bool>,
        landscape: &'a LastLandscape,
    ) -> Self {
        Self {
            run,
            export,
            folder,
            has_run,
            landscape,
            key: export.key(run).expect("its steps are settled"),
        }
    }

    /// Returns how it went, and the files. A time-lapse may have its `frames` already.
    pub fn complete(&self, frames: Option<Vec<Canvas>>) -> Result<(Outcome, Vec<PathBuf>)> {
        let Self { run, export, .. } = *self;
        let _span = tracing::info_span!("export", file = %export.file().display()).entered();
        let started = Instant::now();
        export.comment(run)?;
        let (count, reason) = match self.copy_cached()? {
            Lookup::Hit(blobs) => (blobs.len(), None),
            miss => (self.make(frames)?, Some(miss.reason().into())),
        };
        self.has_run.wait().then_some(()).ok_or(Error::Cancelled)?;
        if let Files::Numbered(_) = export.format.files {
            self.delete_frames_from(count);
        }
        if export.format.has_crs && export.format.extent != Extent::Cells {
            let pipeline = run.pipeline();
            let layer = export
                .selection
                .info(&pipeline.steps)
                .filter(|_| export.format.extent == Extent::Strips);
            let known = pipeline.catalogue.layers();
            (0..count)
                .try_for_each(|part| companions::add_styles(&self.path(part), layer, &known))?;
        }
        if let Some(name) = export.styled_vectors(&run.pipeline().steps) {
            (0..count).try_for_each(|part| companions::add_vector_style(&self.path(part), name))?;
        }
        let files = (0..count).map(|part| self.path(part)).collect();
        Ok((export.outcome(reason, started.elapsed()), files))
    }

    fn path(&self, part: usize) -> PathBuf {
        self.folder.join(self.export.part(part as u32))
    }

    fn copy_cached(&self) -> Result<Lookup> {
        let cache = self.run.cache();
        let lookup = cache.lookup(&self.key);
        let Lookup::Hit(blobs) = &lookup else { return Ok(lookup) };
        for (part, blob) in blobs.iter().enumerate() {
            // Leaving an equal file alone spares whatever has it open a reload.
            let path = &self.path(part);
            if !receipt::holds(path, blob, cache) {
                let mut cached = match cache.open(blob) {
                    Ok(cached) => cached,
                    Err(miss) => return Ok(miss),
                };
                self.replace(part, |mut file| {
                    io::copy(&mut cached, &mut file).map(|_| Some(*blob))
                })?;
            }
        }
        cache.touch(&self.key, blobs);
        Ok(lookup)
    }

    /// Returns the number of files.
    fn make(&self, frames: Option<Vec<Canvas>>) -> Result<usize> {
        let Self { run, export, .. } = *self;
        let frames = match frames {
            None if export.format.extent == Extent::Frames => export.film(run)?,
            frames => frames.unwrap_or_default(),
        };
        run.begin(&export.file().display().to_string())?;
        let whole = Job { frames, ..export.job_on(run, self.landscape)? };
        let close = whole.close.clone();
        let is_cancelled = || close.as_ref().is_some_and(|close| close.is_cancelled());
        let mut blobs = Vec::new();
        let put = |blobs: &mut Vec<_>, write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>| {
            let written = self.replace(blobs.len(), |file| {
                let mut out = BufWriter::with_capacity(1 << 16, file);
                parallel::busy(|| write(&mut out))?;
                if is_cancelled() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                let contents = run.cache().keep_file(out.into_inner()?);
                blobs.push(contents);
                Ok(contents)
            });
            if is_cancelled() { Err(Error::Cancelled) } else { written }
        };
        for (part, job) in export.tiled(whole).enumerate() {
            match export.format.files {
                Files::One(write) => put(&mut blobs, &mut |out| write(&job, out))?,
                Files::Pieced(write) => {
                    let makings = export.makings(run).expect("its steps are settled");
                    let last = LastFile::named(self.path(part).file_name(), makings, run);
                    let mut index = Vec::new();
                    put(&mut blobs, &mut |out| {
                        last.lend(|earlier| write(&job, earlier, out)).map(|own| index = own)
                    })?;
                    if let Some(contents) = blobs[part] {
                        last.replace(contents, index);
                    }
                }
                Files::WithSidecar(write) => {
                    let mut sidecar = Vec::new();
                    put(&mut blobs, &mut |out| write(&job, out).map(|text| sidecar = text))?;
                    put(&mut blobs, &mut |out| out.write_all(&sidecar))?;
                }
                Files::Numbered(write) => (0..job.frames.len())
                    .try_for_each(|frame| put(&mut blobs, &mut |out| write(&job, frame, out)))?,
            }
        }
        if let Some(stored) = blobs.iter().copied().collect::<Option<Vec<Blob>>>() {
            run.cache().keep_entry(&self.key, &stored);
        }
        Ok(blobs.len())
    }

    /// Has `fill` write one of its files and name the contents, and deals with whatever had its name.
    fn replace(
        &self,
        part: usize,
        fill: impl FnOnce(&File) -> io::Result<Option<Blob>>,
    ) -> Result<()> {
        let format = self.export.format;
        let path = &self.path(part);
        let (receipt, kept) = place::put_in_place(path, format.is_irreplaceable, |file| {
            let receipt = fill(file)?.and_then(|contents| Receipt::begin(file, contents));
            self.has_run.wait().then_some(()).ok_or(io::ErrorKind::Interrupted)?;
            let kept =
                if format.is_irreplaceable { place::keep_the_old(path, file)? } else { None };
            Ok((receipt, kept))
        })?;
        if let Some(receipt) = receipt {
            receipt.keep(path, self.run.cache());
        }
        if let Some(kept) = kept {
            let [path, kept] = [path, &kept].map(|path| path.display());
            self.run
                .observer()
                .warning(&format!("{path} held another world, which is kept as {kept}"));
        }
        if !matches!(format.extent, Extent::Cells | Extent::Vertices) {
            companions::forget_the_old(path, matches!(format.files, Files::WithSidecar(_)));
        }
        Ok(())
    }

    /// Those of an earlier, longer time-lapse would play on after this one.
    fn delete_frames_from(&self, first: usize) {
        for path in (first..).map(|frame| self.path(frame)) {
            let is_input = place::spare(&self.run.pipeline().files, [&path]).is_err();
            if !is_input && fs::remove_file(path).is_err() {
                break;
            }
        }
    }
}
