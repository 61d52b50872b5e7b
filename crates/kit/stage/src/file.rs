//! A user's file, as a stage sees it: already read, hashed and decoded.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// The value of a parameter that names a file. It is known by its content, not by its path.
#[derive(Clone)]
pub struct File {
    /// Of the file's bytes.
    pub hash: blake3::Hash,
    /// For messages. It is in no key.
    pub name: String,
    /// What they decode to: a type that a model declares, or a [saved world](crate::SavedWorld).
    pub contents: Arc<dyn Any + Send + Sync>,
}

impl File {
    /// Its contents, if they are a `T`.
    pub fn holding<T: Any>(&self) -> Option<&T> {
        self.contents.downcast_ref()
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "blake3:{}", self.hash)
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}
