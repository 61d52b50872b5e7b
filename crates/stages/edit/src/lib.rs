//! Landforms where the user draws them.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A stroke shapes, wears and drains the ground within its own zone, and takes no figure from the
//! rest of the world. Its noise depends on the place alone, so it keeps its shape on any grid and seed.

mod brushes;
mod canvas;
mod drain;
mod drawing;
mod lake;
mod line;
mod range;
mod river;
mod shores;
mod site;
mod stroke;
mod wear;
mod zone;

use std::ops::Range;

use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::{GridSpec, parallel};
use hexterra_stage::{Context, File, Inputs, Mistake, Outputs, Ports, Result, Stage, parameters};
use hexterra_tectonics::{FAULT_DISTANCE, RUGGEDNESS};
use hexterra_terrain::ELEVATION;
use hexterra_water::LAKE_DEPTH;

use crate::canvas::Canvas;
use crate::site::Site;
use crate::stroke::Laid;
pub use crate::stroke::{Stroke, Tool};
use crate::zone::Zone;

/// The zones of so many strokes are found at once.
const STROKES_AT_ONCE: usize = 16;
/// Fewer strokes are drawn as quickly as their work is stored and read back.
const FEWEST_WORTH_KEEPING: usize = 12;

parameters! {
    /// See [`Edit`].
    pub struct Params {
        /// Drawn in this order, as in
        /// `[{ tool = "range", points = [[-20, 35], [-12, 41]], width = "300 km", height = "4000 m" }]`.
        strokes: Vec<Stroke>;
        /// GeoJSON lines and points, with the fields `tool`, `width` and `height`. They are drawn before `strokes`.
        file: Option<File>;
    }
}

/// The `edit` stage.
pub struct Edit;

impl Stage for Edit {
    const NAME: &str = "edit";
    const ABOUT: &str = "Makes ranges, land, seas, lakes and rivers where you draw them. \
        Ground further from a stroke than its width and 300 km stays as it was. \
        Put it after the last step that changes the heights, and before `climate` and a `drainage` that keeps them.";
    const BYTES_PER_CELL: u32 = 48;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                ELEVATION.required(),
                LAKE_DEPTH.optional(),
                RUGGEDNESS.optional(),
                FAULT_DISTANCE.optional(),
                PLACEMENT.optional(),
            ],
            writes: vec![
                ELEVATION.output(),
                RUGGEDNESS.following(&RUGGEDNESS),
                FAULT_DISTANCE.following(&FAULT_DISTANCE),
            ],
        }
    }

    fn check(params: &Params, grid: &GridSpec) -> Result<(), Mistake> {
        match grid {
            GridSpec::Globe { .. } => {
                laid(params, grid, &Placement::usual(&grid.surface())).map(drop)
            }
            // Only the step that places a flat map can tell what its coordinates are.
            GridSpec::Flat { .. } => {
                params.file.iter().try_for_each(|file| drawing::strokes(file).map(drop))?;
                let check =
                    |(index, stroke): (usize, &Stroke)| stroke.check().map_err(listed(index));
                params.strokes.iter().enumerate().try_for_each(check)
            }
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let usual = Placement::usual(grid.surface());
        let strokes = laid(params, &grid.spec(), inputs.optional(&PLACEMENT)?.unwrap_or(&usual))?;
        let mut canvas = Canvas::new(grid, inputs)?;
        // One more stroke, or a change to the last, need not draw the others again.
        let earlier = strokes.len().saturating_sub(1);
        let checkpoints = cx.checkpoints.filter(|_| earlier >= FEWEST_WORTH_KEEPING);
        let turns = Vec::from_iter(strokes[..earlier].iter().map(Laid::turn));
        let mut done = 0;
        if let Some(found) =
            checkpoints.and_then(|kept| kept.latest(&turns, canvas.layers().count()))
        {
            done = found.0;
            canvas.restore(found.1);
        }
        draw_all(&strokes, done..earlier, &mut canvas, cx)?;
        if let Some(kept) = checkpoints.filter(|_| done < earlier) {
            kept.keep(&turns, canvas.checkpoint());
        }
        draw_all(&strokes, earlier..strokes.len(), &mut canvas, cx)?;
        Ok(canvas.outputs())
    }
}

/// Those of `strokes` that are `due`, as if in order, but side by side where they lie apart.
fn draw_all(
    strokes: &[Laid],
    due: Range<usize>,
    canvas: &mut Canvas<'_>,
    cx: &Context<'_>,
) -> Result<()> {
    for (batch, some) in strokes[due.clone()].chunks(STROKES_AT_ONCE).enumerate() {
        cx.progress((due.start + batch * STROKES_AT_ONCE) as u32, strokes.len() as u32)?;
        let zones = parallel::map(some, |stroke| (stroke, zone(stroke, cx)));
        for apart in zone::in_turns(&zones, |drawn| &drawn.1, cx.grid.cells()) {
            let sites = parallel::map(apart, |(stroke, zone)| {
                let mut site = canvas.site(zone);
                (draw(stroke, &mut site).map(|note| format!("{}: {note}", stroke.name)), site)
            });
            sites.into_iter().for_each(|(note, site)| canvas.take(&site, note));
        }
    }
    Ok(())
}

/// Those of the file and then those of the list, on the ground of `grid`.
fn laid(params: &Params, grid: &GridSpec, placement: &Placement) -> Result<Vec<Laid>, Mistake> {
    let mut all = match &params.file {
        Some(file) => drawing::laid(file, grid, placement)?,
        None => Vec::new(),
    };
    for (index, stroke) in params.strokes.iter().enumerate() {
        let name = format!("stroke {}", index + 1);
        all.push(stroke.lay(name, grid, placement).map_err(listed(index))?);
    }
    stroke::check_work(&all, grid).map(|()| all)
}

fn listed(index: usize) -> impl Fn(Mistake) -> Mistake {
    move |mistake| mistake.about(&format!("stroke {}", index + 1)).in_item("strokes", index)
}

fn zone(stroke: &Laid, cx: &Context<'_>) -> Zone {
    let (reach, wander): (fn(f32) -> f32, _) = match stroke.tool {
        Tool::Range => (shores::reach, range::WANDER),
        Tool::River => (river::reach, river::WANDER),
        Tool::Land | Tool::Sea | Tool::Plateau | Tool::Lake => (shores::reach, 0.0),
        Tool::Raise | Tool::Lower | Tool::Smooth => (brushes::reach, 0.0),
    };
    Zone::about(cx.grid, stroke, reach, wander)
}

/// Returns what the user should hear of it.
fn draw(stroke: &Laid, site: &mut Site<'_>) -> Option<String> {
    if site.zone.inside == 0 {
        return Some("no hex lies under it".into());
    }
    let height = stroke.height;
    match stroke.tool {
        Tool::Raise => brushes::raise(site, height),
        Tool::Lower => brushes::raise(site, -height.abs()),
        Tool::Smooth => brushes::smooth(site),
        Tool::Range => return range::raise(site, height),
        Tool::Plateau => shores::plateau(site, height),
        Tool::Land => shores::land(site, height),
        Tool::Sea => shores::sea(site, height.abs()),
        Tool::Lake => return lake::dig(site, height.abs()),
        Tool::River => return river::cut(site),
    }
    None
}
