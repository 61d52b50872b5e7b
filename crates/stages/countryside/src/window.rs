//! Between a region's hexes and its world.

use hexterra_grid::{DVec2, DVec3, Grid};
use hexterra_ground::{Chart, PARENT_GROUND, Parent};
use hexterra_stage::{Inputs, Layers, Result};
use hexterra_terrain::ELEVATION;

use crate::ways::Ways;

pub struct Window<'a> {
    pub grid: &'a Grid,
    pub world: &'a Grid,
    pub ways: Ways<'a>,
    heights: &'a [f32],
    world_heights: &'a [f32],
    chart: Chart,
    /// The region's, on that chart.
    middle: DVec2,
}

impl<'a> Window<'a> {
    /// `wider` is the grid of the region's surroundings. `layers` are the `world`'s, and have its heights.
    pub fn new(
        grid: &'a Grid,
        wider: &'a Grid,
        inputs: &'a Inputs,
        world: &'a Grid,
        layers: &'a Layers,
    ) -> Result<Self> {
        let own = inputs.get(&PARENT_GROUND)?;
        // A world that is itself a region shares its chart.
        let (centre, middle) = match Parent::among(layers) {
            Some(first) => (DVec2::ZERO, own.middle - first.middle),
            None => (own.centre, own.middle),
        };
        let heights = inputs.get(&ELEVATION)?;
        Ok(Self {
            grid,
            world,
            ways: Ways::new(grid, wider, inputs)?,
            heights,
            world_heights: ELEVATION.among(layers).map_or(&[], Vec::as_slice),
            chart: Chart::about(world.surface(), centre),
            middle,
        })
    }

    /// On the world.
    pub fn middle(&self) -> DVec3 {
        self.chart.point(self.middle)
    }

    /// Where the centre of a `cell` lies on the world.
    pub fn on_world(&self, cell: usize) -> DVec3 {
        self.chart.point(self.middle + self.grid.position(cell).truncate())
    }

    /// From the world's map coordinates to the region's.
    pub fn place(&self, map: DVec2) -> DVec2 {
        self.chart.place(self.world.surface().point_at(map), self.middle.x) - self.middle
    }

    /// For each cell, the nearest of the world's hexes that is land or sea as it is.
    pub fn hexes(&self) -> Vec<Option<usize>> {
        self.grid.map(|cell| {
            let point = self.on_world(cell);
            let nearest = self.world.locate(point).nearest();
            let alike = self.world.neighbours(nearest).chain([nearest]);
            let alike =
                alike.filter(|&hex| (self.world_heights[hex] > 0.0) == (self.heights[cell] > 0.0));
            let offset = |hex: usize| self.world.position(hex).distance_squared(point);
            alike.min_by(|&a, &b| offset(a).total_cmp(&offset(b)))
        })
    }
}
