//! A pipeline: from the text that a user wrote to steps that are known to fit together.

mod canonical;
mod draft;
mod export;
mod files;
mod grid;
mod node;
mod schema;
mod settings;
mod step;

use std::path::PathBuf;

use hexterra_grid::GridSpec;
use hexterra_stage::{Definition, Ground, LayerInfo, Settings};

pub use draft::Draft;
pub(crate) use export::Product;
pub use export::{Export, export_parameters};
pub use grid::{grid_parameters, idle_grid_keys};
pub use schema::schema;

use crate::{Catalogue, Mistake, Origin, did_you_mean};

/// A pipeline that has passed every check that needs no computing.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// A path, or a built-in's name.
    pub name: String,
    /// The world's seed.
    pub seed: u64,
    /// The grid that the first step runs on.
    pub grid: GridSpec,
    /// At least one.
    pub steps: Vec<Step>,
    /// What a run writes.
    pub exports: Vec<Export>,
    /// The files that it reads, which no export may replace.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) catalogue: Catalogue,
    grid_settings: Settings,
    pub(crate) grid_origin: Origin,
}

/// A stage with its parameters and its inputs.
#[derive(Clone, Debug)]
pub struct Step {
    /// Unique in its pipeline.
    pub name: String,
    /// What it runs.
    pub stage: &'static Definition,
    /// With defaults filled in.
    pub settings: Settings,
    /// What it reads, by the name that the stage uses.
    pub inputs: Vec<(String, LayerId)>,
    /// What it writes.
    pub outputs: Vec<LayerInfo>,
    /// The grid of its inputs.
    pub grid: GridSpec,
    /// The grid of its outputs, and where that lies.
    pub output: Ground,
    pub(crate) origin: Origin,
}

/// One output of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "indices")]
pub struct LayerId {
    pub step: usize,
    pub output: usize,
}

impl Pipeline {
    /// Drops the steps after the one called `name`, and the exports that need them.
    pub fn stop_after(&mut self, name: &str) -> Result<(), Mistake> {
        self.steps.truncate(find_step(&self.steps, name)? + 1);
        let steps = &self.steps;
        self.exports = self.exports.iter().filter_map(|export| export.again(steps).ok()).collect();
        Ok(())
    }

    /// The same world in about `cells` cells, with no exports. There is none if that would save
    /// little, or if a step keeps to a grid of its own.
    pub fn coarsened(&self, cells: u64) -> Option<Self> {
        let ratio = self.grid.cells() as f64 / cells as f64;
        let grid = self.grid.with_spacing(self.grid.spacing() * ratio.sqrt());
        let mut coarse = Self {
            grid,
            name: format!("{} (draft)", self.name),
            exports: Vec::new(),
            ..self.clone()
        };
        let mut ground = Ground::of(grid);
        for step in &mut coarse.steps {
            (step.stage.check)(&step.settings, &grid).ok()?;
            ground = (step.stage.output_ground)(&step.settings, &ground);
            (step.grid, step.output) = (grid, ground.clone());
        }
        (ratio >= 2.0 && ground.grid == grid).then_some(coarse)
    }

    /// The layer that `NAME` or `STEP.NAME` means.
    pub fn layer(&self, name: &str) -> Result<LayerId, Mistake> {
        find_layer(&self.steps, name)
    }

    /// What a layer is called, and what it means.
    pub fn info(&self, layer: LayerId) -> &LayerInfo {
        &self.steps[layer.step].outputs[layer.output]
    }

    /// The last version of every layer.
    pub fn final_layers(&self) -> Vec<LayerId> {
        final_layers(&self.steps)
    }
}

fn final_layers(steps: &[Step]) -> Vec<LayerId> {
    layers(steps)
        .filter(|&(id, info)| latest(steps, info.name) == Some(id))
        .map(|(id, _)| id)
        .collect()
}

fn layers(steps: &[Step]) -> impl DoubleEndedIterator<Item = (LayerId, &LayerInfo)> {
    steps.iter().enumerate().flat_map(|(step, made)| {
        made.outputs.iter().enumerate().map(move |(output, info)| (LayerId { step, output }, info))
    })
}

/// The last layer called `name` that lies on the last step's grid.
fn latest(steps: &[Step], name: &str) -> Option<LayerId> {
    let grid = steps.last()?.output.grid;
    let fits = |(id, info): &(LayerId, &LayerInfo)| {
        info.name == name && steps[id.step].output.grid == grid
    };
    layers(steps).rfind(fits).map(|(id, _)| id)
}

fn find_step(steps: &[Step], name: &str) -> Result<usize, Mistake> {
    steps.iter().position(|step| step.name == name.trim().to_lowercase()).ok_or_else(|| {
        let names = steps.iter().map(|step| &step.name);
        Mistake::new(format!("there is no step `{name}`"), did_you_mean(name, names))
    })
}

fn find_layer(steps: &[Step], typed: &str) -> Result<LayerId, Mistake> {
    let name = typed.trim().to_lowercase();
    let Some((step_name, name)) = name.split_once('.') else {
        return latest(steps, &name).ok_or_else(|| {
            let names = layers(steps).map(|(_, info)| info.name);
            Mistake::new(format!("no step makes a layer `{typed}`"), did_you_mean(&name, names))
        });
    };
    let step = find_step(steps, step_name)?;
    let names = || steps[step].outputs.iter().map(|info| info.name);
    let output = names().position(|known| known == name).ok_or_else(|| {
        Mistake::new(
            format!("step `{step_name}` makes no layer `{name}`"),
            did_you_mean(name, names()),
        )
    })?;
    Ok(LayerId { step, output })
}
