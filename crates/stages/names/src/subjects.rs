//! What is to be named, and how a word becomes its name.

use hexterra_geography::{FeatureKind, PlaceKind};
use hexterra_grid::Grid;
use hexterra_stage::Table;

use crate::language::Theme;

/// The kind of a row that has none.
pub const REALM: &str = "realm";

/// One row of a table.
pub struct Subject {
    pub name: Option<String>,
    pub kind: String,
    /// `None` if a saved world's row lies on no hex.
    pub cell: Option<usize>,
}

impl Subject {
    pub fn all_of(table: &Table, grid: &Grid) -> Vec<Self> {
        let subject = |id: usize| Self {
            name: table.text(id, "name").map(String::from),
            kind: table.text(id, "kind").unwrap_or(REALM).into(),
            cell: table.whole(id, "hex").map(|hex| hex as usize).filter(|&hex| hex < grid.cells()),
        };
        (0..table.rows.len()).map(subject).collect()
    }

    /// No two of one group share a name. All places are one, since a town may grow into a city.
    pub fn group(&self) -> &str {
        if PlaceKind::of(&self.kind).is_some() { "place" } else { &self.kind }
    }

    pub fn theme(&self) -> Theme {
        use FeatureKind::*;
        match FeatureKind::of(&self.kind) {
            Some(Ocean | Sea | Bay | Strait | Lake | River) => Theme::Water,
            Some(Range | Plateau | Peak | Pass) => Theme::Height,
            None if self.kind != REALM => Theme::Town,
            _ => Theme::Land,
        }
    }

    /// Its whole name, with the English word for its kind. `luck` chooses among those.
    pub fn title(&self, word: &str, luck: u64) -> String {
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
            Some(Continent | Island | River) | None => &["*"],
        };
        patterns[(luck % patterns.len() as u64) as usize].replace('*', word)
    }
}
