//! Has a run settle what some exports need, and puts each in its place, from the cache or made afresh.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hexterra_engine::{Lookup, Outcome, Run};
use hexterra_grid::parallel;
use hexterra_pipeline::Steps;
use hexterra_render::Canvas;
use hexterra_stage::Result;
use hexterra_store::{Blob, Hash};

use crate::format::Files;
use crate::place::{self, put_in_place};
use crate::window::Extent;
use crate::{Export, Job, film, memory};

/// What a run did, or what a plan says that it would.
#[derive(Clone, Debug)]
pub struct Report {
    /// In the final grid.
    pub cells: u64,
    /// In order.
    pub steps: Vec<Outcome>,
    /// In order.
    pub exports: Vec<Outcome>,
    /// Every file that the exports wrote.
    pub files: Vec<PathBuf>,
}

/// Settles every step, and writes `exports` within `folder`.
pub fn run_all(run: &Run, exports: &[Export], folder: &Path) -> Result<Report> {
    deliver_all(run, 0..run.pipeline().steps.len(), exports, folder)
}

/// Settles the steps that `export` needs, and writes it within `folder`.
pub fn write(run: &Run, export: &Export, folder: &Path) -> Result<Report> {
    deliver_all(run, export.steps(), std::slice::from_ref(export), folder)
}

/// Says what [`run_all`] would compute, and why.
pub fn plan(run: Run, exports: &[Export]) -> Result<Report> {
    check_memory(&run, exports, |export| export.placement.is_none())?;
    let steps = run.plan();
    let planned = |export: &Export| {
        let reason = match export.key(&run).map(|key| run.cache().lookup(&key)) {
            Some(Lookup::Hit(_)) => None,
            Some(miss) => Some(miss.reason().into()),
            None => Some(run.follows(export.steps())),
        };
        outcome(export, reason, Duration::ZERO)
    };
    let cells = run.pipeline().final_grid().cells();
    Ok(Report { cells, steps, exports: exports.iter().map(planned).collect(), files: Vec::new() })
}

fn deliver_all(
    run: &Run,
    steps: impl IntoIterator<Item = usize>,
    exports: &[Export],
    folder: &Path,
) -> Result<Report> {
    check_memory(run, exports, |export| export.placement.is_none())?;
    for export in exports {
        let parts = export.parts().map(|part| folder.join(part));
        place::prepare(&folder.join(export.file()), parts, &run.pipeline().files)?;
    }
    let mut films = record_films(run, exports)?;
    check_memory(run, exports, |export| export.placement.is_some())?;
    run.settle(steps)?;

    let cells = run.pipeline().final_grid().cells();
    let mut report = Report { cells, steps: Vec::new(), exports: Vec::new(), files: Vec::new() };
    for (export, frames) in exports.iter().zip(&mut films) {
        let _span = tracing::info_span!("export", file = %export.file().display()).entered();
        let started = Instant::now();
        let key = export.key(run).expect("its steps are settled");
        let paths = export.parts().map(|part| folder.join(part)).collect();
        let delivery = Delivery { run, export, key, paths };
        let (count, reason) = match delivery.copy_cached()? {
            Lookup::Hit(blobs) => (blobs.len(), None),
            miss => (delivery.make(frames.take())?, Some(miss.reason().into())),
        };
        delivery.add_style()?;
        report.exports.push(outcome(export, reason, started.elapsed()));
        report.files.extend(delivery.paths.into_iter().take(count));
    }
    // Only now: an export may have found a layer damaged, and rerun its step.
    Ok(Report { steps: run.outcomes(), ..report })
}

fn outcome(export: &Export, reason: Option<String>, time: Duration) -> Outcome {
    Outcome { name: export.file().display().to_string(), stage: None, reason, time }
}

/// Checks the run, and those `exports` that are `due`.
fn check_memory(run: &Run, exports: &[Export], due: fn(&Export) -> bool) -> Result<()> {
    let kept: BTreeSet<_> = exports.iter().flat_map(Export::inputs).collect();
    run.keep(kept.iter().copied())?;
    exports
        .iter()
        .filter(|export| due(export))
        .try_for_each(|export| check_size(run, export, kept.len()))
}

fn check_size(run: &Run, export: &Export, layers: usize) -> Result<()> {
    let cells = run.pipeline().steps[export.selection.step].output_grid.cells();
    Ok(memory::check(&export.request, export.format.extent, &export.window(run)?, cells, layers)?)
}

/// The frames of each time-lapse that is not cached. They come first, so that no step runs twice.
fn record_films(run: &Run, exports: &[Export]) -> Result<Vec<Option<Vec<Canvas>>>> {
    let filmed_step =
        |export: &Export| (export.format.extent == Extent::Frames).then_some(export.selection.step);
    let mut films = vec![None; exports.len()];
    for step in exports.iter().filter_map(filmed_step).collect::<BTreeSet<_>>() {
        run.settle_inputs(step)?;
        let mut indices = Vec::new();
        let mut shots = Vec::new();
        for (index, export) in
            exports.iter().enumerate().filter(|one| filmed_step(one.1) == Some(step))
        {
            check_size(run, export, 0)?;
            if !matches!(export.key(run).map(|key| run.cache().lookup(&key)), Some(Lookup::Hit(_)))
            {
                indices.push(index);
                shots.push((export.window(run)?.view, &export.request.options));
            }
        }
        if !shots.is_empty() {
            for (index, frames) in indices.into_iter().zip(film::record(run, step, shots)?) {
                films[index] = Some(frames);
            }
        }
    }
    Ok(films)
}

/// One export on its way.
struct Delivery<'a> {
    run: &'a Run,
    export: &'a Export,
    key: Hash,
    /// Of each file that it may have.
    paths: Vec<PathBuf>,
}

impl Delivery<'_> {
    fn copy_cached(&self) -> Result<Lookup> {
        let cache = self.run.cache();
        let lookup = cache.lookup(&self.key);
        let Lookup::Hit(blobs) = &lookup else { return Ok(lookup) };
        for (path, blob) in self.paths.iter().zip(blobs) {
            // Leaving an equal file alone spares whatever has it open a reload.
            let in_place = || {
                fs::metadata(path).is_ok_and(|facts| facts.len() == blob.size)
                    && File::open(path)
                        .and_then(|file| Blob::of_file(&file))
                        .is_ok_and(|found| found == *blob)
            };
            match parallel::join(|| cache.open(blob), in_place) {
                (Err(miss), _) => return Ok(miss),
                (Ok(_), true) => {}
                (Ok(mut cached), false) => {
                    let copy = |mut file: &File| io::copy(&mut cached, &mut file).map(drop);
                    put_in_place(path, self.export.format.is_irreplaceable, copy)?
                }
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
        let job = &Job { frames, ..export.job(run)? };
        run.begin(&export.file().display().to_string())?;
        let blobs = match export.format.files {
            Files::One(write) => vec![self.put(0, |out| write(job, out))?.1],
            Files::WithSidecar(write) => {
                let (sidecar, blob) = self.put(0, |out| write(job, out))?;
                vec![blob, self.put(1, |out| out.write_all(&sidecar))?.1]
            }
            Files::Numbered(write) => {
                let put = |number| Ok(self.put(number, |out| write(job, number, out))?.1);
                (0..job.frames.len()).map(put).collect::<Result<_>>()?
            }
        };
        if let Some(stored) = blobs.iter().copied().collect::<Option<Vec<_>>>() {
            run.cache().keep_entry(&self.key, &stored);
        }
        Ok(blobs.len())
    }

    /// Writes one of its files, and stores a copy if it can.
    fn put<T>(
        &self,
        part: usize,
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<(T, Option<Blob>)> {
        put_in_place(&self.paths[part], self.export.format.is_irreplaceable, |file| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            Ok((write(&mut out)?, self.run.cache().keep_file(out.into_inner()?)))
        })
    }

    fn add_style(&self) -> Result<()> {
        let steps = &self.run.pipeline().steps;
        let layer = self.export.selection.layers.first().map(|&layer| &steps.info(layer).name);
        let Some((extension, style)) = layer.and_then(|name| (self.export.format.style)(name))
        else {
            return Ok(());
        };
        let path = self.paths[0].with_extension(extension);
        // One that is there already may be the user's own.
        if path.exists() {
            Ok(())
        } else {
            put_in_place(&path, false, |mut file| file.write_all(&style))
        }
    }
}
