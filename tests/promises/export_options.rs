//! Every format can still be written, and every option acts, as a flag and as a key of `[[export]]`.

use std::io::Cursor;

use super::release::{self, words};

const PNG: &[u8] = b"\x89PNG";

#[test]
fn every_extension_gives_its_format() {
    let sandbox = release::sandbox();
    let film = "--layer thermal.frames --frames 3 --width 64";
    let formats: [(&str, &str, &[u8]); 17] = [
        ("a.tif", "", b"II*\0"),
        ("a.tiff", "", b"II*\0"),
        ("a.png", "--as picture", PNG),
        ("a.csv", "", b"id,"),
        ("a.geojson", "", b"FeatureCollection"),
        ("a.json", "", b"FeatureCollection"),
        ("a.fgb", "", b"fgb\x03"),
        ("a.glb", "", b"glTF"),
        ("a.gltf", "", b"\"asset\""),
        ("a.obj", "", b"\nv "),
        ("a.hexworld", "", b"HEXWORLD"),
        ("film.gif", film, b"GIF89a"),
        ("film.png", film, b"acTL"),
        ("film.apng", film, b"acTL"),
        ("frames/f##.png", film, PNG),
        ("heights.png", "--as heightmap", PNG),
        ("heights.tif", "--as heightmap", b"II*\0"),
    ];
    for (file, options, mark) in formats {
        sandbox.hexterra(&format!("export small.toml {file} {options}"));
        let bytes = sandbox.read(&file.replace("##", "02"));
        assert!(bytes.windows(mark.len()).any(|part| part == mark), "{file}");
    }
    assert!(sandbox.text("a.qml").contains("<qgis"));
    let heightmap =
        png::Decoder::new(Cursor::new(sandbox.read("heights.png"))).read_info().unwrap();
    assert_eq!(heightmap.output_color_type(), (png::ColorType::Grayscale, png::BitDepth::Sixteen));

    for file in ["heights.r16", "heights.raw --as heightmap"] {
        sandbox.hexterra(&format!("export small.toml {file} --width 9 --height 7"));
    }
    assert_eq!(sandbox.read("heights.r16").len(), 2 * 9 * 7);
    assert_eq!(sandbox.read("heights.raw"), sandbox.read("heights.r16"));

    sandbox.hexterra("export small.toml mesh.raw");
    let mesh = sandbox.text("mesh.raw");
    let face = mesh.lines().next().unwrap().split(' ');
    assert_eq!(face.filter(|number| number.parse::<f32>().is_ok()).count(), 9);

    sandbox.hexterra("export region.hexworld sheet.svg");
    for group in ["land", "rivers", "water", "coast", "numbers", "legend"] {
        assert!(sandbox.text("sheet.svg").contains(&format!("<g id=\"{group}\"")), "{group}");
    }
}

#[test]
fn every_option_acts_alike_as_a_flag_and_as_a_key() {
    let sandbox = release::sandbox();
    // No two cases give the same file, so an option that is ignored shows.
    let cases = [
        ("png", "", ""),
        ("png", "--layer plasma.elevation", "layer = 'plasma.elevation'"),
        ("png", "--as heightmap", "as = 'heightmap'"),
        ("png", "--as picture --width 200", "as = 'picture'; width = 200"),
        ("png", "--height 90", "height = 90"),
        ("png", "--bounds -20,-10,30,15", "bounds = [-20, -10, 30, 15]"),
        ("png", "--bounds 170,-10,-160,15", "bounds = '170,-10,-160,15'"),
        ("png", "--no-legend", "legend = false"),
        (
            "png",
            "--projection equirectangular --width 100",
            "projection = 'equirectangular'; width = 100",
        ),
        ("png", "--projection equal-earth --width 100", "projection = 'equal-earth'; width = 100"),
        ("png", "--projection mercator --width 100", "projection = 'mercator'; width = 100"),
        ("png", "--projection orthographic", "projection = 'orthographic'"),
        (
            "png",
            "--projection orthographic --lon -40",
            "projection = 'orthographic'; lon = '-40 deg'",
        ),
        (
            "png",
            "--projection orthographic --lat -40",
            "projection = 'orthographic'; lat = '-40 deg'",
        ),
        ("obj", "", ""),
        ("obj", "--exaggeration 20", "exaggeration = 20"),
        ("gif", "--width 64", "width = 64"),
        ("gif", "--width 64 --frames 2", "width = 64; frames = 2"),
        ("tif", "--crs epsg", "crs = 'epsg'"),
        ("tif", "--crs sphere", "crs = 'sphere'"),
    ];
    let tables = cases.iter().enumerate().map(|(index, (extension, _, keys))| {
        format!("[[export]]\nfile = '{index}.{extension}'\n{}\n", keys.replace("; ", "\n"))
    });
    let tables: String = tables.collect();
    sandbox.write("exports.toml", sandbox.text("small.toml") + &tables);
    sandbox.hexterra("run exports.toml");

    let mut earlier = Vec::new();
    for (index, (extension, flags, _)) in cases.into_iter().enumerate() {
        sandbox.hexterra(&format!("export exports.toml flagged.{extension} {flags}"));
        let file = sandbox.read(&format!("flagged.{extension}"));
        assert!(
            file == sandbox.read(&format!("out/{index}.{extension}")),
            "{flags} is not its key"
        );
        assert!(!earlier.contains(&file), "{flags} does nothing");
        earlier.push(file);
    }

    let schema = release::json("schema.json");
    for (key, option) in schema["properties"]["export"]["items"]["properties"].as_object().unwrap()
    {
        assert!(tables.contains(&format!("\n{key} = ")), "no case has {key}");
        for word in option.get("enum").map(words).unwrap_or_default() {
            assert!(tables.contains(&format!("\n{key} = '{word}'")), "no case has {word}");
        }
    }
}

#[test]
fn a_pipeline_without_exports_writes_the_usual_two_and_an_empty_list_none() {
    let sandbox = release::sandbox();
    sandbox.write("none.toml", format!("export = []\n{}", sandbox.text("small.toml")));
    sandbox.hexterra("run none.toml");
    assert!(sandbox.files_in("out").is_empty());
    sandbox.hexterra("run small.toml");
    assert!(
        sandbox.path("out/elevation.tif").is_file() && sandbox.path("out/relief.png").is_file()
    );
}
