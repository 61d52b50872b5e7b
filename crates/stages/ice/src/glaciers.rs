//! Ice runs down the rivers' valleys until it has melted, and cuts by how much of it passes
//! (after Kessler, Anderson and Briner 2008). Unlike water it cuts below the sea, and leaves basins.

use hexterra_flow::{Network, Outlets, Steering};
use hexterra_grid::Grid;
use hexterra_kernels::hash;
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_stage::Seed;
use hexterra_tectonics::landform_scale;

use crate::sheets::{GROUNDED, Sheets};
use crate::{Params, snow};

/// In square metres of full snowfall: the glacier that cuts half as deep as the greatest, such as Sognefjord's.
const GREAT_GLACIER: f32 = 7e9;
/// In metres: the width of such a glacier's trough with its branches. A wider hex loses that much less.
const TROUGH_WIDTH: f32 = 35e3;
/// Ice on level ground spreads and hardly cuts. Of the metres by which its walls stand above the
/// sea: where it is channelled. And the share that a sheet cuts without walls.
const WALLS: [f32; 2] = [60.0, 900.0];
const UNCHANNELLED: f32 = 0.07;
/// Far from the sea it has less fall, and cuts this share.
const INLAND: f32 = 0.3;
/// The share by which sills of hard rock stand up from its bed.
const SILLS: f32 = 0.35;
/// No glacier reaches ground so many metres below the snow line.
const LONGEST_TONGUE: f32 = 2500.0;
/// Of the height above the snow line: where a hex's peaks bear cirques, and where all of it is under ice.
const CIRQUES: [f32; 2] = [-1100.0, 200.0];

pub struct Glaciers {
    /// The metres that they take from each cell.
    pub troughs: Vec<f32>,
    /// From 0 to 1.
    pub cover: Vec<f32>,
}

pub fn flow(
    grid: &Grid,
    heights: &[f32],
    snow_line: &[f32],
    sheets: &Sheets,
    params: &Params,
    seed: Seed,
) -> Glaciers {
    let is_warm = grid.map(|cell| heights[cell] < snow_line[cell] - LONGEST_TONGUE);
    let outlets =
        Outlets { sea_level: GROUNDED, marked: Some(is_warm.into()), ..Outlets::SEA_AND_EDGES };
    let network = Network::new(grid, heights, &outlets, Steering::Wandering(seed.key("steering")));
    // A sheet's surface is above the snow line, however low its bed.
    let gain =
        |cell: usize| lerp(snow::balance(heights[cell], snow_line[cell]), 1.0, sheets.cover[cell]);
    // What arrives from above.
    let mut passing = vec![0.0_f32; grid.cells()];
    for (cell, receiver) in network.links() {
        passing[receiver] += (passing[cell] + gain(cell) * grid.area(cell)).max(0.0);
    }

    let scale = landform_scale(grid.surface()) as f32;
    let resolved = (scale * TROUGH_WIDTH / grid.spacing() as f32).min(1.0);
    let size = |cell: usize| passing[cell] / (passing[cell] + GREAT_GLACIER * scale * scale);
    let key = seed.key("sills");
    let troughs = grid.map(|cell| {
        if passing[cell] == 0.0 || heights[cell] <= GROUNDED {
            return 0.0;
        }
        let walls = grid.neighbours(cell).map(|other| heights[other]).fold(0.0, f32::max);
        let channelled =
            lerp(UNCHANNELLED * sheets.cover[cell], 1.0, ramp(WALLS[0], WALLS[1], walls));
        let falling = lerp(INLAND, 1.0, sheets.draining[cell]);
        let sill = 1.0 - SILLS * hash::unit(key, cell as u64);
        params.troughs.metres as f32 * resolved * size(cell) * channelled * falling * sill
    });
    let cirques = |cell: usize| {
        ramp(CIRQUES[0], CIRQUES[1], heights[cell] - snow_line[cell])
            * ramp(GROUNDED, 0.0, heights[cell])
    };
    Glaciers {
        troughs,
        cover: grid
            .map(|cell| cirques(cell).max(size(cell).sqrt() * f32::from(heights[cell] > GROUNDED))),
    }
}
