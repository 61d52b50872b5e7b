//! A world's layers on the pixels of a window, with the ground between the hexes under them.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A pixel's values depend on its place and size alone, so windows agree wherever they overlap.

mod air;
mod frame;
mod landscape;
mod layers;
mod line;
mod patch;
mod weather;

pub use frame::Frame;
pub use hexterra_countryside_model::{Seen, Sight};
pub use hexterra_ground::{Chart, KEPT_BYTES};
pub use landscape::Landscape;
pub use layers::{FINE_LAYERS, Fine, Pixels, follows_ground};
pub use line::Line;
pub use patch::{Patch, River};
