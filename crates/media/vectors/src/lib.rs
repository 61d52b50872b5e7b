//! Lines, polygons and meshes from layers.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod areas;
mod collection;
mod contours;
mod lines;
mod mesh;
mod named;
mod themes;
mod window;

pub use collection::Collection;
pub use mesh::Mesh;
pub use themes::{GAZETTEER, RUSTIC_THEMES, THEMES, Theme, rivers};
pub use window::Scan;
