//! Files in and out.
//!
//! Internal to hexterra: use the `hexterra` crate.

pub mod geotiff;
pub mod image;
pub mod table;
pub mod text;
