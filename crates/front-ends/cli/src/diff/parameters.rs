//! How two pipelines differ, once defaults are filled in and units made alike.

use std::path::Path;

use hexterra_pipeline::{Key, Loader, Pipeline};
use hexterra_stage::Result;
use serde::Serialize;

/// A value that is missing on one side is not set there.
#[derive(Serialize)]
pub struct Difference {
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A step that only one side has counts once, as its `stage`.
pub fn differences(before: &Pipeline, after: &Pipeline) -> Result<Vec<Difference>> {
    let values = |pipeline: &Pipeline| {
        let text = pipeline.provenance().pipeline;
        Loader::new(pipeline.catalogue).parse(Path::new(&pipeline.name), &text)?.values()
    };
    let old = values(before)?;
    let new = values(after)?;
    let find = |side: &[(Key, String)], key: &Key| {
        side.iter().find(|entry| entry.0 == *key).map(|entry| entry.1.clone())
    };
    let in_both = |step: &str| {
        let stage = Key::of(step, "stage");
        find(&old, &stage) == find(&new, &stage)
    };
    let dropped = old.iter().filter(|entry| find(&new, &entry.0).is_none());
    let mut differences: Vec<Difference> = (new.iter().chain(dropped).map(|entry| &entry.0))
        .filter(|key| !matches!(key, Key::Of(step, name) if name != "stage" && !in_both(step)))
        .map(|key| Difference {
            key: key.to_string(),
            before: find(&old, key),
            after: find(&new, key),
        })
        .filter(|difference| difference.before != difference.after)
        .collect();

    let [before, after] = [&old, &new].map(|side| {
        let shared = side.iter().filter_map(|entry| match &entry.0 {
            Key::Of(step, name) if name == "stage" && in_both(step) => Some(step.as_str()),
            _ => None,
        });
        Some(shared.collect::<Vec<_>>().join(", "))
    });
    differences.extend((before != after).then(|| Difference {
        key: "order of steps".into(),
        before,
        after,
    }));
    Ok(differences)
}
