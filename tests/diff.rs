//! `hexterra diff`.

use serde_json::json;

use crate::sandbox::{COARSE, Sandbox};

const PLASMA: &str = "[[step]]\nstage = 'plasma'\n[[step]]\nstage = 'hypsometry'\npeak = '5 km'\n";

#[test]
fn it_names_what_differs_and_measures_the_change() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", PLASMA);
    sandbox.write(
        "b.toml",
        PLASMA.replace("'5 km'", "'5000 m'\nland = 0.39") + "[[step]]\nstage = 'rescale'\n",
    );
    let diff = sandbox.hexterra(&format!("diff a.toml b.toml {COARSE} --json")).json();
    let expected = json!([
        { "key": "hypsometry.land", "before": "29%", "after": "39%" },
        { "key": "rescale.stage", "before": null, "after": "rescale" },
    ]);
    assert_eq!(diff["parameters"], expected);
    let figure = |name: &str| diff["elevation"][name].as_f64().unwrap();
    assert!(
        (figure("land_gained_percent") - 10.0).abs() < 0.05 && figure("land_lost_percent") == 0.0
    );
    assert!(figure("mean_m") > 100.0 && sandbox.read("out/difference.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_saved_world_equals_its_pipeline_until_that_is_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", PLASMA);
    sandbox.hexterra(&format!("export a.toml a.hexworld {COARSE}"));
    let same = sandbox.hexterra(&format!("diff a.hexworld a.toml {COARSE} --json")).json();
    assert_eq!(
        (&same["parameters"], &same["elevation"]["mean_absolute_m"]),
        (&json!([]), &json!(0.0))
    );
    let changed =
        sandbox.hexterra(&format!("diff a.hexworld a.toml {COARSE} --change seed=2")).stdout;
    assert!(
        changed.lines().any(|line| line.split_whitespace().eq(["seed", "1", "2"])),
        "{changed}"
    );
}

#[test]
fn other_grids_are_compared_by_place_or_not_at_all() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", PLASMA);
    let mean = |change: &str| {
        let diff = sandbox
            .hexterra(&format!("diff a.toml a.toml {COARSE} --change {change} --json"))
            .json();
        diff["elevation"]["mean_absolute_m"].as_f64()
    };
    assert!(mean("grid.spacing=200km").unwrap() < mean("grid.rotate_east=90deg").unwrap() / 4.0);
    assert_eq!(mean("grid.shape=flat"), None);
}
