//! The outlines of groups of hexes. They follow the hexes' own sides, so neighbours share their
//! vertices exactly, and on a globe they are cut at 180 degrees and closed at the poles.
//!
//! Internal to hexterra: use the `hexterra` crate.

pub mod cut;
mod polygons;
mod sides;

pub use polygons::{of_hex, of_labels, of_pieces};
pub use sides::{Hexes, Side};
