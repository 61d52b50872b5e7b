//! Outputs that are neither cells nor rows, such as a year of weather. A model declares each.
//!
//! A record travels packed, in the form that a `.hexworld` keeps. So the cache and the files carry
//! any record without knowing it, and a stage sees the same one whether or not it was cached.

use std::any::Any;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A type that can be an output. Saved worlds hold its packed form, so that must stay readable.
pub trait Record: Any + Send + Sync + Sized {
    /// Its `type` in a saved world.
    const KIND: &str;

    /// See [`Packed::new`].
    fn pack(&self) -> Packed;

    /// `None` unless its parts make a sound record. They may come from a damaged file.
    fn unpack(packed: &Packed) -> Option<Self>;
}

/// A record of any kind, known to this build or not.
#[derive(Debug, Serialize, Deserialize)]
pub struct Packed {
    /// See [`Record::KIND`].
    pub kind: String,
    /// A JSON object.
    pub fields: String,
    /// It may be empty.
    #[serde(with = "serde_bytes")]
    pub block: Vec<u8>,
    #[serde(skip)]
    unpacked: OnceLock<Option<Box<dyn Any + Send + Sync>>>,
}

impl Packed {
    /// `fields` are a struct or a map, with none called `name`, `unit`, `type`, `about`, `look` or
    /// `block`. The `block` is for whatever is bulky.
    pub fn new(kind: &str, fields: &impl Serialize, block: Vec<u8>) -> Self {
        let fields = serde_json::to_string(fields).expect("a record's fields are plain data");
        Self { kind: kind.into(), fields, block, unpacked: OnceLock::new() }
    }

    /// `None` unless its fields are a `T`.
    pub fn fields<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(&self.fields).ok()
    }

    /// `None` if it is of another kind, or unsound.
    pub fn unpack<T: Record>(&self) -> Option<&T> {
        if self.kind != T::KIND {
            return None;
        }
        let unpack = || Some(Box::new(T::unpack(self)?) as Box<dyn Any + Send + Sync>);
        self.unpacked.get_or_init(unpack).as_ref()?.downcast_ref()
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.fields == other.fields && self.block == other.block
    }
}
