//! A `.hexworld` opens in every later release. Never write the fixture again: add one for a new version.

use hexterra::Pipeline;

use crate::sandbox::{COARSE, Sandbox, workspace};

#[test]
fn a_world_saved_in_version_1_still_opens_whole() {
    let fixture = workspace().join("tests/fixtures/version-1.hexworld");
    let mut world = Pipeline::open(&fixture).unwrap().run().unwrap();
    let expected = std::fs::read_to_string(fixture.with_extension("csv")).unwrap();
    let [heights, plates] = ["elevation", "plate"].map(|name| world.layer(name).unwrap());
    assert_eq!(expected.lines().count(), heights.cells() + 1);
    for (cell, row) in expected.lines().skip(1).enumerate() {
        let fields: Vec<&str> = row.split(',').collect();
        assert!((0..2).all(|axis| {
            (fields[1 + axis].parse::<f64>().unwrap() - heights.position(cell)[axis]).abs() < 1e-6
        }));
        assert_eq!(
            (fields[5].parse(), fields[6].parse()),
            (Ok(heights.amounts().unwrap()[cell]), Ok(plates.labels().unwrap()[cell]))
        );
    }
    let sandbox = Sandbox::new();
    for layer in [
        "sites",
        "plate_table",
        "target",
        "boundary",
        "crust",
        "uplift",
        "discharge",
        "stream_order",
        "scree",
        "climate",
        "koppen",
        "natural_colour",
    ] {
        world.export(layer, sandbox.path("layer.png")).unwrap();
    }
}

#[test]
fn a_saved_world_exports_as_its_pipeline_does() {
    let sandbox = Sandbox::new();
    sandbox.write("dem.asc", "ncols 3\nnrows 3\nxllcorner 5\nyllcorner 9\ncellsize 0.01\nnodata_value -1\n1 2 3\n4 5 6\n7 8 -1");
    for (builtin, options) in [
        ("region", format!("{COARSE} --set region.spacing=40km")),
        ("earthlike", COARSE.into()),
        ("imported", "--set import.file=dem.asc".into()),
    ] {
        sandbox.hexterra(&format!("export {builtin} saved.hexworld {options}"));
        for file in ["a.tif", "a.png", "a.csv", "a.geojson", "a.glb", "a.hexworld"] {
            sandbox.hexterra(&format!("export {builtin} direct/{file} {options}"));
            sandbox.hexterra(&format!("export saved.hexworld {file} --no-cache"));
            assert!(
                sandbox.read(file) == sandbox.read(&format!("direct/{file}")),
                "{builtin} {file}"
            );
        }
    }
    sandbox.hexterra("run erode --set import.file=saved.hexworld");
}
