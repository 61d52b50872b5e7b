//! Coordinate systems: as GeoTIFF keys, as text, and as lengths on the ground.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod arcinfo;
mod custom;
mod ground;
mod keys;
mod system;
mod wkt;

pub use keys::{DOUBLES_TAG, RASTER_TYPE, TEXT_TAG, geo_keys};
pub use system::{Name, System, name};
