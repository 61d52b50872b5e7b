//! Content-addressed bytes on disk. It knows nothing of terrain.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A *blob* is named by the hash of its bytes. An *entry* lists blobs under a key. A *note* is a
//! few bytes that may be replaced. Every file is written under a temporary name and renamed, and
//! checked when read, so a crash or a second process can cost work but never mislead.

pub mod codec;
mod key;
mod partial;
pub mod repeats;
mod store;
mod upkeep;

pub use blake3::Hash;
pub use key::KeyBuilder;
pub use partial::Partial;
pub use store::{Blob, Miss, Store};
pub use upkeep::Usage;
