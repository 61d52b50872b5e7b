//! Dependencies point one way, and a fingerprint covers exactly the code that matters.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::sandbox::workspace;

#[path = "../crates/hexterra/build/fingerprint.rs"]
mod fingerprint;

/// A crate may use only those on later lines.
const LAYERS: [&[&str]; 13] = [
    &["cli"],
    &["viewer"],
    &["hexterra"],
    &["stages"],
    &["engine"],
    &["stats"],
    &["formats", "render"],
    &["vectors"],
    &["store"],
    &["stage"],
    &["flow"],
    &["kernels"],
    &["grid"],
];

#[test]
fn dependencies_point_one_way() {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .current_dir(workspace())
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let folder = |path: &Value| {
        let within = Path::new(path.as_str()?).strip_prefix(workspace().join("crates")).ok()?;
        let mut parts = within.iter().filter_map(|part| part.to_str());
        let floor = parts.next()?;
        Some(if ["stages", "hexterra"].contains(&floor) { floor } else { parts.next()? }.to_owned())
    };
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name)).unwrap();

    let mut checked = 0;
    for package in metadata["packages"].as_array().unwrap() {
        let Some(user) = folder(&package["manifest_path"]) else { continue };
        for used in package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|used| folder(&used["path"]))
        {
            let allowed = match user.as_str() {
                "stages" => layer(&used) >= layer("stage"),
                "store" => false,
                _ => layer(&used) > layer(&user),
            };
            assert!(allowed, "{} must not use {used}", package["name"]);
            checked += 1;
        }
    }
    assert!(checked > 50);
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .flatten()
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

#[test]
fn an_edit_changes_the_fingerprints_of_what_it_can_affect() {
    let root = tempfile::tempdir().unwrap();
    ["Cargo.toml", "Cargo.lock", "crates"]
        .iter()
        .for_each(|part| copy(&workspace().join(part), &root.path().join(part)));
    let prints = |root: &Path, compiler: &str| -> BTreeMap<String, blake3::Hash> {
        fingerprint::of_dependencies(&root.join("crates/hexterra"), compiler.as_bytes(), &|_| {})
            .unwrap()
    };
    let changed_by = |file: &str, old: &str, new: &str| {
        let (before, path) = (prints(root.path(), "rustc"), root.path().join(file));
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen(old, new, 1)).unwrap();
        let changed =
            prints(root.path(), "rustc").into_iter().filter(|(name, print)| before[name] != *print);
        changed.map(|(name, _)| name.replace("hexterra-", "")).collect::<Vec<_>>()
    };

    assert_eq!(prints(root.path(), "rustc"), prints(workspace(), "rustc"));
    assert_ne!(
        prints(root.path(), "rustc")["hexterra-blur"],
        prints(root.path(), "another")["hexterra-blur"]
    );
    assert_eq!(changed_by("crates/stages/thermal/src/slide.rs", "0.5", "0.4"), ["thermal"]);
    assert_eq!(changed_by("crates/media/render/src/colour.rs", "0x", "0x0"), ["engine", "stats"]);
    let by_flow = changed_by("crates/kit/flow/src/network.rs", "2e-5", "3e-5");
    assert!(by_flow.contains(&"droplet".into()) && !by_flow.contains(&"uplift".into()));
    assert!(
        changed_by("Cargo.lock", "\"libm\"\nversion = \"", "\"libm\"\nversion = \"1")
            .contains(&"poisson".into())
    );
}
