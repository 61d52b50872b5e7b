//! The encoders of images. They are most of the time of an export, and so are built with most care.
//!
//! Internal to hexterra: use the `hexterra` crate.

pub mod cog;
pub mod image;
