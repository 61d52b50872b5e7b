//! What a drawn map changes.

use hexterra_grid::Grid;
use hexterra_kernels::earth;
use hexterra_kernels::rank::Target;
use hexterra_kernels::shape::through;
use hexterra_terrain::{HILLS, LOWLAND, MOUNTAINS};

/// Where lowland ends and where mountains begin, in metres.
const DIVIDES: [f64; 2] = [500.0, 1500.0];
/// Within this many metres of the sea's level, heights are bent so as not to cross it.
const SHORE: f32 = 60.0;

/// Gives `target` as much lowland, hills and mountains as were `drawn`, if any were.
pub fn share_out(grid: &Grid, drawn: &[f32], target: &mut Target) {
    let land = grid.area_where(|cell| drawn[cell] > 0.0);
    if land == 0.0 {
        return;
    }
    let shares_on_earth =
        Vec::from_iter(earth::target().heights.into_iter().map(|(share, height)| (height, share)));
    let below =
        |height: f32| grid.area_where(|cell| drawn[cell] > 0.0 && drawn[cell] < height) / land;
    let drawn = [below(LOWLAND.midpoint(HILLS)), below(HILLS.midpoint(MOUNTAINS))];
    // A kind that was not drawn keeps a sliver, so that the curve still rises.
    let [low, high] = [0, 1].map(|at| {
        (through(&shares_on_earth, DIVIDES[at]), 0.998 * drawn[at] + 0.0007 * (at + 1) as f64)
    });
    let warp = [(0.0, 0.0), low, high, (1.0, 1.0)];
    target.heights.iter_mut().for_each(|(share, _)| *share = through(&warp, *share));
}

/// `raw`, above the sea's level where `mask` has land and below it elsewhere. On each side the order stays.
pub fn parted(grid: &Grid, raw: &[f32], mask: &[f32]) -> Vec<f32> {
    let above =
        |height: f32| if height > SHORE { height } else { SHORE * SHORE / (2.0 * SHORE - height) };
    grid.map(|cell| if mask[cell] > 0.5 { above(raw[cell]) } else { -above(-raw[cell]) })
}
