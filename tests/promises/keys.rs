//! Every key, word, range and unit in the release's schema is still accepted.

use std::collections::BTreeMap;

use serde_json::Value;

use super::release::{self, items, set_flags, words};
use crate::sandbox::Sandbox;

const FLAT_KEYS: [&str; 3] = ["columns", "rows", "wrap"];
const GLOBE_KEYS: [&str; 4] = ["radius", "rotate_east", "rotate_north", "rotate_clockwise"];

/// Steps that make all that any stage needs, on a flat map, where the most keys apply.
const GROUNDWORK: &str = "
grid = { shape = 'flat', columns = 40, rows = 40, spacing = '100 km' }
step = [
    { stage = 'poisson', name = 'first-poisson' },
    { stage = 'plates', name = 'first-plates' },
    { stage = 'uplift', name = 'first-uplift' },
    { stage = 'hypsometry', name = 'first-hypsometry' },
    { stage = 'climate', name = 'first-climate' },
";

/// The schema of each parameter, by its key.
type Parameters = BTreeMap<String, Value>;

fn parameters(table: &Value) -> Parameters {
    let all = table["properties"].as_object().unwrap().clone().into_iter();
    all.filter(|(key, _)| !["stage", "name", "inputs"].contains(&key.as_str())).collect()
}

fn stages() -> BTreeMap<String, Parameters> {
    let stage = |case: &Value| {
        let name = case["then"]["properties"]["stage"]["const"].as_str().unwrap();
        (name.into(), parameters(&case["then"]))
    };
    items(&release::json("schema.json")["properties"]["step"]["items"]["allOf"])
        .iter()
        .map(stage)
        .collect()
}

fn grid() -> Parameters {
    parameters(&release::json("schema.json")["properties"]["grid"])
}

/// Without spaces, at which the sandbox would split it.
fn as_argument(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), Into::into).replace(' ', "")
}

/// The default, or for a key without one, a value that suits the others' defaults.
fn usual_value(stage: &str, key: &str, parameter: &Value) -> String {
    let sample = match (stage, key) {
        _ if !parameter["default"].is_null() => return as_argument(&parameter["default"]),
        ("import", "file") => "dem.tif",
        ("import", "lowest") => "10m",
        ("import", "highest") => "900m",
        ("import", "globe") => "false",
        ("import", "pixel") => "90m",
        ("import", "columns") => "16",
        ("import", "sample") => "u16",
        ("plates", "overrides") => {
            "[{plate=0,crust='oceanic',heading='90deg',speed='2cm/yr',spin='1deg'},{plate=1,crust='continental'}]"
        }
        ("hypsometry", "depth") => "6000m",
        ("thermal", "mask") => "elevation",
        ("climate", "north") => "50deg",
        ("climate", "south") => "-50deg",
        ("region", "height") => "500km",
        ("region", "spacing") => "20km",
        _ => panic!("{stage}.{key} needs a sample"),
    };
    sample.into()
}

/// The words of a choice, or the two ends of a range.
fn other_values(parameter: &Value) -> Vec<String> {
    let (_, accepts) = parameter["description"].as_str().unwrap().rsplit_once("Accepts ").unwrap();
    let values = match accepts.trim_end_matches('.') {
        _ if parameter["enum"].is_array() => words(&parameter["enum"]),
        "true or false" => vec!["true", "false"],
        "earth, linear, or a file's path" => vec!["earth", "linear", "curve.csv"],
        range => range.split_once(" to ").map_or(vec![], |(least, most)| vec![least, most]),
    };
    values.into_iter().map(|value| value.replace(' ', "")).collect()
}

/// Plans a step of `stage` after the groundwork.
fn assert_accepted(sandbox: &Sandbox, stage: &str, key: &str, value: &str) {
    sandbox.write("stage.toml", format!("{GROUNDWORK}{{ stage = '{stage}' }}]"));
    let needed = match (stage, key, value) {
        ("import", ..) => "--set import.file=dem.tif",
        ("thermal", "mask", _) | ("thermal", "fixed", "mask") => {
            "--set thermal.fixed=mask --set thermal.mask=elevation"
        }
        _ => "",
    };
    sandbox.hexterra(&format!("plan stage.toml {needed} --set {stage}.{key}={value}"));
}

#[test]
fn every_stage_takes_each_key_with_each_word_and_over_its_range() {
    let sandbox = release::sandbox();
    sandbox.write("curve.csv", "fraction,land_height_m,sea_depth_m\n0.5,400,4000\n1,6000,9000\n");
    let mut keys = 0;
    for (stage, parameters) in stages() {
        for (key, parameter) in &parameters {
            keys += 1;
            assert_accepted(&sandbox, &stage, key, &usual_value(&stage, key, parameter));
            // How far these can go depends on the grid.
            if stage == "poisson" || (stage == "region" && parameter["pattern"].is_string()) {
                continue;
            }
            for value in other_values(parameter) {
                assert_accepted(&sandbox, &stage, key, &value);
            }
        }
    }
    assert_eq!(keys, 117);
}

#[test]
fn every_unit_keeps_its_spellings() {
    let sandbox = release::sandbox();
    let stages = stages();
    for (stage, key) in [
        ("blur", "sigma"),
        ("drainage", "smallest_lake"),
        ("drainage", "runoff"),
        ("stream-power", "duration"),
        ("climate", "tilt"),
        ("plasma", "land"),
    ] {
        let (_, units) = stages[stage][key]["pattern"].as_str().unwrap().rsplit_once('(').unwrap();
        for unit in units.trim_end_matches(")$").split('|') {
            assert_accepted(&sandbox, stage, key, &format!("1{unit}"));
        }
    }
}

#[test]
fn every_builtin_takes_every_key_of_its_grid_and_its_steps() {
    let sandbox = release::sandbox();
    let stages = stages();
    let grid = grid();
    for builtin in release::builtins() {
        let written: Value = toml::from_str(&builtin.text).unwrap();
        // What the built-in had suits its other values better than the default does.
        let value = |table: &Value, stage: &str, key: &str, parameter: &Value| {
            table.get(key).map_or_else(|| usual_value(stage, key, parameter), as_argument)
        };
        let is_globe = written["grid"]["shape"] == "globe";
        let idle_grid_keys: &[&str] = if is_globe { &FLAT_KEYS } else { &GLOBE_KEYS };
        let mut changes = vec![format!("grid.shape={}", if is_globe { "globe" } else { "flat" })];
        for (key, parameter) in &grid {
            if key != "shape" && !idle_grid_keys.contains(&key.as_str()) {
                changes.push(format!(
                    "grid.{key}={}",
                    value(&written["grid"], "grid", key, parameter)
                ));
            }
        }

        let mut on_globe = is_globe;
        for step in items(&written["step"]) {
            let stage = step["stage"].as_str().unwrap();
            let name = step["name"].as_str().unwrap_or(stage);
            for (key, parameter) in &stages[stage] {
                match (stage, key.as_str()) {
                    ("climate", "north" | "south") if on_globe => {}
                    ("thermal", "fixed") => changes.push(format!("{name}.fixed=mask")),
                    _ => {
                        changes.push(format!("{name}.{key}={}", value(step, stage, key, parameter)))
                    }
                }
            }
            on_globe &= stage != "region";
        }
        changes.extend(builtin.coarse);

        sandbox.write("released.toml", &builtin.text);
        for source in [&builtin.name, "released.toml"] {
            sandbox.hexterra(&format!("plan {source} {}", set_flags(&changes)));
        }
    }
}

#[test]
fn a_step_can_be_given_other_inputs_and_a_grid_another_shape() {
    let sandbox = release::sandbox();
    let table = |changes: &str| {
        sandbox.hexterra(&format!("export small.toml hexes.csv {changes}"));
        sandbox.text("hexes.csv")
    };
    assert!(table("--set thermal.inputs={elevation='plasma.elevation'}") != table(""));
    assert_eq!(
        table("--set grid.shape=flat --set grid.columns=9 --set grid.rows=5").lines().count(),
        46
    );
    sandbox.hexterra("plan earthlike --set grid.shape=flat");
    sandbox.hexterra("plan island --set grid.shape=globe --set grid.radius=300km");
}
