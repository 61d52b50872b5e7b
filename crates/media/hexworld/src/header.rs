//! The header. A file from any release must open in every later one, so these types are the format,
//! and are kept apart from those that the rest of the code is free to change.

use hexterra_stage::SavedGrid;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The first bytes of every saved world.
pub const MAGIC: &[u8; 8] = b"HEXWORLD";
pub const VERSION: u32 = 1;
/// The magic, the version and the header's length.
pub const PREAMBLE: usize = 16;

/// The types of layer that have a value for each cell. Any other is a record's.
pub const REALS: &str = "f32";
pub const LABELS: &str = "u32";

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub grid: SavedGrid,
    pub placement: SavedPlacement,
    /// As text, since JSON's readers round large numbers.
    pub seed: String,
    pub pipeline: String,
    pub layers: Vec<SavedLayer>,
    #[serde(default)]
    pub tables: Vec<SavedTable>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedPlacement {
    #[serde(flatten)]
    pub fields: Map<String, Value>,
    pub voids: Option<Block>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Meaning {
    pub name: String,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub about: String,
    /// A [`SavedLook`], unless a later release wrote it.
    #[serde(default)]
    pub look: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedLook {
    Plain,
    Relief,
    Logarithmic,
    Ramp(Vec<(f32, u32)>),
    Patchy(Vec<(f32, u32)>),
    Direction,
    Rank,
    /// The colour of each of the layer's `classes`.
    Classes(Vec<u32>),
    Colours,
    Marks(u32),
}

#[derive(Serialize, Deserialize)]
pub struct SavedLayer {
    #[serde(flatten)]
    pub meaning: Meaning,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<Block>,
    /// A record's own, or the `classes` of labels.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedTable {
    #[serde(flatten)]
    pub meaning: Meaning,
    pub shape: Option<SavedShape>,
    pub columns: Vec<SavedColumn>,
    pub block: Block,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedShape {
    Point,
    Line,
    Polygons,
    Mixed,
}

#[derive(Serialize, Deserialize)]
pub struct SavedColumn {
    pub name: String,
    #[serde(default)]
    pub unit: String,
    #[serde(rename = "type")]
    pub kind: SavedKind,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedKind {
    U32,
    F32,
    Text,
}

/// A zlib stream, by its place after the header.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Block {
    pub offset: usize,
    pub length: usize,
}
