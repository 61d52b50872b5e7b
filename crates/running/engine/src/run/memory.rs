//! Refuses, before any work, a run that this machine's memory cannot hold.

use hexterra_grid::MAX_CELLS;
use hexterra_stage::Form;
use sysinfo::{MemoryRefreshKind, System};

use crate::pipeline::Product;
use crate::{Export, LayerId, Mistake, Pipeline};

const LAYER_BYTES_PER_CELL: f64 = 4.0;
/// A flat map's grid takes next to none.
const GRID_BYTES_PER_CELL: f64 = 12.0;
/// The program, the coarse grids, and what the allocator keeps at hand.
const FIXED_BYTES: f64 = 9e7;
/// The slopes that smooth interpolation keeps, and one working layer.
const EXPORT_BYTES_PER_CELL: f64 = 28.0;
/// A GeoTIFF is made in strips.
const STRIP_ROWS: f64 = 256.0;
/// More would be a slip of the finger, and would fill the disk.
const MOST_PIXELS: f64 = 2e10;
const DISK_BYTES_PER_PIXEL: f64 = 3.0;
/// Below this, any machine that runs hexterra will do, and asking the system is not worth the time.
const SURELY_FITS: f64 = 4e8;

/// Whether a step after `index` reads `layer`.
pub fn read_after(pipeline: &Pipeline, index: usize, layer: LayerId) -> bool {
    pipeline.steps[index + 1..].iter().flat_map(|step| &step.inputs).any(|input| input.1 == layer)
}

/// `kept` are the layers that stay in memory to the end.
pub fn check(pipeline: &Pipeline, exports: &[Export], kept: &[LayerId]) -> Result<(), Mistake> {
    let grids = pipeline.steps.iter().map(|step| step.output.grid).chain([pipeline.grid]);
    let cells = grids.map(|grid| grid.cells()).max().unwrap_or(0);
    let needed = peak(pipeline, kept);
    let for_exports = exports.iter().map(|export| of_export(pipeline, export, kept));
    tracing::info!(bytes = for_exports.fold(needed, f64::max) as u64, "expected peak of memory");
    let excess = excess(needed).or_else(|| {
        (cells > MAX_CELLS).then(|| {
            format!("about {} of memory, and no grid can exceed {MAX_CELLS} cells", size(needed))
        })
    });
    if let Some(excess) = excess {
        let problem = format!("the grid is too large: its {cells} cells need {excess}");
        return Err(
            Mistake::new(problem, "use a wider spacing or a smaller map").at(&pipeline.grid_origin)
        );
    }
    for export in exports {
        let [width, height] = export.view.size;
        let endless = || {
            (width as f64 * height as f64 > MOST_PIXELS).then(|| {
                format!(
                    "about {} of disk",
                    size(DISK_BYTES_PER_PIXEL * width as f64 * height as f64)
                )
            })
        };
        if let Some(excess) = self::excess(of_export(pipeline, export, kept)).or_else(endless) {
            let problem =
                format!("the export is too large: {width} x {height} pixels need {excess}");
            return Err(Mistake::new(problem, "use a smaller width or height").at(export.origin()));
        }
    }
    Ok(())
}

/// At the peak: the hungriest step, with the layers that are held while it runs.
fn peak(pipeline: &Pipeline, kept: &[LayerId]) -> f64 {
    let cells = |step: usize| pipeline.steps[step].output.grid.cells() as f64;
    let (mut held, mut peak): (Vec<LayerId>, f64) = (Vec::new(), 0.0);
    for (index, step) in pipeline.steps.iter().enumerate() {
        let layers: f64 = held.iter().map(|layer| LAYER_BYTES_PER_CELL * cells(layer.step)).sum();
        peak = peak.max(
            layers + (GRID_BYTES_PER_CELL + f64::from(step.stage.bytes_per_cell)) * cells(index),
        );
        let made = (0..step.outputs.len()).map(|output| LayerId { step: index, output });
        held.extend(made.filter(|&id| pipeline.info(id).form != Form::Record));
        held.retain(|id| kept.contains(id) || read_after(pipeline, index, *id));
    }
    FIXED_BYTES + peak
}

fn of_export(pipeline: &Pipeline, export: &Export, kept: &[LayerId]) -> f64 {
    let cells = pipeline.steps[export.step].output.grid.cells() as f64;
    let per_cell =
        GRID_BYTES_PER_CELL + EXPORT_BYTES_PER_CELL + LAYER_BYTES_PER_CELL * kept.len() as f64;
    let [width, height] = export.view.size.map(|side| side as f64);
    let rows = if export.product == Product::GeoTiff { height.min(STRIP_ROWS) } else { height };
    FIXED_BYTES + cells * per_cell + width * rows * bytes_per_pixel(export)
}

fn bytes_per_pixel(export: &Export) -> f64 {
    const PICTURE: f64 = 11.0;
    match export.product {
        Product::Picture if export.projection.is_some() => 5.0 * PICTURE,
        Product::Picture => PICTURE,
        product if product.is_time_lapse() => PICTURE + 4.0 * f64::from(export.options.frames),
        product if product.has_pixels() => 9.0,
        _ => 0.0,
    }
}

/// How `needed` bytes compare with the machine's memory, if they exceed it.
fn excess(needed: f64) -> Option<String> {
    if needed < SURELY_FITS {
        return None;
    }
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let memory =
        container.into_iter().chain([system.total_memory()]).filter(|&bytes| bytes > 0).min()?
            as f64;
    (needed > memory)
        .then(|| format!("about {} of memory, and this machine has {}", size(needed), size(memory)))
}

fn size(bytes: f64) -> String {
    match bytes / 1e9 {
        gigabytes if gigabytes < 1e6 => format!("{gigabytes:.1} GB"),
        gigabytes => format!("{gigabytes:.1e} GB"),
    }
}
