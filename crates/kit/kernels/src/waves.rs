//! Waves cut the land that faces open sea, and leave the spoil on the shelf. Volume is conserved.

use hexterra_grid::{Grid, parallel};

use crate::blur;
use crate::shape::ramp;

/// Waves plane the land down to this share of their cut below sea level.
const WAVE_BASE: f32 = 0.5;
/// Rounds in which the surf hands spoil on to deeper water.
const SURF_ROUNDS: usize = 3;

/// How much open sea each cell faces within about `fetch` metres: 0 in a bay, 1 on a headland.
pub fn exposure(grid: &Grid, heights: &[f32], fetch: f64) -> Vec<f32> {
    let [sea_share] =
        blur::roughly(grid, [&grid.map(|cell| f32::from(heights[cell] <= 0.0))], fetch);
    grid.map(|cell| ramp(0.15, 0.8, sea_share[cell]))
}

/// Cuts up to `cut` metres from each cell on the shore, as far as the sea beside it has room.
pub fn attack(grid: &Grid, heights: &[f32], exposure: &[f32], cut: f32) -> Vec<f32> {
    let floor = -WAVE_BASE * cut;
    let mut heights =
        hand_down(
            grid,
            heights,
            |cell| if heights[cell] > 0.0 { cut * exposure[cell] } else { 0.0 },
        );
    for _ in 0..SURF_ROUNDS {
        let in_surf = |cell: usize| (floor..=0.0).contains(&heights[cell]);
        heights = hand_down(grid, &heights, |cell| {
            if in_surf(cell) { (heights[cell] - floor) * exposure[cell] } else { 0.0 }
        });
    }
    heights
}

/// Moves up to `loose` metres from each cell to the lower sea cells beside it.
fn hand_down(grid: &Grid, heights: &[f32], loose: impl Fn(usize) -> f32 + Sync) -> Vec<f32> {
    // Under a sixth of the room for each neighbour, so that spoil never builds new land.
    let room = |from: usize, to: usize| {
        (heights[from].min(0.0) - heights[to]).max(0.0) * grid.area(to) / 6.5
    };

    let handed = |cell: usize| {
        let offered: f32 = grid.neighbours(cell).map(|other| room(cell, other)).sum();
        (offered > 0.0).then(|| (cell, (loose(cell) * grid.area(cell) / offered).min(1.0)))
    };
    let shores = grid.cells_where(|cell| loose(cell) > 0.0);
    let givers = parallel::tabulate(shores.len(), |at| handed(shores[at]));
    let mut after = heights.to_vec();
    for (cell, filled) in givers.into_iter().flatten() {
        for other in grid.neighbours(cell) {
            let volume = filled * room(cell, other);
            after[cell] -= volume / grid.area(cell);
            after[other] += volume / grid.area(other);
        }
    }
    after
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{DVec2, GridSpec};

    use super::*;

    #[test]
    fn an_islet_goes_a_bay_stays_and_volume_is_conserved() {
        for spec in [GridSpec::globe(3e4, 1e3), GridSpec::flat(90, 90, 1e3)] {
            let grid = Grid::new(spec);
            let at = |share: f64| {
                grid.surface().point_at(DVec2::X * share * grid.surface().bounds().east)
            };
            let within = |cell: usize, share: f64, radius: f64| {
                grid.position(cell).distance(at(share)) < radius
            };
            let islet = |cell| within(cell, 0.6, 2e3);
            let bay = |cell| within(cell, -0.3, 2e3);
            let before = grid.map(|cell| {
                if islet(cell) || (within(cell, -0.3, 2e4) && !bay(cell)) { 30.0 } else { -100.0 }
            });
            let exposure = exposure(&grid, &before, 4e3);
            let after =
                (0..12).fold(before.clone(), |heights, _| attack(&grid, &heights, &exposure, 40.0));

            assert!((0..grid.cells()).filter(|&cell| islet(cell)).all(|cell| after[cell] <= 0.0));
            assert!(
                (0..grid.cells())
                    .filter(|&cell| within(cell, -0.3, 6e3))
                    .all(|cell| after[cell] == before[cell])
            );
            assert!((0..grid.cells()).all(|cell| before[cell] > 0.0 || after[cell] <= 0.0));
            let moved = grid.integrate(|cell| (after[cell] - before[cell]).abs().into());
            assert!(
                grid.integrate(|cell| (after[cell] - before[cell]).into()).abs() < 1e-5 * moved
            );
        }
    }
}
