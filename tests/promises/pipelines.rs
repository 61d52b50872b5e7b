//! Each built-in still runs, by its name and from the file that the release's `init` wrote.

use std::collections::BTreeMap;

use hexterra::Pipeline;
use serde_json::Value;

use super::compare::assert_order_kept;
use super::release::{self, Builtin, WORLDS, each, items, set_flags, words};
use crate::sandbox::Sandbox;
use crate::saved_file::SavedFile;

/// How the saved worlds describe each layer.
fn released_layers() -> BTreeMap<String, Value> {
    let mut layers = BTreeMap::new();
    for world in WORLDS {
        for layer in SavedFile::read(&release::read(&format!("worlds/{world}.hexworld"))).layers() {
            layers.insert(layer["name"].as_str().unwrap().into(), layer.clone());
        }
    }
    layers
}

/// Each step makes the layers that it made, in the same units.
fn assert_layers_kept(
    sandbox: &Sandbox,
    pipeline: Pipeline,
    builtin: &Builtin,
    layers: &BTreeMap<String, Value>,
) {
    let mut pipeline = pipeline.cache(sandbox.path("cache"));
    for change in &builtin.coarse {
        pipeline = match change.split_once('=').unwrap() {
            ("import.file", file) => {
                pipeline.set("import.file", sandbox.path(file).to_str().unwrap())
            }
            (key, value) => pipeline.set(key, value),
        }
        .unwrap();
    }
    let mut world = pipeline.run().unwrap();
    for step in items(&builtin.contents["steps"]) {
        for name in words(&step["layers"]) {
            let qualified = format!("{}.{name}", step["name"].as_str().unwrap());
            let place = format!("{qualified} of {}", builtin.name);
            let layer = world.layer(&qualified).unwrap_or_else(|error| panic!("{place}: {error}"));
            let released = &layers[name];
            assert_eq!(layer.unit(), released["unit"], "{place}");
            assert_eq!(layer.amounts().is_some(), released["type"] == "f32", "{place}");
            assert_eq!(layer.labels().is_some(), released["type"] == "u32", "{place}");
        }
    }
}

/// Returns the report.
fn assert_runs(sandbox: &Sandbox, source: &str, builtin: &Builtin) -> Value {
    std::fs::remove_dir_all(sandbox.path("out")).ok();
    let report =
        sandbox.hexterra(&format!("run {source} --json {}", set_flags(&builtin.coarse))).json();
    assert_eq!(report["cells"], builtin.contents["cells"], "{source}");
    assert_order_kept(
        &each(&builtin.contents["steps"], "name"),
        &each(&report["steps"], "name"),
        source,
    );
    for file in words(&builtin.contents["files"]) {
        assert!(sandbox.path(file).is_file(), "{file} of {source}");
    }
    report
}

#[test]
fn each_builtin_keeps_its_steps_layers_and_exports() {
    let sandbox = release::sandbox();
    let layers = released_layers();
    for builtin in release::builtins() {
        assert_runs(&sandbox, &builtin.name, &builtin);
        assert_layers_kept(&sandbox, Pipeline::open(&builtin.name).unwrap(), &builtin, &layers);

        // A built-in may gain steps and exports, but a user's file is run as it stands.
        let file = format!("{}.toml", builtin.name);
        sandbox.write(&file, &builtin.text);
        let report = assert_runs(&sandbox, &file, &builtin);
        assert_eq!(
            each(&report["steps"], "stage"),
            each(&builtin.contents["steps"], "stage"),
            "{file}"
        );
        assert_eq!(
            items(&report["exports"]).len(),
            items(&builtin.contents["files"]).len(),
            "{file}"
        );
        assert_layers_kept(&sandbox, Pipeline::parse(&builtin.text).unwrap(), &builtin, &layers);
    }
}

/// It has every default written out, so it names more keys than any file of `init`'s.
#[test]
fn the_pipeline_recorded_in_a_saved_world_still_runs() {
    for name in ["globe", "region"] {
        let saved = SavedFile::read(&release::read(&format!("worlds/{name}.hexworld")));
        let pipeline = Pipeline::parse(saved.header["pipeline"].as_str().unwrap()).unwrap();
        let mut world = pipeline.run().unwrap();
        for layer in each(&saved.header["layers"], "name") {
            world.layer(layer).unwrap();
        }
    }
}

#[test]
fn fresh_worlds_number_their_classes_as_released() {
    let sandbox = release::sandbox();
    sandbox.write("globe.toml", release::read("inputs/globe.toml"));
    sandbox.hexterra("export globe.toml fresh.hexworld");
    let fresh = SavedFile::read(&sandbox.read("fresh.hexworld"));
    let released = SavedFile::read(&sandbox.read("globe.hexworld"));
    for name in ["boundary", "koppen", "biome", "ice", "terrain"] {
        let [released, fresh] =
            [&released, &fresh].map(|world| words(&world.layer(name).unwrap()["classes"]));
        assert!(fresh.starts_with(&released), "{name} was {released:?}, and is {fresh:?}");
    }
}
