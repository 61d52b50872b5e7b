//! Checked steps, and how a layer is found among them.

use hexterra_grid::GridSpec;
use hexterra_stage::{Definition, File, LayerInfo, Mistake, Setting, Settings, did_you_mean};

use crate::Origin;

/// A stage with its parameters and its inputs.
#[derive(Clone, Debug)]
pub struct Step {
    /// Unique in its pipeline.
    pub name: String,
    /// What it runs.
    pub stage: &'static Definition,
    /// Of all the code that can affect its results: the stage's, and the readers' if it has a file.
    pub fingerprint: String,
    /// With defaults filled in.
    pub settings: Settings,
    /// What it declares that it reads, by the name that the stage uses, and where that comes from.
    pub inputs: Vec<(String, Option<LayerId>)>,
    /// What it writes.
    pub outputs: Vec<LayerInfo>,
    /// The grid of its inputs.
    pub grid: GridSpec,
    /// The grid of its outputs.
    pub output_grid: GridSpec,
    /// Where its stage is named.
    pub origin: Origin,
}

/// One output of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "indices")]
pub struct LayerId {
    pub step: usize,
    pub output: usize,
}

impl Step {
    /// Those that its parameters name.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.settings.0.iter().filter_map(|(_, setting)| match setting {
            Setting::File(file) => Some(file),
            _ => None,
        })
    }

    /// The inputs that an earlier step makes.
    pub fn wired(&self) -> impl Iterator<Item = (&str, LayerId)> {
        self.inputs.iter().filter_map(|(name, id)| Some((name.as_str(), (*id)?)))
    }
}

/// Looks things up in a pipeline's steps, or in its first few.
pub trait Steps {
    /// The index of the step called `name`.
    fn step(&self, name: &str) -> Result<usize, Mistake>;
    /// Every output, in order.
    fn layers(&self) -> impl DoubleEndedIterator<Item = (LayerId, &LayerInfo)>;
    /// What a layer is called, and what it means.
    fn info(&self, layer: LayerId) -> &LayerInfo;
    /// The last layer called `name` that lies on the last step's grid.
    fn latest(&self, name: &str) -> Option<LayerId>;
    /// The layer that a user means by `NAME` or `STEP.NAME`.
    fn layer(&self, typed: &str) -> Result<LayerId, Mistake>;
    /// Those before any that changes the grid.
    fn on_first_grid(&self) -> &[Step];

    /// The last version of every layer.
    fn final_layers(&self) -> Vec<LayerId> {
        let last = self.layers().filter(|&(id, info)| self.latest(&info.name) == Some(id));
        last.map(|(id, _)| id).collect()
    }
}

impl Steps for [Step] {
    fn step(&self, name: &str) -> Result<usize, Mistake> {
        self.iter().position(|step| step.name == name.trim().to_lowercase()).ok_or_else(|| {
            let names = self.iter().map(|step| &step.name);
            Mistake::new(format!("there is no step `{name}`"), did_you_mean(name, names))
        })
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = (LayerId, &LayerInfo)> {
        self.iter().enumerate().flat_map(|(step, made)| {
            let outputs = made.outputs.iter().enumerate();
            outputs.map(move |(output, info)| (LayerId { step, output }, info))
        })
    }

    fn info(&self, layer: LayerId) -> &LayerInfo {
        &self[layer.step].outputs[layer.output]
    }

    fn on_first_grid(&self) -> &[Step] {
        &self[..self.iter().take_while(|step| step.output_grid == step.grid).count()]
    }

    fn latest(&self, name: &str) -> Option<LayerId> {
        let grid = self.last()?.output_grid;
        let found = self
            .layers()
            .rfind(|(id, info)| info.name == name && self[id.step].output_grid == grid);
        found.map(|(id, _)| id)
    }

    fn layer(&self, typed: &str) -> Result<LayerId, Mistake> {
        let name = typed.trim().to_lowercase();
        let Some((step_name, name)) = name.split_once('.') else {
            return self.latest(&name).ok_or_else(|| {
                let names = self.layers().map(|(_, info)| &info.name);
                Mistake::new(format!("no step makes a layer `{typed}`"), did_you_mean(&name, names))
            });
        };
        let step = self.step(step_name)?;
        let names = || self[step].outputs.iter().map(|info| &info.name);
        let output = names().position(|known| known == name).ok_or_else(|| {
            let problem = format!("step `{step_name}` makes no layer `{name}`");
            Mistake::new(problem, did_you_mean(name, names()))
        })?;
        Ok(LayerId { step, output })
    }
}
