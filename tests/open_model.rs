//! What a new stage makes reaches every file and the viewer, and a saved world keeps what this build does not know.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hexterra::internal::CATALOGUE;
use hexterra_engine::{CacheSettings, Observer, Run, Silent};
use hexterra_export::Export;
use hexterra_pipeline::{Catalogue, Loader, Steps};
use hexterra_stage::Definition;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, workspace};
use crate::saved_file::{SavedFile, bits};
use crate::viewer_client::Server;

#[path = "example/peaks.rs"]
mod peaks;

const WORLD: &str = "grid.spacing = '400 km'
step = [{ stage = 'plasma' }, { stage = 'hypsometry' }, { stage = 'peaks' }, { stage = 'climate' }, { stage = 'biomes' }]";

/// A run in a build that has the example's stage.
fn run(sandbox: &Sandbox, observer: Arc<dyn Observer>) -> Run {
    let stages = [CATALOGUE.stages, &[Definition::of::<peaks::Peaks>("")]].concat().leak();
    let draft = Loader::new(Catalogue { stages, ..CATALOGUE }).parse(Path::new("world"), WORLD);
    let cache = CacheSettings { folder: sandbox.path("cache"), max_bytes: u64::MAX };
    Run::new(draft.unwrap().check().unwrap(), Some(cache), observer)
}

fn export(sandbox: &Sandbox, file: &str, options: &[(&str, String)]) {
    let run = run(sandbox, Arc::new(Silent));
    let export = Export::to(run.pipeline(), Path::new(file), options).unwrap();
    hexterra_export::write(&run, &export, &sandbox.path("")).unwrap();
}

fn saved(sandbox: &Sandbox) -> SavedFile {
    export(sandbox, "world.hexworld", &[]);
    SavedFile::read(&sandbox.read("world.hexworld"))
}

#[test]
fn the_guide_shows_the_example_as_it_is_tested() {
    let [guide, example] = ["docs/adding-a-stage.md", "tests/example/peaks.rs"]
        .map(|file| fs::read_to_string(workspace().join(file)).unwrap());
    assert!(guide.contains(&example));
}

#[test]
fn the_examples_points_reach_geojson_a_saved_world_and_the_viewer() {
    let sandbox = Sandbox::new();
    export(&sandbox, "direct.geojson", &[("layer", "peaks".into())]);
    let points: Value = serde_json::from_slice(&sandbox.read("direct.geojson")).unwrap();
    let points = points["features"].as_array().unwrap();
    let height = |point: &&Value| point["properties"]["height_m"].as_f64().unwrap() as u32;
    let highest = points.iter().max_by_key(height).unwrap();
    assert!(height(&highest) == 7802 && highest["geometry"]["type"] == "Point");

    // From here on, a build that has never heard of the stage.
    saved(&sandbox);
    sandbox.hexterra("export world.hexworld again.hexworld");
    for file in ["peaks.geojson", "peaks.fgb", "peaks.csv", "peaks.png"] {
        sandbox.hexterra(&format!("export again.hexworld {file} --layer peaks"));
    }
    assert_eq!(sandbox.text("peaks.geojson"), sandbox.text("direct.geojson"));
    assert!(sandbox.text("peaks.csv").starts_with("id,hex,height_m,lon,lat\n"));
    assert_eq!(sandbox.text("peaks.csv").lines().count(), points.len() + 1);
    assert!(
        sandbox.attempt("export again.hexworld x.tif --layer peaks").stderr.contains(".geojson")
    );

    let server = Server::start(&sandbox, "again.hexworld");
    let state = server.settled().to_string();
    assert!(state.contains("The cells that top all") && state.contains("peaks.geojson"));
    assert_eq!(server.get("picture?layer=peaks&width=64&height=32").status, 200);
    let place = &highest["geometry"]["coordinates"];
    let hex = server.get(&format!("hex?layer=peaks&x={}&y={}", place[0], place[1])).json();
    let row = json!({ "name": "peaks: height", "unit": "m", "value": highest["properties"]["height_m"], "words": null });
    assert!(hex["values"].as_array().unwrap().contains(&row), "{hex}");
}

#[test]
fn a_reader_uses_the_units_and_classes_that_the_file_states() {
    let sandbox = Sandbox::new();
    let mut file = saved(&sandbox);
    sandbox.hexterra("export world.hexworld usual.csv");
    file.layer_mut("elevation")["unit"] = "km".into();
    file.layer_mut("temperature")["unit"] = "F".into();
    file.layer_mut("terrain")["classes"].as_array_mut().unwrap().fill("=sea, \"<deep>\"".into());
    sandbox.write("stated.hexworld", file.bytes());

    sandbox.hexterra("export stated.hexworld stated.csv");
    let [usual, stated] = ["usual.csv", "stated.csv"].map(|name| sandbox.text(name));
    let first_height = |table: &str| {
        table.lines().nth(1).unwrap().split(',').nth(5).unwrap().parse::<f32>().unwrap()
    };
    assert!((first_height(&stated) / first_height(&usual) - 1000.0).abs() < 0.01);
    assert!(
        stated.contains("elevation_m,temperature_f,")
            && stated.ends_with(",\"'=sea, \"\"<deep>\"\"\"\n")
    );

    sandbox.write("more.toml", "extends = 'stated.hexworld'\nstep = [{ stage = 'biomes' }]");
    assert!(sandbox.attempt("run more.toml").stderr.contains("it is in `F`, and must be in `C`"));
}

#[test]
fn a_reader_keeps_layers_records_and_tables_that_it_does_not_know() {
    let sandbox = Sandbox::new();
    let mut file = saved(&sandbox);
    let cells = bits(file.layer("elevation").unwrap()).len();
    let mana = 2.5_f32.to_le_bytes().repeat(cells);
    let realms = 1_u32.to_le_bytes().repeat(cells);
    let lore = b"opaque";
    file.header["layers"].as_array_mut().unwrap().extend([
        json!({ "name": "mana", "unit": "thaum", "type": "f32", "block": mana, "look": "sparkling" }),
        json!({ "name": "realm", "unit": "", "type": "u32", "block": realms, "classes": ["North", "Süd"] }),
        json!({ "name": "lore", "unit": "", "type": "saga", "block": lore, "verses": [1, 2] }),
    ]);
    let roads = r#"[[[[170, 0], [-170, 10]], "@home"], [[[0, 0], [1, 1]], null]]"#.as_bytes();
    let columns = json!([{ "name": "name", "type": "text" }]);
    file.header["tables"] =
        json!([{ "name": "roads", "shape": "line", "columns": columns, "block": roads }]);
    sandbox.write("later.hexworld", file.bytes());

    sandbox.write("more.toml", "extends = 'later.hexworld'\nstep = [{ stage = 'blur' }]");
    sandbox.hexterra("export more.toml again.hexworld");
    let again = SavedFile::read(&sandbox.read("again.hexworld"));
    let kept = again.layer("lore").unwrap();
    assert_eq!([&kept["verses"], &kept["block"]], [&json!([1, 2]), &json!(lore)]);
    for (layer, heading, value) in [("mana", "mana_thaum", "2.5"), ("realm", "realm", "Süd")] {
        sandbox.hexterra(&format!("export again.hexworld hexes.csv --layer {layer}"));
        sandbox.hexterra(&format!("export again.hexworld layer.png --layer {layer}"));
        let table = sandbox.text("hexes.csv");
        assert!(
            table.contains(&format!(",{heading}\n")) && table.ends_with(&format!(",{value}\n"))
        );
    }
    sandbox.hexterra("export again.hexworld roads.csv --layer roads");
    assert_eq!(
        sandbox.text("roads.csv"),
        "id,name,wkt\n0,'@home,\"LINESTRING (170 0, 180 5)\"\n0,'@home,\"LINESTRING (-180 5, -170 10)\"\n1,,\"LINESTRING (0 0, 1 1)\"\n"
    );
}

#[test]
fn a_file_that_contradicts_itself_is_refused() {
    let sandbox = Sandbox::new();
    let cases: [fn(&mut SavedFile); 5] = [
        |file| file.layer_mut("terrain")["classes"] = json!([]),
        |file| file.layer_mut("elevation")["type"] = "u32".into(),
        |file| file.layer_mut("temperature")["name"] = "elevation".into(),
        |file| file.layer_mut("temperature")["name"] = "../up".into(),
        |file| file.header["tables"][0]["shape"] = "line".into(),
    ];
    for spoil in cases {
        let mut file = saved(&sandbox);
        spoil(&mut file);
        sandbox.write("spoilt.hexworld", file.bytes());
        assert_eq!(sandbox.attempt("run spoilt.hexworld").status, Some(2));
    }
}

#[test]
fn threads_share_a_run_and_only_the_needed_steps_run_once() {
    #[derive(Default)]
    struct Starts(AtomicUsize);
    impl Observer for Starts {
        fn started(&self, _: &str) {
            self.0.fetch_add(1, Relaxed);
        }
    }
    let sandbox = Sandbox::new();
    let starts = Arc::new(Starts::default());
    let run = &run(&sandbox, starts.clone());
    std::thread::scope(|scope| {
        for name in ["peaks", "elevation", "plasma.elevation"].repeat(3) {
            scope.spawn(move || run.layer(run.pipeline().steps.layer(name).unwrap()).unwrap());
        }
    });
    let ran = Vec::from_iter(run.outcomes().into_iter().map(|outcome| outcome.name));
    assert_eq!((ran.join(" "), starts.0.load(Relaxed)), ("plasma hypsometry peaks".into(), 3));
}

#[test]
fn a_flat_world_whose_sides_are_swapped_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("dem.r16", Vec::from_iter((0..=250).cycle().take(2 * 20 * 30)));
    for source in [
        "timelapse w.hexworld --set grid.columns=20 --set grid.rows=30",
        "imported w.hexworld --set import.file=dem.r16 --set import.columns=20",
    ] {
        sandbox.hexterra(&format!("export {source}"));
        let mut file = SavedFile::read(&sandbox.read("w.hexworld"));
        let grid = &mut file.header["grid"];
        (grid["columns"], grid["rows"]) = (grid["rows"].take(), grid["columns"].take());
        sandbox.write("swapped.hexworld", file.bytes());
        let said = sandbox.attempt("export swapped.hexworld a.tif").stderr;
        assert!(said.contains("columns and rows do not fit"), "{source}: {said}");
    }
}
