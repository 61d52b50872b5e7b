//! The world that a region was cut from. The ground between the region's hexes is that world's.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use hexterra_grid::{Grid, GridSpec};
use hexterra_kernels::hash;
use hexterra_stage::{Form, Layer, Layers, Look, Packed, Record, SavedGrid, Value, layers};
use hexterra_terrain::ELEVATION;
use serde::{Deserialize, Serialize};

use crate::chart::Chart;
use crate::controls::Controls;
use crate::hexes::LAYERS_READ;
use crate::imported;

layers! {
    /// The controls of the ground between the hexes.
    DETAIL: Controls = "detail", "", Look::Plain;
    /// The world that a region was cut from, whose ground lies between the region's hexes.
    PARENT_GROUND: Parent = "parent_ground", "", Look::Plain;
}

/// A world, and where a region lies on it.
#[derive(Clone, Debug)]
pub struct Parent {
    /// The world's.
    pub grid: GridSpec,
    /// Those that its ground grows from.
    pub layers: Layers,
    /// Of its ground.
    pub controls: Controls,
    /// The [centre](Chart::about) of the region's chart.
    pub centre: DVec2,
    /// The region's middle on that chart.
    pub middle: DVec2,
    /// The [`digest`] of the region's heights, as they were cut.
    pub heights: u64,
}

impl Parent {
    /// That of a region at `middle`, on the chart about `centre` of the world with these `layers`. Its
    /// `heights` are yet to be set. A region of a region is cut from the first one's parent.
    pub fn new(grid: &Grid, layers: Layers, centre: DVec2, middle: DVec2) -> Self {
        if let Some(first) = Self::among(&layers) {
            return Self { middle: first.middle + centre + middle, ..first };
        }
        let controls = DETAIL.among(&layers).copied().unwrap_or_default();
        let (grid, layers) = imported::finer(grid, &layers)
            .map_or((grid.spec(), layers), |fine| (fine.0.spec(), fine.1));
        Self { grid, layers, controls, centre, middle, heights: 0 }
    }

    /// That of the region with these `layers`, under its own `detail` if it has one, unless its heights have changed.
    pub fn among(layers: &Layers) -> Option<Self> {
        let parent = PARENT_GROUND.among(layers)?;
        let controls = *DETAIL.among(layers).unwrap_or(&parent.controls);
        (parent.heights == digest(ELEVATION.among(layers)?))
            .then(|| Self { controls, ..parent.clone() })
    }
}

/// Tells whether heights have changed.
pub fn digest(heights: &[f32]) -> u64 {
    heights.iter().fold(0, |digest, height| hash::mix(digest, height.to_bits().into()))
}

/// Carries points between a region and its parent.
#[derive(Clone, Copy)]
pub struct Cutting {
    pub chart: Chart,
    pub middle: DVec2,
}

impl Cutting {
    pub fn to_parent(self, points: &[DVec3]) -> Vec<DVec3> {
        self.chart.points(points, |point| self.middle + point.truncate())
    }

    pub fn to_region(self, point: DVec3) -> DVec3 {
        (self.chart.place(point, self.middle.x) - self.middle).extend(0.0)
    }
}

/// Its block has each of the `layers` in turn, in four bytes for each cell.
#[derive(Serialize, Deserialize)]
struct SavedParent {
    grid: SavedGrid,
    layers: Vec<String>,
    controls: Controls,
    centre: [f64; 2],
    middle: [f64; 2],
    /// In hexadecimal, since JSON's numbers are too short.
    heights: String,
}

impl Record for Parent {
    const KIND: &str = "parent_ground";

    fn pack(&self) -> Packed {
        let mut block = Vec::new();
        let mut layers = Vec::new();
        for layer in LAYERS_READ.iter().filter_map(|info| self.layers.named(&info.name)) {
            block.extend_from_slice(match &layer.value {
                Value::Reals(reals) => bytemuck::cast_slice(reals),
                Value::Labels(labels) => bytemuck::cast_slice(labels),
                _ => continue,
            });
            layers.push(layer.info.name.to_string());
        }
        let saved = SavedParent {
            grid: SavedGrid::of(self.grid),
            layers,
            controls: self.controls,
            centre: self.centre.into(),
            middle: self.middle.into(),
            heights: format!("{:016x}", self.heights),
        };
        Packed::new(Self::KIND, &saved, block)
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let saved: SavedParent = packed.fields()?;
        let grid = saved.grid.spec()?;
        let length = 4 * grid.cells() as usize;
        let fits = packed.block.len() == length.checked_mul(saved.layers.len())?;
        let layer = |(name, bytes): (&String, &[u8])| {
            let info = (*LAYERS_READ.iter().find(|info| info.name == *name)?).clone();
            let value = match info.form {
                Form::Labels => Value::Labels(Arc::new(bytemuck::pod_collect_to_vec(bytes))),
                _ => Value::Reals(Arc::new(bytemuck::pod_collect_to_vec(bytes))),
            };
            value.is_finite().then_some(Layer { info, value })
        };
        let layers = saved.layers.iter().zip(packed.block.chunks(length)).filter_map(layer);
        (fits && saved.controls.are_sound()).then_some(Self {
            grid,
            layers: Layers(layers.collect()),
            controls: saved.controls,
            centre: saved.centre.into(),
            middle: saved.middle.into(),
            heights: u64::from_str_radix(&saved.heights, 16).ok()?,
        })
    }
}
