//! Base levels other than the usual, on ground where the answer is known.

use std::convert::Infallible;

use hexterra_flow::{Law, LiveFlow, Network, Outlets, Steering, lower_edges, unblock};
use hexterra_grid::{Grid, GridSpec, NONE};
use hexterra_kernels::hash;

const SIDE: usize = 12;
const CELLS: usize = SIDE * SIDE;
const MIDDLE: usize = 6 * SIDE + 6;
const SPACING: f32 = 100.0;
const LAW: Law = Law { erosion: 1.0, m: 0.5, n: 1.0, deposition: 0.0, limit: None };

fn map() -> Grid {
    Grid::new(GridSpec::flat(SIDE as u32, SIDE as u32, SPACING.into()))
}

fn walled(sea_level: f32) -> Outlets {
    Outlets { sea_level, open_edges: false, marked: None }
}

fn marking(outlet: usize, outlets: Outlets) -> Outlets {
    Outlets { marked: Some((0..CELLS).map(|cell| cell == outlet).collect()), ..outlets }
}

/// Rises by 10 m a row from the first, which is at `foot`.
fn ramp(grid: &Grid, foot: f32) -> Vec<f32> {
    grid.map(|cell| foot + 10.0 * (cell / SIDE) as f32)
}

fn route(grid: &Grid, heights: &[f32], outlets: &Outlets) -> Network {
    Network::new(grid, heights, outlets, Steering::Steepest)
}

fn ends(network: &Network) -> Vec<usize> {
    (0..CELLS).filter(|&cell| network.receivers[cell] == NONE).collect()
}

#[test]
fn rivers_end_at_the_sea_wherever_it_stands() {
    let grid = map();
    for sea_level in [-400.0, 0.0, 1500.0] {
        // Three rows are sea, and the water of the other nine arrives in the third.
        let heights = ramp(&grid, sea_level - 20.0);
        let network = route(&grid, &heights, &walled(sea_level));
        assert!(ends(&network).into_iter().eq(0..3 * SIDE));
        let rain = grid.map(|cell| f64::from(heights[cell] > sea_level));
        let live = LiveFlow::new(&grid, heights.clone(), &walled(sea_level));
        for flow in [
            network.accumulate(rain.clone()),
            network.spread(&grid, &heights, rain),
            grid.map(|cell| live.flow()[cell] / f64::from(grid.area(cell))),
        ] {
            let arrived: f64 = flow[2 * SIDE..3 * SIDE].iter().sum();
            assert!((arrived - 9.0 * SIDE as f64).abs() < 1e-3, "{sea_level}: {arrived}");
        }
    }
}

#[test]
fn erosion_stops_just_short_of_the_sea() {
    let grid = map();
    for (sea_level, deposition) in [(-400.0, 0.0), (1500.0, 0.0), (1500.0, 1.0)] {
        let mut heights = ramp(&grid, sea_level - 20.0);
        let network = route(&grid, &heights, &walled(sea_level));
        let law = Law { erosion: 1e9, deposition, ..LAW };
        law.step(&grid, &network, &mut heights, &[0.0; CELLS], None);
        assert_eq!(heights[..3 * SIDE], ramp(&grid, sea_level - 20.0)[..3 * SIDE]);
        assert!(heights[3 * SIDE..].iter().all(|h| (h - sea_level - 0.01).abs() < 1e-3));
    }
}

#[test]
fn a_cliff_slides_to_the_limit_above_any_sea() {
    let grid = map();
    // The first slope passes through 0.
    for sea_level in [-200.0, 1500.0] {
        let mut heights = grid.map(|cell| if cell < SIDE { -3000.0 } else { 9000.0 });
        let network = route(&grid, &heights, &walled(sea_level));
        let law = Law { erosion: 0.0, limit: Some(0.5), ..LAW };
        law.step(&grid, &network, &mut heights, &[0.0; CELLS], None);
        for cell in SIDE..CELLS {
            assert_eq!(heights[cell], sea_level + 0.5 * SPACING * (cell / SIDE) as f32);
        }
    }
}

#[test]
fn breached_channels_fall_and_stay_above_any_sea() {
    let grid = map();
    for sea_level in [-400.0, 1500.0] {
        let outlets = walled(sea_level);
        let height =
            |cell: usize| if cell < SIDE { -5.0 } else { 0.1 + hash::unit(1, cell as u64) };
        let before = grid.map(|cell| sea_level + height(cell));
        let has_pit = |heights: &[f32]| {
            let live = LiveFlow::new(&grid, heights.to_vec(), &outlets);
            (0..CELLS).any(|cell| live.is_pit(cell))
        };
        assert!(has_pit(&before));
        let mut breached = before.clone();
        route(&grid, &before, &outlets).breach(&mut breached, f32::INFINITY);
        let Ok(unblocked) = unblock(&grid, before, &outlets, 1e4, |_, _| Ok::<_, Infallible>(()));
        for after in [breached, unblocked] {
            assert!(!has_pit(&after) && after[SIDE..].iter().all(|&height| height > sea_level));
        }
    }
}

#[test]
fn closed_edges_keep_all_water_for_the_lowest_cell() {
    let grid = map();
    let mut heights = ramp(&grid, 100.0);
    heights[3] = 90.0;
    assert!(ends(&route(&grid, &heights, &Outlets::SEA_AND_EDGES)).into_iter().eq(grid.edge()));
    let network = route(&grid, &heights, &walled(0.0));
    assert_eq!((network.sink, ends(&network)), (Some(3), vec![3]));
    assert_eq!(network.accumulate(vec![1.0; CELLS])[3], CELLS as f64);
}

#[test]
fn a_marked_outlet_drains_the_basin_round_it() {
    let grid = map();
    let bowl = grid.map(|cell| if grid.on_edge(cell) { 300.0 } else { 100.0 });
    let usual = Outlets::SEA_AND_EDGES;
    assert_eq!(route(&grid, &bowl, &usual).filled(&bowl), [300.0; CELLS]);
    let network = route(&grid, &bowl, &marking(MIDDLE, usual));
    assert_eq!(network.filled(&bowl), bowl);
    assert_eq!(network.accumulate(vec![1.0; CELLS])[MIDDLE], ((SIDE - 2) * (SIDE - 2)) as f64);
}

#[test]
fn a_marked_outlet_is_a_base_level_that_nothing_wears() {
    let grid = map();
    let outlets = marking(MIDDLE, walled(0.0));
    let before = ramp(&grid, 100.0);
    let network = route(&grid, &before, &outlets);
    assert_eq!((network.sink, ends(&network)), (None, vec![MIDDLE]));
    for limit in [None, Some(0.01)] {
        let mut after = before.clone();
        Law { erosion: 1e9, limit, ..LAW }.step(&grid, &network, &mut after, &[0.0; CELLS], None);
        assert_eq!(after[MIDDLE], before[MIDDLE]);
    }

    let mut cone =
        grid.map(|cell| 500.0 + grid.position(cell).distance(grid.position(MIDDLE)) as f32);
    let network = route(&grid, &cone, &outlets);
    Law { erosion: 1e9, ..LAW }.step(&grid, &network, &mut cone, &[0.0; CELLS], None);
    assert!(cone.iter().all(|height| (height - 500.0).abs() < 1e-3));
}

#[test]
fn only_open_edges_that_are_not_marked_follow_the_ground_down() {
    let grid = map();
    let lowered = |outlets: Outlets| {
        let mut after = grid.map(|cell| if grid.on_edge(cell) { 100.0 } else { 60.0 });
        lower_edges(&grid, &outlets, &[100.0; CELLS], &mut after);
        [after[4], after[5]]
    };
    assert_eq!(lowered(Outlets::SEA_AND_EDGES), [60.0, 60.0]);
    assert_eq!(lowered(marking(4, Outlets::SEA_AND_EDGES)), [100.0, 60.0]);
    assert_eq!(lowered(walled(0.0)), [100.0, 100.0]);
}
