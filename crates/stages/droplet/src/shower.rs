//! One droplet on every land cell, all running over the same frozen surface.
//!
//! A droplet steps to a lower neighbour with a chance in proportion to the slope. On average that
//! is straight down the true gradient, whereas the steepest of six would draw the lattice.
//!
//! Paths do not depend on loads, so they are walked twice: first to count each cell's visitors, then
//! to move rock, each visitor taking no more than its share of what the cell can lose or gain. A
//! crowded valley can then neither dig a pit nor build a dam. Rock moves in whole units, whose sums
//! are exact and the same in any order.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32};

use hexterra_flow::is_outlet;
use hexterra_grid::Grid;
use hexterra_kernels::{hash, slope};
use rayon::prelude::*;

/// The most of its fall to its lower neighbours that a cell loses in a shower, and of the rise to
/// its higher ones that it gains.
const DEEPEST_CUT: f32 = 0.45;
const HIGHEST_FILL: f32 = 0.3;
/// The share of its energy that a droplet keeps from one hex to the next.
const MOMENTUM: f32 = 0.6;
/// Against a droplet on the land's mean slope.
const TOP_SPEED: f32 = 1.6;
/// Units of rock in the mean fall over one hex of mean area.
const UNITS_PER_FALL: f64 = 1e6;

pub struct Rain {
    pub lifetime: u32,
    pub capacity: f32,
    pub erosion: f32,
    pub deposition: f32,
    pub evaporation: f32,
}

/// In cubic metres.
#[derive(Debug, Default)]
pub struct Budget {
    pub eroded: f64,
    pub deposited: f64,
    /// To the sea, over an edge, or still carried when a droplet's life ended.
    pub lost: f64,
}

/// What a droplet finds at a cell. Amounts of rock are in units.
#[derive(Clone, Copy, Default)]
struct Ground {
    /// The chance of each side and those before it, in 256ths. All are 0 where droplets stop.
    chances: [u8; 5],
    flows: bool,
    /// Over one hex, against the land's mean.
    fall: f32,
    /// The mean progress of a step down the gradient, in hexes. It evens out the lattice.
    stride: f32,
    can_lose: f32,
    can_gain: f32,
}

pub fn fall(grid: &Grid, heights: &mut [f32], rain: &Rain, key: u64) -> Budget {
    let surface = grid.map(|cell| heights[cell].max(0.0));
    let slopes = slope::downhill(grid, &surface);
    let mean_slope =
        grid.integrate(|cell| slopes[cell].into()) / grid.area_where(|cell| heights[cell] > 0.0);
    let unit =
        mean_slope * grid.spacing() * grid.surface().area() / grid.cells() as f64 / UNITS_PER_FALL;
    if unit.is_nan() || unit <= 0.0 {
        return Budget::default();
    }
    let mut ground =
        grid.map(|cell| survey(grid, &surface, cell, slopes[cell], mean_slope as f32, unit as f32));
    let sources =
        || (0..grid.cells()).into_par_iter().with_min_len(1024).filter(|&cell| heights[cell] > 0.0);

    let visitors = grid.map(|_| AtomicU32::new(0));
    sources().for_each(|source| {
        walk(grid, &ground, source, rain.lifetime, key, |cell, _| {
            visitors[cell].fetch_add(1, Relaxed);
        });
    });
    ground.par_iter_mut().zip(visitors).for_each(|(ground, visitors)| {
        let crowd = visitors.into_inner().max(1) as f32;
        (ground.can_lose, ground.can_gain) = (ground.can_lose / crowd, ground.can_gain / crowd);
    });

    let changes = grid.map(|_| AtomicI64::new(0));
    let carry = |source: usize| {
        let (mut eroded, mut deposited, mut load) = (0_i64, 0_i64, 0_i64);
        let (mut water, mut energy) = (1.0, 0.0);
        walk(grid, &ground, source, rain.lifetime, key, |cell, here| {
            energy = MOMENTUM * energy + (1.0 - MOMENTUM) * here.fall;
            let capacity = rain.capacity * here.fall * energy.sqrt().min(TOP_SPEED) * water;
            let spare = capacity * UNITS_PER_FALL as f32 - load as f32;
            let taken = match (here.flows, spare > 0.0) {
                (false, _) => -load.min(here.can_gain as i64),
                (true, true) => (rain.erosion * spare * here.stride).min(here.can_lose) as i64,
                (true, false) => {
                    -load.min((rain.deposition * -spare * here.stride).min(here.can_gain) as i64)
                }
            };
            changes[cell].fetch_sub(taken, Relaxed);
            (eroded, deposited, load) =
                (eroded + taken.max(0), deposited - taken.min(0), load + taken);
            water *= 1.0 - rain.evaporation * here.stride.min(1.0);
        });
        [eroded, deposited, load].map(i128::from)
    };
    let totals =
        sources().map(carry).reduce(|| [0; 3], |a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);
    heights.par_iter_mut().zip(changes).enumerate().for_each(|(cell, (height, change))| {
        *height += (change.into_inner() as f64 * unit / f64::from(grid.area(cell))) as f32;
    });
    let [eroded, deposited, lost] = totals.map(|units| units as f64 * unit);
    Budget { eroded, deposited, lost }
}

fn survey(
    grid: &Grid,
    surface: &[f32],
    cell: usize,
    slope: f32,
    mean_slope: f32,
    unit: f32,
) -> Ground {
    if is_outlet(grid, surface, cell) {
        return Ground::default();
    }
    let (ring, distances) = (grid.ring(cell), grid.distances(cell));
    let drops = ring.map(|other| surface[cell] - surface[other]);
    let pulls: [f32; 6] = std::array::from_fn(|side| drops[side].max(0.0) / distances[side]);
    let (pull, mut so_far) = (pulls.iter().sum::<f32>(), 0.0);
    let chances = std::array::from_fn(|side| {
        so_far += pulls[side];
        (so_far / pull * 255.0).round() as u8
    });
    let units_per_metre = grid.area(cell) / unit;
    let mean_rise = drops.iter().map(|drop| (-drop).max(0.0)).sum::<f32>() / 2.0;
    let fall = (slope * grid.spacing() as f32)
        .min(drops.iter().fold(0.0, |most, &drop| drop.max(most)) * 1.16);
    Ground {
        chances,
        flows: pull > 0.0,
        fall: slope / mean_slope,
        stride: if pull > 0.0 { 1.5 * slope / pull } else { 0.0 },
        can_lose: DEEPEST_CUT * fall * units_per_metre,
        can_gain: HIGHEST_FILL * mean_rise * units_per_metre,
    }
}

/// Visits the cells of one droplet's path, the same on every call.
#[inline]
fn walk(
    grid: &Grid,
    ground: &[Ground],
    source: usize,
    lifetime: u32,
    key: u64,
    mut visit: impl FnMut(usize, &Ground),
) {
    let (mut cell, key) = (source, hash::mix(key, source as u64));
    for step in 0..lifetime {
        let here = &ground[cell];
        visit(cell, here);
        if !here.flows {
            return;
        }
        let luck = (((hash::mix(key, step.into()) >> 32) * 255) >> 32) as u8;
        cell = grid.ring(cell)[here.chances.iter().filter(|&&chance| chance <= luck).count()];
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{DVec2, GridSpec};

    use super::*;

    const RAIN: Rain =
        Rain { lifetime: 40, capacity: 0.25, erosion: 0.12, deposition: 0.15, evaporation: 0.02 };
    const FOOT: f64 = 4e4;

    /// An island cone, 40 hexes in radius, and each cell's place from its top.
    fn cones() -> impl Iterator<Item = (Grid, Vec<f32>, Vec<DVec2>)> {
        [GridSpec::globe(1.2e5, 1e3), GridSpec::flat(100, 110, 1e3)].into_iter().map(|spec| {
            let grid = Grid::new(spec);
            let top = grid.surface().point_at(DVec2::new(20.0, 10.0));
            let (east, north) = grid.surface().compass(top);
            let away = grid.map(|cell| grid.position(cell) - top);
            let heights = grid.map(|cell| (0.05 * (FOOT - away[cell].length())).max(-50.0) as f32);
            let places = grid.map(|cell| DVec2::new(away[cell].dot(east), away[cell].dot(north)));
            (grid, heights, places)
        })
    }

    #[test]
    fn what_is_eroded_is_deposited_or_lost() {
        for (grid, cone, _) in cones() {
            let rough = |cell: usize| {
                cone[cell] + 60.0 * hash::normal(1, cell as u64) * f32::from(cone[cell] > 0.0)
            };
            let before = grid.map(rough);
            let mut after = before.clone();
            let budget = fall(&grid, &mut after, &RAIN, 5);
            assert!(budget.deposited > 0.0 && budget.lost > 0.0);
            assert!(((budget.deposited + budget.lost) / budget.eroded - 1.0).abs() < 1e-12);
            let gone = grid.integrate(|cell| f64::from(before[cell]) - f64::from(after[cell]));
            assert!((gone / budget.lost - 1.0).abs() < 1e-4);
            assert!((0..grid.cells()).all(|cell| (before[cell] > 0.0) == (after[cell] > 0.0)));
        }
    }

    #[test]
    fn a_cone_erodes_with_no_sixfold_pattern() {
        for (grid, before, places) in cones() {
            let (mut sixfold, mut total) = (DVec2::ZERO, 0.0);
            for seed in 0..6 {
                let mut after = before.clone();
                for shower in 0..6 {
                    fall(&grid, &mut after, &RAIN, 6 * seed + shower);
                }
                for cell in
                    (0..grid.cells()).filter(|&cell| (200.0..1600.0).contains(&before[cell]))
                {
                    let cut = f64::from((before[cell] - after[cell]) * grid.area(cell));
                    sixfold += DVec2::from_angle(6.0 * places[cell].to_angle()) * cut;
                    total += cut;
                }
            }
            // The steepest of six puts nearly all erosion on six spokes, which would read near 1.
            assert!(total > 0.0 && sixfold.length() / total < 0.03, "{}", sixfold.length() / total);
        }
    }
}
