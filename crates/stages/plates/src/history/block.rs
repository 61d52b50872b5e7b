//! A rigid piece of continent. It is a raster in its own frame, which is never resampled: whoever
//! asks about a point turns the point back.

use hexterra_grid::{DQuat, DVec3, Grid};
use hexterra_kernels::distance;

use super::sphere::{RADIUS, middle};

/// Collisions are tried at about this many points of a block's outline.
const PROBES: usize = 70;

/// Lengths are in kilometres.
#[derive(Clone)]
pub struct Block {
    /// How far each cell of the atlas lies inside it; negative outside.
    pub inland: Vec<f32>,
    pub centre: DVec3,
    /// No part of it is farther than this from the centre.
    pub reach: f64,
    pub cells: Vec<usize>,
    /// The cells along its edge.
    pub outline: Vec<usize>,
}

/// A block at one moment.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub block: &'a Block,
    /// From its own frame to the globe's.
    pub turn: DQuat,
    pub centre: DVec3,
}

impl Block {
    pub fn of(atlas: &Grid, cells: &[usize]) -> Self {
        let mut inside = vec![false; atlas.cells()];
        cells.iter().for_each(|&cell| inside[cell] = true);
        let centre = middle(atlas, cells);
        let farthest = cells.iter().map(|&cell| atlas.position(cell).distance(centre));
        let on_edge = |&cell: &usize| atlas.neighbours(cell).any(|other| !inside[other]);
        Self {
            inland: distance::signed(atlas, &inside, 2.0 * RADIUS as f32),
            centre,
            reach: farthest.fold(0.0, f64::max) + atlas.spacing(),
            cells: cells.to_vec(),
            outline: cells.iter().copied().filter(on_edge).collect(),
        }
    }

    /// Gives up the ground of `other`, which lies in the same frame.
    pub fn cede(&mut self, other: &Self) {
        for (own, theirs) in self.inland.iter_mut().zip(&other.inland) {
            *own = own.min(-theirs);
        }
        self.outline.retain(|&cell| other.inland[cell] < 0.0);
    }

    pub fn placed(&self, turn: DQuat) -> Placed<'_> {
        Placed { block: self, turn, centre: turn * self.centre }
    }
}

impl Placed<'_> {
    /// How far `point` lies inside it.
    pub fn inland(&self, atlas: &Grid, point: DVec3) -> f32 {
        atlas.locate(self.turn.conjugate() * point).blend(&self.block.inland)
    }

    /// A quick bound, which [`Self::inland`] does not exceed.
    pub fn inland_at_most(&self, point: DVec3) -> f32 {
        (self.block.reach - self.centre.distance(point)) as f32
    }

    /// How far points along its outline lie inside `other`, for those within `gap` of it.
    pub fn intrusions(&self, atlas: &Grid, other: &Self, gap: f32) -> impl Iterator<Item = f32> {
        let are_near = other.inland_at_most(self.centre) + self.block.reach as f32 > -gap;
        let outline = if are_near { &self.block.outline[..] } else { &[] };
        outline
            .iter()
            .step_by(outline.len() / PROBES + 1)
            .map(move |&cell| self.turn * atlas.position(cell))
            .filter(move |&point| other.inland_at_most(point) > -gap)
            .map(move |point| other.inland(atlas, point))
            .filter(move |&depth| depth > -gap)
    }

    /// How far either has been driven into the other, or 0.
    pub fn penetration(&self, atlas: &Grid, other: &Self) -> f32 {
        let depths = self.intrusions(atlas, other, 0.0).chain(other.intrusions(atlas, self, 0.0));
        depths.fold(0.0, f32::max)
    }
}
