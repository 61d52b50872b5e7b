//! What is kept of each world: a picture, and then a receipt that makes it count as done.
//!
//! They lie in the output folder, not in the cache, which a long sweep would overflow.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hexterra_formats::image::read_png;
use hexterra_render::Canvas;
use hexterra_stage::Result;
use hexterra_stats::Statistics;
use hexterra_store::Blob;
use serde::{Deserialize, Serialize};

use super::plan::Trial;
use crate::files::{write_bytes, write_picture};

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    /// The world's key, so that a receipt of another sweep is never taken for this one's.
    key: String,
    picture_hash: String,
    /// `score`, and each measure by its key.
    pub figures: BTreeMap<String, f64>,
}

/// Within the output folder.
pub fn picture_name(world: &Trial<'_>) -> String {
    format!("worlds/{:04}.png", world.number)
}

impl Receipt {
    pub fn keep(
        out: &Path,
        world: &Trial<'_>,
        picture: &Canvas,
        statistics: &Statistics,
    ) -> Result<()> {
        let path = out.join(picture_name(world));
        write_picture(&path, picture)?;
        let readings =
            statistics.readings.iter().map(|(measure, value)| (measure.key.into(), *value));
        let receipt = Self {
            key: world.key().to_string(),
            picture_hash: hash_of(&path).unwrap_or_default(),
            figures: readings.chain([("score".into(), statistics.score() as f64)]).collect(),
        };
        write_bytes(&path.with_extension("json"), serde_json::json!(receipt).to_string().as_bytes())
    }

    /// `None` unless the world is done, and its files are whole.
    pub fn find(out: &Path, world: &Trial<'_>) -> Option<Self> {
        let path = out.join(picture_name(world));
        let receipt: Self =
            serde_json::from_slice(&fs::read(path.with_extension("json")).ok()?).ok()?;
        (receipt.key == world.key().to_string() && receipt.picture_hash == hash_of(&path)?)
            .then_some(receipt)
    }
}

pub fn picture(out: &Path, world: &Trial<'_>) -> Option<Canvas> {
    let (size, rgb) = read_png(&fs::read(out.join(picture_name(world))).ok()?).ok()?;
    Some(Canvas { size, rgb })
}

fn hash_of(path: &Path) -> Option<String> {
    Some(Blob::of(&fs::read(path).ok()?).hash.to_string())
}
