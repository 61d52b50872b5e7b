//! Coordinate systems: as GeoTIFF keys, as text, and as lengths on the ground.

mod arcinfo;
mod custom;
mod ground;
mod keys;
mod system;
mod wkt;

pub use keys::{RASTER_TYPE, geo_keys};
pub use system::{Name, System, name};
