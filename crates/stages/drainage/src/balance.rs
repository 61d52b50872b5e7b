//! Water in balance: how much of the rain reaches the rivers, and how much of that the air takes back.
//!
//! A lake that cannot spill shrinks until it evaporates just what it receives, down to a salt flat.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_flow::{Network, Outlets, Steering};
use hexterra_grid::{Grid, NONE};
use hexterra_kernels::rank::{from_sortable, sortable};
use hexterra_water::given_back;

pub const SECONDS_PER_YEAR: f64 = 31_557_600.0;
/// Open water evaporates this much faster than the potential rate of land.
const OPEN_WATER: f32 = 1.2;
/// A desert river wets this many metres of ground for each root of its cubic metres a second, which
/// costs the Nile a third of its water. A desert is where the thirst is over so many times the rain.
const WETTED_WIDTH: f64 = 120.0;
const DESERT: f32 = 2.0;
/// Closing a lake bares the hollows within it, which may close in turn. So many levels of them do.
const DEEPEST_NESTING: usize = 12;
/// A salt flat reaches this share of the way from the water up to the old rim, and at most so many metres.
const SALT_SHARE: f32 = 0.2;
const SALT_RISE: f32 = 12.0;

/// The rain and the thirst of each cell, in millimetres a year.
pub struct Weather<'a> {
    pub grid: &'a Grid,
    pub rain: &'a [f32],
    pub thirst: Option<&'a Vec<f32>>,
    /// What enters from beyond the map, in cubic metres a second.
    pub inflow: Option<&'a Vec<f32>>,
}

/// Where the water goes and stands.
pub struct Standing {
    pub network: Network,
    /// The top of the water, or of dry ground.
    pub surface: Vec<f32>,
    /// Whether a cell is part of a closed lake, or of the flat round it.
    pub is_salt: Vec<bool>,
}

impl Weather<'_> {
    fn thirst(&self, cell: usize) -> f32 {
        self.thirst.map_or(0.0, |layer| layer[cell].max(0.0))
    }

    /// What a cell adds to the flow, in cubic metres a second. A lake's may be negative.
    pub fn gain(&self, cell: usize, is_lake: bool) -> f64 {
        let rain = self.rain[cell].max(0.0);
        let lost = if is_lake {
            OPEN_WATER * self.thirst(cell)
        } else {
            given_back(rain, self.thirst(cell))
        };
        f64::from((rain - lost) * self.grid.area(cell)) / 1000.0 / SECONDS_PER_YEAR
            + self.inflow.map_or(0.0, |inflow| inflow[cell].into())
    }

    /// Adds to each cell's `gains` what arrives from above, less what the desert takes on the way.
    /// Within a lake it may be negative.
    pub fn gather(
        &self,
        network: &Network,
        mut gains: Vec<f64>,
        is_lake: impl Fn(usize) -> bool,
    ) -> Vec<f64> {
        for (cell, receiver) in network.links() {
            let flow = gains[cell];
            gains[receiver] += match (is_lake(cell), is_lake(receiver)) {
                (true, true) => flow,
                _ if flow <= 0.0 => 0.0,
                _ => (flow - self.loss(cell, flow)).max(0.0),
            };
        }
        gains
    }

    fn loss(&self, cell: usize, flow: f64) -> f64 {
        let deficit = self.thirst(cell) - DESERT * self.rain[cell];
        if deficit <= 0.0 {
            return 0.0;
        }
        WETTED_WIDTH * flow.sqrt() * self.grid.spacing() * f64::from(deficit)
            / 1000.0
            / SECONDS_PER_YEAR
    }

    /// The flow through each cell, where the water stands at `surface`.
    pub fn flows(&self, network: &Network, heights: &[f32], surface: &[f32]) -> Vec<f64> {
        let is_lake = |cell: usize| surface[cell] > heights[cell];
        let gains = self
            .grid
            .map(|cell| if heights[cell] > 0.0 { self.gain(cell, is_lake(cell)) } else { 0.0 });
        self.gather(network, gains, is_lake)
    }

    /// `network` leads out of every hollow of `heights`. This closes those that cannot spill.
    pub fn settle(&self, heights: &[f32], mut network: Network) -> Standing {
        let grid = self.grid;
        let rims = network.filled(heights);
        let mut surface = rims.clone();
        let mut is_pit = vec![false; grid.cells()];
        network.sink.into_iter().for_each(|sink| is_pit[sink] = true);
        let mut flows = self.flows(&network, heights, &surface);
        for _ in 0..DEEPEST_NESTING {
            let dry = dry_lakes(&network, heights, &surface, &flows);
            if dry.is_empty() {
                break;
            }
            dry.into_iter().for_each(|pit| is_pit[pit] = true);
            let outlets =
                Outlets { marked: Some(is_pit.as_slice().into()), ..Outlets::SEA_AND_EDGES };
            network = Network::new(grid, heights, &outlets, Steering::Steepest);
            surface = network.filled(heights);
            flows = self.flows(&network, heights, &surface);
        }

        let mut ends = Vec::from_iter(0..grid.cells() as u32);
        network.links().rev().for_each(|(cell, receiver)| ends[cell] = ends[receiver]);
        let mut is_salt = vec![false; grid.cells()];
        for pit in grid.cells_where(|cell| is_pit[cell]) {
            let basin = Basin { heights, ends: &ends, pit, rim: rims[pit] };
            self.pour(&basin, flows[pit], &mut surface, &mut is_salt);
        }
        Standing { network, surface, is_salt }
    }

    /// Raises a closed lake until it evaporates its `inflow`, and marks it and the flat round it.
    fn pour(&self, basin: &Basin<'_>, mut inflow: f64, surface: &mut [f32], is_salt: &mut [bool]) {
        let Basin { heights, pit, .. } = *basin;
        let mut lowest_first = BinaryHeap::from([Reverse((sortable(surface[pit]), pit))]);
        let mut seen = std::collections::HashSet::from([pit]);
        let mut flooded = Vec::new();
        let mut level = None;
        while let Some(Reverse((height, cell))) = lowest_first.pop() {
            let height = from_sortable(height);
            let is_beyond = basin.ends[cell] != pit as u32;
            let cost = self.gain(cell, surface[cell] > heights[cell]) - self.gain(cell, true);
            if is_beyond || inflow <= 0.0 || inflow < cost / 2.0 {
                level.get_or_insert(height);
            }
            match level {
                None => {
                    flooded.push(cell);
                    inflow -= cost;
                }
                Some(level)
                    if is_beyond
                        || height
                            > level + (SALT_SHARE * (basin.rim - level)).clamp(0.0, SALT_RISE) =>
                {
                    break;
                }
                Some(_) => {}
            }
            is_salt[cell] = true;
            let around = self.grid.neighbours(cell).filter(|&next| seen.insert(next));
            lowest_first
                .extend(around.map(|next| Reverse((sortable(surface[next].max(height)), next))));
        }
        let level =
            level.unwrap_or(f32::MIN).max(flooded.last().map_or(f32::MIN, |&cell| surface[cell]));
        flooded.into_iter().for_each(|cell| surface[cell] = level);
    }
}

/// The land that drains to a closed lake.
struct Basin<'a> {
    heights: &'a [f32],
    /// The cell where each cell's water ends.
    ends: &'a [u32],
    pit: usize,
    /// The level at which it would spill.
    rim: f32,
}

/// The deepest cell of each lake from which nothing would flow.
fn dry_lakes(network: &Network, heights: &[f32], surface: &[f32], flows: &[f64]) -> Vec<usize> {
    let is_lake = |cell: usize| surface[cell] > heights[cell];
    let mut deepest = vec![NONE; heights.len()];
    let mut pits = Vec::new();
    let deeper = |known: u32, cell: u32| {
        if known != NONE && heights[known as usize] <= heights[cell as usize] {
            known
        } else {
            cell
        }
    };
    for (cell, receiver) in network.links().filter(|link| is_lake(link.0)) {
        let own = deeper(deepest[cell], cell as u32);
        if is_lake(receiver) {
            deepest[receiver] = deeper(deepest[receiver], own);
        } else if flows[cell] <= 0.0 {
            pits.push(own as usize);
        }
    }
    pits
}
