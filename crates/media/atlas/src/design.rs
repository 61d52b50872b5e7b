//! What the user chooses of a map's look.

use hexterra_page::Paper;
use hexterra_stage::choice;

choice! {
    /// Of lines, letters and relief.
    pub enum Style { Modern = "modern", Ink = "ink" }
}

choice! {
    /// What the land's colour shows.
    pub enum Colouring { Natural = "natural", Political = "political" }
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
