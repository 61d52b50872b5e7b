//! Windows of the ground between the hexes, in each format and in tiles.

use serde_json::Value;

use crate::ground::{along, at_most, features, with_planet};
use crate::sandbox::{COARSE, Sandbox, median};

fn sidecar(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&sandbox.read(&format!("{name}.json"))).unwrap()
}

fn values(sandbox: &Sandbox, name: &str) -> Vec<u16> {
    sandbox.read(name).as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)).collect()
}

#[test]
fn tiles_are_the_parts_of_the_whole() {
    let sandbox = with_planet();
    let options = format!("{} --size 90km,61km --pixel 1km", at_most(&sandbox, "elevation"));
    let whole = sandbox.window("planet.hexworld", &options);
    sandbox.hexterra(&format!("export planet.hexworld part.tif {options} --tiles 3x2"));
    for (name, corner, size) in [("x0_y0", [0, 0], [30, 30]), ("x2_y1", [60, 30], [30, 31])] {
        let part = sandbox.raster(&format!("part_{name}.tif"));
        assert!(part.size == size && whole.differs_from(&part, corner) < 0.01);
    }
}

#[test]
fn heightmap_tiles_share_their_borders_and_one_scale() {
    let sandbox = with_planet();
    let options = format!("{} --size 65km --pixel 1km", at_most(&sandbox, "elevation"));
    sandbox.hexterra(&format!("export planet.hexworld whole.r16 {options}"));
    sandbox.hexterra(&format!("export planet.hexworld part.r16 {options} --tiles 2x2"));
    let whole = values(&sandbox, "whole.r16");
    for [x, y] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
        let name = format!("part_x{x}_y{y}.r16");
        let [own, all] = [&name[..], "whole.r16"].map(|name| sidecar(&sandbox, name));
        assert_eq!((&own["width"], &own["unreal_x_scale"]), (&33.into(), &1e5.into()));
        assert!(
            (own["highest_m"].as_f64().unwrap() - all["highest_m"].as_f64().unwrap()).abs() < 0.01
        );
        for (pixel, value) in values(&sandbox, &name).into_iter().enumerate() {
            assert!(value.abs_diff(whole[(32 * y + pixel / 33) * 65 + 32 * x + pixel % 33]) <= 1);
        }
    }
}

#[test]
fn masks_lie_on_the_pixels_of_the_heights() {
    let sandbox = with_planet();
    let options = format!("{} --size 100km --pixel 500m", at_most(&sandbox, "discharge"));
    let [heights, slope, water, flow, sediment] =
        ["elevation", "slope", "water", "flow", "sediment"]
            .map(|layer| sandbox.window("planet.hexworld", &format!("{options} --layer {layer}")));
    for [x, y] in (1..199).map(|index| [index, 199 - index]) {
        let rise = libm::hypotf(
            heights.at(x + 1, y) - heights.at(x - 1, y),
            heights.at(x, y + 1) - heights.at(x, y - 1),
        );
        assert!((slope.at(x, y) - libm::atanf(rise / 1000.0).to_degrees()).abs() < 0.01);
        assert!(heights.at(x, y) > 0.0 || water.at(x, y) == 1.0);
    }
    let rivers = features(&sandbox, &format!("{options} --layer rivers"));
    let discharge = |river: &&Value| river["properties"]["discharge_m3_s"].as_f64().unwrap() as u64;
    let great = &rivers.iter().max_by_key(discharge).unwrap()["geometry"]["coordinates"];
    for mask in [&water, &flow, &sediment] {
        assert!(median(along(mask, 500.0, great)) > 0.1);
        assert!(mask.values.iter().all(|share| (0.0..=1.0).contains(share)));
    }

    // As an image, a mask is grey on a fixed scale.
    sandbox.hexterra(&format!("export planet.hexworld snow.png {options} --layer snow"));
    let scale = sidecar(&sandbox, "snow.png");
    assert_eq!((&scale["lowest_m"], &scale["highest_m"]), (&0.0.into(), &1.0.into()));
}

#[test]
fn the_coast_runs_at_sea_level() {
    let sandbox = with_planet();
    let options = format!("{} --size 100km --pixel 500m", at_most(&sandbox, "discharge"));
    let heights = sandbox.window("planet.hexworld", &options);
    let lines = features(&sandbox, &format!("{options} --layer coast"));
    let shore = Vec::from_iter(
        lines.iter().flat_map(|line| along(&heights, 500.0, &line["geometry"]["coordinates"])),
    );
    assert!(
        shore.len() > 200
            && median(shore.iter().map(|height| height.abs())) < 0.01 * heights.relief()
    );
}

#[test]
fn a_mesh_has_a_vertex_on_each_pixel() {
    let sandbox = with_planet();
    let options = format!("{} --size 20km,10km --pixel 1km", at_most(&sandbox, "elevation"));
    let heights = sandbox.window("planet.hexworld", &options);
    sandbox.hexterra(&format!("export planet.hexworld ground.obj {options}"));
    let text = sandbox.text("ground.obj");
    let vertices = Vec::from_iter(text.lines().filter(|line| line.starts_with("v ")));
    assert_eq!(
        (vertices.len(), vertices[0]),
        (200, &*format!("v -9500 {} -4500", heights.at(0, 0)))
    );
    assert_eq!(text.lines().filter(|line| line.starts_with("f ")).count(), 2 * 19 * 9);
}

#[test]
fn a_close_picture_shows_the_ground_unless_told_otherwise() {
    let sandbox = with_planet();
    let picture = |options: &str| {
        sandbox.hexterra(&format!("export planet.hexworld map.png {options}"));
        sandbox.read("map.png")
    };
    let close = "--bounds 0,0,20,10 --width 200";
    assert!(picture(close) == picture(&format!("{close} --detail")));
    assert!(picture(close) != picture(&format!("{close} --no-detail")));
    assert!(picture("") == picture("--no-detail"));
}

#[test]
fn a_pipeline_can_export_a_window() {
    let sandbox = with_planet();
    let table = "[[export]]\nfile = 'a.tif'\nat = [-20.5, 41]\nsize = ['40 km', '20 km']\npixel = '2 km'\ntiles = '2x1'";
    sandbox.write("window.toml", format!("extends = 'planet.hexworld'\n{table}"));
    sandbox.hexterra("run window.toml");
    let whole = sandbox.window("planet.hexworld", "--at -20.5,41 --size 40km,20km --width 20");
    assert!(whole.differs_from(&sandbox.raster("out/a_x1_y0.tif"), [10, 0]) < 0.01);
    assert_eq!(sandbox.computed("run window.toml"), [""; 0]);
}

#[test]
fn a_window_that_cannot_be_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("a.tif --at 0,0", "has no size"),
        ("a.tif --size 5km", "has no place"),
        ("a.tif --at 0,95 --size 5km", "not on the map"),
        ("a.tif --at here --size 5km", "not two numbers"),
        ("a.tif --at 0,0 --size 0km", "encloses nothing"),
        ("a.tif --at 0,0 --size 5km --bounds 0,0,1,1", "gives the window already"),
        ("a.tif --at 0,0 --size 5km --pixel 1km --width 9", "comes to 5 x 5"),
        ("a.tif --at 0,0 --size 20000km", "at most 10193 km"),
        ("a.tif --at 0,0 --size 5000km --pixel 1m", "at most 1000000 a side"),
        ("a.tif --at 0,0 --size 900km --pixel 1m", "too large"),
        ("a.tif --at 0,0 --size 5km --tiles many", "COLUMNSxROWS"),
        ("a.tif --at 0,0 --size 5km --width 2 --tiles 3x3", "too few"),
        ("a.csv --at 0,0 --size 5km", "holds only the hexes"),
        ("a.geojson --at 0,0 --size 5km --layer plates", "has no close-up"),
    ] {
        let refusal = sandbox.attempt(&format!("export earthlike {options} {COARSE}"));
        assert!(
            refusal.status == Some(2) && refusal.stderr.contains(cause),
            "{options}: {}",
            refusal.stderr
        );
    }
    assert!(!sandbox.path("a.tif").exists());
}

#[test]
fn the_windows_of_one_run_share_their_ground() {
    let sandbox = with_planet();
    let export = |(file, layer): (&str, &str)| {
        format!(
            "[[export]]\nfile = '{file}'\nlayer = '{layer}'\nat = [20, 10]\npixel = '2 km'\nwidth = 64\n"
        )
    };
    let files = [("heights.tif", "elevation"), ("slope.tif", "slope"), ("relief.png", "elevation")];
    let run = |exports: String, options: &str| {
        sandbox.write("windows.toml", format!("extends = 'planet.hexworld'\n{exports}"));
        sandbox.hexterra(&format!("run windows.toml --no-cache -v {options}")).stderr
    };
    files.into_iter().for_each(|file| drop(run(export(file), "--out alone")));
    for threads in [1, 2] {
        let said = run(files.map(export).concat(), &format!("--out shared --threads {threads}"));
        assert_eq!(said.matches("growing the ground").count(), 1, "{said}");
        for (file, _) in files {
            let [alone, shared] =
                ["alone", "shared"].map(|to| sandbox.read(&format!("{to}/{file}")));
            assert!(alone == shared, "{file}");
        }
    }
}
