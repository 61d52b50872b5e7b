//! GeoTIFFs, pictures, tables and time-lapses, read back by other code than wrote them.

use std::collections::HashSet;
use std::io::Cursor;

use hexterra::internal::CATALOGUE;
use hexterra_pipeline::{Loader, Step};
use hexterra_stage::Form;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use crate::sandbox::{COARSE, Sandbox, grow};

fn tiff(sandbox: &Sandbox, file: &str) -> Decoder<Cursor<Vec<u8>>> {
    Decoder::new(Cursor::new(sandbox.read(file))).unwrap()
}

fn reals(mut tiff: Decoder<Cursor<Vec<u8>>>) -> Vec<f32> {
    let DecodingResult::F32(pixels) = tiff.read_image().unwrap() else { panic!("not float32") };
    pixels
}

/// The size and each frame.
fn png(sandbox: &Sandbox, file: &str) -> ((u32, u32), Vec<Vec<u8>>) {
    let mut reader = png::Decoder::new(Cursor::new(sandbox.read(file))).read_info().unwrap();
    let (size, count) = (
        reader.info().size(),
        reader.info().animation_control.map_or(1, |control| control.num_frames),
    );
    let frame = |_| {
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut rgb).unwrap();
        rgb
    };
    (size, (0..count).map(frame).collect())
}

#[test]
fn a_geotiff_lies_where_the_hexes_do() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("export earthlike whole.tif {COARSE} --width 3600"));
    let mut file = tiff(&sandbox, "whole.tif");
    assert_eq!(file.dimensions().unwrap(), (3600, 1800));
    assert_eq!(
        file.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap(),
        [0.0, 0.0, 0.0, -180.0, 90.0, 0.0]
    );
    assert_eq!(file.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap(), [0.1, 0.1, 0.0]);
    let pixels = reals(file);

    let hexes = grow("earthlike", 1, "grid.spacing=310km").layer("elevation").unwrap();
    let error = |cell: usize| {
        let [lon, lat] = hexes.position(cell);
        let pixel = (((90.0 - lat) * 10.0) as usize).min(1799) * 3600
            + ((lon + 180.0) * 10.0) as usize % 3600;
        (pixels[pixel] - hexes.amounts().unwrap()[cell]).abs()
    };
    assert!((0..hexes.cells()).map(error).sum::<f32>() / (hexes.cells() as f32) < 15.0);

    // A window across 180 degrees shows the same ground.
    sandbox.hexterra(&format!(
        "export earthlike window.tif {COARSE} --bounds 170,-5,-170,5 --width 200"
    ));
    for (index, height) in reals(tiff(&sandbox, "window.tif")).into_iter().enumerate() {
        assert!(
            (height - pixels[(850 + index / 200) * 3600 + (3500 + index % 200) % 3600]).abs()
                < 0.05
        );
    }
}

#[test]
fn the_pipeline_in_a_geotiff_makes_that_geotiff_again() {
    let sandbox = Sandbox::new();
    let changes = "--set plates.overrides=[{plate=1,heading=\"90deg\"}] --set thermal.inputs={elevation=\"droplet.elevation\"}";
    sandbox.hexterra(&format!(
        "export earthlike first.tif {COARSE} --seed 18446744073709551615 {changes}"
    ));
    let metadata = tiff(&sandbox, "first.tif").get_tag_ascii_string(Tag::Unknown(42112)).unwrap();
    let (_, pipeline) = metadata.split_once("\"HEXTERRA_PIPELINE\">").unwrap();
    sandbox.write("again.toml", pipeline.split_once('<').unwrap().0.replace("&amp;quot;", "\""));
    sandbox.hexterra("export again.toml second.tif --no-cache");
    assert!(sandbox.read("first.tif") == sandbox.read("second.tif"));
}

#[test]
fn every_layer_of_every_step_has_a_picture_with_a_legend_and_a_raster() {
    let sandbox = Sandbox::new();
    let pipeline = Loader::new(CATALOGUE).builtin("earthlike").unwrap().check().unwrap();
    // `detail` makes only controls.
    let steps = pipeline.steps.iter().filter(|step| step.name != "detail");
    let of_step = |step: &Step| {
        Vec::from_iter(
            step.outputs.iter().map(|info| (format!("{}.{}", step.name, info.name), info.form)),
        )
    };
    let layers = Vec::from_iter(steps.flat_map(of_step));
    let mut text = String::from("extends = 'earthlike'\n");
    for (layer, form) in &layers {
        let files = [("with.png", ""), ("without.png", "legend = false"), ("tif", "")];
        for (file, more) in &files[..if *form == Form::Record { 2 } else { 3 }] {
            text += &format!(
                "[[export]]\nlayer = '{layer}'\nfile = '{layer}.{file}'\nwidth = 640\n{more}\n"
            );
        }
    }
    sandbox.write("all.toml", text);
    sandbox.hexterra(&format!("run all.toml {COARSE} --no-cache --out ."));
    for (layer, form) in layers {
        let [with, without] =
            ["with", "without"].map(|legend| png(&sandbox, &format!("{layer}.{legend}.png")));
        assert_eq!(with.0, (640, 320));
        let rgb = &without.1[0];
        assert!(rgb[3..] != rgb[..rgb.len() - 3], "{layer} is blank");
        assert_eq!(with == without, layer.ends_with(".target"), "{layer}");
        if form != Form::Record {
            let pixels = tiff(&sandbox, &format!("{layer}.tif")).read_image().unwrap();
            assert_eq!(matches!(pixels, DecodingResult::U32(_)), form == Form::Labels);
        }
    }
}

#[test]
fn the_hex_table_has_the_agreed_columns() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("export earthlike globe.csv {COARSE}"));
    let text = String::from_utf8(sandbox.read("globe.csv")).unwrap();
    let mut rows = text.lines();
    assert_eq!(
        rows.next(),
        Some(
            "id,lon,lat,area_km2,neighbours,elevation_m,plate,receiver,drainage_area_km2,lake_depth_m,temperature_c,precipitation_mm,koppen,biome,terrain,crust_age_myr"
        )
    );
    let hexes = grow("earthlike", 1, "grid.spacing=310km").layer("elevation").unwrap();
    assert_eq!(rows.clone().count(), hexes.cells());
    for (cell, row) in rows.enumerate() {
        let (fields, height): (Vec<_>, _) =
            (row.split(',').collect(), hexes.amounts().unwrap()[cell]);
        assert_eq!((fields[0].parse(), fields[5].parse()), (Ok(cell), Ok(height)));
        assert_eq!(hexes.cell_at([1, 2].map(|field| fields[field].parse().unwrap())), cell);
        assert!(
            fields[4].split(' ').map(|id| id.parse::<usize>().unwrap()).eq(hexes.neighbours(cell))
        );
        assert_eq!((fields[12].is_empty(), fields[14] == "sea"), (height <= 0.0, height <= 0.0));
    }
    sandbox
        .hexterra("export timelapse flat.csv --layer dirt --set grid.columns=9 --set grid.rows=9");
    assert!(
        sandbox.read("flat.csv").starts_with(b"id,x,y,area_km2,neighbours,elevation_m,dirt_m\n")
    );
}

#[test]
fn a_time_lapse_comes_in_three_forms_and_leaves_the_result_alone() {
    let sandbox = Sandbox::new();
    let world = "--set grid.columns=40 --set grid.rows=40 --set weathering.steps=30";
    sandbox.hexterra(&format!("export timelapse unfilmed.tif {world} --no-cache"));
    sandbox.hexterra(&format!("run timelapse {world}"));
    assert!(sandbox.read("unfilmed.tif") == sandbox.read("out/elevation.tif"));
    assert!(sandbox.computed(&format!("run timelapse {world}")).is_empty());
    let gif = gif::DecodeOptions::new()
        .read_info(Cursor::new(sandbox.read("out/timelapse.gif")))
        .unwrap();
    assert_eq!(gif.into_iter().count(), 31);

    for file in ["film.png", "frames/f###.png"] {
        sandbox.hexterra(&format!(
            "export timelapse {file} {world} --layer weathering.frames --frames 4 --width 100"
        ));
    }
    let (_, frames) = png(&sandbox, "film.png");
    assert_eq!(
        (frames.iter().collect::<HashSet<_>>().len(), sandbox.files_in("frames").len()),
        (4, 4)
    );
    assert!(
        (0..4).all(|index| png(&sandbox, &format!("frames/f00{index}.png")).1[0] == frames[index])
    );
}
