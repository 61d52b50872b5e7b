//! The ground between the hexes is one world, at every scale and through every window.

use std::sync::LazyLock;

use hexterra::{Layer, Pipeline};
use hexterra_grid::range;
use serde_json::Value;

use crate::raster::{Raster, root_mean_square};
use crate::regions::unproject;
use crate::sandbox::{Sandbox, greatest, median};

/// A small planet with hexes of the usual size, which has ranges, rivers and lakes.
pub const PLANET: &str =
    "extends = 'earthlike'\n[set]\ngrid.radius = '2000 km'\ndrainage.lakes = '4%'\n";

static SAVED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.write("planet.toml", PLANET);
    sandbox.hexterra("export planet.toml planet.hexworld");
    sandbox.read("planet.hexworld")
});

/// It holds `planet.hexworld`.
pub fn with_planet() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("planet.hexworld", &*SAVED);
    sandbox
}

pub fn layer(sandbox: &Sandbox, name: &str) -> Layer {
    Pipeline::open(sandbox.path("planet.hexworld")).unwrap().run().unwrap().layer(name).unwrap()
}

/// The options for a window about the hex with most of the layer `name`.
pub fn at_most(sandbox: &Sandbox, name: &str) -> String {
    let layer = layer(sandbox, name);
    let [lon, lat] = layer.position(greatest(&layer));
    format!("--at {lon},{lat}")
}

pub fn features(sandbox: &Sandbox, options: &str) -> Vec<Value> {
    sandbox.hexterra(&format!("export planet.hexworld lines.geojson --crs sphere {options}"));
    let file: Value = serde_json::from_slice(&sandbox.read("lines.geojson")).unwrap();
    file["features"].as_array().unwrap().clone()
}

/// The pixels of `raster` under each point of a line, in a window of `pixel` metres.
pub fn along(raster: &Raster, pixel: f64, line: &Value) -> Vec<f32> {
    let value = |point: &Value| {
        let [x, y] = [0, 1].map(|axis| {
            let offset = point[axis].as_f64().unwrap() / pixel * [1.0, -1.0][axis];
            ((raster.size[axis] as f64 / 2.0 + offset) as usize).min(raster.size[axis] - 1)
        });
        raster.at(x, y)
    };
    line.as_array().unwrap().iter().map(value).collect()
}

#[test]
fn windows_agree_where_they_overlap() {
    let sandbox = with_planet();
    // Across 180 degrees, at a pole, and at a corner of the cube.
    for place in [
        at_most(&sandbox, "elevation"),
        "--at 180,12".into(),
        "--at 0,90".into(),
        "--at 45,35.26".into(),
    ] {
        let window =
            |size| sandbox.window("planet.hexworld", &format!("{place} --pixel 1km --size {size}"));
        let whole = window("300km");
        assert!(
            whole.relief() > 50.0 && whole.differs_from(&window("100km,40km"), [100, 130]) < 0.01,
            "{place}"
        );
    }
    let window = |bounds| sandbox.window("planet.hexworld", &format!("--detail --bounds {bounds}"));
    assert!(
        window("176,70,-176,90 --width 80")
            .differs_from(&window("-180,85,-177,90 --width 30"), [40, 0])
            < 0.01
    );
}

#[test]
fn a_window_is_the_same_on_any_threads_and_from_a_pipeline_or_its_file() {
    let sandbox = with_planet();
    sandbox.write("planet.toml", PLANET);
    sandbox.write("bare.toml", format!("remove = ['detail']\n{PLANET}"));
    let options = format!("{} --pixel 40m --width 200", at_most(&sandbox, "elevation"));
    let saved = sandbox.window("planet.hexworld", &options).values;
    assert!(sandbox.window("planet.toml", &format!("{options} --threads 1")).values == saved);
    let mut plain = sandbox.command(&format!("export bare.toml plain.tif {options}"));
    assert!(plain.env("HEXTERRA_SIMD", "baseline").output().unwrap().status.success());
    assert!(sandbox.raster("plain.tif").values == saved);
    assert!(
        sandbox.window("planet.toml", &format!("{options} --set detail.variant=1")).values != saved
    );
}

#[test]
fn each_scale_averages_to_the_one_above() {
    let sandbox = with_planet();
    let heights = layer(&sandbox, "elevation");
    let metres = heights.amounts().unwrap();
    for name in ["elevation", "drainage_area"] {
        let place = at_most(&sandbox, name);
        let window = |options| sandbox.window("planet.hexworld", &format!("{place} {options}"));
        let (fine, coarse) =
            (window("--pixel 100m --size 40km"), window("--pixel 1km --size 40km"));
        let differences =
            fine.averaged(10).values.into_iter().zip(&coarse.values).map(|(a, b)| a - b);
        assert!(root_mean_square(differences) < 0.05 * coarse.relief());
        assert!(range(&fine.values).1 < 1.15 * range(metres).1);

        let wide = window("--pixel 1km --size 300km");
        let most = layer(&sandbox, name);
        let centre = most.position(greatest(&most));
        let mut sums = vec![(0.0, 0.0); heights.cells()];
        for (index, height) in wide.values.iter().enumerate() {
            // `unproject` is for Earth's radius.
            let place = [(index % 300) as f64 - 149.5, 149.5 - (index / 300) as f64]
                .map(|km| km * 1e3 * 6371.0 / 2000.0);
            let (sum, count) = &mut sums[heights.cell_at(unproject(place, centre))];
            (*sum, *count) = (*sum + height, *count + 1.0);
        }
        let whole = (0..heights.cells())
            .filter(|&hex| f64::from(sums[hex].1) > 0.97 * heights.area_km2(hex));
        let (means, hexes): (Vec<f32>, Vec<f32>) =
            whole.map(|hex| (sums[hex].0 / sums[hex].1, metres[hex])).unzip();
        let (lowest, highest) = range(&hexes);
        let error = root_mean_square(means.iter().zip(&hexes).map(|(mean, hex)| mean - hex));
        assert!(
            hexes.len() > 50 && error < 0.05 * (highest - lowest),
            "{error} of {}",
            highest - lowest
        );
    }
}

#[test]
fn rivers_run_downhill_in_their_valleys() {
    let sandbox = with_planet();
    // Several tiles across, in the mountains.
    let options = format!("{} --pixel 100m --size 40km", at_most(&sandbox, "elevation"));
    let heights = sandbox.window("planet.hexworld", &options);
    let [mut fall, mut climb] = [0.0; 2];
    for river in features(&sandbox, &format!("{options} --layer rivers")) {
        for pair in along(&heights, 100.0, &river["geometry"]["coordinates"])
            .iter()
            .step_by(5)
            .collect::<Vec<_>>()
            .windows(2)
        {
            fall += (pair[0] - pair[1]).max(0.0);
            climb += (pair[1] - pair[0]).max(0.0);
        }
    }
    assert!(fall > 1000.0 && climb < 0.1 * fall, "{climb} up and {fall} down");
}

#[test]
fn the_greatest_river_keeps_its_course_and_winds_more_closer_up() {
    let sandbox = with_planet();
    let flows = layer(&sandbox, "discharge");
    let [heights, lakes] = ["elevation", "lake_depth"].map(|name| layer(&sandbox, name));
    let is_dry =
        |hex: usize| heights.amounts().unwrap()[hex] > 0.0 && lakes.amounts().unwrap()[hex] == 0.0;
    let inland = (0..flows.cells())
        .filter(|&hex| flows.neighbours(hex).all(|next| flows.neighbours(next).all(is_dry)));
    let flow = |hex: usize| f64::from(flows.amounts().unwrap()[hex]);
    let hex = inland.max_by(|&a, &b| flow(a).total_cmp(&flow(b))).unwrap();
    let most = flow(hex);
    let [lon, lat] = flows.position(hex);
    let length = |pixel: &str| -> f64 {
        let rivers = features(
            &sandbox,
            &format!("--at {lon},{lat} --size 120km --pixel {pixel} --layer rivers"),
        );
        let great = rivers
            .iter()
            .filter(|river| river["properties"]["discharge_m3_s"].as_f64().unwrap() > 0.6 * most);
        let step = |pair: &[Value]| {
            let [east, north] = [0, 1]
                .map(|axis| pair[0][axis].as_f64().unwrap() - pair[1][axis].as_f64().unwrap());
            libm::hypot(east, north)
        };
        great
            .flat_map(|river| {
                river["geometry"]["coordinates"].as_array().unwrap().windows(2).map(step)
            })
            .sum()
    };
    let (coarse, fine) = (length("8km"), length("250m"));
    assert!(coarse > 4e4 && fine > 1.05 * coarse, "{coarse} and {fine}");
}

#[test]
fn a_lake_is_level_and_its_shore_is_where_the_ground_meets_it() {
    let sandbox = with_planet();
    let options = format!("{} --pixel 500m --size 160km", at_most(&sandbox, "lake_depth"));
    let [heights, depths] = ["elevation", "lake_depth"]
        .map(|layer| sandbox.window("planet.hexworld", &format!("{options} --layer {layer}")));
    let lakes = features(&sandbox, &format!("{options} --layer lakes"));
    let figure = |lake: &Value, name: &str| lake["properties"][name].as_f64().unwrap() as f32;
    let wet = Vec::from_iter((0..depths.values.len()).filter(|&pixel| depths.values[pixel] > 0.0));
    let is_level = |&pixel: &usize| {
        lakes.iter().any(|lake| {
            (heights.values[pixel] + depths.values[pixel] - figure(lake, "level_m")).abs() < 0.01
        })
    };
    assert!(wet.len() > 1000 && wet.iter().all(is_level));
    let area: f32 = lakes.iter().map(|lake| figure(lake, "area_km2")).sum();
    assert!((area / (0.25 * wet.len() as f32) - 1.0).abs() < 0.01);

    // No water stands in a wall: beside it, the ground is as high.
    let width = depths.size[0];
    let inner =
        wet.iter().filter(|&&pixel| pixel % width + 1 < width && depths.values[pixel + 1] == 0.0);
    let walls =
        Vec::from_iter(inner.map(|&pixel| {
            heights.values[pixel] + depths.values[pixel] - heights.values[pixel + 1]
        }));
    let high = Vec::from_iter(walls.iter().filter(|&&wall| wall > 1.0));
    assert!(50 * high.len() < walls.len(), "{high:?} of {}", walls.len());
}

#[test]
fn the_weather_follows_the_fine_heights() {
    let sandbox = with_planet();
    let options = format!("{} --pixel 300m --size 20km", at_most(&sandbox, "elevation"));
    let [heights, warmth, rain] = ["elevation", "temperature", "precipitation"]
        .map(|layer| sandbox.window("planet.hexworld", &format!("{options} --layer {layer}")));
    let steep = (1..heights.values.len()).filter(|&pixel| {
        pixel % heights.size[0] > 0
            && (heights.values[pixel] - heights.values[pixel - 1]).abs() > 50.0
    });
    let by_height = |layer: &Raster| {
        let change = |values: &[f32], pixel: usize| values[pixel] - values[pixel - 1];
        median(
            steep
                .clone()
                .map(|pixel| change(&layer.values, pixel) / change(&heights.values, pixel)),
        )
    };
    assert!((by_height(&warmth) + 0.0054).abs() < 2e-4 && by_height(&rain) > 0.0);
}

#[test]
fn a_flat_map_has_ground_too_and_one_that_wraps_has_no_seam() {
    let sandbox = Sandbox::new();
    let grid = "grid = { shape = 'flat', columns = 60, rows = 50, spacing = '4 km', wrap = true }";
    sandbox.write(
        "flat.toml",
        format!("{grid}\n[[step]]\nstage = 'plasma'\nland = '100%'\n[[step]]\nstage = 'drainage'"),
    );
    let [east, west] = ["120km", "-120km"]
        .map(|x| sandbox.window("flat.toml", &format!("--at {x},0 --pixel 200m --size 20km")));
    assert!(east.differs_from(&west, [0, 0]) < 0.01);
    let step = |x: usize| root_mean_square((0..100).map(|y| east.at(x, y) - east.at(x - 1, y)));
    assert!(step(50) < 1.5 * median((40..60).map(step)));
    let hexes = sandbox.window("flat.toml", "--bounds 110000,-10000,130000,10000 --width 100");
    assert!(root_mean_square(east.values.iter().zip(&hexes.values).map(|(a, b)| a - b)) > 5.0);
}

#[test]
fn an_imported_map_keeps_its_own_valleys_even_on_coarser_hexes() {
    let sandbox = Sandbox::new();
    let height = |pixel: usize| {
        let [x, y] = [pixel % 120, pixel / 120].map(|index| index as f32);
        500.0 + 2.0 * x + 40.0 * libm::sinf(x / 2.5) * libm::cosf(y / 3.5)
    };
    let heights: String = (0..120 * 120).map(|pixel| format!("{} ", height(pixel))).collect();
    sandbox.write(
        "dem.asc",
        format!(
            "ncols 120\nnrows 120\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n{heights}"
        ),
    );
    let dem = Raster { size: [120; 2], values: (0..120 * 120).map(height).collect() };
    for grid in ["", "--set grid.spacing=300m"] {
        let window = |pixel| {
            sandbox.window("imported", &format!("--set import.file=dem.asc {grid} --at 501800,4001800 --size 1800m --pixel {pixel}"))
        };
        for (pixel, side) in [("30m", 1), ("10m", 3)] {
            let difference = dem.differs_from(&window(pixel).averaged(side), [30, 30]);
            assert!(difference < 8.0, "{difference} m at {pixel} {grid}");
        }
    }
}
