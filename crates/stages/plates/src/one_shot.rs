//! Plates with no past. They move at random, and continents gather against their closing boundaries.

use hexterra_grid::Grid;
use hexterra_stage::{Context, Inputs, Result, Scene};
use hexterra_tectonics::{History, PAINTED_PLATES, SITES, USUAL_FLOOR_AGE, depth_at_age};
use hexterra_terrain::LAND_MASK;

use crate::history::PLATFORM;
use crate::margins::Margins;
use crate::{Layout, Params, Today, continents, drawn, motion, partition};

pub fn lay_out(atlas: &Grid, params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Today> {
    let mask = inputs.optional(&LAND_MASK)?;
    let (charted, plates) = match inputs.optional(&PAINTED_PLATES)? {
        Some(painted) => (drawn::on_atlas(atlas, cx.grid, painted), painted.clone()),
        None => {
            let sites = &inputs.get(&SITES)?.points;
            let plate_of_site = partition::group(atlas, sites, params.count as usize, cx.seed);
            let plates_on = |grid: &Grid| partition::plates(grid, sites, &plate_of_site);
            (plates_on(atlas), plates_on(cx.grid))
        }
    };
    let count = charted.iter().chain(&plates).max().map_or(0, |&last| last as usize + 1);
    params.check_overrides(count)?;
    let ocean = depth_at_age(USUAL_FLOOR_AGE);
    cx.iteration_with(0, 1, |record| record(Scene::of(&vec![ocean; cx.grid.cells()])))?;

    let centres = motion::centres(atlas, &charted, count);
    let margins = Margins::new(atlas, &charted, params.speed);
    let motions =
        |attempt: usize| motion::random(atlas.surface(), &centres, params.speed, cx.seed, attempt);
    let table = match mask {
        Some(mask) => drawn::most_mountainous(
            atlas,
            &charted,
            &drawn::on_atlas(atlas, cx.grid, mask),
            motions,
        ),
        None => margins.usual_motion(motions),
    };
    let crust = match (mask, params.crust) {
        (Some(mask), _) => drawn::crust(cx.grid, mask),
        (None, Layout::Continents) => {
            continents::grown(atlas, &charted, &table, &margins, params, cx)
        }
        (None, Layout::WholePlates) => {
            continents::whole_plates(atlas, &charted, &plates, count, params, cx.seed)
        }
    };
    cx.iteration_with(1, 1, |record| {
        record(Scene::of(&cx.grid.map(|cell| if crust[cell] > 0.5 { PLATFORM } else { ocean })));
    })?;
    Ok(Today { plates, table, crust, history: History::default() })
}
