//! Lines, polygons and meshes from layers. They follow the hexes' own sides, so neighbours share
//! their vertices exactly, and on a globe they are cut at 180 degrees and closed at the poles.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod areas;
mod collection;
mod contours;
mod cut;
mod lines;
mod mesh;
mod outline;
mod themes;
mod window;

pub use collection::Collection;
pub use mesh::Mesh;
pub use themes::{THEMES, Theme, coast, rivers};
pub use window::Scan;
