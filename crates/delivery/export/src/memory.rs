//! Refuses an export that this machine cannot hold.

use hexterra_engine::memory::{at_rest, excess, size};
use hexterra_stage::Mistake;

use crate::Export;
use crate::window::{Extent, Window};

const BYTES_PER_VALUE: f64 = 9.0;
const BYTES_PER_DRAWN_PIXEL: f64 = 11.0;
const STRIP_ROWS: f64 = 256.0;
/// More would be a slip of the finger, and would fill the disk.
const MOST_PIXELS: f64 = 2e10;
const DISK_BYTES_PER_PIXEL: f64 = 3.0;

/// What making an export takes, beside the grid of so many `cells` and the layers on it.
pub fn need(export: &Export, window: &Window, cells: u64) -> f64 {
    let [width, height] = window.view.size.map(|side| side as f64);
    let pixels = width * height;
    let for_pixels = match export.format.extent {
        Extent::Cells | Extent::Vertices => 0.0,
        Extent::Values => pixels * BYTES_PER_VALUE,
        Extent::Strips => width * height.min(STRIP_ROWS) * BYTES_PER_VALUE,
        // It is drawn from a larger one.
        Extent::Picture if window.projection.is_some() => 3.0 * pixels * BYTES_PER_DRAWN_PIXEL,
        Extent::Picture => pixels * BYTES_PER_DRAWN_PIXEL,
        Extent::Frames => {
            pixels * (BYTES_PER_DRAWN_PIXEL + 4.0 * f64::from(export.request.options.frames))
        }
    };
    cells as f64 * export.format.bytes_per_cell + for_pixels
}

/// So many `layers` of so many `cells` are held meanwhile.
pub fn check(export: &Export, window: &Window, cells: u64, layers: usize) -> Result<(), Mistake> {
    let request = &export.request;
    let [width, height] = window.view.size.map(|side| side as f64);
    let pixels = width * height;
    let needed = at_rest(cells as f64, layers) + need(export, window, cells);
    if matches!(export.format.extent, Extent::Cells | Extent::Vertices) {
        let Some(excess) = excess(needed) else { return Ok(()) };
        let problem = format!("the export is too large: {cells} hexes need {excess}");
        let mistake = Mistake::new(problem, "use a wider spacing, or a `region` step");
        return Err(mistake.at(request.table.origin_of("file")));
    }
    let endless = || {
        (pixels > MOST_PIXELS)
            .then(|| format!("about {} of disk", size(DISK_BYTES_PER_PIXEL * pixels)))
    };
    let Some(excess) = excess(needed).or_else(endless) else { return Ok(()) };
    let problem = format!("the export is too large: {width} x {height} pixels need {excess}");
    let side = if request.options.width.is_some() { "width" } else { "height" };
    Err(Mistake::new(problem, "use a smaller width or height").at(request.table.origin_of(side)))
}
