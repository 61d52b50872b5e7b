//! Dependencies point down the floors of `docs/architecture.md`, and no crate's tests are left out.

use std::fs;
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

fn metadata() -> Value {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args(["metadata", "--no-deps", "--format-version=1"]);
    serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap()
}

#[test]
fn dependencies_point_one_way() {
    let metadata = metadata();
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

fn has_tests(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| has_tests(&entry.unwrap().path())),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains("#[test]"),
    }
}

/// An empty program of tests takes as long to link as any other.
#[test]
fn a_crates_own_tests_are_built_if_and_only_if_it_has_some() {
    for package in metadata()["packages"].as_array().unwrap() {
        let targets = package["targets"].as_array().unwrap();
        for library in targets.iter().filter(|target| target["kind"][0] == "lib") {
            let source = Path::new(library["src_path"].as_str().unwrap()).parent().unwrap();
            assert_eq!(library["test"], has_tests(source), "`test` of {}", package["name"]);
        }
    }
}
