//! What a request means: its format, its layers, and whether it shows the ground between the hexes.

use hexterra_closeup::follows_ground;
use hexterra_geo::Placement;
use hexterra_pipeline::{Step, Steps};
use hexterra_stage::Mistake;

use crate::format::Format;
use crate::formats;
use crate::request::Request;
use crate::selection::Selection;
use crate::window::{Extent, Window};

/// A picture with more pixels than this to a hex would show the hexes.
const PIXELS_PER_HEX: f64 = 3.0;

pub fn choose(request: &Request, steps: &[Step]) -> Result<(&'static Format, Selection), Mistake> {
    let table = &request.table;
    let at = |key: &'static str| move |mistake: Mistake| mistake.at(table.origin_of(key));
    let format = formats::choose(request, steps).map_err(at("file"))?;
    let refusal = |keys: &[&str], problem: &str, remedy: &str| {
        keys.iter()
            .find_map(|key| table.get(key))
            .map_or(Ok(()), |node| Err(node.mistake(problem, remedy)))
    };
    if !request.has("at") {
        refusal(&["size", "pixel"], "the window has no place", "add --at LON,LAT")?;
    } else if request.options.detail == Some(false) {
        refusal(
            &["detail"],
            "`at` always shows the ground between the hexes",
            "use `bounds` for the hexes alone",
        )?;
    } else {
        refusal(
            &["projection"],
            "only a picture of a whole globe has a projection",
            "leave it out",
        )?;
    }
    if !format.has_detail && request.wants_detail() {
        let problem = format!("a {} holds only the hexes", format.name);
        refusal(
            &["at", "detail"],
            &problem,
            "leave this out; a `region` step cuts a window of finer hexes",
        )?;
    }
    if format.extent == Extent::Frames {
        refusal(&["tiles"], "a time-lapse cannot be cut into tiles", "leave this out")?;
    }

    let mask = formats::mask(request, steps)
        .filter(|_| format.has_detail && format.extent != Extent::Cells);
    let asked = request.layer.as_deref().filter(|_| mask.is_none());
    let selection = (format.select)(steps, asked).map_err(at("layer"))?;
    if request.wants_detail() || mask.is_some() {
        return Ok((format, selection.closely(steps, asked, mask).map_err(at("layer"))?));
    }
    let remedy = match format.has_detail {
        true => "leave this out, or add `detail` for a window of the ground between them",
        false => "leave this out; a `region` step cuts a window",
    };
    refusal(format.extent.idle_keys(), "this format covers every cell, and has no pixels", remedy)?;
    let close = shows_hexes(request, format, &selection, steps)
        .then(|| selection.clone().closely(steps, asked, None));
    Ok((format, close.and_then(Result::ok).unwrap_or(selection)))
}

/// Whether it is a picture that was made so large or so close that the hexes would show, or one of a region.
fn shows_hexes(request: &Request, format: &Format, selection: &Selection, steps: &[Step]) -> bool {
    if format.extent != Extent::Picture
        || request.options.detail.is_some()
        || !follows_ground(&steps.info(selection.layers[0]).name)
    {
        return false;
    }
    let grid = &steps[selection.step].output_grid;
    let is_region = steps[..=selection.step].latest("parent_ground").is_some();
    // An imported map's bounds are in coordinates that only its step can tell, so any count as close.
    let window = Window::new(request, format.extent, grid, &Placement::usual(&grid.surface()));
    let is_placed = request.has("bounds") && steps[..=selection.step].latest("placement").is_some();
    let is_fine =
        is_placed || window.is_ok_and(|window| window.view.pixels_per_hex(grid) > PIXELS_PER_HEX);
    is_region || (is_fine && ["width", "height", "bounds"].iter().any(|key| request.has(key)))
}
