//! Users' files. `.ci/check-imports` adds every encoding that GDAL writes.

use std::fs;

use hexterra::{Pipeline, World};
use hexterra_grid::range;
use hexterra_kernels::hash;

use crate::sandbox::{COARSE, Sandbox, grow, share};

fn png(
    sandbox: &Sandbox,
    name: &str,
    [width, height]: [u32; 2],
    colour: impl Fn(f64, f64) -> [u8; 3],
) {
    let mut encoder =
        png::Encoder::new(fs::File::create(sandbox.path(name)).unwrap(), width, height);
    encoder.set_color(png::ColorType::Rgb);
    let share = |index: u32, side: u32| (f64::from(index) + 0.5) / f64::from(side);
    let pixels = (0..width * height)
        .flat_map(|pixel| colour(share(pixel % width, width), share(pixel / width, height)));
    encoder.write_header().unwrap().write_image_data(&pixels.collect::<Vec<_>>()).unwrap();
}

fn open(sandbox: &Sandbox, pipeline: &str) -> World {
    sandbox.write("pipeline.toml", pipeline);
    Pipeline::open(sandbox.path("pipeline.toml")).unwrap().run().unwrap()
}

fn heights(sandbox: &Sandbox, file: &str, more: &str) -> Vec<f32> {
    let mut world = open(sandbox, &format!("[[step]]\nstage = 'import'\nfile = '{file}'\n{more}"));
    world.layer("elevation").unwrap().amounts().unwrap().to_vec()
}

#[test]
fn a_sketch_keeps_its_coast_and_gains_ranges_and_rivers() {
    let sandbox = Sandbox::new();
    let is_land = |x: f64, y: f64| {
        (x - 0.3).abs() + (y - 0.4).abs() < 0.25 || ((0.7..0.9).contains(&x) && y > 0.5)
    };
    png(&sandbox, "map.png", [400, 200], |x, y| {
        if is_land(x, y) { [60, 140, 50] } else { [120, 170, 230] }
    });
    let mut world = grow(
        "sketch",
        1,
        &format!("import.file={};grid.spacing=110km", sandbox.path("map.png").display()),
    );
    let [layer, areas] = ["elevation", "drainage_area"].map(|name| world.layer(name).unwrap());
    let (heights, drawn) = (layer.amounts().unwrap(), |[lon, lat]: [f64; 2]| {
        is_land(lon / 360.0 + 0.5, 0.5 - lat / 180.0)
    });
    assert!(share(&layer, |cell| drawn(layer.position(cell)) == (heights[cell] > 0.0)) > 0.99);
    assert!(
        share(&layer, |cell| heights[cell] > 2000.0) > 0.005
            && range(areas.amounts().unwrap()).1 > 1e6
    );
}

#[test]
fn painted_plates_and_extra_uplift_are_followed() {
    let sandbox = Sandbox::new();
    let outline = |x: f64| (x - 0.5).abs() < 0.005;
    png(&sandbox, "plates.png", [200, 100], |x, y| {
        if outline(x) {
            [0; 3]
        } else {
            [200, 99 * u8::from(x > 0.5), 99 * u8::from(y > 0.6 && x > 0.5)]
        }
    });
    png(&sandbox, "lift.png", [20, 10], |x, _| [if x < 0.25 { 255 } else { 0 }; 3]);
    let mut world = open(
        &sandbox,
        "grid.spacing = '250 km'\n[[step]]\nstage = 'import'\nfile = 'plates.png'\nrole = 'plates'\n[[step]]\nstage = 'plates'\n\
         [[step]]\nstage = 'uplift'\n[[step]]\nstage = 'import'\nname = 'lift'\nfile = 'lift.png'\nrole = 'uplift'\nhighest = '700 m'",
    );
    let [plates, before, after] =
        ["plate", "uplift.uplift", "uplift"].map(|name| world.layer(name).unwrap());
    let places = [[-135.0, 0.0], [90.0, 30.0], [90.0, -50.0]].map(|place| plates.cell_at(place));
    assert_eq!(places.map(|cell| plates.labels().unwrap()[cell]), [0, 1, 2]);
    assert_eq!(plates.labels().unwrap().iter().max(), Some(&2));
    assert_eq!(
        places
            .map(|cell| (after.amounts().unwrap()[cell] - before.amounts().unwrap()[cell]).round()),
        [700.0, 0.0, 0.0]
    );
}

#[test]
fn downsampling_averages_by_area() {
    let sandbox = Sandbox::new();
    png(&sandbox, "stripes.png", [600, 600], |x, _| {
        [if ((x * 600.0) as u32).is_multiple_of(4) { 255 } else { 0 }; 3]
    });
    let (least, most) = range(
        &heights(&sandbox, "stripes.png", "highest = '400 m'\n[grid]\nspacing = '1200 m'")[16..28],
    );
    assert!((least - 100.0).abs() < 0.1 && (most - 100.0).abs() < 0.1, "{least} to {most}");
}

#[test]
fn an_ascii_grid_reads_alike_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let clean = "ncols 4\nnrows 3\nxllcorner 1000\nyllcorner 2000\ncellsize 12.5\nNODATA_value -9999\n1.5 2 3 4\n5 6.25 7 8\n9 10 11 -9999\n";
    sandbox.write("clean.asc", clean);
    let centred =
        clean.replace("corner 1000", "center 1006.25").replace("corner 2000", "center 2006.25");
    for saved in [
        clean.replace('.', ",").replace(' ', ";").into_bytes(),
        clean.replace(' ', ",").replace('\n', ",,\r\n").into_bytes(),
        format!("My valley\n\n{}\n\n", centred.to_uppercase().replace(' ', "\t")).into_bytes(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        sandbox.write("saved.txt", &saved);
        assert_eq!(
            heights(&sandbox, "saved.txt", ""),
            heights(&sandbox, "clean.asc", ""),
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
}

#[test]
fn a_curve_reads_alike_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let with_curve = |text: &str| {
        sandbox.write("curve.csv", text);
        let pipeline = "grid.spacing = '400 km'\n[[step]]\nstage = 'plasma'\n[[step]]\nstage = 'hypsometry'\ncurve = 'curve.csv'\npeak = '900 m'";
        open(&sandbox, pipeline).layer("elevation").unwrap()
    };
    let clean =
        with_curve("fraction,land_height_m,sea_depth_m\n0,0,0\n0.5,100.5,2000\n1,900,3000\n");
    let heights = clean.amounts().unwrap();
    assert_eq!(range(heights), (-3000.0, 900.0));
    assert!((share(&clean, |cell| heights[cell] > 100.5) - 0.145).abs() < 0.001);
    for saved in [
        "\u{feff}My world, second try\r\n\r\nFRACTION;Height;Depth\r\n0;0;0\r\n;;\r\n0,5;100,5;2000\r\n1;900;3000",
        "share,height_km,Depth (km)\n0.5,0.1005,2\n1,0.9,3\n",
        "share,height,depth\n%,m,km\n50,100.5,2\n100,900,3\n",
        "0.5,100.5 m,2 km\n1,900,3000 m\n",
        "depth\tshare\theight\n-3000\t100%\t900\n-2000\t50%\t100.5\n",
        "\"0,5\",\"100,5\",\"2000\"\n\"1\",\"900\",\"3000\"\n",
    ] {
        assert!(with_curve(saved).amounts() == clean.amounts(), "{saved}");
    }
}

#[test]
fn heightmaps_and_meshes_come_back_as_they_left() {
    let sandbox = Sandbox::new();
    let world = "timelapse --set grid.columns=60 --set grid.rows=69 --set plasma.roughness=30% --layer plasma.elevation";
    for file in [
        "a.tif --width 65 --height 65",
        "a.r16 --width 65 --height 65",
        "a.png --as heightmap --width 65 --height 65",
        "a.raw",
    ] {
        sandbox.hexterra(&format!("export {}", world.replacen(' ', &format!(" {file} "), 1)));
    }
    let scale: serde_json::Value = serde_json::from_slice(&sandbox.read("a.r16.json")).unwrap();
    let number = |key: &str| scale[key].as_f64().unwrap();
    assert!(
        (number("lowest_m") + number("sea_level_value") * number("metres_per_value")).abs() < 1e-6
            && number("width_m") == 6000.0
    );

    let grid = "[grid]\nshape = 'flat'\ncolumns = 40\nrows = 40";
    let scaled = format!(
        "lowest = '{} m'\nhighest = '{} m'\n{grid}",
        number("lowest_m"),
        number("highest_m")
    );
    let original = heights(&sandbox, "a.tif", grid);
    let error = |other: Vec<f32>| {
        original.iter().zip(other).map(|(a, b)| (a - b).abs()).sum::<f32>() / 1600.0
    };
    assert!(
        error(heights(&sandbox, "a.r16", &scaled)) < 0.05
            && error(heights(&sandbox, "a.png", &scaled)) < 0.05
    );
    assert!(error(heights(&sandbox, "a.raw", grid)) < 30.0);
}

#[test]
fn a_file_is_known_by_its_content_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    let dem: Vec<u8> = (0..800).map(|index| hash::mix(1, index) as u8).collect();
    sandbox.write("a.r16", &dem);
    sandbox.write("b.r16", &dem);
    let first = sandbox.hexterra("run imported --set import.file=a.r16");
    assert!(
        ["20 x 20; set `columns`", "white 3000 m", "a pixel is 30 m"]
            .iter()
            .all(|note| first.stderr.contains(note))
    );
    assert!(sandbox.computed("run imported --set import.file=b.r16").is_empty());
    sandbox.write("b.r16", [&dem[1..], &[0]].concat());
    assert!(sandbox.computed("run imported --set import.file=b.r16").contains(&"import".into()));

    for (input, command) in
        [("a.r16", "export imported ./a.r16"), ("out/elevation.tif", "run imported")]
    {
        let before = sandbox.read(input);
        let refused = sandbox.attempt(&format!("{command} --set import.file={input}"));
        assert!(
            refused.status == Some(2)
                && refused.stderr.contains("would be overwritten")
                && sandbox.read(input) == before
        );
    }
}

#[test]
fn a_cached_import_reads_no_pixels() {
    let sandbox = Sandbox::new();
    let header = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 9\n";
    sandbox.write("a.asc", format!("{header}1 2 x"));
    // A plan does all that a run of hits does, and only decoding finds the fault.
    sandbox.hexterra("plan imported --set import.file=a.asc");
    assert_eq!(sandbox.attempt("run imported --set import.file=a.asc").status, Some(2));
}

#[test]
fn damaged_and_ambiguous_files_are_refused() {
    let sandbox = Sandbox::new();
    let refused = |name: &str, bytes: &[u8], words: &str| {
        sandbox.write(name, bytes);
        let finished = sandbox.attempt(&format!("run imported --set import.file={name}"));
        assert!(
            finished.status == Some(2) && finished.stderr.contains(words),
            "{name}: {}",
            finished.stderr
        );
    };
    for name in ["a.tif", "a.png", "a.hexworld"] {
        sandbox.hexterra(&format!("export earthlike {name} {COARSE}"));
        let whole = sandbox.read(name);
        [3, 20, 300, whole.len() / 2, whole.len() - 40]
            .iter()
            .for_each(|&cut| refused(name, &whole[..cut], "damaged or cut short"));
    }
    refused("a.raw", &[200; 1000], "set `columns`");
    refused("a.raw", b"0 0 0 1 0 0 0 1 0\n1 2 3\n", "line 2 is not a face");
    refused("a.asc", b"ncols 99999999\nnrows 99999999\n1 2 3", "the limit is");
    refused(
        "a.asc",
        b"ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 x",
        "line 6: `x` is not a number",
    );
    refused("a.doc", &[0xff, 0xd8, 0, 1], "no format that hexterra reads");
    refused("a.tif", &[], "it is empty");
}
