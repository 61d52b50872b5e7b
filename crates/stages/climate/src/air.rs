//! What the wind carries. Each cell takes its air from upwind, changes it, and passes it on.

use crate::terrain::Terrain;

/// Eddies mix in air from every side, as a wind of this many metres a second from each would.
const EDDIES: f32 = 0.55;
/// Air remembers nothing from farther away than this many kilometres.
const MEMORY: f32 = 9000.0;
const MAX_SWEEPS: usize = 60;

pub struct Airflow {
    /// Each cell's neighbours, and the share of its air that comes from each.
    sources: Vec<[(u32, f32); 6]>,
    sweeps: usize,
}

impl Airflow {
    pub fn new(terrain: &Terrain, wind: impl Fn(usize) -> [f32; 2] + Sync + Send) -> Self {
        let sources = terrain.grid.map(|cell| {
            let [east, north] = wind(cell);
            let pulls = terrain.sides[cell].map(|(other, way)| {
                (other as u32, EDDIES + (-east * way[0] - north * way[1]).max(0.0))
            });
            let total: f32 = pulls.iter().map(|pull| pull.1).sum();
            pulls.map(|(other, pull)| (other, pull / total))
        });
        Self { sources, sweeps: ((MEMORY / terrain.spacing()) as usize).clamp(8, MAX_SWEEPS) }
    }

    /// The value of `layer` in the air that arrives at `cell`.
    #[inline]
    pub fn arriving(&self, layer: &[f32], cell: usize) -> f32 {
        let from =
            |side: usize| self.sources[cell][side].1 * layer[self.sources[cell][side].0 as usize];
        (from(0) + from(1)) + (from(2) + from(3)) + (from(4) + from(5))
    }

    /// The steady state from `start`, where each cell turns what arrives into `change(cell, arriving)`.
    pub fn settle(&self, start: Vec<f32>, change: impl Fn(usize, f32) -> f32) -> Vec<f32> {
        let sweep = |layer: Vec<f32>, _| {
            (0..layer.len()).map(|cell| change(cell, self.arriving(&layer, cell))).collect()
        };
        (0..self.sweeps).fold(start, sweep)
    }
}

/// The share of the way to equilibrium that air goes over `distance`, if its scale is `length`.
pub fn relaxation(distance: f32, length: f32) -> f32 {
    distance / (distance + length)
}
