//! A pipeline whose steps are known to fit together.

use std::path::PathBuf;

use hexterra_grid::GridSpec;
use hexterra_stage::{Mistake, Settings};

use crate::files::Files;
use crate::node::Node;
use crate::settings::Setup;
use crate::{Catalogue, Key, Origin, Step, Steps, grid, idle, sequel, step};

const DEFAULT_SEED: u64 = 1;

/// Its grid and its steps have passed every check that needs no computing.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// A path, or a built-in's name.
    pub name: String,
    /// The world's seed.
    pub seed: u64,
    /// The grid that the first step runs on.
    pub grid: GridSpec,
    /// The line most likely to have made that too large.
    pub grid_origin: Origin,
    /// At least one.
    pub steps: Vec<Step>,
    /// Its `[[export]]` tables as they were written, if it says what to export.
    pub exports: Option<Vec<Node>>,
    /// The files that it reads, which no export may replace.
    pub files: Vec<PathBuf>,
    /// What it says to no effect.
    pub warnings: Vec<String>,
    /// What it was checked against.
    pub catalogue: Catalogue,
    pub(crate) grid_settings: Settings,
}

impl Pipeline {
    /// `root` is written out in full.
    pub(crate) fn read(name: &str, root: &Node, catalogue: Catalogue) -> Result<Self, Mistake> {
        let seed = root.get("seed").map_or(Ok(DEFAULT_SEED), |node| {
            let remedy = format!("use a whole number from 0 to {}", u64::MAX);
            node.text()?.trim().parse().map_err(|_| node.mistake("this is not a seed", remedy))
        })?;
        let tables = root.tables_in("step")?;
        let files = Files::new(&catalogue);
        let implied = tables.first().map(|table| step::implied_grid(table, &files, &catalogue));
        let grid_table = root.get(Key::GRID).cloned().unwrap_or(Node::table_at(&root.origin));
        let (grid, grid_settings, hex) = grid::read(&grid_table, implied.transpose()?.flatten())?;

        let mut steps: Vec<Step> = Vec::new();
        let mut warnings = idle::grid_keys(&grid_settings, matches!(grid, GridSpec::Globe { .. }));
        for table in tables {
            let step = step::read(table, &steps, grid, Setup { hex, files: &files }, &catalogue)?;
            if step::may_be_reused(table)? && step::is_done_already(&step, &steps) {
                continue;
            }
            warnings.extend(idle::parameters(&step, table));
            steps.push(step);
        }
        warnings.extend(idle::steps(&steps, &catalogue));
        warnings.extend(sequel::warnings(&steps, &catalogue));
        if steps.is_empty() {
            let remedy = "add a [[step]]; `hexterra init` writes a pipeline to start from";
            return Err(root.mistake("the pipeline has no steps", remedy));
        }
        Ok(Self {
            name: name.into(),
            seed,
            grid,
            grid_origin: grid::origin_of_size(&grid_table),
            steps,
            exports: root
                .get("export")
                .map(|node| node.tables("export").map(Vec::from))
                .transpose()?,
            files: files.paths(),
            warnings,
            catalogue,
            grid_settings,
        })
    }

    /// The grid of its last step's outputs.
    pub fn final_grid(&self) -> GridSpec {
        self.steps.last().map_or(self.grid, |step| step.output_grid)
    }

    /// Drops the steps after the one called `name`.
    pub fn stop_after(&mut self, name: &str) -> Result<(), Mistake> {
        self.steps.truncate(self.steps.step(name)? + 1);
        Ok(())
    }

    /// The same world in about `cells` cells. There is none if that would save little, or if a step
    /// keeps to a grid of its own.
    pub fn coarsened(&self, cells: u64) -> Option<Self> {
        let ratio = self.grid.cells() as f64 / cells as f64;
        let grid = self.grid.with_spacing(self.grid.spacing() * ratio.sqrt());
        let mut coarse = Self { grid, name: format!("{} (draft)", self.name), ..self.clone() };
        for step in &mut coarse.steps {
            (step.stage.check)(&step.settings, &grid).ok()?;
            if (step.stage.output_grid)(&step.settings, &grid) != grid {
                return None;
            }
            step.grid = grid;
            step.output_grid = grid;
        }
        (ratio >= 2.0).then_some(coarse)
    }
}
