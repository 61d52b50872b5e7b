//! Dependencies point down the floors of `docs/architecture.md`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::sandbox::workspace;

/// A crate may use only those on later lines. Each is a folder under `crates/`, or all within one.
const FLOORS: &[&[&str]] = &[
    &["front-ends/cli"],
    &["front-ends/viewer"],
    &["hexterra"],
    &["delivery/export"],
    &["running/engine"],
    &["running/pipeline"],
    &["media/atlas", "media/sheet", "media/stats"],
    &["media/page"],
    &["media/formats", "media/render"],
    &["media/crs", "media/encoders", "media/hexworld", "media/vectors"],
    &["media/closeup"],
    &["stages"],
    &["countryside"],
    &["ground"],
    &["models"],
    &["kit/stage", "kit/store"],
    &["kit/flow", "kit/languages", "kit/outlines"],
    &["kit/kernels"],
    &["kit/grid"],
];

/// What the floors would allow, and still must not be: a user, and what it may not use.
const WALLS: &[(&str, &[&str])] = &[
    ("running/engine", &["media", "stages", "models"]),
    ("running/pipeline", &["stages", "models"]),
    ("delivery", &["stages"]),
    ("media", &["stages"]),
    ("front-ends", &["stages"]),
    ("stages", &["kit/store"]),
    ("countryside", &["kit/store"]),
    ("ground", &["kit/store"]),
    ("models", &["kit/store"]),
    ("kit/store", &["kit"]),
];

#[test]
fn dependencies_point_one_way() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args(["metadata", "--no-deps", "--format-version=1"]);
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let folder = |path: &Value| {
        Some(Path::new(path.as_str()?).strip_prefix(workspace().join("crates")).ok()?.to_owned())
    };
    let is_among =
        |folder: &Path, names: &[&str]| names.iter().any(|name| folder.starts_with(name));
    let floor = |folder: &Path| FLOORS.iter().position(|floor| is_among(folder, floor)).unwrap();

    let mut checked = 0;
    for package in metadata["packages"].as_array().unwrap() {
        let Some(user) = folder(&package["manifest_path"]) else { continue };
        for used in package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|used| folder(&used["path"]))
        {
            let is_walled =
                WALLS.iter().any(|wall| user.starts_with(wall.0) && is_among(&used, wall.1));
            assert!(
                floor(&used) > floor(&user) && !is_walled,
                "{} must not use {used:?}",
                package["name"]
            );
            checked += 1;
        }
    }
    assert!(checked > 50);
}
