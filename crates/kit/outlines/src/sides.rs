//! Walks the sides of hexes. Only three hexes meet at a corner, so an outline never touches itself.

use hexterra_grid::{DVec2, DVec3, Grid, ROW_PITCH, Surface};

/// One side of a cell, and so the corner at its clockwise end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    /// Within the outline.
    pub cell: usize,
    /// In the order of its ring.
    pub index: usize,
}

/// A grid, as shapes on its map.
#[derive(Clone, Copy)]
pub struct Hexes<'a>(pub &'a Grid);

impl Hexes<'_> {
    /// Whether the map is in degrees.
    pub fn is_globe(self) -> bool {
        matches!(self.0.surface(), Surface::Sphere { .. })
    }

    /// In map coordinates.
    pub fn centre(self, cell: usize) -> DVec2 {
        self.0.surface().to_map(self.0.position(cell))
    }

    /// Clockwise.
    pub fn sides(self, cell: usize) -> impl DoubleEndedIterator<Item = Side> + use<> {
        (0..self.side_count(cell)).map(move |index| Side { cell, index })
    }

    fn side_count(self, cell: usize) -> usize {
        if self.is_globe() && self.0.ring(cell)[5] == cell { 5 } else { 6 }
    }

    fn turn(self, side: Side, by: usize) -> Side {
        Side { index: (side.index + by) % self.side_count(side.cell), ..side }
    }

    /// The cell across a side. The two edges of a flat map that wraps are drawn apart.
    pub fn across(self, side: Side) -> Option<usize> {
        let other = self.0.ring(side.cell)[side.index];
        (other != side.cell && !self.wraps_between(side.cell, other)).then_some(other)
    }

    /// Whether two neighbours lie at opposite edges of a flat map.
    pub fn wraps_between(self, a: usize, b: usize) -> bool {
        matches!(self.0.surface(), Surface::Cylinder { .. })
            && (self.centre(a).x - self.centre(b).x).abs() > 1.2 * self.0.spacing()
    }

    /// The corner at a side's clockwise end. Each of its three cells gets the same bits.
    pub fn corner(self, side: Side) -> DVec2 {
        let grid = self.0;
        if self.is_globe() {
            let ring = grid.ring(side.cell);
            let mut cells = [side.cell, ring[side.index], ring[self.turn(side, 1).index]];
            cells.sort_unstable();
            return grid
                .surface()
                .to_map(cells.iter().map(|&cell| grid.position(cell)).sum::<DVec3>());
        }
        // Centres and corners all lie on one lattice, on which they are whole numbers.
        const CORNERS: [[f64; 2]; 6] =
            [[2.0, -2.0], [0.0, -4.0], [-2.0, -2.0], [-2.0, 2.0], [0.0, 4.0], [2.0, 2.0]];
        let unit = DVec2::new(1.0 / 4.0, ROW_PITCH / 6.0) * grid.spacing();
        ((self.centre(side.cell) / unit).round() + DVec2::from_array(CORNERS[side.index])) * unit
            + 0.0
    }

    /// The corner at which a side starts.
    pub fn start(self, side: Side) -> DVec2 {
        self.corner(self.turn(side, self.side_count(side.cell) - 1))
    }

    /// The outlines of the areas of equal `label`, each clockwise round its area. `None` has none.
    pub fn outlines<T: PartialEq>(self, label: impl Fn(usize) -> Option<T>) -> Vec<Vec<Side>> {
        let inside =
            |side: Side| self.across(side).filter(|&other| label(other) == label(side.cell));
        let (mut walked, mut outlines) = (vec![0_u8; self.0.cells()], Vec::new());
        // This only spares most cells a look across each of their sides.
        let may_wrap = matches!(self.0.surface(), Surface::Cylinder { .. });
        let may_be_on_one = |&cell: &usize| {
            let own = label(cell);
            let is_other = |other: usize| other == cell || label(other) != own;
            own.is_some() && (may_wrap || self.0.ring(cell).into_iter().any(is_other))
        };
        let cells = (0..self.0.cells()).filter(may_be_on_one);
        for mut side in
            cells.flat_map(|cell| self.sides(cell)).filter(|&side| inside(side).is_none())
        {
            let mut outline = Vec::new();
            while walked[side.cell] & 1 << side.index == 0 {
                walked[side.cell] |= 1 << side.index;
                outline.push(side);
                side = self.turn(side, 1);
                if let Some(cell) = inside(side) {
                    let facing =
                        self.sides(cell).find(|&back| self.across(back) == Some(side.cell));
                    side = self.turn(facing.expect("neighbours are mutual"), 1);
                }
            }
            outlines.extend((!outline.is_empty()).then_some(outline));
        }
        outlines
    }
}
