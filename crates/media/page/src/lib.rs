//! Lines, letters and a picture on a page, as SVG, PDF or PNG. It knows nothing of maps.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod lettering;
mod page;
mod paper;
mod pdf;
mod png;
mod room;
mod svg;

pub use lettering::{Face, Letter, Pen, Text};
pub use page::{Figure, Group, Page, channels, rounded};
pub use paper::{POINTS_PER_MM, Paper};
pub use pdf::Leaf;
pub use room::{Rect, Room};
