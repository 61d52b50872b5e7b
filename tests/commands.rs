//! What the commands print and write.

use hexterra::internal::CATALOGUE;

use crate::sandbox::{COARSE, Sandbox};

#[test]
fn run_reports_as_a_table_as_json_or_not_at_all() {
    let sandbox = Sandbox::new();
    let table = sandbox.hexterra(&format!("run classic {COARSE} --until blur"));
    let without_times: Vec<_> =
        table.stdout.lines().map(|line| line.split("  ").find(|part| !part.is_empty())).collect();
    assert_eq!(without_times[..5], ["step", "poisson", "plates", "uplift", "blur"].map(Some));
    assert!(
        table.stdout.contains("ran: not in the cache")
            && table.stdout.ends_with("nothing to export\n")
    );

    let report = sandbox.hexterra(&format!("run classic {COARSE} --json --out maps")).json();
    assert_eq!(report["cells"], 6252);
    assert_eq!(report["files"].as_array().unwrap().len(), 2);
    assert!(sandbox.path(report["files"][0].as_str().unwrap()).ends_with("maps/elevation.tif"));
    let keys: Vec<_> = report["steps"][0].as_object().unwrap().keys().collect();
    assert_eq!(keys, ["name", "stage", "cached", "seconds", "reason"]);

    let quiet = sandbox.hexterra(&format!("run classic {COARSE} -q"));
    assert_eq!(quiet.stdout + &quiet.stderr, "");
    assert!(
        sandbox
            .hexterra(&format!("run classic {COARSE} -v --no-cache"))
            .stderr
            .contains("step{name=\"blur\"")
    );
}

#[test]
fn init_writes_each_builtin_as_a_valid_pipeline() {
    let sandbox = Sandbox::new();
    sandbox.write("dem.r16", [7; 512]);
    for (name, _) in CATALOGUE.builtins {
        sandbox.hexterra(&format!("init mine/{name}.toml --from {name}"));
        let written = sandbox.text(&format!("mine/{name}.toml"));
        assert!(!written.lines().any(|line| line.starts_with("extends")), "{name}");
        let file = if written.contains("\"import\"") { "--set import.file=dem.r16" } else { "" };
        let planned = sandbox.computed(&format!("plan mine/{name}.toml {file}"));
        assert!(
            ["elevation.tif", "relief.png"].iter().all(|file| planned.contains(&file.to_string())),
            "{name}"
        );
    }
}

#[test]
fn stages_shows_every_parameter() {
    let sandbox = Sandbox::new();
    let list = sandbox.hexterra("stages").stdout;
    for stage in CATALOGUE.stages {
        let page = sandbox.hexterra(&format!("stages {}", stage.name)).stdout;
        assert!(
            list.contains(stage.name)
                && stage.parameters.iter().all(|parameter| page.contains(parameter.name))
        );
    }
    assert!(
        sandbox.hexterra("stages thermal").stdout.contains("repose = 33 deg (1 deg to 89 deg)")
    );
}

#[test]
fn stats_measures_globes_and_flat_maps() {
    let sandbox = Sandbox::new();
    let report = sandbox.hexterra("stats draft --json --plot curve.png").json();
    let measures = report["measures"].as_array().unwrap();
    assert_eq!(measures.len(), 16);
    assert_eq!(
        report["score"],
        measures.iter().filter(|measure| measure["within"] == true).count()
    );
    assert!((measures[0]["value"].as_f64().unwrap() - 29.0).abs() < 1.5);
    assert!(sandbox.read("curve.png").starts_with(b"\x89PNG"));
    assert!(
        sandbox
            .hexterra("stats island --set grid.columns=60 --set grid.rows=60")
            .stdout
            .contains(" of 5 like Earth")
    );
}
