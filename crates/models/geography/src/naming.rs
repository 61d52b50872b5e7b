//! All that names are made from, as a saved world keeps it.

use hexterra_grid::GridSpec;
use hexterra_stage::{Packed, Record, SavedGrid};
use serde::{Deserialize, Serialize};

use crate::Subject;

/// See the module's header.
#[derive(Clone, Serialize, Deserialize)]
pub struct Naming {
    /// Of the world that is named.
    pub grid: SavedGrid,
    /// Chooses the languages and their words.
    pub key: u32,
    /// The number of each language that a word list replaces, with the list.
    pub word_lists: Vec<(u32, Vec<String>)>,
    /// In order.
    pub renames: Vec<Renaming>,
}

/// One change of name.
#[derive(Clone, Serialize, Deserialize)]
pub struct Renaming {
    /// In lower case.
    pub from: String,
    /// As it was typed.
    pub to: String,
    /// In lower case, if only one kind is meant.
    pub kind: Option<String>,
}

impl Naming {
    /// Of the world that is named.
    pub fn grid(&self) -> GridSpec {
        self.grid.spec().expect("any other is not unpacked")
    }
}

impl Renaming {
    /// Says whether `subject` was meant.
    pub fn apply(&self, subject: &mut Subject) -> bool {
        let is_meant =
            self.kind.as_ref().is_none_or(|kind| Subject::group_of(kind) == subject.group())
                && subject.name.as_ref().is_some_and(|name| name.to_lowercase() == self.from);
        if is_meant {
            subject.name = Some(self.to.clone());
        }
        is_meant
    }
}

impl Record for Naming {
    const KIND: &str = "naming";

    fn pack(&self) -> Packed {
        Packed::new(Self::KIND, self, Vec::new())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let has_words = |naming: &Self| naming.word_lists.iter().all(|list| !list.1.is_empty());
        packed.fields().filter(has_words).filter(|naming| naming.grid.spec().is_some())
    }
}
