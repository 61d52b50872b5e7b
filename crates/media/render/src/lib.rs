//! Rasters and pictures of layers.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod arrows;
mod canvas;
mod chart;
mod colour;
mod contact;
mod difference;
mod hexes;
mod legend;
mod picture;
mod plates;
mod projection;
mod relief;
mod view;
mod water;
mod weather;

pub use canvas::Canvas;
pub use chart::hypsometric_chart;
pub use colour::{height_tints, tint};
pub use contact::contact_sheet;
pub use difference::difference;
pub use hexes::outline_hexes;
pub use legend::{Bar, Legend};
pub use picture::{Style, Subject, companions, frame, picture};
pub use projection::Projection;
pub use view::View;
