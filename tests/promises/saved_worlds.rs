//! A `.hexworld` opens whole in every later release, and is still whole when saved again.

use std::collections::HashSet;
use std::io::Cursor;

use hexterra::{Layer, Pipeline, World};
use hexterra_climate_model::cooling;
use serde_json::Value;

use super::compare::{assert_columns_kept, assert_values_kept};
use super::release::{self, WORLDS, each, items, words};
use crate::sandbox::{Sandbox, share};
use crate::saved_file::{SavedFile, bits};

/// Each saved world's name and its hex table, in a sandbox that has it as `NAME.hexworld` and,
/// saved again by today's code, as `NAME-again.hexworld`.
fn saved_twice() -> (Sandbox, Vec<(&'static str, String)>) {
    let sandbox = release::sandbox();
    let mut worlds =
        Vec::from(WORLDS.map(|name| (name, release::text(&format!("worlds/{name}.csv")))));
    // The first file of version 1 is older than the release, and is never regenerated either.
    sandbox.write("version-1.hexworld", release::read("../version-1.hexworld"));
    worlds.push(("version-1", release::text("../version-1.csv")));
    for (name, _) in &worlds {
        sandbox.hexterra(&format!("export {name}.hexworld {name}-again.hexworld"));
    }
    (sandbox, worlds)
}

fn both_files(name: &str) -> [String; 2] {
    [format!("{name}.hexworld"), format!("{name}-again.hexworld")]
}

fn open(sandbox: &Sandbox, file: &str) -> World {
    Pipeline::open(sandbox.path(file)).unwrap().run().unwrap()
}

fn bits_of(layer: &Layer) -> Option<Vec<u32>> {
    let amounts =
        layer.amounts().map(|amounts| amounts.iter().map(|amount| amount.to_bits()).collect());
    amounts.or(layer.labels().map(Vec::from))
}

#[test]
fn every_layer_keeps_its_unit_and_its_values_and_every_cell_its_place() {
    let (sandbox, worlds) = saved_twice();
    let mut names = HashSet::new();
    for (name, table) in worlds {
        let released = SavedFile::read(&sandbox.read(&format!("{name}.hexworld")));
        for file in both_files(name) {
            let mut world = open(&sandbox, &file);
            for saved in released.layers() {
                let name = saved["name"].as_str().unwrap();
                let layer = world.layer(name).unwrap();
                let is_of_cells = saved["type"] == "f32" || saved["type"] == "u32";
                assert_eq!(layer.unit(), saved["unit"], "{name} of {file}");
                assert_eq!(layer.amounts().is_some(), saved["type"] == "f32", "{name} of {file}");
                assert!(bits_of(&layer) == is_of_cells.then(|| bits(saved)), "{name} of {file}");
                names.insert(name.to_owned());
            }
            sandbox.hexterra(&format!("export {file} hexes.csv"));
            assert_columns_kept(&table, &sandbox.text("hexes.csv"), &file);
        }
    }
    assert_eq!(names.len(), 36, "the fixtures have every released layer");
}

#[test]
fn saving_again_loses_no_record_class_or_placement() {
    let (sandbox, worlds) = saved_twice();
    for (name, _) in worlds {
        let [released, again] = both_files(name).map(|file| SavedFile::read(&sandbox.read(&file)));
        for field in ["grid", "placement", "seed", "pipeline"] {
            assert_values_kept(
                &released.header[field],
                &again.header[field],
                &format!("{name}.{field}"),
            );
        }
        for layer in each(&released.header["layers"], "name") {
            let place = format!("{name}.{layer}");
            let kept = again.layer(layer).unwrap_or_else(|| panic!("{place} is gone"));
            for (field, value) in released.layer(layer).unwrap().as_object().unwrap() {
                if field == "classes" && value.is_array() {
                    assert!(words(&kept[field]).starts_with(&words(value)), "{place}.classes");
                } else {
                    assert_values_kept(value, &kept[field], &format!("{place}.{field}"));
                }
            }
        }
    }
}

#[test]
fn every_layer_and_record_can_be_drawn() {
    let (sandbox, worlds) = saved_twice();
    for (name, _) in worlds {
        let released = SavedFile::read(&sandbox.read(&format!("{name}.hexworld")));
        for saved in released.layers() {
            let layer = saved["name"].as_str().unwrap();
            let draw = |file: &str| {
                sandbox.hexterra(&format!(
                    "export {file} layer.png --layer {layer} --width 160 --no-legend"
                ));
                sandbox.read("layer.png")
            };
            let [file, again] = both_files(name);
            let picture = draw(&file);
            if saved["type"] == "f32" || saved["type"] == "u32" {
                continue;
            }
            assert!(picture == draw(&again), "{layer} of {name}");
            let mut reader = png::Decoder::new(Cursor::new(picture)).read_info().unwrap();
            let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut pixels).unwrap();
            assert!(
                pixels.chunks(3).collect::<HashSet<_>>().len() > 1,
                "{layer} of {name} is blank"
            );
        }
    }
}

/// Imports a saved world, and runs `steps` on it.
fn continued(world: &str, steps: &str) -> World {
    let sandbox = release::sandbox();
    let pipeline = format!("step = [{{ stage = 'import', file = '{world}.hexworld' }}, {steps}]");
    sandbox.write("continued.toml", pipeline);
    open(&sandbox, "continued.toml")
}

/// The share of the cells where `chosen` holds of the saved label, in which the new one is the same.
fn agreement(world: &mut World, name: &str, chosen: impl Fn(u32) -> bool) -> f64 {
    let saved = world.layer(&format!("import.{name}")).unwrap();
    let new = world.layer(name).unwrap();
    let label = |layer: &Layer, cell: usize| layer.labels().unwrap()[cell];
    let agreeing = share(&saved, |cell| {
        chosen(label(&saved, cell)) && label(&saved, cell) == label(&new, cell)
    });
    agreeing / share(&saved, |cell| chosen(label(&saved, cell)))
}

fn mean(layer: &Layer) -> f32 {
    layer.amounts().unwrap().iter().sum::<f32>() / layer.cells() as f32
}

#[test]
fn a_saved_target_still_sets_the_land_share_and_the_peak() {
    let mut world =
        continued("globe", "{ stage = 'blur', sigma = '1000 km' }, { stage = 'rescale' }");
    let elevation = world.layer("elevation").unwrap();
    let heights = elevation.amounts().unwrap();
    assert!((share(&elevation, |cell| heights[cell] > 0.0) - 0.41).abs() < 0.01);
    assert!((heights.iter().copied().fold(0.0, f32::max) - 5000.0).abs() < 1.0);
}

#[test]
fn saved_sites_and_plates_still_drive_the_tectonics() {
    let saved = SavedFile::read(&release::read("worlds/globe.hexworld"));
    let sites: &[Value] = items(&saved.layer("sites").unwrap()["points"]);
    let plates = continued("globe", "{ stage = 'plates', count = 0 }").layer("plate").unwrap();
    assert_eq!(plates.labels().unwrap().iter().collect::<HashSet<_>>().len(), sites.len());

    // Where plates open follows from their motions, whatever landforms a later model puts there.
    const OPENING: u32 = 0;
    let mut world = continued("globe", "{ stage = 'uplift' }");
    assert!(agreement(&mut world, "boundary", |kind| kind == OPENING) > 0.7);
    assert!(agreement(&mut world, "boundary", |kind| kind != OPENING) > 0.7);
}

#[test]
fn a_saved_climate_still_gives_its_classes_and_its_regions_weather() {
    // Köppen's classes are defined by the months, which only the record has.
    let mut world = continued("globe", "{ stage = 'biomes' }");
    assert!(agreement(&mut world, "koppen", |class| class != u32::MAX) > 0.9);

    let window = "{ stage = 'region', lon = '20.3 deg', lat = '3.6 deg', width = '300 km', spacing = '50 km' }";
    let mut world = continued("globe", &format!("{window}, {{ stage = 'climate' }}"));
    // The window is a small part of a hex, and need not be as high, so both are brought to sea level.
    let [warmth, heights, own_warmth, own_heights] =
        ["import.temperature", "import.elevation", "temperature", "elevation"]
            .map(|name| world.layer(name).unwrap());
    let hex = warmth.cell_at([20.3, 3.6]);
    let there = warmth.amounts().unwrap()[hex] + cooling(heights.amounts().unwrap()[hex]);
    let cooled = own_heights.amounts().unwrap().iter().map(|&height| cooling(height)).sum::<f32>();
    assert!((mean(&own_warmth) + cooled / own_heights.cells() as f32 - there).abs() < 2.0);
}

#[test]
fn a_saved_region_still_has_its_parents_weather_and_rivers() {
    let mut world =
        continued("region", "{ stage = 'climate' }, { stage = 'drainage', depressions = 'keep' }");
    for (name, tolerance) in [("temperature", 0.05), ("precipitation", 0.2), ("drainage_area", 0.2)]
    {
        let saved = mean(&world.layer(&format!("import.{name}")).unwrap());
        let new = mean(&world.layer(name).unwrap());
        assert!((new / saved - 1.0).abs() < tolerance, "{name} was {saved}, and is {new}");
    }
}
