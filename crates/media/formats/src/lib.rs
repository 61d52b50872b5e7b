//! Files in and out.
//!
//! Internal to hexterra: use the `hexterra` crate.

pub mod geotiff;
pub mod heightmap;
pub mod markdown;
pub mod mesh;
pub mod read;
pub mod spreadsheet;
pub mod styles;
pub mod table;
pub mod text;
mod tiff_tags;
pub mod vector;
pub mod vector_styles;
mod xml;

pub use hexterra_encoders::image;
pub use hexterra_hexworld as hexworld;
