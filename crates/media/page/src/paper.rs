//! Sizes of paper.

use hexterra_grid::DVec2;
use hexterra_stage::choice;

/// A point is a 72nd of an inch.
pub const POINTS_PER_MM: f64 = 72.0 / 25.4;

choice! {
    /// The size of the page.
    pub enum Paper { Letter = "letter", A4 = "a4", A3 = "a3", A2 = "a2", A1 = "a1", A0 = "a0" }
}

impl Paper {
    /// Its shorter and its longer side, in points.
    pub fn sides(self) -> DVec2 {
        let millimetres = match self {
            Self::Letter => [215.9, 279.4],
            Self::A4 => [210.0, 297.0],
            Self::A3 => [297.0, 420.0],
            Self::A2 => [420.0, 594.0],
            Self::A1 => [594.0, 841.0],
            Self::A0 => [841.0, 1189.0],
        };
        DVec2::from_array(millimetres) * POINTS_PER_MM
    }

    /// Its width and height, for something of this `shape`.
    pub fn turned_for(self, shape: DVec2) -> DVec2 {
        let sides = self.sides();
        if shape.x > 1.2 * shape.y { DVec2::new(sides.y, sides.x) } else { sides }
    }
}
