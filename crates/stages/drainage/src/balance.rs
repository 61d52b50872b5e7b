//! How much of the rain reaches the rivers, and which lakes lose it all to the air.

use hexterra_flow::Network;
use hexterra_grid::Grid;

/// Open water evaporates this much faster than the potential rate of land.
const OPEN_WATER: f32 = 1.2;

/// Each cell's yield in metres a year, from millimetres of rain and of potential evaporation. A
/// lake's may be negative. Land loses water by the curve of Pike (1964).
pub fn runoff(
    grid: &Grid,
    rain: &[f32],
    evaporation: Option<&Vec<f32>>,
    lake_depths: &[f32],
) -> Vec<f64> {
    grid.map(|cell| {
        let rain = rain[cell].max(0.0);
        let thirst = evaporation.map_or(0.0, |layer| layer[cell].max(0.0));
        let on_land = (rain * thirst / (rain * rain + thirst * thirst).sqrt().max(1e-6)).min(rain);
        f64::from(rain - if lake_depths[cell] > 0.0 { OPEN_WATER * thirst } else { on_land })
            / 1000.0
    })
}

/// Takes away the outlet of each lake that evaporates more than it receives. `sources` is what each
/// cell adds to the flow.
pub fn close_dry_lakes(network: &mut Network, lake_depths: &[f32], mut sources: Vec<f64>) {
    network.close(|cell, receiver| {
        let closed = lake_depths[cell] > 0.0 && lake_depths[receiver] == 0.0 && sources[cell] < 0.0;
        sources[receiver] += if closed { 0.0 } else { sources[cell] };
        closed
    });
}
