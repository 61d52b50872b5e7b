//! The `.hexworld` file, as `docs/hexworld.md` specifies it.
//!
//! It knows no model: a record is carried as it is packed, and a layer with what the file says of it.

mod blocks;
mod header;
mod meaning;
mod read;
mod rows;
mod write;

pub(crate) use header::MAGIC;
pub(crate) use read::read;
pub use read::seed_of;
pub use write::write;
