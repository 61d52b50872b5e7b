//! Heightmaps, as the engines' own rules read them.

use crate::sandbox::Sandbox;

const ISLAND: &str = "island --set grid.columns=60 --set grid.rows=50";

fn heightmap(sandbox: &Sandbox, options: &str) -> (Vec<u16>, serde_json::Value) {
    let (source, settings) = ISLAND.split_once(' ').unwrap();
    sandbox.hexterra(&format!("export {source} a.r16 --width 33 --height 17 {options} {settings}"));
    let values =
        sandbox.read("a.r16").as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    (values, serde_json::from_slice(&sandbox.read("a.r16.json")).unwrap())
}

#[test]
fn unreal_puts_the_sea_at_zero_and_the_land_at_its_size() {
    let sidecar = heightmap(&Sandbox::new(), "").1;
    let number = |key: &str| sidecar[key].as_f64().unwrap();
    let metres = |value: f64| {
        ((value - 32_768.0) / 128.0 * number("unreal_z_scale") + number("unreal_z_offset")) / 100.0
    };
    assert!(number("lowest_m") < 0.0 && metres(number("sea_level_value")).abs() < 1e-9);
    assert!((metres(65_535.0) - number("highest_m")).abs() < number("metres_per_value"));
    assert!((33.0 * number("unreal_x_scale") / 100.0 - number("width_m")).abs() < 1e-6);
    assert!((17.0 * number("unreal_y_scale") / 100.0 - number("height_m")).abs() < 1e-6);
}

#[test]
fn unity_gets_its_rows_from_the_south() {
    let sandbox = Sandbox::new();
    let (usual, _) = heightmap(&sandbox, "");
    let (flipped, sidecar) = heightmap(&sandbox, "--row-order south-first");
    assert!(usual != flipped && usual.chunks(33).eq(flipped.rchunks(33)));
    assert_eq!(sidecar["row_order"], "south-first");
}
