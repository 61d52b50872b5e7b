//! Refuses an export that this machine cannot hold.

use hexterra_closeup::KEPT_BYTES;
use hexterra_engine::memory::{at_rest, excess, size};
use hexterra_stage::Mistake;

use crate::Export;
use crate::close::band_rows;
use crate::window::{Extent, Window};

const BYTES_PER_VALUE: f64 = 4.5;
const BYTES_PER_STRIP_VALUE: f64 = 9.0;
const BYTES_PER_TRACED_PIXEL: f64 = 13.0;
/// A close-up is drawn in blocks, so only the finished pixels count.
const BYTES_PER_CLOSEUP_PIXEL: f64 = 3.5;
/// What the ground between the hexes needs for each hex, and for each pixel until it keeps all the tiles that it may.
const GROUND_BYTES_PER_CELL: f64 = 100.0;
const GROUND_BYTES_PER_PIXEL: f64 = 130.0;
/// For the tiles above those of the smallest window, and for those in the making.
const LEAST_GROUND_BYTES: f64 = 6e7;
const BYTES_PER_DRAWN_PIXEL: f64 = 11.0;
/// The ground under it, its picture, and the page round that.
const BYTES_PER_ATLAS_PIXEL: f64 = 45.0;
const STRIP_ROWS: f64 = 256.0;
/// More would be a slip of the finger, and would fill the disk.
const MOST_PIXELS: f64 = 2e10;
const DISK_BYTES_PER_PIXEL: f64 = 3.0;

/// What making an export takes, beside the grid of so many `cells` and the layers on it.
pub fn need(export: &Export, window: &Window, cells: u64) -> f64 {
    let [width, height] = export.windows(window)[0].view.size.map(|side| side as f64);
    let pixels = width * height;
    let is_close = export.selection.is_close;
    let for_pixels = match export.format.extent {
        Extent::Cells if is_close => pixels * BYTES_PER_TRACED_PIXEL,
        Extent::Vertices if is_close => pixels * export.format.bytes_per_cell,
        Extent::Cells | Extent::Vertices => 0.0,
        Extent::Values => pixels * BYTES_PER_VALUE,
        Extent::Strips if is_close => {
            width * height.min(STRIP_ROWS + band_rows(width as usize) as f64) * BYTES_PER_VALUE
        }
        Extent::Strips => width * height.min(STRIP_ROWS) * BYTES_PER_STRIP_VALUE,
        Extent::Picture if export.request.is_atlas() => pixels * BYTES_PER_ATLAS_PIXEL,
        Extent::Picture if is_close && window.projection.is_none() => {
            pixels * BYTES_PER_CLOSEUP_PIXEL
        }
        // It is drawn from a larger one.
        Extent::Picture if window.projection.is_some() => 3.0 * pixels * BYTES_PER_DRAWN_PIXEL,
        Extent::Picture => pixels * BYTES_PER_DRAWN_PIXEL,
        Extent::Frames => {
            pixels * (BYTES_PER_DRAWN_PIXEL + 4.0 * f64::from(export.request.options.frames))
        }
    };
    if !is_close {
        return cells as f64 * export.format.bytes_per_cell + for_pixels;
    }
    let all = window.view.size[0] as f64 * window.view.size[1] as f64;
    let tiles = LEAST_GROUND_BYTES + (all * GROUND_BYTES_PER_PIXEL).min(1.6 * KEPT_BYTES as f64);
    cells as f64 * GROUND_BYTES_PER_CELL + tiles + for_pixels
}

/// So many `layers` of so many `cells` are held meanwhile.
pub fn check(export: &Export, window: &Window, cells: u64, layers: usize) -> Result<(), Mistake> {
    let request = &export.request;
    let [width, height] = window.view.size.map(|side| side as f64);
    let pixels = width * height;
    let needed = at_rest(cells as f64, layers) + need(export, window, cells);
    if matches!(export.format.extent, Extent::Cells | Extent::Vertices)
        && !export.selection.is_close
    {
        let Some(excess) = excess(needed) else { return Ok(()) };
        let problem = format!("the export is too large: {cells} hexes need {excess}");
        let mistake = Mistake::new(problem, "use a wider spacing, or a `region` step");
        return Err(mistake.at(request.table.origin_of("file")));
    }
    let endless = || {
        (pixels > MOST_PIXELS).then(|| {
            format!(
                "about {} of disk, and the most is {MOST_PIXELS:e} pixels",
                size(DISK_BYTES_PER_PIXEL * pixels)
            )
        })
    };
    let Some(excess) = excess(needed).or_else(endless) else { return Ok(()) };
    let problem = format!("the export is too large: {width} x {height} pixels need {excess}");
    let key =
        ["pixel", "width", "height"].into_iter().find(|key| request.has(key)).unwrap_or("file");
    let remedy = match request.has("at") {
        true => "use larger pixels or a smaller size, or cut it into tiles",
        false => "use a smaller width or height",
    };
    Err(Mistake::new(problem, remedy).at(request.table.origin_of(key)))
}
