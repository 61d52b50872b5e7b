//! Stages run by themselves, on layers that a test has built.

use hexterra_grid::{DVec2, Grid, GridSpec};
use hexterra_stage::{Context, Data, Inputs, LayerInfo, Layers, Parameter, Port, Seed, Settings};
use hexterra_terrain::ELEVATION;

/// A grid, and the latest of each layer.
pub struct Alone {
    pub grid: Grid,
    layers: Inputs,
    seed: u64,
}

impl Alone {
    pub fn new(grid: GridSpec, seed: u64) -> Self {
        Self { grid: Grid::new(grid), layers: Inputs::default(), seed }
    }

    /// With heights that are a function of the map's coordinates.
    pub fn shaped(grid: GridSpec, height: impl Fn(DVec2) -> f64 + Sync) -> Self {
        let world = Self::new(grid, 1);
        let heights = world.grid.map(|cell| height(world.place(cell)) as f32);
        world.with(&ELEVATION, heights)
    }

    pub fn with<T: Data>(mut self, port: &Port<T>, layer: T) -> Self {
        self.layers.0.insert(0, (port.name().into(), Some(layer.into_value())));
        self
    }

    /// After `stage`, with some of its parameters changed.
    pub fn run(mut self, stage: &str, changes: &[(&str, &str)]) -> Self {
        let stage = hexterra::internal::CATALOGUE.stage(stage).unwrap();
        assert!(
            changes
                .iter()
                .all(|change| stage.parameters.iter().any(|known| known.name == change.0))
        );
        let setting = |parameter: &'static Parameter| {
            let changed =
                changes.iter().find(|change| change.0 == parameter.name).map(|change| change.1);
            let text = changed.or(parameter.default)?;
            Some((parameter.name, parameter.read(text, Some(self.grid.spacing())).unwrap()))
        };
        let settings = Settings(stage.parameters.iter().filter_map(setting).collect());
        let latest = |name: &str| self.layers.0.iter().find(|layer| layer.0 == name)?.1.clone();
        let reads = (stage.ports)(&settings).reads.into_iter();
        let inputs = Inputs(reads.map(|input| (input.name.clone(), latest(&input.name))).collect());
        let context = Context::new(&self.grid, Seed::new(self.seed, stage.name));
        let outputs = (stage.run)(&settings, &inputs, &context).unwrap();
        self.layers
            .0
            .splice(..0, outputs.layers.into_iter().map(|(name, value)| (name, Some(value))));
        self
    }

    pub fn get<T: Data>(&self, port: &Port<T>) -> &T {
        self.layers.get(port).unwrap()
    }

    /// Those of `known` that it has.
    pub fn layers(&self, known: &[LayerInfo]) -> Layers {
        self.layers.layers(known)
    }

    pub fn place(&self, cell: usize) -> DVec2 {
        self.grid.surface().to_map(self.grid.position(cell))
    }

    /// A layer, interpolated at these coordinates.
    pub fn at(&self, port: &Port<Vec<f32>>, x: f64, y: f64) -> f32 {
        self.grid
            .locate(self.grid.surface().point_at(DVec2::new(x, y)))
            .blend(self.get(port).as_slice())
    }

    /// The mean of `value` by area, over the cells that pass `counts`.
    pub fn mean(
        &self,
        counts: impl Fn(usize) -> bool + Sync,
        value: impl Fn(usize) -> f32 + Sync,
    ) -> f64 {
        self.grid.integrate(|cell| if counts(cell) { value(cell).into() } else { 0.0 })
            / self.grid.area_where(&counts)
    }
}
