//! The JSON that commands print and write keeps its fields, their types and their meanings.

use serde_json::{Value, json};

use super::compare::{assert_fields_kept, assert_values_kept};
use super::release::{self, each, items, words};
use crate::sandbox::Sandbox;

/// Runs `command`, and holds its answer to the release's.
fn report(sandbox: &Sandbox, command: &str) -> Value {
    let (name, _) = command.split_once(' ').unwrap();
    let report = sandbox.hexterra(&format!("{command} --json")).json();
    assert_fields_kept(&release::json(&format!("answers/{name}.json")), &report, name);
    report
}

#[test]
fn plan_and_run_say_what_is_cached_and_what_was_written() {
    let sandbox = release::sandbox();
    for cached in [false, true] {
        let plan = report(&sandbox, "plan small.toml");
        let run = report(&sandbox, "run small.toml");
        for report in [&plan, &run] {
            assert_eq!(report["cells"], 1692);
            assert_eq!(
                each(&report["steps"], "stage"),
                ["plasma", "hypsometry", "thermal", "drainage"]
            );
            let mut entries = items(&report["steps"]).iter().chain(items(&report["exports"]));
            assert!(entries.all(|entry| entry["cached"] == cached), "{report}");
        }
        assert!(words(&run["files"]).iter().all(|file| sandbox.path(file).is_file()));
    }
}

#[test]
fn stats_gives_each_measure_and_the_curve() {
    let stats = report(&release::sandbox(), "stats globe.hexworld");
    let measures = items(&stats["measures"]);
    assert_eq!(stats["score"], measures.iter().filter(|measure| measure["within"] == true).count());

    // The world is a saved one, so its plainest figures stand, however they come to be sampled.
    let released = release::json("answers/stats.json");
    let value = |stats: &Value, key: &str| {
        let measure = items(&stats["measures"]).iter().find(|measure| measure["key"] == key);
        measure.unwrap()["value"].as_f64().unwrap()
    };
    for key in ["land_percent", "median_height_m", "median_depth_m"] {
        assert!((value(&stats, key) / value(&released, key) - 1.0).abs() < 0.1, "{key}");
    }
}

#[test]
fn diff_gives_the_second_world_less_the_first() {
    let sandbox = release::sandbox();
    let diff = report(&sandbox, "diff small.toml small.toml --change hypsometry.land=45%");
    let changed = json!([{ "key": "hypsometry.land", "before": "35%", "after": "45%" }]);
    assert_values_kept(&changed, &diff["parameters"], "parameters");
    let figure = |name: &str| diff["elevation"][name].as_f64().unwrap();
    assert!((figure("land_gained_percent") - figure("land_lost_percent") - 10.0).abs() < 2.0);
    assert!(figure("mean_m") > 0.0);
    assert!(words(&diff["files"]).iter().all(|file| sandbox.path(file).is_file()));
}

#[test]
fn a_heightmap_and_its_sidecar_give_the_same_heights() {
    let sandbox = release::sandbox();
    sandbox.hexterra("export region.hexworld region.r16 --width 33 --height 33");
    let sidecar = |file: &str| serde_json::from_slice::<Value>(&sandbox.read(file)).unwrap();
    let released = release::json("worlds/region.r16.json");
    assert_fields_kept(&released, &sidecar("region.r16.json"), "sidecar");
    assert_values_kept(&released, &sidecar("region.r16.json"), "sidecar");

    let values = |bytes: Vec<u8>| {
        Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes))
    };
    let before = values(release::read("worlds/region.r16"));
    let now = values(sandbox.read("region.r16"));
    assert_eq!(before.len(), now.len());
    assert!(before.iter().zip(now).all(|(before, now)| before.abs_diff(now) <= 1));

    sandbox.hexterra("export region.hexworld region.png --as heightmap --width 33 --height 33");
    assert_values_kept(&released, &sidecar("region.png.json"), "sidecar");
}
