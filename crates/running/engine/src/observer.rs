//! What a run tells those who watch it, while it goes and when it ends.

use std::time::Duration;

use hexterra_pipeline::Step;
use hexterra_stage::{Monitor, Scene};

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
    pub(crate) fn of_step(step: &Step, reason: Option<String>, time: Duration) -> Self {
        Self { name: step.name.clone(), stage: Some(step.stage.name), reason, time }
    }
}

/// Records a step as it iterates.
pub trait Camera: Sync {
    /// Whether it wants the state after `done` of `total` iterations.
    fn wants(&self, done: u32, total: u32) -> bool;

    /// Takes a frame that it asked for.
    fn take(&self, done: u32, total: u32, scene: &Scene<'_>);
}

/// All who watch one running stage.
pub(crate) struct Audience<'a> {
    /// As [`Observer::proceed`].
    pub proceed: &'a (dyn Fn(f64) -> bool + Sync),
    pub camera: Option<&'a dyn Camera>,
}

impl Monitor for Audience<'_> {
    fn proceed(&self, done: f64) -> bool {
        (self.proceed)(done)
    }

    fn wants_frame(&self, done: u32, total: u32) -> bool {
        self.camera.is_some_and(|camera| camera.wants(done, total))
    }

    fn frame(&self, done: u32, total: u32, scene: &Scene<'_>) {
        self.camera.iter().for_each(|camera| camera.take(done, total, scene));
    }
}
