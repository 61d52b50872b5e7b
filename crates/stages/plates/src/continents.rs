//! Continental crust.

use hexterra_grid::{Grid, NONE, parallel};
use hexterra_kernels::rank::quantile;
use hexterra_kernels::sort;
use hexterra_kernels::{blur, distance, hash};
use hexterra_stage::{Context, Seed};
use hexterra_tectonics::{PlateTable, crust_at, landform_scale};

use crate::cost_surface::CostSurface;
use crate::growth::Growth;
use crate::margins::Margins;
use crate::{Crust, Params};

/// Continents stay this many cells of the atlas apart.
const STRAIT: usize = 4;
/// The splinters are about this many cells each.
pub const FRAGMENT_CELLS: f64 = 28.0;

/// Each plate is all continent or all ocean, with the share as close as whole plates allow.
pub fn whole_plates(
    atlas: &Grid,
    charted: &[u32],
    plates: &[u32],
    count: usize,
    params: &Params,
    seed: Seed,
) -> Vec<f32> {
    let mut areas = vec![0.0; count];
    (0..atlas.cells())
        .for_each(|cell| areas[charted[cell] as usize] += f64::from(atlas.area(cell)));
    let key = seed.key("whole plates");
    let mut order = (0..count).collect::<Vec<_>>();
    sort::by(&mut order, |&plate| hash::mix(key, plate as u64) as f64);

    let mut left = (1.0 - params.oceanic.fraction) * atlas.surface().area();
    let mut crust = vec![0.0; count];
    for plate in order {
        if areas[plate] <= 2.0 * left {
            (crust[plate], left) = (1.0, left - areas[plate]);
        }
    }
    for change in &params.overrides {
        if let Some(kind) = change.crust {
            crust[change.plate as usize] = f32::from(kind == Crust::Continental);
        }
    }
    plates.iter().map(|&plate| crust[plate as usize]).collect()
}

/// The `crust` layer on the world's grid, with continents that ignore the plates' outlines.
pub fn grown(
    atlas: &Grid,
    charted: &[u32],
    table: &PlateTable,
    margins: &Margins<'_>,
    params: &Params,
    cx: &Context<'_>,
) -> Vec<f32> {
    let costs = CostSurface::survey(atlas, charted, table, params, cx.seed);
    let cells = (1.0 - params.oceanic.fraction) * atlas.cells() as f64;
    let in_fragments = params.fragments.fraction * cells;
    let continents = sizes(params.continents as usize, params.size_spread, cells - in_fragments);

    let layout = |attempt: usize| {
        let mut growth = Growth::new(&costs);
        growth.grow(&costs.nuclei(&continents, &mut cx.seed.stream("nuclei", attempt)), STRAIT);

        (margins.imbalance(table, |cell| growth.owner[cell] != NONE), growth)
    };
    let layouts = parallel::map(0..margins.layouts_to_try(), layout);
    let (_, mut growth) =
        layouts.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("one was tried");
    let fragments = sizes((in_fragments / FRAGMENT_CELLS).ceil() as usize, 8.0, in_fragments);
    growth.grow(&growth.offshore_nuclei(&fragments, cx.seed), 1);

    crust(atlas, charted, atlas.map(|cell| growth.owner[cell] != NONE), params, cx.grid)
}

/// The `crust` layer on `grid`, from the cells of the atlas that are `continental`.
pub fn crust(
    atlas: &Grid,
    charted: &[u32],
    continental: Vec<bool>,
    params: &Params,
    grid: &Grid,
) -> Vec<f32> {
    let limit = 60.0 * atlas.spacing() as f32;
    let outline = |mask: Vec<bool>| {
        blur::gaussian(atlas, &distance::signed(atlas, &mask, limit), 0.7 * atlas.spacing())
    };
    let mut inland = outline(continental);
    // Growth may run out of room, and collisions swallow crust. Moving every edge alike makes the share exact.
    let mut edge = quantile(atlas, &inland, params.oceanic.fraction);
    let chosen = |cell: usize| {
        params.overrides.iter().rev().filter(|o| o.plate == charted[cell]).find_map(|o| o.crust)
    };
    if (0..atlas.cells()).any(|cell| chosen(cell).is_some()) {
        inland = outline(atlas.map(|cell| {
            chosen(cell).map_or(inland[cell] > edge, |kind| kind == Crust::Continental)
        }));
        edge = 0.0;
    }
    let kilometre = 1000.0 * landform_scale(atlas.surface()) as f32;
    blur::interpolate(atlas, &atlas.map(|cell| crust_at((inland[cell] - edge) / kilometre)), grid)
}

/// `count` sizes that add up to `total`, falling evenly in ratio to `1 / spread` of the first.
pub fn sizes(count: usize, spread: f64, total: f64) -> Vec<f64> {
    let weights: Vec<f64> = (0..count)
        .map(|rank| libm::pow(spread, -(rank as f64) / (count.max(2) - 1) as f64))
        .collect();
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / sum * total).collect()
}
