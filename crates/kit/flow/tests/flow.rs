//! The fast algorithms against plain ones, on random ground.

use std::convert::Infallible;

use hexterra_flow::{LiveFlow, Network, Outlets, Steering, unblock};
use hexterra_grid::{Grid, GridSpec};
use hexterra_kernels::hash;
use hexterra_kernels::noise::Noise;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const USUAL: &Outlets = &Outlets::SEA_AND_EDGES;

/// Hills with a sea, full of pits. Terraced ground is full of ties too.
fn ground(key: u64, shape: u8, terraced: bool) -> (Grid, Vec<f32>) {
    let flat = |wrap| GridSpec::Flat { columns: 40, rows: 30, spacing: 100.0, wrap };
    let grid =
        Grid::new([GridSpec::globe(1000.0, 100.0), flat(false), flat(true)][usize::from(shape)]);
    let noise = Noise::new(key, 1200.0, 100.0, 0.8);
    let heights = grid.map(|cell| 120.0 + 100.0 * noise.at(grid.position(cell)));
    let heights = grid
        .map(|cell| if terraced { (heights[cell] / 40.0).round() * 40.0 } else { heights[cell] });
    (grid, heights)
}

/// Floods everything, and lets it drain until nothing moves (Planchon and Darboux 2002).
fn plainly_filled(grid: &Grid, heights: &[f32]) -> Vec<f32> {
    let mut water =
        grid.map(|cell| if USUAL.contains(grid, heights, cell) { heights[cell] } else { f32::MAX });
    loop {
        let lowest = |cell: usize| {
            grid.neighbours(cell).map(|other| water[other]).fold(water[cell], f32::min)
        };
        let drained = grid.map(|cell| lowest(cell).max(heights[cell]));
        if drained == water {
            return water;
        }
        water = drained;
    }
}

fn has_pit(grid: &Grid, heights: &[f32]) -> bool {
    let drains = |cell: usize| grid.neighbours(cell).any(|other| heights[other] < heights[cell]);
    (0..grid.cells()).any(|cell| !USUAL.contains(grid, heights, cell) && !drains(cell))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn fast_filling_equals_plain_filling(key: u64, shape in 0_u8..3, terraced: bool, wander: bool) {
        let (grid, heights) = ground(key, shape, terraced);
        let steering = if wander { Steering::Wandering(key) } else { Steering::Steepest };
        prop_assert_eq!(Network::new(&grid, &heights, USUAL, steering).filled(&heights), plainly_filled(&grid, &heights));
    }

    #[test]
    fn all_water_reaches_an_outlet(key: u64, shape in 0_u8..3, terraced: bool) {
        let (grid, heights) = ground(key, shape, terraced);
        let network = Network::new(&grid, &heights, USUAL, Steering::Steepest);
        prop_assert!(network.links().all(|(cell, to)| grid.neighbours(cell).any(|other| other == to)));
        let rain = vec![1.0; grid.cells()];
        for flow in [network.accumulate(rain.clone()), network.spread(&grid, &network.filled(&heights), rain)] {
            let arrived: f64 = (0..grid.cells()).filter(|&c| USUAL.contains(&grid, &heights, c)).map(|c| flow[c]).sum();
            prop_assert!((arrived - grid.cells() as f64).abs() < 1e-6);
        }
    }

    #[test]
    fn breaching_only_lowers_and_leaves_no_pit(key: u64, shape in 0_u8..3, terraced: bool) {
        let (grid, before) = ground(key, shape, terraced);
        prop_assert!(has_pit(&grid, &before));
        let mut breached = before.clone();
        Network::new(&grid, &before, USUAL, Steering::Steepest).breach(&mut breached, f32::INFINITY);
        let Ok(unblocked) = unblock(&grid, before.clone(), USUAL, 1e4, |_, _| Ok::<_, Infallible>(()));
        for after in [breached, unblocked] {
            prop_assert!(!has_pit(&grid, &after));
            prop_assert!(before.iter().zip(&after).all(|(b, a)| a <= b && (*a > 0.0) == (*b > 0.0)));
        }
    }

    #[test]
    fn an_update_in_place_equals_a_full_recompute(key: u64, shape in 0_u8..3, terraced: bool) {
        let (grid, heights) = ground(key, shape, terraced);
        let mut live = LiveFlow::new(&grid, heights, USUAL);
        for round in 0..12 {
            let change = |index: u64| {
                let cell = hash::mix(key, 8 * round + index) as usize % grid.cells();
                (cell, live.heights()[cell] + 90.0 * hash::normal(key, 8 * round + index))
            };
            live.edit(&(0..=round % 4).map(change).collect::<Vec<_>>());
            let full = LiveFlow::new(&grid, live.heights().to_vec(), USUAL);
            prop_assert_eq!(live.flow(), full.flow());
        }
        let ends = (0..grid.cells()).filter(|&cell| live.is_pit(cell) || USUAL.contains(&grid, live.heights(), cell));
        let land = grid.area_where(|cell| live.heights()[cell] > 0.0);
        prop_assert!((ends.map(|cell| live.flow()[cell]).sum::<f64>() / land - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_bigger_river_cuts_a_deeper_notch() {
    let (grid, before) = ground(3, 1, false);
    let Ok(after) = unblock(&grid, before.clone(), USUAL, 4.0, |_, _| Ok::<_, Infallible>(()));
    let deepest = before.iter().zip(&after).map(|(b, a)| b - a).fold(0.0, f32::max);
    assert!(deepest > 8.0 && has_pit(&grid, &after), "{deepest}");
}
