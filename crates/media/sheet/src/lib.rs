//! The hex map to play on: a sheet to print, a scene for a virtual table, and their key.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod board;
mod key;
mod labels;
mod legend;
mod lines;
mod pages;
mod scene;
mod sheet;
mod symbols;
mod travel;

use hexterra_stage::choice;

pub use key::write_key;
pub use scene::write_scene;
pub use sheet::Sheet;

/// The layers that a sheet needs.
pub const NEEDED_LAYERS: [&str; 2] = ["terrain", "elevation"];
/// Those that its key has a column for, if the world has them.
pub const KEYED_LAYERS: [&str; 7] =
    ["biome", "koppen", "temperature", "precipitation", "discharge", "receiver", "drainage_area"];
/// The others that it uses.
pub const OTHER_LAYERS: [&str; 10] = [
    "lattice_number",
    "placement",
    "features",
    "places",
    "roads",
    "realms",
    "land_or_sea",
    "upland",
    "cover",
    "realm",
];
/// More hexes than this could not be read on any paper.
pub const MAX_CELLS: u64 = 40_000;

choice! {
    /// Of a sheet's hexes.
    pub enum Tops { Pointy = "pointy", Flat = "flat" }
}

/// What the user chooses of a sheet.
#[derive(Clone, Copy)]
pub struct Edition {
    /// Flat ones are other hexes on the same ground, with other numbers.
    pub tops: Tops,
    /// Whether it shows only what anyone who lives there would know.
    pub is_for_players: bool,
}
