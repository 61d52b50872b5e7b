//! An imported file that is finer than the hexes has its own valleys, so the ground grows from those.

use hexterra_flow::{Network, Outlets, Steering};
use hexterra_grid::Grid;
use hexterra_kernels::blur;
use hexterra_stage::{Layer, LayerInfo, Layers, Value};
use hexterra_terrain::{ELEVATION, FINE_RELIEF};
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, LAKE_DEPTH, RECEIVER};

use crate::hexes::USUAL_RUNOFF;

/// The world on the grid of its fine relief, if it has any. If the world is drained, so is this, with every hollow a lake.
pub fn finer(grid: &Grid, layers: &Layers) -> Option<(Grid, Layers)> {
    let relief = FINE_RELIEF.among(layers).filter(|relief| !relief.rises.is_empty())?;
    let fine = Grid::new(relief.grid);
    let mut heights = blur::interpolate(grid, ELEVATION.among(layers)?, &fine);
    heights.iter_mut().zip(&relief.rises).for_each(|(height, rise)| *height += rise);
    let reals = |info: &LayerInfo, reals: Vec<f32>| Layer {
        info: info.clone(),
        value: Value::Reals(reals.into()),
    };
    let mut finer = Vec::new();
    if RECEIVER.among(layers).is_some() {
        let network = Network::new(&fine, &heights, &Outlets::SEA_AND_EDGES, Steering::Steepest);
        let areas = network.accumulate(fine.map(|cell| fine.area(cell).into()));
        let surface = network.filled(&heights);
        finer.extend([
            reals(&DRAINAGE_AREA.info, fine.map(|cell| areas[cell] as f32 / 1e6)),
            reals(&DISCHARGE.info, fine.map(|cell| areas[cell] as f32 * USUAL_RUNOFF)),
            reals(&LAKE_DEPTH.info, fine.map(|cell| surface[cell] - heights[cell])),
            Layer { info: RECEIVER.info.clone(), value: Value::Labels(network.receivers.into()) },
        ]);
    }
    finer.push(reals(&ELEVATION.info, heights));
    Some((fine, Layers(finer)))
}
