//! The whole world, between one stroke and the next.

use hexterra_grid::Grid;
use hexterra_stage::{Checkpoint, Inputs, Outputs, Result};
use hexterra_tectonics::{FAULT_DISTANCE, RUGGEDNESS};
use hexterra_terrain::ELEVATION;
use hexterra_water::LAKE_DEPTH;

use crate::site::{DRY, Site};
use crate::zone::Zone;

pub struct Canvas<'a> {
    grid: &'a Grid,
    heights: Vec<f32>,
    /// The surface of the lake over each cell, or [`DRY`].
    lakes: Vec<f32>,
    ruggedness: Option<Vec<f32>>,
    fault_distance: Option<Vec<f32>>,
    notes: Vec<String>,
}

impl<'a> Canvas<'a> {
    pub fn new(grid: &'a Grid, inputs: &Inputs) -> Result<Self> {
        let heights = inputs.get(&ELEVATION)?;
        let depths = inputs.optional(&LAKE_DEPTH)?;
        let lake = |cell: usize| match depths.map_or(0.0, |depths| depths[cell]) {
            depth if depth > 0.0 => heights[cell] + depth,
            _ => DRY,
        };
        Ok(Self {
            grid,
            heights: heights.clone(),
            lakes: grid.map(lake),
            ruggedness: inputs.optional(&RUGGEDNESS)?.cloned(),
            fault_distance: inputs.optional(&FAULT_DISTANCE)?.cloned(),
            notes: Vec::new(),
        })
    }

    /// A copy of the ground in `zone`.
    pub fn site<'z>(&self, zone: &'z Zone) -> Site<'z> {
        let part = |layer: Option<&Vec<f32>>| {
            Vec::from_iter(zone.places.iter().map(|place| layer.map_or(0.0, |all| all[place.cell])))
        };
        let drains_outwards = |index: usize| {
            let place = &zone.places[index];
            let sides = self.grid.ring(place.cell).into_iter().zip(place.ring);
            let mut beyond = sides.filter(|side| side.1 as usize == index);
            beyond.any(|(other, _)| self.heights[other] < self.heights[place.cell])
        };
        let is_outlet = |index: usize| {
            zone.places[index].is_on_edge || (index >= zone.inside && drains_outwards(index))
        };
        Site {
            zone,
            before: part(Some(&self.heights)),
            heights: part(Some(&self.heights)),
            lakes: part(Some(&self.lakes)),
            banks: vec![0.0; zone.places.len()],
            outlets: (0..zone.places.len()).map(is_outlet).collect(),
            ruggedness: part(self.ruggedness.as_ref()),
            fault_distance: part(self.fault_distance.as_ref()),
        }
    }

    /// Takes in what a stroke has made of its site, and what the user should hear of it.
    pub fn take(&mut self, site: &Site<'_>, note: Option<String>) {
        self.notes.extend(note);
        let layers = [
            (Some(&mut self.heights), &site.heights),
            (Some(&mut self.lakes), &site.lakes),
            (self.ruggedness.as_mut(), &site.ruggedness),
            (self.fault_distance.as_mut(), &site.fault_distance),
        ];
        for (all, part) in layers.into_iter().filter_map(|(all, part)| Some((all?, part))) {
            let inside = site.zone.places.iter().zip(part).take(site.zone.inside);
            inside.for_each(|(place, &value)| all[place.cell] = value);
        }
    }

    /// Those that strokes change.
    pub fn layers(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let Self { heights, lakes, ruggedness, fault_distance, .. } = self;
        [heights, lakes].into_iter().chain(ruggedness).chain(fault_distance)
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        let layers = self.layers().map(|layer| layer.clone()).collect();
        Checkpoint { layers, notes: self.notes.clone() }
    }

    pub fn restore(&mut self, Checkpoint { layers, notes }: Checkpoint) {
        self.layers().zip(layers).for_each(|(own, kept)| *own = kept);
        self.notes = notes;
    }

    pub fn outputs(self) -> Outputs {
        let mut outputs = Outputs { notes: self.notes, ..Outputs::of(&ELEVATION, self.heights) };
        for (port, layer) in
            [(&RUGGEDNESS, self.ruggedness), (&FAULT_DISTANCE, self.fault_distance)]
        {
            outputs = layer.into_iter().fold(outputs, |outputs, layer| outputs.and(port, layer));
        }
        outputs
    }
}
