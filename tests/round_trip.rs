//! Whatever we export comes back with the same extent, size on the ground and nodata.

use hexterra_kernels::hash;
use serde_json::Value;

use crate::sandbox::Sandbox;

const CASES: u64 = 16;

/// A pipeline of each kind of grid in turn, with sizes drawn from `case`.
fn any_world(sandbox: &Sandbox, case: u64) -> String {
    let draw = |index: u64, least: u64, most: u64| least + hash::mix(case, index) % (most - least);
    let [columns, rows] = [draw(0, 20, 50), draw(1, 20, 50)];
    let radius = draw(2, 200, 20_000);
    let globe = format!("[grid]\nradius = '{radius} km'\nspacing = '{} km'\n", radius / 9);
    let plasma = "[[step]]\nstage = 'plasma'\n";
    match case % 4 {
        0 => format!("{globe}{plasma}"),
        1 => {
            let spacing = draw(3, 1, 90_000);
            format!(
                "grid = {{ shape = 'flat', columns = {columns}, rows = {rows}, spacing = '{spacing} m' }}\n{plasma}"
            )
        }
        2 => format!(
            "{globe}{plasma}[[step]]\nstage = 'region'\nsteps = 0\nlat = '{} deg'\nwidth = '{} km'",
            draw(4, 0, 90),
            radius / 2
        ),
        _ => {
            let is_void = |pixel: u64| hash::mix(case, pixel / 7).is_multiple_of(5);
            let height =
                |pixel| if is_void(pixel) { "-9999 ".into() } else { format!("{} ", pixel % 90) };
            let heights: String = (0..columns * rows).map(height).collect();
            let pixel = if case % 8 == 3 { 0.01 } else { 45.0 };
            let place = format!("xllcorner 12\nyllcorner {}\ncellsize {pixel}", draw(5, 0, 60));
            sandbox.write("dem.asc", format!("ncols {columns}\nnrows {rows}\n{place}\n{heights}"));
            "[[step]]\nstage = 'import'\nfile = 'dem.asc'".into()
        }
    }
}

/// A heightmap's sidecar says all three.
fn description(sandbox: &Sandbox, source: &str, options: &str) -> Value {
    sandbox.hexterra(&format!("export {source} probe.r16 {options}"));
    serde_json::from_slice(&sandbox.read("probe.r16.json")).unwrap()
}

#[test]
fn any_grid_comes_back_as_it_left() {
    for case in 0..CASES {
        let sandbox = Sandbox::new();
        sandbox.write("own.toml", any_world(&sandbox, case));
        let size = if case % 4 == 3 { "" } else { "--width 90" };
        let before = description(&sandbox, "own.toml", size);
        assert_eq!(before["nodata_runs"][0].is_array(), case % 4 == 3);
        for file in ["a.tif", "a.png --as heightmap", "a.r16 --row-order south-first"] {
            sandbox.hexterra(&format!("export own.toml {file} {size}"));
            let after =
                description(&sandbox, "imported", &format!("--set import.file={}", &file[..5]));
            let is_near = |pointer: &str, share: f64| {
                let [old, new] =
                    [&before, &after].map(|all| all.pointer(pointer).unwrap().as_f64().unwrap());
                (new - old).abs() <= share * old.abs()
            };
            // A flat map is a whole number of rows of hexes.
            let one_row = 1.0 / before["height"].as_f64().unwrap();
            assert!(
                (0..4).all(|edge| is_near(&format!("/bounds/{edge}"), 1e-9))
                    && is_near("/width_m", 1e-9)
                    && is_near("/height_m", one_row)
                    && ["width", "height", "radius_m", "nodata_runs"]
                        .iter()
                        .all(|key| before[key] == after[key]),
                "case {case} by {file}: {before} became {after}"
            );
        }
    }
}
