//! Keys: BLAKE3 over length-prefixed parts, so that no two lists of parts run together.

use serde::Serialize;

use crate::{Hash, codec};

/// Collects the parts of a key.
pub struct KeyBuilder(blake3::Hasher);

impl KeyBuilder {
    /// Starts a key for things of one `kind`.
    pub fn new(kind: &str) -> Self {
        Self(blake3::Hasher::new()).part(&kind)
    }

    /// Adds a part.
    pub fn part(mut self, part: &impl Serialize) -> Self {
        let bytes = codec::encode(part);
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(&bytes);
        self
    }

    /// The key.
    pub fn finish(self) -> Hash {
        self.0.finalize()
    }
}
