//! How two pipelines differ, once defaults are filled in and units made alike.

use hexterra_engine::{Draft, Pipeline, Result};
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
    let written = |pipeline: &Pipeline| Draft::parse(&pipeline.name, &pipeline.provenance().1);
    let (old, new) = (written(before)?.assignments(), written(after)?.assignments());
    let find = |side: &[(String, String)], key: &str| {
        side.iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone())
    };
    let in_both = |step: &str| {
        let stage = format!("{step}.stage");
        find(&old, &stage) == find(&new, &stage)
    };
    let keys = new
        .iter()
        .chain(old.iter().filter(|entry| find(&new, &entry.0).is_none()))
        .map(|entry| &entry.0);
    let mut differences: Vec<Difference> = keys
        .filter(|key| {
            key.split_once('.').is_none_or(|(step, name)| name == "stage" || in_both(step))
        })
        .map(|key| Difference { key: key.clone(), before: find(&old, key), after: find(&new, key) })
        .filter(|difference| difference.before != difference.after)
        .collect();

    let [before, after] = [&old, &new].map(|side| {
        let steps = side.iter().filter_map(|entry| entry.0.strip_suffix(".stage"));
        Some(steps.filter(|step| in_both(step)).collect::<Vec<_>>().join(", "))
    });
    differences.extend((before != after).then(|| Difference {
        key: "order of steps".into(),
        before,
        after,
    }));
    Ok(differences)
}
