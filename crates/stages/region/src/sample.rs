//! Lays the parent's ground and water on a flat grid of hexes.
//!
//! A hex that a stream crosses is as high as the stream, so water runs down from hex to hex. What
//! little still dams it is filled, which depends only on the hexes nearby.

use hexterra_flow::{Network, Outlets, Steering};
use hexterra_grid::{Grid, NONE};
use hexterra_ground::{Ground, Least, Reach, USUAL_RUNOFF};
use hexterra_kernels::shape::lerp;
use hexterra_stage::{Context, Result};
use hexterra_water::Courses;

/// About this many hexes are read at a time.
const BATCH: usize = 1 << 18;
/// A stream's bed below the sea is folded back to within this many metres above it, where its hex is land.
const SHORE: f32 = 2.0;
/// A reach is followed in this many steps to a hex.
const STEPS: f64 = 4.0;

/// Where the greatest stream of a hex leaves it for the last time.
#[derive(Clone, Copy)]
struct Exit {
    to: usize,
    bed: f32,
    area: f32,
    discharge: f32,
}

/// The heights and the water of `grid`, from the ground as fine as `pixel` metres.
pub fn hexes(
    ground: &Ground,
    grid: &Grid,
    pixel: f64,
    cx: &Context<'_>,
) -> Result<(Vec<f32>, Courses)> {
    let mut heights = Vec::with_capacity(grid.cells());
    let mut lakes = Vec::with_capacity(grid.cells());
    let mut exits = vec![None; grid.cells()];
    for first in (0..grid.cells()).step_by(BATCH) {
        cx.progress((first / BATCH) as u32, grid.cells().div_ceil(BATCH) as u32)?;
        let points = Vec::from_iter(
            (first..grid.cells().min(first + BATCH)).map(|cell| grid.position(cell)),
        );
        let survey = ground.survey(pixel, points);
        heights.extend(survey.spots().iter().map(|spot| spot.height));
        lakes.extend(survey.lake_levels());
        survey.reaches(Least::default()).iter().for_each(|reach| follow(grid, reach, &mut exits));
    }
    let lake_depth = grid.map(|cell| match lakes[cell] {
        Some(level) if heights[cell] > 0.0 => (level - heights[cell]).max(0.0),
        _ => 0.0,
    });
    let is_dry = |cell: usize| heights[cell] > 0.0 && lake_depth[cell] == 0.0;
    let surface = grid.map(|cell| match exits[cell].filter(|_| is_dry(cell)) {
        Some(Exit { bed, .. }) if bed >= SHORE => bed,
        Some(Exit { bed, .. }) => SHORE * SHORE / (2.0 * SHORE - bed),
        None => heights[cell] + lake_depth[cell],
    });
    let outlets = Outlets {
        marked: Some(grid.map(|cell| lake_depth[cell] > 0.0).into()),
        ..Outlets::SEA_AND_EDGES
    };
    let downhill = Network::new(grid, &surface, &outlets, Steering::Steepest);
    let surface = downhill.filled(&surface);
    let receiver = grid.map(|cell| match exits[cell] {
        Some(Exit { to, .. }) if is_dry(cell) && surface[to] < surface[cell] => to as u32,
        _ => downhill.receivers[cell],
    });
    let network = Network::of(grid, receiver, &outlets);

    // A hex without a stream has the runoff of the first stream below it.
    let mut runoff = grid.map(|cell| {
        exits[cell].map_or(1e6 * USUAL_RUNOFF, |exit| exit.discharge / exit.area.max(1e-9))
    });
    for (cell, to) in network.links().rev().filter(|link| exits[link.0].is_none()) {
        runoff[cell] = runoff[to];
    }
    let own = |cell: usize| exits[cell].map_or(grid.area(cell) / 1e6, |exit| exit.area);
    let mut drainage_area = grid.map(|cell| if heights[cell] > 0.0 { own(cell) } else { 0.0 });
    let mut discharge = grid.map(|cell| drainage_area[cell] * runoff[cell]);
    for (cell, to) in network.links().filter(|link| exits[link.1].is_none() && is_dry(link.1)) {
        drainage_area[to] += drainage_area[cell];
        discharge[to] += discharge[cell];
    }
    let heights = grid.map(|cell| if is_dry(cell) { surface[cell] } else { heights[cell] });
    Ok((heights, Courses { receiver: network.receivers, drainage_area, discharge, lake_depth }))
}

fn follow(grid: &Grid, reach: &Reach, exits: &mut [Option<Exit>]) {
    let Reach { from, to, area, discharge, .. } = *reach;
    let steps = (STEPS * from.point.distance(to.point) / grid.spacing()).ceil().max(1.0);
    let mut last = None;
    for share in (0..=steps as usize).map(|step| step as f64 / steps) {
        let point = from.point.lerp(to.point, share);
        let cell = (grid.surface().distance_to_edge(point) > grid.spacing())
            .then(|| grid.locate(point).nearest());
        if let (Some(left), Some(entered)) = (last, cell)
            && left != entered
        {
            let exit =
                Exit { to: entered, bed: lerp(from.bed, to.bed, share as f32), area, discharge };
            let known: &mut Option<Exit> = &mut exits[left];
            if known.is_none_or(|known| (exit.area, known.bed) > (known.area, exit.bed)) {
                *known = Some(exit);
            }
        }
        last = cell;
    }
}

/// The part of `wider` that lies on some of its `cells`, and the area and the water that enter each from the rest.
pub fn crop(wider: &Courses, cells: &[usize]) -> (Courses, [Vec<f32>; 2]) {
    let mut own = vec![NONE; wider.receiver.len()];
    (0..).zip(cells).for_each(|(index, &cell)| own[cell] = index);
    let within = |cell: u32| own.get(cell as usize).copied().unwrap_or(NONE);
    let cropped = |layer: &[f32]| cells.iter().map(|&cell| layer[cell]).collect();
    let entering = |layer: &[f32]| {
        let mut sums = vec![0.0; cells.len()];
        for cell in
            (0..own.len()).filter(|&cell| own[cell] == NONE && within(wider.receiver[cell]) != NONE)
        {
            sums[within(wider.receiver[cell]) as usize] += layer[cell];
        }
        sums
    };
    let courses = Courses {
        receiver: cells.iter().map(|&cell| within(wider.receiver[cell])).collect(),
        drainage_area: cropped(&wider.drainage_area),
        discharge: cropped(&wider.discharge),
        lake_depth: cropped(&wider.lake_depth),
    };
    (courses, [entering(&wider.drainage_area), entering(&wider.discharge)])
}
