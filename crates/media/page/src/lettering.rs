//! Sets a name in type, on a straight line or along a curve.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};
use hexterra_grid::DVec2;

use crate::room::Rect;

/// In ems: from the middle of a line down to its base, and to its top or bottom.
const BASE: f64 = 0.3;
const HALF_HEIGHT: f64 = 0.53;
/// The width of the paper-coloured stroke that sets a letter off from the ground, in points, and its opacity.
pub const HALO: f64 = 1.5;
pub const HALO_OPACITY: f32 = 0.7;
/// The least cosine of the turn from one letter to the next.
const GENTLEST: f64 = 0.93;

/// Of DejaVu Serif Condensed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "by name")]
pub enum Face {
    Roman,
    Italic,
    Bold,
}

impl Face {
    pub(crate) const ALL: [Self; 3] = [Self::Roman, Self::Italic, Self::Bold];

    /// A TrueType file.
    pub(crate) fn file(self) -> &'static [u8] {
        match self {
            Self::Roman => dejavu::serif_condensed::regular(),
            Self::Italic => dejavu::serif_condensed::italic(),
            Self::Bold => dejavu::serif_condensed::bold(),
        }
    }

    pub(crate) fn font(self) -> &'static FontRef<'static> {
        static FONTS: LazyLock<[FontRef<'static>; 3]> = LazyLock::new(|| {
            Face::ALL.map(|face| {
                FontRef::try_from_slice(face.file()).expect("the built-in fonts are valid")
            })
        });
        &FONTS[self as usize]
    }

    /// The font's units in an em.
    pub(crate) fn em(self) -> f64 {
        self.font().units_per_em().map_or(1.0, f64::from)
    }

    pub(crate) fn glyph(self, letter: char) -> GlyphId {
        self.font().glyph_id(letter)
    }

    /// In ems.
    pub fn advance(self, letter: char) -> f64 {
        // Every trial of every name asks, and the font's own tables are slow to search.
        static ASCII: LazyLock<[Vec<f64>; 3]> = LazyLock::new(|| {
            Face::ALL.map(|face| ('\0'..='~').map(|letter| face.look_up(letter)).collect())
        });
        ASCII[self as usize].get(letter as usize).copied().unwrap_or_else(|| self.look_up(letter))
    }

    fn look_up(self, letter: char) -> f64 {
        f64::from(self.font().h_advance_unscaled(self.glyph(letter))) / self.em()
    }
}

/// How a text is written.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "by name")]
pub struct Pen {
    pub face: Face,
    /// In points.
    pub size: f64,
    pub ink: u32,
    /// The ems added between letters.
    pub tracking: f64,
}

/// One of a text.
pub struct Letter {
    /// Which it is.
    pub letter: char,
    /// The left end of its base.
    pub origin: DVec2,
    /// A unit vector along its base.
    pub heading: DVec2,
}

/// Letters in their places.
pub struct Text {
    /// Of them all.
    pub pen: Pen,
    /// In the order of reading.
    pub letters: Vec<Letter>,
    /// Whether the paper shows round each.
    pub has_halo: bool,
}

impl Pen {
    /// With no tracking.
    pub fn new(face: Face, size: f64, ink: u32) -> Self {
        Self { face, size, ink, tracking: 0.0 }
    }

    /// In points.
    pub fn width(&self, words: &str) -> f64 {
        let ems: f64 = words.chars().map(|letter| self.face.advance(letter) + self.tracking).sum();
        (ems - self.tracking) * self.size
    }

    /// Level, about `middle`.
    pub fn level(&self, words: &str, middle: DVec2) -> Text {
        self.set(words, |along| middle + DVec2::X * along)
    }

    /// Level, from the middle of its `left` end.
    pub fn from(&self, words: &str, left: DVec2) -> Text {
        self.level(words, left + DVec2::X * self.width(words) / 2.0)
    }

    /// `curve` gives the place so many points from the middle. `None` if it bends too sharply to read.
    pub fn curved(&self, words: &str, curve: impl Fn(f64) -> DVec2) -> Option<Text> {
        let text = self.set(words, curve);
        text.letters
            .windows(2)
            .all(|two| two[0].heading.dot(two[1].heading) > GENTLEST)
            .then_some(text)
    }

    fn set(&self, words: &str, curve: impl Fn(f64) -> DVec2) -> Text {
        let mut along = -self.width(words) / 2.0;
        let letter = |letter: char| {
            let half = self.face.advance(letter) * self.size / 2.0;
            let middle = along + half;
            along += 2.0 * half + self.tracking * self.size;
            let heading =
                (curve(middle + self.size) - curve(middle - self.size)).normalize_or(DVec2::X);
            Letter {
                letter,
                origin: curve(middle) - heading * half + heading.perp() * BASE * self.size,
                heading,
            }
        };
        Text { pen: *self, letters: words.chars().map(letter).collect(), has_halo: false }
    }
}

impl Text {
    /// What it says.
    pub fn words(&self) -> String {
        self.letters.iter().map(|letter| letter.letter).collect()
    }

    /// The box round each letter, with its half of the space on either side.
    pub fn boxes(&self) -> Vec<Rect> {
        let Pen { face, size, tracking, .. } = self.pen;
        let around = |&Letter { letter, origin, heading }: &Letter| {
            let half = face.advance(letter) * size / 2.0;
            let reach = heading.abs() * (half + tracking * size / 2.0)
                + heading.perp().abs() * HALF_HEIGHT * size;
            Rect::about(origin + heading * half - heading.perp() * BASE * size, reach)
        };
        self.letters.iter().map(around).collect()
    }
}
