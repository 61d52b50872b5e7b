//! Grows the newest pipeline: a draft of what is being looked at, and then the full world. Older ones are dropped, not queued.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use hexterra_engine::{Observer, Outcome, Run, Silent, lock};
use hexterra_pipeline::{Pipeline, Steps};
use hexterra_stage::Error;

use crate::studio::{Progress, State, Studio, sentence};
use crate::world::Grown;

const DRAFT_CELLS: u64 = 36_000;
/// A draft is let finish within this time even if it is outdated, so that a drag shows something.
const DRAFT_GRACE: Duration = Duration::from_millis(400);
/// A draft's picture has the cores to itself, if it is asked for and drawn within this time.
const PICTURE_FIRST: Duration = Duration::from_millis(100);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);

pub fn grow_worlds(studio: &Arc<Studio>) {
    let mut done = 0;
    // It has what the next run needs in memory, and is slow to drop, since that prunes the cache.
    let mut cancelled = None;
    loop {
        let pipeline;
        (done, pipeline) = studio.next_revision(done);
        if let Some((draft, last)) = preview(studio, &pipeline) {
            Growth::new(studio, done, draft, Some(last), cancelled.as_ref()).complete(studio);
            studio.wait_for_a_picture(done, PICTURE_FIRST);
        }
        let full = Growth::new(studio, done, pipeline, None, cancelled.take().as_ref());
        cancelled = full.complete(studio);
    }
}

/// The quickest way to show the layer that is being looked at: a pipeline, and the step that makes it.
fn preview(studio: &Studio, pipeline: &Pipeline) -> Option<(Pipeline, usize)> {
    let plan = Run::new(pipeline.clone(), Some(studio.cache.clone()), Arc::new(Silent)).plan();
    let watched = pipeline.steps.layer(&studio.state().watched);
    let last = watched.map_or(plan.len() - 1, |layer| layer.step);
    let missing = Vec::from_iter(plan[..=last].iter().filter(|step| step.reason.is_some()));
    match missing[..] {
        [] => None,
        // Strokes cost little at full size.
        [only] if only.stage == Some(pipeline.catalogue.editor) => Some((pipeline.clone(), last)),
        _ => Some((pipeline.coarsened(DRAFT_CELLS)?, last)),
    }
}

/// One world in the making.
struct Growth {
    run: Run,
    reporter: Arc<Reporter>,
    /// A draft is shown as soon as this step has run.
    last: Option<usize>,
}

impl Growth {
    /// It takes over what the `cancelled` run has in memory, or else the last full world.
    fn new(
        studio: &Arc<Studio>,
        revision: u64,
        pipeline: Pipeline,
        last: Option<usize>,
        cancelled: Option<&Run>,
    ) -> Self {
        let began = Instant::now();
        let reporter = Arc::new(Reporter {
            studio: Arc::downgrade(studio),
            revision,
            is_draft: last.is_some(),
            began,
            step: Mutex::new((String::new(), began)),
            is_over: AtomicBool::new(false),
        });
        let run = Run::new(pipeline, Some(studio.cache.clone()), reporter.clone());
        let full = studio.state().latest_full();
        let earlier = cancelled.or(full.as_ref().map(|world| &world.run));
        Self { run: run.after(earlier), reporter, last }
    }

    /// Shows the world, or why it failed. If it is outdated meanwhile, it gives back its run.
    fn complete(self, studio: &Studio) -> Option<Run> {
        let Self { run, reporter, last } = self;
        let Pipeline { steps, catalogue, .. } = run.pipeline();
        // The next stroke starts from these.
        let editors = steps.iter().filter(|step| step.stage.name == catalogue.editor);
        let kept = run.keep(editors.flat_map(|step| step.wired()).map(|input| input.1));
        match kept.and_then(|()| run.settle(0..=last.unwrap_or(steps.len() - 1))) {
            Ok(()) => {
                let earlier = studio.state().latest_full().filter(|_| last.is_none());
                let world = Grown::new(reporter.revision, last, run);
                let mut world =
                    Some(Arc::new(earlier.as_deref().into_iter().fold(world, Grown::after)));
                // The old one is dropped outside the lock, since that prunes the cache.
                studio.update(|state| std::mem::swap(&mut state.current, &mut world));
            }
            Err(Error::Cancelled) => return Some(run),
            Err(error) => reporter.report(|state| {
                state
                    .progress
                    .values_mut()
                    .filter(|step| matches!(step, Progress::Running { .. }))
                    .for_each(|step| *step = Progress::Failed);
                state.failure = Some(sentence(&error));
            }),
        }
        reporter.is_over.store(true, Relaxed);
        None
    }
}

/// A run of the newest pipeline that tells the page how far its time-lapse has got.
pub fn filming_run(studio: &Arc<Studio>) -> Run {
    let observer = Filming(studio.clone(), Mutex::new(Instant::now()));
    let pipeline = studio.state().pipeline.clone();
    Run::new(pipeline, Some(studio.cache.clone()), Arc::new(observer))
}

/// It holds when its progress was last told.
struct Filming(Arc<Studio>, Mutex<Instant>);

impl Observer for Filming {
    fn proceed(&self, done: f64) -> bool {
        let mut told = lock(&self.1);
        if told.elapsed() > PROGRESS_INTERVAL {
            *told = Instant::now();
            self.0.update(|state| state.filmed = Some(done));
        }
        true
    }
}

impl Drop for Filming {
    fn drop(&mut self) {
        self.0.update(|state| state.filmed = None);
    }
}

/// Tells the page how a full run is going, and stops any run that is outdated.
struct Reporter {
    studio: Weak<Studio>,
    revision: u64,
    is_draft: bool,
    began: Instant,
    /// The step in hand, and when its progress was last told.
    step: Mutex<(String, Instant)>,
    /// A finished world may still compute a layer that the cache has lost.
    is_over: AtomicBool,
}

impl Reporter {
    fn report(&self, change: impl FnOnce(&mut State)) {
        if let Some(studio) =
            self.studio.upgrade().filter(|_| !self.is_draft && !self.is_over.load(Relaxed))
        {
            studio.update(|state| {
                if state.revision == self.revision {
                    change(state);
                }
            });
        }
    }

    fn show(&self, name: &str, progress: Progress) {
        self.report(|state| drop(state.progress.insert(name.into(), progress)));
    }
}

impl Observer for Reporter {
    fn started(&self, name: &str) {
        *lock(&self.step) = (name.into(), Instant::now());
        self.show(name, Progress::Running { done: 0.0 });
    }

    fn proceed(&self, done: f64) -> bool {
        let mut step = lock(&self.step);
        if step.1.elapsed() > PROGRESS_INTERVAL {
            step.1 = Instant::now();
            self.show(&step.0, Progress::Running { done });
        }
        self.is_over.load(Relaxed)
            || (self.is_draft && self.began.elapsed() < DRAFT_GRACE)
            || self.studio.upgrade().is_some_and(|studio| studio.state().revision == self.revision)
    }

    fn finished(&self, outcome: &Outcome) {
        let seconds = outcome.time.as_secs_f64();
        self.show(
            &outcome.name,
            outcome
                .reason
                .clone()
                .map_or(Progress::Cached { seconds }, |reason| Progress::Ran { seconds, reason }),
        );
    }

    fn note(&self, message: &str) {
        self.report(|state| state.notes.push(message.into()));
    }

    fn warning(&self, message: &str) {
        self.note(message);
    }
}
