//! A user's file, as a stage sees it: hashed, and decoded as far as its header.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::Mistake;

/// The value of a parameter that names a file. It is known by its content, not by its path.
#[derive(Clone)]
pub struct File {
    /// Of the file's bytes.
    pub hash: blake3::Hash,
    /// For messages. It is in no key.
    pub name: String,
    /// What they decode to: a type that a model declares, or a [saved world](crate::StoredWorld).
    pub contents: Arc<dyn Any + Send + Sync>,
    /// The bytes that decoding all of it takes.
    pub memory: u64,
}

/// The bulk of a file, which is decoded only if its step runs.
pub struct Deferred<T>(Box<dyn Fn() -> Result<T, Mistake> + Send + Sync>);

impl<T> Deferred<T> {
    /// `decode` must give the same each time.
    pub fn new(decode: impl Fn() -> Result<T, Mistake> + Send + Sync + 'static) -> Self {
        Self(Box::new(decode))
    }

    /// Decodes it afresh.
    pub fn decode(&self) -> Result<T, Mistake> {
        (self.0)()
    }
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
