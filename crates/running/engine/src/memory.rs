//! Refuses, before any work, a run that this machine's memory cannot hold.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use hexterra_grid::MAX_CELLS;
use hexterra_pipeline::{LayerId, Pipeline, Step, Steps};
use hexterra_stage::Mistake;
use sysinfo::{MemoryRefreshKind, System};

const LAYER_BYTES_PER_CELL: f64 = 4.0;
/// A flat map's grid takes next to none.
const GRID_BYTES_PER_CELL: f64 = 12.0;
/// The program, the coarse grids, and what the allocator keeps at hand.
const FIXED_BYTES: f64 = 9e7;

/// The machine's, or its container's if that is less.
static MEMORY: LazyLock<Option<f64>> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let limits = container.into_iter().chain([system.total_memory()]);
    limits.filter(|&bytes| bytes > 0).min().map(|bytes| bytes as f64)
});

/// `kept` are the layers that stay in memory to the end.
pub(crate) fn check(pipeline: &Pipeline, kept: &BTreeSet<LayerId>) -> Result<(), Mistake> {
    let grids = pipeline.steps.iter().map(|step| step.output_grid).chain([pipeline.grid]);
    let cells = grids.map(|grid| grid.cells()).max().unwrap_or(0);
    let needed = peak(pipeline, kept);
    let excess = excess(needed).or_else(|| {
        (cells > MAX_CELLS).then(|| {
            format!("about {} of memory, and no grid can exceed {MAX_CELLS} cells", size(needed))
        })
    });
    if let Some(excess) = excess {
        let mut files = pipeline.steps.iter().flat_map(Step::files);
        if let Some(file) = files.find(|file| 2.0 * file.memory as f64 > needed) {
            let problem = format!("{} is too large: reading it needs {excess}", file.name);
            return Err(Mistake::new(problem, "crop it or scale it down"));
        }
        let problem = format!("the grid is too large: its {cells} cells need {excess}");
        return Err(
            Mistake::new(problem, "use a wider spacing or a smaller map").at(&pipeline.grid_origin)
        );
    }
    Ok(())
}

/// At the peak: the hungriest step, with the layers that are held while it runs.
fn peak(pipeline: &Pipeline, kept: &BTreeSet<LayerId>) -> f64 {
    let cells = |step: usize| pipeline.steps[step].output_grid.cells() as f64;
    let mut held: Vec<LayerId> = Vec::new();
    let mut peak: f64 = 0.0;
    for (index, step) in pipeline.steps.iter().enumerate() {
        let layers: f64 = held.iter().map(|layer| LAYER_BYTES_PER_CELL * cells(layer.step)).sum();
        let files = step.files().map(|file| file.memory as f64);
        peak = peak.max(
            layers
                + files.sum::<f64>()
                + (GRID_BYTES_PER_CELL + f64::from(step.stage.bytes_per_cell)) * cells(index),
        );
        let made = (0..step.outputs.len()).map(|output| LayerId { step: index, output });
        held.extend(made.filter(|&id| pipeline.steps.info(id).form.has_cells()));
        let later = || pipeline.steps[index + 1..].iter().flat_map(|step| step.wired());
        held.retain(|id| kept.contains(id) || later().any(|input| input.1 == *id));
    }
    FIXED_BYTES + peak
}

/// The bytes of a program that holds a grid of so many `cells`, and some `layers` on it.
pub fn at_rest(cells: f64, layers: usize) -> f64 {
    FIXED_BYTES + cells * (GRID_BYTES_PER_CELL + LAYER_BYTES_PER_CELL * layers as f64)
}

/// How `needed` bytes compare with the machine's memory, if they exceed it.
pub fn excess(needed: f64) -> Option<String> {
    tracing::info!(bytes = needed as u64, "expected peak of memory");
    let memory = (*MEMORY)?;
    (needed > memory)
        .then(|| format!("about {} of memory, and this machine has {}", size(needed), size(memory)))
}

/// As a message gives it.
pub fn size(bytes: f64) -> String {
    match bytes / 1e9 {
        gigabytes if gigabytes < 1e6 => format!("{gigabytes:.1} GB"),
        gigabytes => format!("{gigabytes:.1e} GB"),
    }
}
