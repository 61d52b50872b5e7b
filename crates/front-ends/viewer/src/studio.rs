//! What the page, the worker and the files share.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use hexterra_engine::{CacheSettings, Run, Silent, lock};
use hexterra_pipeline::{Pipeline, Stamps};
use hexterra_stage::{Error, Mistake, Provenance, Result};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::controls::Description;
use crate::document::{Checked, Document};
use crate::history::Way;
use crate::version::Edit;
use crate::world::Grown;

pub struct Studio {
    /// Taken before `state` by whoever needs both.
    document: Mutex<Document>,
    state: Mutex<State>,
    /// Hears of every change of `state`.
    changed: Condvar,
    /// Counts the changes of `state`.
    pub version: watch::Sender<u64>,
    pub cache: CacheSettings,
}

pub struct State {
    /// Counts the pipelines that have been asked for.
    pub revision: u64,
    pub pipeline: Pipeline,
    /// Both are of that.
    provenance: Provenance,
    description: Arc<Description>,
    /// Of this revision's full run, by step.
    pub progress: BTreeMap<String, Progress>,
    /// Why that run stopped.
    pub failure: Option<String>,
    pub notes: Vec<String>,
    /// Why the file cannot be used, since an editor last saved it.
    file_problem: Option<String>,
    /// What became of an unsaved change that the file no longer allows.
    notice: Option<String>,
    /// The share that is recorded of the time-lapse in the making.
    pub filmed: Option<f64>,
    /// The newest world, which may be a draft, and the full one from before the last change.
    pub current: Option<Arc<Grown>>,
    pub before: Option<Arc<Grown>>,
    /// The layer of which a picture was last asked for.
    pub watched: String,
    /// The latest revision of which one has been drawn.
    pictured: u64,
}

impl State {
    /// That of its worlds which is newest and no draft.
    pub fn latest_full(&self) -> Option<Arc<Grown>> {
        [&self.current, &self.before].into_iter().flatten().find(|world| !world.is_draft()).cloned()
    }
}

/// All that the page shows.
#[derive(Serialize)]
pub struct Shown {
    pipeline: Arc<RawValue>,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Clone, Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Progress {
    Running { done: f64 },
    Cached { seconds: f64 },
    Ran { seconds: f64, reason: String },
    Failed,
}

/// An error without its place in a file, which the page does not show.
pub fn sentence(error: &Error) -> String {
    match error {
        Error::Mistake(mistake) => {
            format!("{}; {}", mistake.problem, mistake.remedy)
        }
        other => other.to_string(),
    }
}

impl Studio {
    pub fn new(document: Document, checked: Checked, cache: CacheSettings) -> Self {
        let state = State {
            watched: checked.pipeline.catalogue.heights.into(),
            pictured: 0,
            revision: 1,
            pipeline: checked.pipeline.clone(),
            provenance: checked.pipeline.provenance(),
            description: Description::of(checked),
            progress: BTreeMap::new(),
            failure: None,
            notes: Vec::new(),
            file_problem: None,
            notice: None,
            filmed: None,
            current: None,
            before: None,
        };
        Self {
            document: document.into(),
            state: state.into(),
            changed: Condvar::new(),
            version: watch::Sender::new(1),
            cache,
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Another run of the newest pipeline, for work that takes memory only while it lasts.
    pub fn side_run(&self) -> Run {
        self.run_of(&self.state().pipeline)
    }

    fn run_of(&self, pipeline: &Pipeline) -> Run {
        Run::new(pipeline.clone(), Some(self.cache.clone()), Arc::new(Silent))
    }

    /// Changes the state, and tells the page.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        self.version.send_modify(|version| *version += 1);
        self.changed.notify_all();
    }

    /// Waits for a pipeline later than the revision `done`.
    pub fn next_revision(&self, done: u64) -> (u64, Pipeline) {
        let state = self
            .changed
            .wait_while(self.state(), |state| state.revision == done)
            .unwrap_or_else(PoisonError::into_inner);
        (state.revision, state.pipeline.clone())
    }

    /// Notes that a picture of `world` has been drawn. That is no news to the page.
    pub fn note_picture(&self, world: &Grown) {
        let mut state = self.state();
        state.pictured = state.pictured.max(world.revision);
        self.changed.notify_all();
    }

    /// Waits for one of `revision` for `at_most` so long, unless that is outdated first.
    pub fn wait_for_a_picture(&self, revision: u64, at_most: Duration) {
        let is_due = |state: &mut State| state.revision == revision && state.pictured < revision;
        drop(self.changed.wait_timeout_while(self.state(), at_most, is_due));
    }

    pub fn describe(&self) -> Shown {
        let state = self.state();
        let [current, before] = [&state.current, &state.before].map(|world| {
            world
                .as_ref()
                .map(|world| json!({ "revision": world.revision, "draft": world.is_draft() }))
        });
        let rest = json!({
            "version": *self.version.borrow(), "revision": state.revision,
            "progress": state.progress, "failure": state.failure, "fileProblem": state.file_problem, "notes": state.notes,
            "current": current, "before": before, "notice": state.notice, "filmed": state.filmed,
        });
        let description = state.description.clone();
        drop(state);
        Shown { pipeline: description.text(), rest }
    }

    /// One that `continues` the last, as in the drag of a slider, keeps the same world as "before".
    pub fn change(&self, edit: Edit, continues: bool) -> Result<()> {
        let mut document = lock(&self.document);
        let pipeline = self.state().pipeline.clone();
        self.accept(document.change(edit, &pipeline, continues)?, continues, false);
        Ok(())
    }

    /// Undoes or redoes.
    pub fn travel(&self, way: Way) -> Result<()> {
        let mut document = lock(&self.document);
        self.accept(document.travel(way)?, false, false);
        Ok(())
    }

    /// It waits until the pipeline is seen to run.
    pub fn save(&self) -> Result<()> {
        let mut document = lock(&self.document);
        let checked = document.prepare_to_save()?;
        let has_changes = !checked.unsaved.is_empty();
        let refuse = |why: String| {
            Mistake::new(format!("not saved, since it does not run: {why}"), "mend or undo that")
        };
        if let Some(notice) = &checked.notice {
            let refusal =
                Mistake::new(format!("not saved. {notice}"), "save again to keep the rest");
            self.accept(checked, false, true);
            return Err(refusal.into());
        }
        self.accept(checked, false, true);
        if has_changes {
            self.side_run().keep([]).map_err(|error| refuse(sentence(&error)))?;
            let is_open = |state: &mut State| {
                state.failure.is_none()
                    && state
                        .current
                        .as_ref()
                        .is_none_or(|world| world.revision != state.revision || world.is_draft())
            };
            let state = self
                .changed
                .wait_while(self.state(), is_open)
                .unwrap_or_else(PoisonError::into_inner);
            state.failure.clone().map_or(Ok(()), |failure| Err(refuse(failure)))?;
        }
        self.accept(document.save()?, false, true);
        Ok(())
    }

    /// Takes in every change to the pipeline's file, its bases and the files that they name, for ever.
    pub fn follow_files(&self) {
        loop {
            thread::sleep(Stamps::INTERVAL);
            let stamps = lock(&self.document).stamps();
            if stamps.iter().any(|stamps| stamps.changed().is_some()) {
                let mut document = lock(&self.document);
                match document.reload() {
                    Ok(checked) => self.accept(checked, false, true),
                    Err(mistake) => {
                        self.update(|state| state.file_problem = Some(mistake.to_string()))
                    }
                }
            }
        }
    }

    fn accept(&self, checked: Checked, continues: bool, file_is_good: bool) {
        let provenance = checked.pipeline.provenance();
        self.update(|state| {
            state.file_problem.take_if(|_| file_is_good);
            let is_other = provenance != state.provenance;
            if is_other || checked.notice.is_some() {
                state.notice = checked.notice.clone();
            }
            if is_other && !continues && state.failure.is_none() {
                let is_it =
                    |world: &&Arc<Grown>| world.revision == state.revision && !world.is_draft();
                // One that was not finished is grown when it is looked at.
                let unfinished =
                    || Arc::new(Grown::new(state.revision, None, self.run_of(&state.pipeline)));
                state.before =
                    Some(state.current.as_ref().filter(is_it).map_or_else(unfinished, Arc::clone));
            }
            if is_other || state.failure.is_some() {
                (state.revision, state.failure, state.progress, state.notes) =
                    (state.revision + 1, None, BTreeMap::new(), Vec::new());
            }
            state.pipeline = checked.pipeline.clone();
            state.provenance = provenance;
            state.description = Description::of(checked);
        });
    }
}
