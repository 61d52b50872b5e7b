//! Lines, polygons and meshes from layers.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod areas;
mod collection;
mod contours;
mod lines;
mod mesh;
mod themes;
mod window;

pub use collection::Collection;
pub use mesh::Mesh;
pub use themes::{THEMES, Theme, coast, rivers};
pub use window::Scan;
