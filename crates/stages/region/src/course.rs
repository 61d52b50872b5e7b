//! The cells of the window that a link of a parent's river runs through.

use hexterra_grid::{DVec2, DVec3, Grid};
use hexterra_kernels::noise::Warp;
use hexterra_stage::Seed;

use crate::window::Window;

/// How far a channel strays from the line between parent centres, in parent hexes.
const MEANDER: f64 = 0.14;

pub struct Courses<'a> {
    window: &'a Window,
    grid: &'a Grid,
    parent: &'a Grid,
    meander: Warp,
    /// How far the window reaches from its middle.
    half: DVec2,
    /// A course has one more cell than this.
    pub pieces: usize,
}

impl<'a> Courses<'a> {
    pub fn new(window: &'a Window, grid: &'a Grid, parent: &'a Grid, seed: Seed) -> Self {
        let hex = parent.spacing();
        let meander =
            Warp::new(seed.key("meander"), 2.0 * hex, (4.0 * grid.spacing()).max(hex / 4.0), 0.5);
        let (half, pieces) =
            (grid.surface().bounds().size() / 2.0, (3.0 * hex / grid.spacing()).ceil() as usize);
        Self { window, grid, parent, meander, half, pieces }
    }

    /// Whether a parent cell lies within `margin` parent hexes of the window.
    pub fn is_within(&self, cell: usize, margin: f64) -> bool {
        self.window
            .to_map(self.parent.position(cell))
            .abs()
            .cmplt(self.half + margin * self.parent.spacing())
            .all()
    }

    /// From one parent cell to the next, unless both lie outside.
    pub fn between(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let [start, end] = [from, to].map(|cell| self.parent.position(cell));
        // A link that crosses the edge runs straight, from the very cell where the next link ends or starts.
        let straight = match [from, to].map(|cell| self.is_within(cell, 0.0)) {
            [true, true] => None,
            [true, false] => Some((self.inside(start), self.outside(end))),
            [false, true] => Some((self.outside(start), self.inside(end))),
            [false, false] => return None,
        };
        let point = |share: f64| {
            straight.map_or_else(
                || self.inside(start.lerp(end, share)),
                |(start, end)| start.lerp(end, share),
            )
        };
        let cell = |piece: usize| {
            self.grid.locate(point(piece as f64 / self.pieces as f64).extend(0.0)).nearest()
        };
        Some((0..=self.pieces).map(cell).collect())
    }

    fn winding(&self, point: DVec3) -> DVec2 {
        self.window.to_map(point + self.meander.at(point) * MEANDER * self.parent.spacing())
    }

    /// A river that only grazes the edge is kept off it, or it would leave there.
    fn inside(&self, point: DVec3) -> DVec2 {
        let inner = (self.half - 1.6 * self.grid.spacing()).max(DVec2::ZERO);
        self.winding(point).clamp(-inner, inner)
    }

    fn outside(&self, point: DVec3) -> DVec2 {
        let place = self.winding(point);
        place * (self.half / place.abs()).min_element().max(1.0)
    }
}
