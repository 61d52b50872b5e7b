//! A rigid piece of continent. It is a raster in its own frame, which is never resampled: whoever
//! asks about a point turns the point back.

use hexterra_grid::{DQuat, DVec3, Grid};
use hexterra_kernels::distance;

use super::sphere::{RADIUS, middle};

/// Collisions are tried at about this many points of a block's outline.
const PROBES: usize = 70;
/// No distance on the globe is longer.
const ACROSS: f32 = 2.0 * RADIUS as f32;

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
        let outline = Vec::from_iter(cells.iter().copied().filter(on_edge));
        let mut offshore = Vec::from_iter(outline.iter().flat_map(|&cell| atlas.neighbours(cell)));
        let mut is_listed = inside;
        offshore.retain(|&cell| !std::mem::replace(&mut is_listed[cell], true));

        let half_cell = atlas.spacing() as f32 / 2.0;
        let mut inland = distance::to_few(atlas, &Vec::from_iter(0..atlas.cells()), &outline);
        inland.iter_mut().for_each(|away| *away = half_cell - away.min(ACROSS));
        for (&cell, away) in cells.iter().zip(distance::to_few(atlas, cells, &offshore)) {
            inland[cell] = away.min(ACROSS) - half_cell;
        }
        Self {
            inland,
            centre,
            reach: farthest.fold(0.0, f64::max) + atlas.spacing(),
            cells: cells.to_vec(),
            outline,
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

    /// The same for each of `points`. It is quickest if they lie together.
    pub fn inland_each(&self, atlas: &Grid, points: &[DVec3]) -> Vec<f32> {
        let mut depths = vec![0.0; points.len()];
        let point = |i: usize| self.turn.conjugate() * points[i];
        atlas.locate_each(&mut depths, point, |_, around| around.blend(&self.block.inland));
        depths
    }

    /// False if a quick bound shows that [`Self::inland`] is no more than `least` at `point`.
    #[inline]
    pub fn may_exceed(&self, point: DVec3, least: f32) -> bool {
        let within = (self.block.reach - f64::from(least)).max(0.0);
        self.centre.distance_squared(point) < within * within
    }

    /// How far points along its outline lie inside `other`, for those within `gap` of it.
    pub fn intrusions(&self, atlas: &Grid, other: &Self, gap: f32) -> impl Iterator<Item = f32> {
        let are_near = other.may_exceed(self.centre, -gap - self.block.reach as f32);
        let outline = if are_near { &self.block.outline[..] } else { &[] };
        let probes = outline.iter().step_by(outline.len() / PROBES + 1);
        let mut points = Vec::from_iter(probes.map(|&cell| self.turn * atlas.position(cell)));
        points.retain(|&point| other.may_exceed(point, -gap));
        other.inland_each(atlas, &points).into_iter().filter(move |&depth| depth > -gap)
    }

    /// How far either has been driven into the other, or 0.
    pub fn penetration(&self, atlas: &Grid, other: &Self) -> f32 {
        let depths = self.intrusions(atlas, other, 0.0).chain(other.intrusions(atlas, self, 0.0));
        depths.fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn a_cell_lies_as_deep_as_the_nearest_on_the_other_side_is_far() {
        let atlas = &Grid::new(GridSpec::globe(RADIUS, 700.0));
        let inside = atlas.map(|cell| atlas.position(cell).x + atlas.position(cell).y.abs() > 6e3);
        let block = Block::of(atlas, &atlas.cells_where(|cell| inside[cell]));
        for cell in 0..atlas.cells() {
            let across = (0..atlas.cells()).filter(|&other| inside[other] != inside[cell]);
            let ways = across.map(|other| atlas.position(other).distance(atlas.position(cell)));
            let depth = ways.fold(f64::MAX, f64::min) - atlas.spacing() / 2.0;
            let expected = if inside[cell] { depth } else { -depth };
            assert!((f64::from(block.inland[cell]) - expected).abs() < 0.01, "{cell}");
        }
    }
}
