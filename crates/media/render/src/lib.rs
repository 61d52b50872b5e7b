//! Rasters and pictures of layers.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod arrows;
mod canvas;
mod chart;
mod closeup;
mod colour;
mod composites;
mod contact;
mod difference;
mod frame;
mod hexes;
mod legend;
mod marks;
mod picture;
mod plates;
mod projection;
mod relief;
mod scales;
mod view;
mod water;
mod weather;

pub use canvas::Canvas;
pub use chart::hypsometric_chart;
pub use closeup::Closeup;
pub use colour::{height_tints, tint};
pub use contact::contact_sheet;
pub use difference::difference;
pub use frame::frame;
pub use hexes::outline_hexes;
pub use legend::{Bar, Legend};
pub use picture::{Style, companions, has_months, has_picture, is_chart, picture, title};
pub use projection::Projection;
pub use scales::{Span, span};
pub use view::View;
