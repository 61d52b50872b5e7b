//! Strokes in pipelines and in GeoJSON, on every kind of world, and their mistakes.

use crate::sandbox::{COARSE, Sandbox, grow};

const RANGE: &str =
    r#"{ tool = "range", points = [[-20, 35], [-12, 41]], width = "900 km", height = "4000 m" }"#;

fn drawn_on(base: &str, strokes: &str) -> String {
    format!("extends = '{base}'\n[set]\nedit.strokes = [\n{strokes}\n]\n")
}

#[test]
fn without_strokes_nothing_changes_and_with_them_nothing_earlier_reruns() {
    let mut world = grow("draft", 1, "");
    let [before, after] =
        ["drainage.elevation", "elevation"].map(|name| world.layer(name).unwrap());
    assert_eq!(before.amounts(), after.amounts());

    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("run earthlike {COARSE}"));
    sandbox.write("world.toml", drawn_on("earthlike", RANGE));
    let computed = sandbox.computed(&format!("run world.toml {COARSE}"));
    assert_eq!(computed[..4], ["edit", "climate", "rivers", "biomes"]);
}

#[test]
fn a_wrong_stroke_is_named() {
    let sandbox = Sandbox::new();
    for (right, wrong, cause) in [
        ("[[-20, 35], [-12, 41]]", "[]", "points"),
        ("\"range\"", "\"volcano\"", "volcano"),
        ("41]", "95]", "latitude 95"),
        ("900 km", "0 km", "width"),
        (
            "\"range\", points = [[-20, 35], [-12, 41]]",
            "\"river\", points = [[3, 4]]",
            "two places",
        ),
    ] {
        let strokes = format!("{RANGE},\n{}", RANGE.replace(right, wrong));
        sandbox.write("world.toml", drawn_on("draft", &strokes));
        let refusal = sandbox.attempt("run world.toml");
        assert_eq!(refusal.status, Some(2));
        for part in ["stroke 2", "world.toml:5", cause] {
            assert!(refusal.stderr.contains(part), "{part} is not in {}", refusal.stderr);
        }
    }
}

#[test]
fn a_stroke_that_goes_against_the_ground_says_so() {
    let sandbox = Sandbox::new();
    let strokes = [
        "{ tool = 'sea', points = [[0, 0]], width = '9000 km' }",
        "{ tool = 'lake', points = [[0, 20]], width = '900 km' }",
        "{ tool = 'plateau', points = [[0, 0]], width = '2000 km', height = '4000 m' }",
        "{ tool = 'river', points = [[-20, 0], [0, 0]], width = '300 km' }",
        "{ tool = 'range', points = [[3, 0]], width = '600 km', height = '1000 m' }",
    ];
    sandbox.write("world.toml", drawn_on("draft", &strokes.join(",")));
    let notes = sandbox.hexterra("run world.toml").stderr;
    for note in
        ["stroke 2: the lake lies at sea", "stroke 4: to fall from", "stroke 5: ground of up to"]
    {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn geojson_gives_what_the_same_list_does() {
    let sandbox = Sandbox::new();
    sandbox.write("world.toml", drawn_on("earthlike", RANGE));
    sandbox.hexterra(&format!("run world.toml {COARSE} --out listed"));
    let feature = |properties: &str, geometry: &str| {
        format!(
            r#"{{"type": "FeatureCollection", "features": [{{"type": "Feature", "properties": {{{properties}}}, "geometry": {{{geometry}}}}}]}}"#
        )
    };
    let line = r#""type": "LineString", "coordinates": [[-20, 35], [-12, 41]]"#;
    let lines = r#""type": "MultiLineString", "coordinates": [[[-20, 35, 0], [-12, 41, 0]]]"#;
    let run = format!("run earthlike {COARSE} --set edit.file=strokes.geojson");
    for text in [
        feature(r#""tool": "range", "width": "900 km", "height": "4000 m""#, line),
        feature(
            r#""id": 7, "TOOL": "Range", "Width_km": 900, "height": null, "height_m": 4000.0"#,
            lines,
        ),
    ] {
        sandbox.write("strokes.geojson", text);
        sandbox.hexterra(&run);
        let [read, listed] =
            ["out/elevation.tif", "listed/elevation.tif"].map(|file| sandbox.raster(file));
        assert!(read.values == listed.values);
    }
    sandbox.write("strokes.geojson", feature(r#""tool": "range", "width": 900"#, line));
    let refusal = sandbox.attempt(&run);
    assert_eq!(refusal.status, Some(2));
    assert!(refusal.stderr.contains("feature 1 of"), "{}", refusal.stderr);
}

#[test]
fn flat_maps_imports_and_saved_worlds_can_be_drawn_on() {
    let sandbox = Sandbox::new();
    let small = "--set grid.columns=90 --set grid.rows=90";
    sandbox.hexterra(&format!("export island flat.hexworld {small}"));
    sandbox.hexterra("export flat.hexworld flat.tif");
    let sea =
        "{ tool = 'sea', points = [[-9000, 0], [9000, 0]], width = '24 km', height = '7000 m' }";
    sandbox.write("flat.toml", drawn_on("island", sea));
    sandbox.write("import.toml", drawn_on("imported", sea));
    let step = format!("extends = 'flat.hexworld'\n[[step]]\nstage = 'edit'\nstrokes = [{sea}]");
    sandbox.write("saved.toml", step);
    let before = sandbox.raster("flat.tif");
    for (source, options) in
        [("flat.toml", small), ("import.toml", "--set import.file=flat.tif"), ("saved.toml", "")]
    {
        let after = sandbox.window(source, options);
        let [x, y] = before.size.map(|side| side / 2);
        assert!((after.at(x, y) / -7000.0 - 1.0).abs() < 0.2, "{source}: {}", after.at(x, y));
        assert!((after.at(x, 4) - before.at(x, 4)).abs() < 100.0, "{source}");
    }
}
