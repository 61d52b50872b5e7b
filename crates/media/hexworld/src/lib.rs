//! The `.hexworld` file, as `docs/hexworld.md` specifies it.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! It knows no model: a record is carried as it is packed, and a layer with what the file says of it.

mod blocks;
mod header;
mod meaning;
mod read;
mod rows;
mod write;

pub use header::MAGIC;
pub use read::{outline, read, seed_of};
pub use write::write;
