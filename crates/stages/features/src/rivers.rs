//! Whole rivers. At each confluence the name goes on with the branch that drains more.

use hexterra_geography::{FeatureKind, Going, RIVER_BASIN, length, main_donor};
use hexterra_stage::{Inputs, Result};
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, RECEIVER};

use crate::found::Found;

pub struct Drainage<'a> {
    receivers: &'a [u32],
    /// In square kilometres.
    areas: &'a [f32],
    discharge: &'a [f32],
}

impl<'a> Drainage<'a> {
    pub fn among(inputs: &'a Inputs) -> Result<Option<Self>> {
        let layers = inputs.optional(&RECEIVER)?.zip(inputs.optional(&DRAINAGE_AREA)?);
        let layers = layers.zip(inputs.optional(&DISCHARGE)?);
        Ok(layers.map(|((receivers, areas), discharge)| Self { receivers, areas, discharge }))
    }

    /// Each has its basin's area, its source's height, and its greatest flow.
    pub fn rivers(&self, going: &Going<'_>) -> Vec<Found> {
        let grid = going.grid;
        let least = (RIVER_BASIN.on(grid) / 1e6) as f32;
        let main_donor = |cell: usize| main_donor(grid, self.receivers, self.areas, cell);
        let below =
            |cell: usize| grid.neighbours(cell).find(|&to| to == self.receivers[cell] as usize);
        let is_mouth = |cell: usize| {
            going.is_land(cell)
                && self.areas[cell] >= least
                && below(cell).is_none_or(|to| !going.is_land(to) || main_donor(to) != Some(cell))
        };
        let river = |mouth: usize| {
            let mut cells =
                Vec::from_iter(std::iter::successors(Some(mouth), |&cell| main_donor(cell)));
            let discharge = cells.iter().map(|&cell| self.discharge[cell]).fold(0.0, f32::max);
            cells.reverse();
            cells.extend(below(mouth));
            (cells.len() > 2 && discharge > 0.0).then(|| Found {
                area: Some(1e6 * f64::from(self.areas[mouth])),
                length: Some(length(grid, &cells)),
                height: going.heights[cells[0]],
                discharge: Some(discharge),
                cells,
                ..Found::point(FeatureKind::River, going, mouth)
            })
        };
        grid.cells_where(is_mouth).into_iter().filter_map(river).collect()
    }
}
