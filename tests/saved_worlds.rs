//! A `.hexworld` stands in for its pipeline. `promises/` opens those of earlier releases.

use crate::sandbox::{COARSE, Sandbox};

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
