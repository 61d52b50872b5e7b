//! Runs a pipeline: finds what the cache has, and computes the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use hexterra_grid::{Grid, GridSpec, parallel};
use hexterra_pipeline::{LayerId, Pipeline, Steps};
use hexterra_stage::{Context, Error, Inputs, Layer, Layers, Result, Seed, Value};
use hexterra_store::{Blob, Hash};

use crate::ahead::Ahead;
use crate::cache::{Cache, CacheSettings, Lookup};
use crate::checkpoints::Cached;
use crate::observer::{Audience, Camera, Observer, Outcome};
use crate::outputs::{blame, declared_values};
use crate::recipe::Recipe;
use crate::revision::Revision;
use crate::{lock, memory};

/// The first thread may be left waiting for one, so it takes two to be sure of two steps at once.
const HELPERS: usize = 2;
/// A larger world has one step at a time, since the estimate of its memory counts on that.
const MOST_CELLS_AHEAD: u64 = 1_500_000;

/// The work on one pipeline. It settles only the steps that are asked for, and those that they need.
///
/// Several threads may share it, and no step runs twice for that. They wait for one another, so
/// they must not be jobs of the pool on which the stages run.
pub struct Run {
    pipeline: Pipeline,
    cache: Cache,
    observer: Arc<dyn Observer>,
    /// Held while a step runs. Whoever holds one waits only for earlier ones.
    turns: Vec<Mutex<()>>,
    state: Mutex<State>,
    grids: Mutex<Vec<Arc<Grid>>>,
    revision: Option<Revision>,
}

#[derive(Default)]
struct State {
    /// For each step that is settled: how, and the names of its outputs' contents.
    settled: BTreeMap<usize, (Outcome, Vec<Blob>)>,
    /// The layers that are in memory.
    held: BTreeMap<LayerId, Value>,
    /// Those that stay there once no step needs them.
    kept: BTreeSet<LayerId>,
    /// Layers of an earlier run, by their contents. Once every step is settled, only those that are its own too.
    inherited: Vec<(Blob, Value)>,
    /// The notes of each step that was computed ahead, until the observer hears of it.
    untold: BTreeMap<usize, Vec<String>>,
    /// The steps that the observer has heard begin.
    begun: BTreeSet<usize>,
}

fn is_output(settled: &BTreeMap<usize, (Outcome, Vec<Blob>)>, blob: &Blob) -> bool {
    settled.values().any(|step| step.1.contains(blob))
}

impl Run {
    /// Passes on the pipeline's warnings, and does no work yet.
    pub fn new(
        pipeline: Pipeline,
        cache: Option<CacheSettings>,
        observer: Arc<dyn Observer>,
    ) -> Self {
        pipeline.warnings.iter().for_each(|warning| observer.warning(warning));
        Self {
            turns: pipeline.steps.iter().map(|_| Mutex::default()).collect(),
            pipeline,
            cache: Cache::new(cache, observer.clone()),
            observer,
            state: Mutex::default(),
            grids: Mutex::default(),
            revision: None,
        }
    }

    /// The same as one of a series, with the grids, the layers and the steps' parts that the `earlier` has in
    /// memory, so that it need not make or load those again.
    pub fn after(self, earlier: Option<&Self>) -> Self {
        let revision = earlier.and_then(|earlier| earlier.revision.as_ref());
        let revision = Some(revision.map(|it| it.next(&self.pipeline.steps)).unwrap_or_default());
        let Some(earlier) = earlier else { return Self { revision, ..self } };
        let is_used = |grid: &&Arc<Grid>| {
            self.pipeline.steps.iter().any(|step| step.output_grid == grid.spec())
        };
        let grids = Vec::from_iter(lock(&earlier.grids).iter().filter(is_used).cloned());
        let State { settled, held, inherited, .. } = &*lock(&earlier.state);
        let own = held
            .iter()
            .filter_map(|(id, value)| Some((settled.get(&id.step)?.1[id.output], value.clone())));
        let is_unread = |one: &&(Blob, Value)| {
            is_output(settled, &one.0) && own.clone().all(|held| held.0 != one.0)
        };
        let inherited = own.clone().chain(inherited.iter().filter(is_unread).cloned()).collect();
        Self {
            revision,
            grids: grids.into(),
            state: State { inherited, ..State::default() }.into(),
            ..self
        }
    }

    /// What is being run.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// For whatever else is made from its layers.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Whoever watches it.
    pub fn observer(&self) -> &Arc<dyn Observer> {
        &self.observer
    }

    /// Says that `layers` will be asked for, and refuses if the machine's memory cannot hold the run.
    pub fn keep(&self, layers: impl IntoIterator<Item = LayerId>) -> Result<()> {
        let mut state = lock(&self.state);
        state.kept.extend(layers);
        Ok(memory::check(&self.pipeline, &state.kept)?)
    }

    /// Finds in the cache, or computes, each of `steps` and all that they need.
    pub fn settle(&self, steps: impl IntoIterator<Item = usize>) -> Result<()> {
        self.settle_and(steps, || {})
    }

    /// The same, and calls `between` before each.
    pub fn settle_and(
        &self,
        steps: impl IntoIterator<Item = usize>,
        mut between: impl FnMut(),
    ) -> Result<()> {
        let mut needed = BTreeSet::from_iter(steps);
        for (index, step) in self.pipeline.steps.iter().enumerate().rev() {
            if needed.contains(&index) {
                needed.extend(step.wired().map(|(_, input)| input.step));
            }
        }
        needed.retain(|&index| !self.is_settled(index));
        if !needed.is_empty() {
            self.keep([])?;
        }
        let is_small =
            |index: &usize| self.pipeline.steps[*index].output_grid.cells() <= MOST_CELLS_AHEAD;
        let ahead = Ahead::new(needed.clone());
        thread::scope(|scope| {
            let _guard = ahead.guard();
            let mut wants_helpers =
                needed.len().min(parallel::threads()) > 1 && needed.iter().all(is_small);
            needed.iter().try_for_each(|&index| {
                between();
                if wants_helpers && self.is_missing(index) {
                    wants_helpers = false;
                    for _ in 0..HELPERS {
                        scope.spawn(|| self.work_ahead(&ahead));
                    }
                }
                if !ahead.come_to(index) {
                    self.begin_step(index)?;
                }
                self.settle_one(index, None)
            })
        })
    }

    /// Settles every step.
    pub fn settle_all(&self) -> Result<()> {
        self.settle(0..self.pipeline.steps.len())
    }

    /// Settles the steps that a step reads from, so that it has a [key](Self::key).
    pub fn settle_inputs(&self, index: usize) -> Result<()> {
        self.settle(self.pipeline.steps[index].wired().map(|(_, input)| input.step))
    }

    /// Runs a step before `camera`, even if it is cached.
    pub fn film(&self, index: usize, camera: &dyn Camera) -> Result<()> {
        self.settle_inputs(index)?;
        self.settle_one(index, Some(camera))
    }

    /// A layer from memory or from the cache, or else computed.
    pub fn layer(&self, id: LayerId) -> Result<Layer> {
        Ok(self.layers(&[id])?.0.remove(0))
    }

    /// Several, in that order.
    pub fn layers(&self, ids: &[LayerId]) -> Result<Layers> {
        lock(&self.state).kept.extend(ids);
        self.settle(ids.iter().map(|id| id.step))?;
        let layer = |&id: &LayerId| {
            Ok(Layer { info: self.pipeline.steps.info(id).clone(), value: self.value(id)? })
        };
        ids.iter().map(layer).collect::<Result<_>>().map(Layers)
    }

    /// The grid of a step's outputs.
    pub fn grid_of(&self, index: usize) -> Arc<Grid> {
        self.grid(self.pipeline.steps[index].output_grid)
    }

    /// What became of the steps that are settled, in order.
    pub fn outcomes(&self) -> Vec<Outcome> {
        lock(&self.state).settled.values().map(|(outcome, _)| outcome.clone()).collect()
    }

    /// The names of the contents of `layers`, if their steps are settled.
    pub fn contents(&self, layers: impl IntoIterator<Item = LayerId>) -> Option<Vec<Blob>> {
        let state = lock(&self.state);
        layers.into_iter().map(|id| Some(state.settled.get(&id.step)?.1[id.output])).collect()
    }

    /// All that a step's result depends on, if the steps that it reads from are settled.
    pub fn key(&self, index: usize) -> Option<Hash> {
        self.recipe(index).map(|recipe| recipe.key())
    }

    /// Tells the observer that some work has begun, and fails if the run is cancelled.
    pub fn begin(&self, name: &str) -> Result<()> {
        self.observer.started(name);
        if self.observer.proceed(0.0) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// Whether a step has been found or computed.
    pub fn is_settled(&self, index: usize) -> bool {
        lock(&self.state).settled.contains_key(&index)
    }

    pub(crate) fn mark_settled(&self, index: usize, outcome: Outcome, blobs: Vec<Blob>) {
        lock(&self.state).settled.insert(index, (outcome, blobs));
    }

    pub(crate) fn recipe(&self, index: usize) -> Option<Recipe> {
        let step = &self.pipeline.steps[index];
        let inputs = self.contents(step.wired().map(|input| input.1))?;
        Some(Recipe::new(step, self.pipeline.seed, &inputs))
    }

    /// Several threads may come to a step while it runs, and only the first tells of it.
    fn begin_step(&self, index: usize) -> Result<()> {
        if lock(&self.state).begun.insert(index) {
            self.observer.started(&self.pipeline.steps[index].name);
        }
        if self.observer.proceed(0.0) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// Whether a step is ready to run, and has no entry in the cache.
    fn is_missing(&self, index: usize) -> bool {
        self.key(index).is_some_and(|key| !self.cache.has(&key))
    }

    /// A step that fails here is left for the first thread, which meets the same failure in its turn.
    fn work_ahead(&self, ahead: &Ahead) {
        while let Some(index) = ahead.take(|index| self.is_missing(index)) {
            let _turn = lock(&self.turns[index]);
            let Some(recipe) = self.recipe(index).filter(|_| !self.is_settled(index)) else {
                continue;
            };
            let miss = self.cache.lookup(&recipe.key());
            if matches!(miss, Lookup::Hit(_)) {
                continue;
            }
            let reason =
                self.cache.explain(&miss, &self.pipeline, &self.pipeline.steps[index], &recipe);
            let proceed = |done: f64| ahead.goes_on(index, || self.observer.proceed(done));
            if let Ok((_, notes)) =
                self.compute_before(Audience { proceed: &proceed, camera: None }, index, reason)
            {
                lock(&self.state).untold.insert(index, notes);
            }
        }
    }

    fn settle_one(&self, index: usize, camera: Option<&dyn Camera>) -> Result<()> {
        const FILMING: &str = "recording its frames";
        let _turn = lock(&self.turns[index]);
        let untold = lock(&self.state).untold.remove(&index);
        if self.is_settled(index) && untold.is_none() {
            return camera
                .map_or(Ok(()), |_| self.compute(index, FILMING.into(), camera).map(drop));
        }
        let started = Instant::now();
        let step = &self.pipeline.steps[index];
        let tell = |notes: Vec<String>| {
            notes.iter().for_each(|note| self.observer.note(&format!("{}: {note}", step.name)))
        };
        tell((step.stage.remarks)(&step.settings));
        let recipe = self.recipe(index).expect("steps are settled in order");
        let key = recipe.key();
        let find = || {
            Ok::<_, Error>(match self.cache.lookup(&key) {
                Lookup::Hit(blobs) if camera.is_none() => {
                    tracing::info!(step = step.name, "cached");
                    self.cache.touch(&key, &blobs);
                    let notes = self.cache.notes(&blobs[step.outputs.len()..]).unwrap_or_default();
                    self.mark_settled(
                        index,
                        Outcome::of_step(step, None, started.elapsed()),
                        blobs,
                    );
                    notes
                }
                Lookup::Hit(_) => self.compute(index, FILMING.into(), camera)?.1,
                miss => {
                    let reason = self.cache.explain(&miss, &self.pipeline, step, &recipe);
                    self.compute(index, reason, camera)?.1
                }
            })
        };
        tell(untold.map_or_else(find, Ok)?);
        self.cache.remember(&self.pipeline, step, &recipe);
        self.release();
        let outcome = lock(&self.state).settled[&index].0.clone();
        self.observer.finished(&outcome);
        Ok(())
    }

    /// Drops the layers that are not kept, and that no step has yet to read.
    fn release(&self) {
        let State { settled, held, kept, inherited, .. } = &mut *lock(&self.state);
        inherited
            .retain(|one| settled.len() < self.pipeline.steps.len() || is_output(settled, &one.0));
        let waiting = self.pipeline.steps.iter().enumerate();
        let waiting = waiting.filter(|(index, _)| !settled.contains_key(index));
        let unread: BTreeSet<_> =
            waiting.flat_map(|(_, step)| step.wired()).map(|input| input.1).collect();
        held.retain(|id, _| kept.contains(id) || unread.contains(id));
    }

    /// Returns the step's outputs and its notes. The caller has its turn.
    fn compute(
        &self,
        index: usize,
        reason: String,
        camera: Option<&dyn Camera>,
    ) -> Result<(Vec<Value>, Vec<String>)> {
        self.begin_step(index)?;
        self.compute_before(
            Audience { proceed: &|done| self.observer.proceed(done), camera },
            index,
            reason,
        )
    }

    fn compute_before(
        &self,
        audience: Audience<'_>,
        index: usize,
        reason: String,
    ) -> Result<(Vec<Value>, Vec<String>)> {
        let step = &self.pipeline.steps[index];
        let mut inputs = Inputs::default();
        for (name, id) in &step.inputs {
            inputs.0.push((name.clone(), id.map(|id| self.value(id)).transpose()?));
        }

        let _span = tracing::info_span!("step", name = step.name).entered();
        tracing::info!(reason, "computing");
        let started = Instant::now();
        let grid = self.grid(step.grid);
        let seed = match step.stage.seeded {
            true => Seed::new(self.pipeline.seed, &step.name),
            false => Seed::default(),
        };
        let recipe = self.recipe(index).expect("its inputs were just read");
        let key = recipe.key();
        let parts = self.revision.as_ref().map(|revision| revision.parts(step, &recipe));
        let cached =
            Cached { cache: &self.cache, key: recipe.key_of_checkpoints(), cells: grid.cells() };
        let mut context = Context::new(&grid, seed).watched_by(&audience);
        context.checkpoints = self.cache.is_on().then_some(&cached);
        context.earlier_parts = parts.as_deref();
        let (values, notes) =
            parallel::busy(|| (step.stage.run)(&step.settings, &inputs, &context))
                .and_then(|outputs| Ok((declared_values(step, &outputs)?, outputs.notes)))
                .map_err(|error| blame(step, error))?;

        let blobs = self.cache.keep_outputs(&key, &values, &notes);
        let read = inputs.0.iter().filter_map(|input| input.1.as_ref());
        let cells: usize = read.chain(&values).filter_map(Value::cells).sum();
        tracing::info!(bytes = cells * size_of::<f32>(), "moved");
        let ids = (0..).map(|output| LayerId { step: index, output });
        lock(&self.state).held.extend(ids.zip(values.clone()));
        self.mark_settled(index, Outcome::of_step(step, Some(reason), started.elapsed()), blobs);
        Ok((values, notes))
    }

    /// A layer of a settled step. If the cache has lost it after all, the step is run again.
    fn value(&self, id: LayerId) -> Result<Value> {
        let held = || lock(&self.state).held.get(&id).cloned();
        if let Some(value) = held() {
            return Ok(value);
        }
        let _turn = lock(&self.turns[id.step]);
        let blob = self.contents([id]).expect("the step is settled")[0];
        let form = self.pipeline.steps.info(id).form;
        let cells = self.pipeline.steps[id.step].output_grid.cells() as usize;
        let is_it = |one: &&(Blob, Value)| one.0 == blob && one.1.form() == form;
        let inherited = || lock(&self.state).inherited.iter().find(is_it).map(|one| one.1.clone());
        match held().or_else(inherited).map_or_else(|| self.cache.load(&blob, form, cells), Ok) {
            Ok(value) => Ok(lock(&self.state).held.entry(id).or_insert(value).clone()),
            Err(miss) => Ok(self.compute(id.step, miss.reason().into(), None)?.0.remove(id.output)),
        }
    }

    /// Built when first needed, so that a run of hits builds none.
    fn grid(&self, spec: GridSpec) -> Arc<Grid> {
        let mut grids = lock(&self.grids);
        if let Some(grid) = grids.iter().find(|grid| grid.spec() == spec) {
            return grid.clone();
        }
        let _span = tracing::info_span!("grid", cells = spec.cells()).entered();
        grids.push(Arc::new(Grid::new(spec)));
        grids[grids.len() - 1].clone()
    }
}
