//! Particles run downhill, erode up to a capacity, and deposit beyond it.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod flock;
mod hillslope;
mod shower;
mod tally;

use hexterra_flow::{Network, Outlets, Steering, lower_edges};
use hexterra_grid::{Grid, range};
use hexterra_kernels::waves;
use hexterra_stage::{
    Context, Inputs, Length, Outputs, Ports, Result, Scene, Share, Stage, parameters,
};
use hexterra_terrain::{ELEVATION, LAND_MASK, TARGET, UPLIFT};

pub use crate::flock::Rain;
pub use crate::shower::{Budget, Showers};

/// The waves of a cycle feel the sea within this many hexes.
const FETCH_HEXES: f64 = 4.0;

parameters! {
    /// See [`Droplet`].
    pub struct Params {
        /// Each cycle carves the drainage, rains, and then restores or raises the land.
        cycles: u32 = "3", "0" ..= "10000";
        /// Whether every cycle ends by restoring what `hypsometry` set. Otherwise every cycle starts
        /// by adding uplift, to a flat plane if there is no elevation yet.
        rescale: bool = "true";
        /// Droplets that fall on each land hex in a cycle.
        droplets: u32 = "4", "1" ..= "10000";
        /// The most hexes that a droplet crosses.
        lifetime: u32 = "40", "1" ..= "10000";
        /// The depth of rock that a fresh droplet can carry, against its fall over one hex.
        capacity: f64 = "0.45", "0" ..= "10";
        /// How much of its free capacity a droplet fills at each hex.
        erosion: Share = "12%", "0%" ..= "100%";
        /// How much of its excess load a droplet drops at each hex.
        deposition: Share = "15%", "0%" ..= "100%";
        /// How much of its water a droplet loses at each hex.
        evaporation: Share = "2%", "0%" ..= "100%";
        /// How deep a cycle cuts through whatever dams a hollow, before it rains.
        carve: Length = "30 m", "0 m" ..= "100 km";
        /// How much the waves of a cycle cut from an exposed coast.
        waves: Length = "0 m", "0 m" ..= "10 km";
        /// Without `rescale`: the share of `peak` by which a cycle raises the fastest-rising land.
        growth: Share = "12%", "0%" ..= "100%";
        /// Without `rescale`: the cycles end early once a cell has been raised to this height.
        peak: Length = "25599 ft", "1 m" ..= "100 km";
    }
}

impl From<&Params> for Rain {
    fn from(params: &Params) -> Self {
        Self {
            lifetime: params.lifetime,
            capacity: params.capacity as f32,
            erosion: params.erosion.fraction as f32,
            deposition: params.deposition.fraction as f32,
            evaporation: params.evaporation.fraction as f32,
        }
    }
}

/// The `droplet` stage.
pub struct Droplet;

impl Stage for Droplet {
    const NAME: &str = "droplet";
    const ABOUT: &str = "Rain runs downhill as particles, which cut gullies and fill hollows. \
        Each erodes up to a capacity set by slope, speed and water, and deposits beyond it.";
    const SEEDED: bool = true;
    const ITERATES: bool = true;
    const BYTES_PER_CELL: u32 = 48;
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        let reads = match params.rescale {
            true => vec![ELEVATION.required(), TARGET.required(), LAND_MASK.optional()],
            false => vec![UPLIFT.unless(&ELEVATION), ELEVATION.optional(), LAND_MASK.optional()],
        };
        Ports { reads, writes: vec![ELEVATION.output()] }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let uplift = if params.rescale { None } else { inputs.optional(&UPLIFT)? };
        let mut heights =
            inputs.optional(&ELEVATION)?.cloned().unwrap_or_else(|| vec![0.0; grid.cells()]);
        let rain = Rain::from(params);
        let showers = params.cycles * params.droplets;
        for cycle in 0..params.cycles {
            let peaked = uplift.is_some_and(|uplift| raise(grid, &mut heights, uplift, params));
            let (before, mut random) = (heights.clone(), cx.seed.stream("cycle", cycle as usize));
            Network::new(
                grid,
                &heights,
                &Outlets::SEA_AND_EDGES,
                Steering::Wandering(random.word()),
            )
            .breach(&mut heights, params.carve.metres as f32);
            let mut weather = Showers::new(grid, &heights, &rain);
            weather.is_steady = inputs.optional(&LAND_MASK)?.is_some();
            for shower in 0..params.droplets {
                cx.iteration(cycle * params.droplets + shower, showers, Scene::of(&heights))?;
                let budget = weather.fall(&mut heights, random.word());
                tracing::debug!(
                    cycle,
                    budget.eroded,
                    budget.deposited,
                    budget.lost,
                    budget.steps,
                    "shower, in cubic metres"
                );
            }
            drop(weather);
            lower_edges(grid, &Outlets::SEA_AND_EDGES, &before, &mut heights);
            if params.waves.metres > 0.0 {
                let exposure = waves::exposure(grid, &heights, FETCH_HEXES * grid.spacing());
                heights = waves::attack(grid, &heights, &exposure, params.waves.metres as f32);
            }
            if params.rescale {
                let target = &inputs.get(&TARGET)?.0;
                heights = target.impose(grid, &heights, inputs.optional(&LAND_MASK)?);
            }
            if peaked {
                break;
            }
        }
        cx.iteration(showers, showers, Scene::of(&heights))?;
        Ok(Outputs::of(&ELEVATION, heights))
    }
}

/// Adds one cycle's uplift, or as much of it as brings a cell to the peak. Returns whether one is there.
fn raise(grid: &Grid, heights: &mut Vec<f32>, uplift: &[f32], params: &Params) -> bool {
    let peak = params.peak.metres as f32;
    let (deepest, highest) = range(uplift);
    let full = params.growth.fraction as f32 * peak
        / if highest > 0.0 { highest } else { (-deepest).max(1.0) };
    let rising = heights.iter().zip(uplift).filter(|(_, rate)| **rate > 0.0);
    let to_peak =
        rising.map(|(height, rate)| ((peak - height) / rate).max(0.0)).fold(f32::MAX, f32::min);
    // Nothing erodes the sea floor, so it would sink for as long as the cycles last.
    let floor = |cell: usize| heights[cell].min(uplift[cell]);
    *heights = grid.map(|cell| (heights[cell] + uplift[cell] * full.min(to_peak)).max(floor(cell)));
    to_peak <= full
}
