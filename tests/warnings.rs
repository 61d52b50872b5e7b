//! What is accepted and does nothing is said to do nothing, and the reasons name what users know.

use crate::sandbox::{COARSE, Sandbox};

#[test]
fn an_option_that_does_nothing_gets_one_warning() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("export earthlike w.hexworld {COARSE}"));
    sandbox.write("dem.r16", Vec::from_iter((0..=255).cycle().take(800)));
    let late = "stage = 'import'\nname = 'lift'\nfile = 'dem.r16'\nrole = 'uplift'";
    sandbox.write("late.toml", format!("extends = 'w.hexworld'\n[[step]]\n{late}"));
    let dem = "imported --set import.file=dem.r16";
    for (command, words) in [
        ("export hexcrawl a.svg --from w.hexworld --no-legend", "`legend` does nothing"),
        ("export hexcrawl a.svg --from w.hexworld --layer plate", "`layer` does nothing"),
        ("export w.hexworld a.tif --as picture --no-legend", "`legend` does nothing"),
        ("export w.hexworld a.png --lon 30", "`lon` does nothing"),
        ("export w.hexworld a.png --projection mercator --lat 9", "`lat` does nothing"),
        ("export w.hexworld a.png --crs sphere", "`crs` does nothing"),
        ("export w.hexworld a.tif --exaggeration 2", "`exaggeration` does nothing"),
        ("export w.hexworld a.tif --frames 9", "`frames` does nothing"),
        ("export w.hexworld a.obj --row-order south-first", "`row_order` does nothing"),
        ("plan w.hexworld --seed 3", "--seed does nothing"),
        ("plan w.hexworld --set import.highest=1km", "import.highest does nothing"),
        ("plan late.toml", "step `lift` changes no height"),
        ("plan draft --set rivers.lakes=3%", "rivers.lakes does nothing"),
        ("plan region --set region-climate.tilt=9deg", "region-climate.tilt does nothing"),
        (&format!("plan {dem} --set grid.rotate_east=9deg"), "grid.rotate_east does nothing"),
        (&format!("export imported a.tif --crs sphere {}", &dem[9..]), "`crs` does nothing"),
        (&format!("sweep {dem} --set import.invert=true --seeds 1..2"), "invert does nothing"),
    ] {
        let said = sandbox.hexterra(command).stderr;
        assert!(said.contains(words) && said.matches("warning").count() == 1, "{command}: {said}");
    }
}

#[test]
fn no_builtin_says_anything_to_no_effect() {
    let sandbox = Sandbox::new();
    sandbox.write("dem.r16", [7; 512]);
    for (name, _) in hexterra::internal::CATALOGUE.builtins {
        let imports = ["imported", "erode", "sketch"].contains(name);
        let file = if imports { "--set import.file=dem.r16" } else { "" };
        assert_eq!(sandbox.hexterra(&format!("plan {name} {file}")).stderr, "", "{name}");
    }
}

#[test]
fn a_surprising_format_is_named() {
    let sandbox = Sandbox::new();
    let said =
        |arguments| sandbox.hexterra(&format!("export earthlike {arguments} {COARSE}")).stderr;
    assert!(said("a.raw").contains("--as heightmap"));
    assert!(said("a.tif --layer natural_colour").contains("--as picture"));
    assert_eq!(
        said("a.raw --as heightmap") + &said("a.tif --layer natural_colour --as picture"),
        ""
    );
}

#[test]
fn a_rerun_names_the_file_that_changed() {
    let sandbox = Sandbox::new();
    let reason = |name: &str, level: u8| {
        sandbox.write(name, [level; 512]);
        let report = sandbox.hexterra(&format!("run imported --json --set import.file={name}"));
        report.json()["steps"][0]["reason"].clone()
    };
    reason("a.r16", 1);
    assert_eq!(reason("a.r16", 2), "a.r16 changed");
    assert_eq!(reason("b.r16", 3), "file: a.r16 -> b.r16");
}

#[test]
fn a_step_may_be_named_in_any_script() {
    let sandbox = Sandbox::new();
    for name in ["पर्वत", "น้ำตก", "山脈", "Ελιγμός"] {
        sandbox.write(
            "own.toml",
            format!("extends = 'draft'\n[[step]]\nstage = 'blur'\nname = '{name}'"),
        );
        let options = format!("--set {name}.sigma=900km --layer {name}.elevation {COARSE}");
        sandbox.hexterra(&format!("export own.toml a.tif {options}"));
    }
}
