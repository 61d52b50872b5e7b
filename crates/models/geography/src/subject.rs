//! What is to be named, and how a word becomes its name.

use hexterra_grid::Grid;
use hexterra_languages::{Theme, fingerprint};
use hexterra_stage::Table;

use crate::{FeatureKind, PlaceKind};

/// The kind of a row that has none.
pub const REALM_KIND: &str = "realm";

/// One row of a table.
pub struct Subject {
    /// Until it is named, only a pin has one.
    pub name: Option<String>,
    /// As its table has it.
    pub kind: String,
    /// `None` if a saved world's row lies on no hex.
    pub cell: Option<usize>,
}

impl Subject {
    /// In the order of the rows.
    pub fn all_of(table: &Table, grid: &Grid) -> Vec<Self> {
        let subject = |id: usize| Self {
            name: table.text(id, "name").map(String::from),
            kind: table.text(id, "kind").unwrap_or(REALM_KIND).into(),
            cell: table.whole(id, "hex").map(|hex| hex as usize).filter(|&hex| hex < grid.cells()),
        };
        (0..table.rows.len()).map(subject).collect()
    }

    /// No two of one group share a name. All places are one, since a town may grow into a city.
    pub fn group(&self) -> &str {
        Self::group_of(&self.kind)
    }

    pub(crate) fn group_of(kind: &str) -> &str {
        if PlaceKind::of(kind).is_some() { "place" } else { kind }
    }

    /// Of the endings that its name may have.
    pub fn theme(&self) -> Theme {
        use FeatureKind::*;
        match FeatureKind::of(&self.kind) {
            Some(Ocean | Sea | Bay | Strait | Lake | River | Stream) => Theme::Water,
            Some(Range | Plateau | Peak | Pass | Hill) => Theme::Height,
            None if self.kind != REALM_KIND => Theme::Town,
            _ => Theme::Land,
        }
    }

    /// Its whole name, with the English word for its kind.
    pub fn title(&self, word: &str) -> String {
        use FeatureKind::*;
        let patterns: &[&str] = match FeatureKind::of(&self.kind) {
            Some(Ocean) => &["* Ocean"],
            Some(Sea) => &["* Sea", "* Sea", "Sea of *"],
            Some(Bay) => &["* Bay", "Gulf of *", "Bay of *"],
            Some(Strait) => &["* Strait", "Strait of *"],
            Some(Range) => &["* Mountains", "* Range"],
            Some(Plateau) => &["* Plateau", "* Highlands"],
            Some(Peak) => &["Mount *"],
            Some(Pass) => &["* Pass"],
            Some(Desert) => &["* Desert"],
            Some(Forest) => &["* Forest"],
            Some(Lake) => &["Lake *"],
            Some(Continent | Island | River | Hill | Stream) | None => &["*"],
        };
        Self::in_pattern(word, patterns)
    }

    /// `word` in place of the `*` of one of `patterns`, which it chooses.
    pub fn in_pattern(word: &str, patterns: &[&str]) -> String {
        patterns[(fingerprint(word) % patterns.len() as u64) as usize].replace('*', word)
    }
}
