//! What is kept of each world: a picture, and then a record that makes it count as done.
//!
//! They lie in the output folder, not in the cache, which a long sweep would overflow.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hexterra_engine::Result;
use hexterra_formats::image::read_png;
use hexterra_render::Canvas;
use hexterra_stats::Statistics;
use hexterra_store::Blob;
use serde::{Deserialize, Serialize};

use super::plan::World;
use crate::files::{write_bytes, write_picture};

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The world's key, so that a record of another sweep is never taken for this one's.
    key: String,
    picture_hash: String,
    /// `score`, and each measure by its key.
    pub figures: BTreeMap<String, f64>,
}

/// Within the output folder.
pub fn picture_name(world: &World<'_>) -> String {
    format!("worlds/{:04}.png", world.number)
}

impl Record {
    pub fn keep(
        out: &Path,
        world: &World<'_>,
        picture: &Canvas,
        statistics: &Statistics,
    ) -> Result<()> {
        let path = out.join(picture_name(world));
        write_picture(&path, picture)?;
        let readings =
            statistics.readings.iter().map(|(measure, value)| (measure.key.into(), *value));
        let record = Self {
            key: world.key().to_string(),
            picture_hash: hash_of(&path).unwrap_or_default(),
            figures: readings.chain([("score".into(), statistics.score() as f64)]).collect(),
        };
        write_bytes(&path.with_extension("json"), serde_json::json!(record).to_string().as_bytes())
    }

    /// `None` unless the world is done, and its files are whole.
    pub fn find(out: &Path, world: &World<'_>) -> Option<Self> {
        let path = out.join(picture_name(world));
        let record: Self =
            serde_json::from_slice(&fs::read(path.with_extension("json")).ok()?).ok()?;
        (record.key == world.key().to_string() && record.picture_hash == hash_of(&path)?)
            .then_some(record)
    }
}

pub fn picture(out: &Path, world: &World<'_>) -> Option<Canvas> {
    let (size, rgb) = read_png(&fs::read(out.join(picture_name(world))).ok()?).ok()?;
    Some(Canvas { size, rgb })
}

fn hash_of(path: &Path) -> Option<String> {
    Some(Blob::of(&fs::read(path).ok()?).hash.to_string())
}
