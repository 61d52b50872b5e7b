//! The files that the first release wrote.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::sandbox::{Sandbox, workspace};

/// The saved worlds in a [`sandbox`]. Each has its hex table in `worlds/`.
pub const WORLDS: [&str; 4] = ["globe", "region", "import", "painted"];

pub fn path(name: &str) -> PathBuf {
    workspace().join("tests/fixtures/release-1").join(name)
}

pub fn read(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap()
}

pub fn text(name: &str) -> String {
    String::from_utf8(read(name)).unwrap()
}

pub fn json(name: &str) -> Value {
    serde_json::from_slice(&read(name)).unwrap()
}

/// A folder with `small.toml`, `dem.tif`, `drawing.png` and the saved worlds.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for input in ["small.toml", "dem.tif", "drawing.png"] {
        sandbox.write(input, read(&format!("inputs/{input}")));
    }
    for world in WORLDS {
        sandbox.write(&format!("{world}.hexworld"), read(&format!("worlds/{world}.hexworld")));
    }
    sandbox
}

/// A built-in pipeline, as it was released.
pub struct Builtin {
    pub name: String,
    /// What `init` wrote.
    pub text: String,
    /// The `KEY=VALUE`s that make it quick.
    pub coarse: Vec<String>,
    /// The `cells`, `files` and `steps` of a run with those.
    pub contents: Value,
}

pub fn builtins() -> Vec<Builtin> {
    let builtin = |(name, coarse): (&String, &Value)| Builtin {
        name: name.clone(),
        text: text(&format!("pipelines/{name}.toml")),
        coarse: words(coarse).into_iter().map(Into::into).collect(),
        contents: json(&format!("pipelines/{name}.json")),
    };
    json("inputs/coarse.json").as_object().unwrap().iter().map(builtin).collect()
}

pub fn set_flags(changes: &[String]) -> String {
    changes.iter().map(|change| format!(" --set {change}")).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}

pub fn words(list: &Value) -> Vec<&str> {
    items(list).iter().map(|word| word.as_str().unwrap()).collect()
}

/// The text that each object of a list has in `field`.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item[field].as_str().unwrap()).collect()
}
