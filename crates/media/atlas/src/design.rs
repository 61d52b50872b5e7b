//! What the user chooses of a map's look.

use hexterra_grid::DVec2;
use hexterra_stage::choice;

const POINTS_PER_MM: f64 = 72.0 / 25.4;

choice! {
    /// Of lines, letters and relief.
    pub enum Style { Modern = "modern", Ink = "ink" }
}

choice! {
    /// What the land's colour shows.
    pub enum Colouring { Natural = "natural", Political = "political" }
}

choice! {
    /// The size of the page.
    pub enum Paper { Letter = "letter", A4 = "a4", A3 = "a3", A2 = "a2", A1 = "a1", A0 = "a0" }
}

/// See the module's header.
#[expect(missing_docs, reason = "by type")]
pub struct Design {
    pub style: Style,
    pub colouring: Colouring,
    pub paper: Paper,
    pub title: Option<String>,
    pub has_legend: bool,
}

/// As `0xRRGGBB`.
pub(crate) struct Inks {
    pub paper: u32,
    pub text: u32,
    pub water: u32,
    pub upland: u32,
    pub forest: u32,
    pub road: u32,
    pub realm: u32,
    pub graticule: u32,
}

const MODERN: Inks = Inks {
    paper: 0xfdfcf8,
    text: 0x1e2024,
    water: 0x24629b,
    upland: 0x542c12,
    forest: 0x2f5e2c,
    road: 0xb5482c,
    realm: 0x5d2a6b,
    graticule: 0x8fb0c6,
};

const SEPIA: Inks = Inks {
    paper: 0xf3e9d0,
    text: 0x2b1f14,
    water: 0x39434a,
    upland: 0x4a3018,
    forest: 0x3c4424,
    road: 0x8a3b22,
    realm: 0x7a2418,
    graticule: 0xc4b392,
};

impl Design {
    pub(crate) fn inks(&self) -> &'static Inks {
        match self.style {
            Style::Modern => &MODERN,
            Style::Ink => &SEPIA,
        }
    }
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

    /// Its width and height, for a map of so many pixels.
    pub(crate) fn turned_for(self, [width, height]: [usize; 2]) -> DVec2 {
        let sides = self.sides();
        if 5 * width > 6 * height { DVec2::new(sides.y, sides.x) } else { sides }
    }
}
