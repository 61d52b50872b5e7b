//! What a run tells those who watch it, while it goes and when it ends.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Export, Pipeline, Step};

/// Watches a run.
pub trait Observer: Send + Sync {
    /// Work on a step or an export has begun.
    fn started(&self, _name: &str) {}

    /// Hears what share of that work is done, and answers whether to go on.
    fn proceed(&self, _done: f64) -> bool {
        true
    }

    /// A step has been found in the cache, or computed.
    fn finished(&self, _outcome: &Outcome) {}

    /// Something was assumed that the user may want to correct.
    fn note(&self, message: &str) {
        tracing::info!("{message}");
    }

    /// Something went wrong that the run gets past.
    fn warning(&self, message: &str) {
        tracing::warn!("{message}");
    }
}

/// Shows nothing, and leaves warnings to `tracing`.
pub struct Silent;

impl Observer for Silent {}

/// What became of a step or an export, or in a plan what would.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The step's name, or the export's file.
    pub name: String,
    /// The step's stage. An export has none.
    pub stage: Option<&'static str>,
    /// Why it had to be computed. `None` if it was cached.
    pub reason: Option<String>,
    /// How long it took.
    pub time: Duration,
}

impl Outcome {
    pub(super) fn of_step(step: &Step, reason: Option<String>, time: Duration) -> Self {
        Self { name: step.name.clone(), stage: Some(step.stage.name), reason, time }
    }

    pub(super) fn of_export(export: &Export, reason: Option<String>, time: Duration) -> Self {
        Self { name: export.file.display().to_string(), stage: None, reason, time }
    }
}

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

impl Report {
    pub(super) fn new(pipeline: &Pipeline) -> Self {
        let cells = pipeline.steps.last().map_or(pipeline.grid, |step| step.output.grid).cells();
        Self { cells, steps: vec![], exports: vec![], files: vec![] }
    }
}
