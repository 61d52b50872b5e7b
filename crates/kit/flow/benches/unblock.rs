//! One unblocking in place against a full recompute, on a million cells: `cargo bench -p hexterra-flow`.

use std::convert::Infallible;
use std::hint::black_box;
use std::time::Instant;

use hexterra_flow::{LiveFlow, Network, Outlets, Steering, unblock};
use hexterra_grid::{Grid, GridSpec};
use hexterra_kernels::noise::Noise;

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    black_box(work());
    started.elapsed().as_secs_f64()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let grid = Grid::new(GridSpec::flat(1000, 1000, 30.0));
    let outlets = &Outlets::SEA_AND_EDGES;
    let noise = Noise::new(1, 20_000.0, 60.0, 0.6);
    let heights = grid.map(|cell| 4000.0 + 800.0 * noise.at(grid.position(cell)));
    let full = median(
        (0..5).map(|_| seconds(|| LiveFlow::new(&grid, heights.clone(), outlets))).collect(),
    );

    // Each pit in turn has the cells lowered that lie between it and lower ground.
    let network = Network::new(&grid, &heights, outlets, Steering::Steepest);
    let mut live = LiveFlow::new(&grid, heights.clone(), outlets);
    let pits: Vec<usize> = (0..grid.cells()).filter(|&cell| live.is_pit(cell)).collect();
    let mut times = Vec::new();
    for &pit in pits.iter().step_by(pits.len() / 1000) {
        let next =
            |&cell: &usize| Some(network.receivers[cell] as usize).filter(|&to| to < grid.cells());
        let beds = (1..).map(|step| live.heights()[pit] - 0.01 * step as f32);
        let channel = std::iter::successors(next(&pit), next).zip(beds);
        let changes: Vec<_> =
            channel.take_while(|&(cell, bed)| live.heights()[cell] > bed).collect();
        if !changes.is_empty() {
            times.push(seconds(|| live.edit(&changes)));
        }
    }
    let count = times.len();
    let one = median(times);
    println!("full recompute: {:.1} ms", 1e3 * full);
    println!(
        "one unblocking, median of {count}: {:.3} ms, {:.0} times faster",
        1e3 * one,
        full / one
    );
    let all = seconds(|| unblock(&grid, heights, outlets, 1e4, |_, _| Ok::<_, Infallible>(())));
    println!("unblocking all {} pits: {all:.2} s", pits.len());
}
