//! Runs a pipeline: finds what the cache has, and computes the rest.

mod cache;
mod deliver;
mod memory;
mod plan;
mod recipe;
mod record;
mod report;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use hexterra_grid::{Grid, GridSpec};
use hexterra_render::Canvas;
use hexterra_stage::{Context, Inputs, LayerInfo, Outputs, Seed, Value};
use hexterra_store::Blob;

pub use cache::CacheSettings;
pub use deliver::replace_file;
pub use report::{Observer, Outcome, Report, Silent};

use self::cache::{Cache, Lookup};
use self::recipe::Recipe;
use self::record::{Film, Watcher};
use crate::{Error, Export, LayerId, Mistake, Pipeline, Result, Step};

/// A layer with its grid and its meaning.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see the types")]
pub struct Layer {
    pub grid: Arc<Grid>,
    pub info: LayerInfo,
    pub value: Value,
}

/// The work on one pipeline.
pub struct Run {
    pipeline: Arc<Pipeline>,
    cache: Cache,
    observer: Arc<dyn Observer>,
    /// For each step that is settled: how, and the names of its outputs' contents.
    settled: Vec<Option<(Outcome, Vec<Blob>)>>,
    /// The layers that are in memory.
    held: BTreeMap<LayerId, Value>,
    /// Frames that were recorded and are not yet written, by the export's index.
    films: BTreeMap<usize, Vec<Canvas>>,
    grids: Vec<Arc<Grid>>,
}

impl Run {
    /// Does no work yet.
    pub fn new(
        pipeline: Pipeline,
        cache: Option<CacheSettings>,
        observer: Arc<dyn Observer>,
    ) -> Self {
        Self {
            settled: vec![None; pipeline.steps.len()],
            pipeline: Arc::new(pipeline),
            cache: Cache::new(cache, observer.clone()),
            observer,
            held: BTreeMap::new(),
            films: BTreeMap::new(),
            grids: Vec::new(),
        }
    }

    /// What is being run.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Settles every step, and writes the pipeline's exports within `folder`.
    pub fn everything(&mut self, folder: &Path) -> Result<Report> {
        let pipeline = self.pipeline.clone();
        self.produce(&vec![true; pipeline.steps.len()], &pipeline.exports, folder, &[])
    }

    /// Settles the steps that `export` needs, and writes it.
    pub fn export(&mut self, export: &Export) -> Result<Report> {
        let steps =
            self.leading_to(export.layers.iter().map(|layer| layer.step).chain([export.step]));
        self.produce(&steps, std::slice::from_ref(export), Path::new(""), &[])
    }

    /// Settles the steps that `layers` need, and keeps those at hand for [`Self::layer`].
    pub fn prepare(&mut self, layers: &[LayerId]) -> Result<Report> {
        let steps = self.leading_to(layers.iter().map(|layer| layer.step));
        self.produce(&steps, &[], Path::new(""), layers)
    }

    /// A layer from memory or from the cache, or else computed.
    pub fn layer(&mut self, id: LayerId) -> Result<Layer> {
        if self.settled[id.step].is_none() {
            self.prepare(&[id])?;
        }
        let (value, info) = (self.value(id)?, *self.pipeline.info(id));
        Ok(Layer { grid: self.grid(self.pipeline.steps[id.step].output.grid), info, value })
    }

    /// Settles every step, and writes nothing.
    pub fn all_steps(&mut self) -> Result<Report> {
        self.produce(&vec![true; self.pipeline.steps.len()], &[], Path::new(""), &[])
    }

    /// The layers that `export` is made from, for [`Export::draw`].
    pub fn layers_of(&mut self, export: &Export) -> Result<Vec<Layer>> {
        export.layers.iter().map(|&id| self.layer(id)).collect()
    }

    /// Runs the step of a time-lapse `export`, and returns its frames.
    pub fn film(&mut self, export: &Export) -> Result<Vec<Canvas>> {
        let inputs: Vec<LayerId> =
            self.pipeline.steps[export.step].inputs.iter().map(|input| input.1).collect();
        self.prepare(&inputs)?;
        self.compute(export.step, "recording its frames".into(), &[(0, export)])?;
        Ok(self.films.remove(&0).unwrap_or_default())
    }

    /// Which steps are among `last`, or come before them through their inputs.
    fn leading_to(&self, last: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut needed = vec![false; self.pipeline.steps.len()];
        last.for_each(|step| needed[step] = true);
        for (index, step) in self.pipeline.steps.iter().enumerate().rev() {
            if needed[index] {
                step.inputs.iter().for_each(|(_, input)| needed[input.step] = true);
            }
        }
        needed
    }

    fn produce(
        &mut self,
        needed: &[bool],
        exports: &[Export],
        folder: &Path,
        kept: &[LayerId],
    ) -> Result<Report> {
        let pipeline = self.pipeline.clone();
        let kept = kept.iter().chain(exports.iter().flat_map(|export| &export.layers));
        let kept: Vec<LayerId> = kept.chain(self.held.keys()).copied().collect();
        memory::check(&pipeline, exports, &kept)?;
        exports.iter().try_for_each(|export| deliver::prepare_place(&pipeline, export, folder))?;
        for step in pipeline.steps.iter().filter(|_| self.settled.iter().all(Option::is_none)) {
            (step.stage.remarks)(&step.settings)
                .iter()
                .for_each(|remark| self.observer.note(&format!("{}: {remark}", step.name)));
        }

        for index in (0..needed.len()).filter(|&index| needed[index]) {
            if self.settled[index].is_none() {
                self.settle(index, exports)?;
            }
            self.held
                .retain(|id, _| kept.contains(id) || memory::read_after(&pipeline, index, *id));
        }
        let mut report = Report::new(&pipeline);
        for (index, export) in exports.iter().enumerate() {
            let (outcome, files) = self.deliver(index, export, folder)?;
            report.exports.push(outcome);
            report.files.extend(files);
        }
        // Only now: an export may have found a layer damaged, and rerun its step.
        report.steps = self.settled.iter().flatten().map(|(outcome, _)| outcome.clone()).collect();
        Ok(report)
    }

    /// The names of the contents of `layers`, if their steps are settled.
    fn blobs(&self, layers: impl IntoIterator<Item = LayerId>) -> Option<Vec<Blob>> {
        layers.into_iter().map(|id| Some(self.settled[id.step].as_ref()?.1[id.output])).collect()
    }

    /// `None` until the steps that it reads from are settled.
    fn recipe(&self, index: usize) -> Option<Recipe> {
        let step = &self.pipeline.steps[index];
        Some(Recipe::new(
            step,
            self.pipeline.seed,
            &self.blobs(step.inputs.iter().map(|input| input.1))?,
        ))
    }

    /// Finds a step in the cache, or computes it. Meanwhile it films what `exports` will need.
    fn settle(&mut self, index: usize, exports: &[Export]) -> Result<()> {
        let (pipeline, started) = (self.pipeline.clone(), Instant::now());
        let step = &pipeline.steps[index];
        let recipe = self.recipe(index).expect("steps are settled in order");
        match self.cache.lookup(&recipe.key()) {
            Lookup::Hit(blobs) => {
                tracing::info!(step = step.name, "cached");
                self.cache.touch(&recipe.key(), &blobs);
                self.settled[index] =
                    Some((Outcome::of_step(step, None, started.elapsed()), blobs));
            }
            miss => {
                let reason = self.cache.explain(&miss, &pipeline, step, &recipe);
                let unfilmed = |(_, export): &(usize, &Export)| {
                    export.step == index
                        && export.product.is_time_lapse()
                        && !self.has_export(export)
                };
                let films: Vec<_> = exports.iter().enumerate().filter(unfilmed).collect();
                self.compute(index, reason, &films)?;
            }
        }
        self.cache.remember(&pipeline, step, &recipe);
        self.settled[index].iter().for_each(|(outcome, _)| self.observer.finished(outcome));
        Ok(())
    }

    fn compute(&mut self, index: usize, reason: String, films: &[(usize, &Export)]) -> Result<()> {
        let pipeline = self.pipeline.clone();
        let step = &pipeline.steps[index];
        let mut inputs = Inputs::default();
        for (name, id) in &step.inputs {
            inputs.0.push((name.clone(), self.value(*id)?));
        }

        let _span = tracing::info_span!("step", name = step.name).entered();
        tracing::info!(reason, "computing");
        let started = Instant::now();
        self.begin(&step.name)?;
        let grid = self.grid(step.grid);
        let watcher = Watcher {
            observer: &*self.observer,
            films: films.iter().map(|f| Film::new(f.1, &grid)).collect(),
        };
        let seed =
            if step.stage.seeded { Seed::new(pipeline.seed, &step.name) } else { Seed::default() };
        let outputs = (step.stage.run)(
            &step.settings,
            &inputs,
            &Context::new(&grid, seed).watched_by(&watcher),
        );
        let values = declared_values(step, outputs.map_err(|error| blame(step, error))?)?;
        self.films.extend(
            films.iter().map(|film| film.0).zip(watcher.films.into_iter().map(Film::frames)),
        );

        let key = self.recipe(index).expect("its inputs were just read").key();
        let blobs = self.cache.keep_values(&key, &values);
        self.held.extend(
            values
                .into_iter()
                .enumerate()
                .map(|(output, value)| (LayerId { step: index, output }, value)),
        );
        self.settled[index] =
            Some((Outcome::of_step(step, Some(reason), started.elapsed()), blobs));
        Ok(())
    }

    fn begin(&self, name: &str) -> Result<()> {
        self.observer.started(name);
        if self.observer.proceed(0.0) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// A layer of a settled step. If the cache has lost it after all, the step is run again.
    fn value(&mut self, id: LayerId) -> Result<Value> {
        if !self.held.contains_key(&id) {
            let blob = self.blobs([id]).expect("the step is settled")[0];
            match self.cache.load(&blob, self.pipeline.info(id).form) {
                Ok(value) => drop(self.held.insert(id, value)),
                Err(miss) => self.compute(id.step, miss.reason().into(), &[])?,
            }
        }
        Ok(self.held[&id].clone())
    }

    /// Built when first needed, so that a run of hits builds none.
    fn grid(&mut self, spec: GridSpec) -> Arc<Grid> {
        if let Some(grid) = self.grids.iter().find(|grid| grid.spec() == spec) {
            return grid.clone();
        }
        let grid = tracing::info_span!("grid", cells = spec.cells())
            .in_scope(|| Arc::new(Grid::new(spec)));
        self.grids.push(grid.clone());
        grid
    }
}

fn blame(step: &Step, error: hexterra_stage::Error) -> Error {
    match error {
        hexterra_stage::Error::Cancelled => Error::Cancelled,
        hexterra_stage::Error::Unsuitable(complaint) => {
            Mistake::from(complaint).about(&step.name).at(&step.origin).into()
        }
        fault => Error::Failure(format!("stage `{}` is faulty: {fault}", step.stage.name)),
    }
}

/// A step's outputs in their declared order. Nothing else, and nothing infinite, is let through.
fn declared_values(step: &Step, outputs: Outputs) -> Result<Vec<Value>> {
    let cells = step.output.grid.cells() as usize;
    let find = |info: &LayerInfo| {
        let found = outputs.0.iter().find(|output| output.0 == info.name).map(|output| &output.1);
        match found {
            Some(Value::Reals(reals))
                if !reals.iter().fold(true, |all, real| all & real.is_finite()) =>
            {
                let problem = format!("`{}` grew beyond all bounds", info.name);
                Err(Mistake::new(problem, "use milder parameters")
                    .about(&step.name)
                    .at(&step.origin)
                    .into())
            }
            Some(value)
                if value.form() == info.form
                    && value.cells().is_none_or(|count| count == cells) =>
            {
                Ok(value.clone())
            }
            _ => Err(Error::Failure(format!(
                "stage `{}` is faulty: it wrote no proper `{}`",
                step.stage.name, info.name
            ))),
        }
    };
    step.outputs.iter().map(find).collect()
}
