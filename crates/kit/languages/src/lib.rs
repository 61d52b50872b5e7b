//! Words that can be pronounced: in invented languages, or like those of a list.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod decency;
mod imitation;
mod language;
mod tongues;

pub use imitation::{FEWEST_WORDS, Imitation};
pub use language::{Language, Theme, fingerprint};
