//! Chooses which hollows stay lakes, and drains the rest.
//!
//! Filling them all would put 12% of Earth's land under water, and leave dull flats. Breaching them
//! all would cut canyons through ranges. So a hollow that is not kept mostly silts up, keeping a
//! faint copy of its valleys for the rivers to follow, and only what remains of its rim is cut.

use hexterra_flow::Network;
use hexterra_grid::Grid;
use hexterra_kernels::shape::lerp;
use hexterra_kernels::sort;

/// The share of its depth that a drained hollow keeps.
const DEPTH_KEPT: f32 = 0.15;
/// The largest lake's share of all that is allowed. The Caspian is about a seventh of Earth's.
const LARGEST_LAKE: f64 = 0.08;
/// Silt has had only since the last ice age to fill what ice scoured, so such a hollow counts as so many times as deep.
const FRESH: f32 = 8.0;
/// In metres. Any deeper, and a hollow is hardly more likely to last.
const DEEP: f32 = 300.0;

/// Heights on which lakes of at least `smallest` square metres cover at most `share` of the land.
pub fn keep_the_large(
    grid: &Grid,
    network: &Network,
    heights: &[f32],
    glaciation: Option<&Vec<f32>>,
    share: f64,
    smallest: f64,
) -> Vec<f32> {
    let brim = network.filled(heights);
    let mut left = share * grid.area_where(|cell| heights[cell] > 0.0);
    let largest = LARGEST_LAKE * left;
    let mut kept = 0.0_f64;

    // What breaching sees: kept lakes as level water, and all else that is flooded as silt.
    let mut surface = grid.map(|cell| brim[cell] - DEPTH_KEPT * (brim[cell] - heights[cell]));
    let mut ground = surface.clone();
    for hollow in deepest_first(grid, heights, &brim, glaciation) {
        // Real lakes' areas fall about as their rank does.
        let room = left.min((largest / (1.0 + kept / 2.0)).max(1.5 * smallest));
        let mut area = 0.0;
        let fits = |&&cell: &&usize| {
            let fits = area + f64::from(grid.area(cell)) <= room;
            area += if fits { f64::from(grid.area(cell)) } else { 0.0 };
            fits
        };
        let bed = &hollow[..hollow.iter().take_while(fits).count()];
        if area >= smallest && !bed.is_empty() {
            let level = hollow.get(bed.len()).map_or(brim[bed[0]], |&shore| surface[shore]);
            bed.iter().for_each(|&cell| (surface[cell], ground[cell]) = (level, heights[cell]));
            (left, kept) = (left - area, kept + 1.0);
        }
    }
    let mut breached = surface.clone();
    network.breach(&mut breached, f32::INFINITY);
    grid.map(|cell| ground[cell].min(breached[cell]))
}

/// The flooded cells of each hollow from the lowest up, and the hollows by the silt that would fill them.
fn deepest_first(
    grid: &Grid,
    heights: &[f32],
    brim: &[f32],
    glaciation: Option<&Vec<f32>>,
) -> Vec<Vec<usize>> {
    let mut unseen = grid.map(|cell| brim[cell] > heights[cell]);
    let mut hollows = Vec::new();
    for first in grid.cells_where(|cell| unseen[cell]) {
        let mut cells = Vec::new();
        let mut done = 0;
        let mut volume = 0.0;
        cells.extend(std::mem::take(&mut unseen[first]).then_some(first));
        while let Some(&cell) = cells.get(done) {
            let freshness =
                lerp(1.0, FRESH, glaciation.map_or(0.0, |layer| layer[cell].clamp(0.0, 1.0)));
            volume +=
                f64::from((brim[cell] - heights[cell]).min(DEEP) * freshness * grid.area(cell));
            cells.extend(
                grid.neighbours(cell).filter(|&other| {
                    brim[other] == brim[first] && std::mem::take(&mut unseen[other])
                }),
            );
            done += 1;
        }
        hollows.extend((done > 0).then_some((volume, cells)));
    }
    sort::by(&mut hollows, |(volume, _)| -volume);
    let lowest_first = |(_, mut cells): (f64, Vec<usize>)| {
        sort::by(&mut cells, |&cell| heights[cell].into());
        cells
    };
    hollows.into_iter().map(lowest_first).collect()
}
