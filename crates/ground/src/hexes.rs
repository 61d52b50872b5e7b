//! The layers from which the ground grows.

use std::hint::select_unpredictable;

use hexterra_grid::{Grid, NONE};
use hexterra_stage::{LayerInfo, Layers};
use hexterra_tectonics::{FAULT_DISTANCE, RUGGEDNESS};
use hexterra_terrain::{ALLUVIUM, ELEVATION, GLACIATION};
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, LAKE_DEPTH, RECEIVER};

/// In metres a second: 300 mm a year, as `drainage` has it without a climate.
pub const USUAL_RUNOFF: f32 = 0.3 / 31_557_600.0;

/// Receivers are out of date if more than this share of them lead uphill.
const STALE: f64 = 0.01;

pub static LAYERS_READ: [&LayerInfo; 9] = [
    &ELEVATION.info,
    &RECEIVER.info,
    &DRAINAGE_AREA.info,
    &DISCHARGE.info,
    &LAKE_DEPTH.info,
    &RUGGEDNESS.info,
    &FAULT_DISTANCE.info,
    &ALLUVIUM.info,
    &GLACIATION.info,
];

/// A world's heights, and what else it may have.
#[derive(Clone, Copy)]
pub struct Hexes<'a> {
    pub heights: &'a [f32],
    pub ruggedness: Option<&'a Vec<f32>>,
    pub fault_distance: Option<&'a Vec<f32>>,
    pub alluvium: Option<&'a Vec<f32>>,
    pub glaciation: Option<&'a Vec<f32>>,
    layers: &'a Layers,
}

/// Where the water of the hexes goes.
pub struct Drainage {
    pub receivers: Vec<u32>,
    /// The hexes that have a receiver, each before it.
    pub upstream_first: Vec<u32>,
    /// In square kilometres.
    pub areas: Vec<f32>,
    pub discharge: Vec<f32>,
    pub lake_depths: Vec<f32>,
}

impl<'a> Hexes<'a> {
    /// `None` without `elevation`.
    pub fn among(layers: &'a Layers) -> Option<Self> {
        Some(Self {
            heights: ELEVATION.among(layers)?,
            ruggedness: RUGGEDNESS.among(layers),
            fault_distance: FAULT_DISTANCE.among(layers),
            alluvium: ALLUVIUM.among(layers),
            glaciation: GLACIATION.among(layers),
            layers,
        })
    }

    /// That of the world's `drainage` step. Without one, or if the heights have changed since,
    /// water runs down to the nearest hollow.
    pub fn drainage(&self, grid: &Grid) -> Drainage {
        self.routed(grid).unwrap_or_else(|| self.downhill(grid))
    }

    fn routed(&self, grid: &Grid) -> Option<Drainage> {
        let given = RECEIVER.among(self.layers)?;
        // A saved world may say anything.
        let receivers = grid.map(|cell| {
            let to = given[cell] as usize;
            let flows = self.heights[cell] > 0.0 && to != cell && grid.ring(cell).contains(&to);
            if flows { given[cell] } else { NONE }
        });
        let positive = |layer: &[f32]| grid.map(|cell| layer[cell].max(0.0));
        let lake_depths = positive(LAKE_DEPTH.among(self.layers)?);
        let surface = |cell: usize| self.heights[cell] + lake_depths[cell];
        let flows = |cell: usize| receivers[cell] != NONE;
        let climbs =
            |cell: usize| flows(cell) && surface(receivers[cell] as usize) > surface(cell) + 0.1;
        if grid.area_where(climbs) > STALE * grid.area_where(flows) {
            return None;
        }
        Some(Drainage {
            areas: positive(DRAINAGE_AREA.among(self.layers)?),
            discharge: positive(DISCHARGE.among(self.layers)?),
            lake_depths,
            upstream_first: upstream_first(&receivers),
            receivers,
        })
    }

    fn downhill(&self, grid: &Grid) -> Drainage {
        let heights = self.heights;
        let receivers = grid.map(|cell| {
            let lowest = grid.neighbours(cell).fold(cell, |lowest, other| {
                if heights[other] < heights[lowest] { other } else { lowest }
            });
            if heights[cell] > 0.0 && lowest != cell { lowest as u32 } else { NONE }
        });
        let order = upstream_first(&receivers);
        let mut areas = grid.map(|cell| grid.area(cell) * 1e-6);
        for &cell in &order {
            areas[receivers[cell as usize] as usize] += areas[cell as usize];
        }
        Drainage {
            discharge: grid.map(|cell| areas[cell] * 1e6 * USUAL_RUNOFF),
            lake_depths: vec![0.0; grid.cells()],
            upstream_first: order,
            receivers,
            areas,
        }
    }
}

/// Those that have a receiver, each before it (Kahn 1962). Any that flow in a circle are left out.
pub fn upstream_first(receivers: &[u32]) -> Vec<u32> {
    // Nothing here branches on a value, since that would be guessed wrong half the time.
    let mut waiting_for = vec![0_u8; receivers.len()];
    for (index, &to) in receivers.iter().enumerate() {
        let flows = to != NONE;
        waiting_for[select_unpredictable(flows, to as usize, index)] += u8::from(flows);
    }
    let mut order = vec![0; receivers.len() + 1];
    let mut listed = 0;
    for (index, (&donors, &to)) in waiting_for.iter().zip(receivers).enumerate() {
        order[listed] = index as u32;
        listed += usize::from((donors == 0) & (to != NONE));
    }
    let mut done = 0;
    while done < listed {
        let to = receivers[order[done] as usize] as usize;
        waiting_for[to] -= 1;
        order[listed] = to as u32;
        listed += usize::from((waiting_for[to] == 0) & (receivers[to] != NONE));
        done += 1;
    }
    order.truncate(listed);
    order
}
