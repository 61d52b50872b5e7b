//! Has a run settle what some exports need, and has each delivered.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use hexterra_engine::memory::{at_rest, excess};
use hexterra_engine::{Lookup, Outcome, Run};
use hexterra_grid::parallel;
use hexterra_render::Canvas;
use hexterra_stage::Result;

use crate::delivery::Delivery;
use crate::window::Extent;
use crate::{Export, LastLandscape, film, memory, place};

/// Exports that need more than this together keep all cores busy alone.
const SIDE_BY_SIDE_BYTES: f64 = 4e8;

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
        export.outcome(reason, Duration::ZERO)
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
        place::spare(&run.pipeline().files, export.parts().map(|part| folder.join(part)))?;
        place::prepare(&folder.join(export.file()))?;
    }
    let films = record_films(run, exports)?;
    check_memory(run, exports, |export| export.placement.is_some())?;
    let cells = run.pipeline().final_grid().cells();
    let mut report = Report { cells, steps: Vec::new(), exports: Vec::new(), files: Vec::new() };
    let orders = Vec::from_iter(exports.iter().zip(films));
    let delivered = if fit_side_by_side(run, exports)? {
        deliver_early(run, steps, orders, folder)?
    } else {
        run.settle(steps)?;
        let has_run = OnceLock::from(true);
        let mut landscape = LastLandscape::default();
        let deliver = |(export, frames): (&Export, _)| {
            // Its estimate of memory leaves no room for the ground.
            if !export.selection.is_close {
                landscape = LastLandscape::default();
            }
            Delivery::new(run, export, folder, &has_run, &landscape).complete(frames)
        };
        orders.into_iter().map(deliver).collect::<Result<_>>()?
    };
    for (outcome, files) in delivered {
        report.exports.push(outcome);
        report.files.extend(files);
    }
    // Only now: an export may have found a layer damaged, and rerun its step.
    Ok(Report { steps: run.outcomes(), ..report })
}

/// Makes each export as soon as its own steps are settled, while the rest of `steps` run.
fn deliver_early(
    run: &Run,
    steps: impl IntoIterator<Item = usize>,
    orders: Vec<(&Export, Option<Vec<Canvas>>)>,
    folder: &Path,
) -> Result<Vec<(Outcome, Vec<PathBuf>)>> {
    let has_run = &OnceLock::new();
    let landscape = &LastLandscape::default();
    // Not on the pool, since they may wait for one another's layers.
    thread::scope(|scope| {
        let mut waiting = Vec::from_iter(orders.into_iter().enumerate());
        let mut threads = BTreeMap::new();
        let mut start = || {
            let ready = waiting
                .extract_if(.., |(_, order)| order.0.steps().all(|step| run.is_settled(step)));
            for (index, (export, frames)) in ready {
                threads.insert(
                    index,
                    scope.spawn(move || {
                        Delivery::new(run, export, folder, has_run, landscape).complete(frames)
                    }),
                );
            }
        };
        let settled = catch_unwind(AssertUnwindSafe(|| run.settle_and(steps, &mut start)));
        has_run.get_or_init(|| matches!(settled, Ok(Ok(()))));
        settled.unwrap_or_else(|panic| resume_unwind(panic))?;
        start();
        threads
            .into_values()
            .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    })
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
    Ok(memory::check(export, &export.window(run)?, cells, layers)?)
}

/// Whether to make `exports` all at once, so that one has the cores while another is being written.
fn fit_side_by_side(run: &Run, exports: &[Export]) -> Result<bool> {
    let mut need = 0.0;
    let mut cells = 0;
    for export in exports {
        cells = cells.max(run.pipeline().steps[export.selection.step].output_grid.cells());
        need += memory::need(export, &export.window(run)?, cells);
    }
    let layers = exports.iter().flat_map(Export::inputs).count();
    Ok(exports.len().min(parallel::threads()) > 1
        && need < SIDE_BY_SIDE_BYTES
        && excess(at_rest(cells as f64, layers) + need).is_none())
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
