//! The climate follows from the terrain alone, and the rivers and the hex map follow from it.

use hexterra::{Pipeline, World};
use hexterra_climate_model::{CLIMATE, TEMPERATURE};
use hexterra_grid::{DVec2, GridSpec};
use hexterra_water::PRECIPITATION;

use crate::alone::Alone;
use crate::sandbox::{COARSE, Sandbox, share};

/// The climate of a globe whose heights are a function of longitude and latitude.
fn simulate(changes: &[(&str, &str)], height: impl Fn(DVec2) -> f64 + Sync) -> Alone {
    Alone::shaped(GridSpec::globe(6.371e6, 1.5e5), height).run("climate", changes)
}

/// Temperature and precipitation.
fn at(world: &Alone, lon: f64, lat: f64) -> [f32; 2] {
    [&TEMPERATURE, &PRECIPITATION].map(|port| world.at(port, lon, lat))
}

/// A continent 80 degrees wide about `lon`, with a ridge down its middle.
fn continent(lon: f64) -> impl Fn(DVec2) -> f64 {
    move |place| {
        let east = (place.x - lon + 180.0).rem_euclid(360.0) - 180.0;
        let inland = (40.0 - east.abs()).min(68.0 - place.y.abs());
        (100.0 * inland).clamp(-500.0, 200.0)
            + if inland > 0.0 { (3000.0 - 500.0 * east.abs()).max(0.0) } else { 0.0 }
    }
}

#[test]
fn it_moves_with_the_map_and_mirrors_with_the_spin() {
    let usual = simulate(&[], continent(0.0));
    // The shifted continent lies across 180 degrees.
    let (shifted, mirrored) =
        (simulate(&[], continent(167.0)), simulate(&[("spin", "west")], continent(0.0)));
    let places = || {
        (-8..=8).flat_map(|row| {
            (-12..12).map(move |column| (15.0 * f64::from(column), 11.0 * f64::from(row)))
        })
    };
    let mean_errors = |other: &dyn Fn(f64, f64) -> [f32; 2]| {
        [0, 1].map(|field| {
            places()
                .map(|(lon, lat)| (at(&usual, lon, lat)[field] - other(lon, lat)[field]).abs())
                .sum::<f32>()
                / 408.0
        })
    };
    for [degrees, millimetres] in [
        mean_errors(&|lon, lat| at(&shifted, lon + 167.0, lat)),
        mean_errors(&|lon, lat| at(&mirrored, -lon, lat)),
    ] {
        assert!(degrees < 0.2 && millimetres < 30.0, "{degrees} {millimetres}");
    }
    assert!(mean_errors(&|lon, lat| at(&usual, -lon, lat))[1] > 80.0);
}

#[test]
fn coasts_ridges_and_belts_have_their_known_climates() {
    let world = simulate(&[], continent(0.0));
    let (warmth, rain) = (|lon, lat| at(&world, lon, lat)[0], |lon, lat| at(&world, lon, lat)[1]);
    assert!(rain(-3.0, 50.0) > 2.0 * rain(4.0, 50.0), "the westerlies' shadow");
    assert!(
        rain(-30.0, 25.0) < 250.0 && rain(25.0, 0.0) > 1500.0,
        "{} in the desert and {} in the rain forest",
        rain(-30.0, 25.0),
        rain(25.0, 0.0)
    );
    assert!(rain(36.0, 31.0) > 3.0 * rain(-36.0, 31.0), "the humid side of the subtropics");
    assert!(warmth(-37.0, 55.0) > warmth(37.0, 55.0) + 4.0, "the mild west coast");
    assert!(warmth(0.0, 10.0) < warmth(15.0, 10.0) - 12.0, "the heights");
    assert!(
        [90.0, -90.0]
            .iter()
            .all(|&pole| (warmth(0.0, pole) - warmth(100.0, 0.97 * pole)).abs() < 1.5)
    );
}

#[test]
fn seasons_come_from_the_tilt_and_the_parameters_set_the_levels() {
    let swing = |world: &Alone| {
        let years = &world.get(&CLIMATE).years;
        let differences = years.iter().flat_map(|year| {
            year.iter().map(|month| {
                (month.temperature - year[0].temperature).abs()
                    + (month.precipitation - year[0].precipitation).abs()
            })
        });
        differences.fold(0.0, f32::max)
    };
    let usual = simulate(&[], continent(0.0));
    assert!(swing(&usual) > 100.0 && swing(&simulate(&[("tilt", "0 deg")], continent(0.0))) < 0.01);
    let rain = at(&usual, 120.0, 5.0)[1];
    let cold = simulate(&[("mean_temperature", "10")], |place| continent(0.0)(place).min(1.0));
    assert!((cold.mean(|_| true, |cell| cold.get(&TEMPERATURE)[cell]) - 10.0).abs() < 0.05);
    assert!(
        (at(&simulate(&[("wetness", "2")], continent(0.0)), 120.0, 5.0)[1] / rain - 2.0).abs()
            < 0.001
    );
}

fn mean(world: &mut World, name: &str) -> f32 {
    let layer = world.layer(name).unwrap();
    layer.amounts().unwrap().iter().sum::<f32>() / layer.cells() as f32
}

#[test]
fn a_flat_map_lies_at_the_latitudes_given_and_a_region_at_its_parents() {
    let flat = |north: u32| {
        let text = format!(
            "[grid]\nshape = 'flat'\ncolumns = 30\nrows = 30\n[[step]]\nstage = 'plasma'\nrelief = '100 m'\n\
             [[step]]\nstage = 'climate'\nnorth = '{north} deg'\nsouth = '{} deg'",
            north - 8
        );
        mean(&mut Pipeline::parse(&text).unwrap().run().unwrap(), "temperature")
    };
    assert!(flat(10) > 24.0 && flat(70) < 3.0);
    for lat in [0, 70] {
        // Ground so low that it cools nothing, wherever the window falls.
        let text = format!(
            "grid.spacing = '200 km'\nstep = [{{ stage = 'plasma', relief = '20 m' }}, {{ stage = 'climate' }},\n\
             {{ stage = 'region', spacing = '50 km', width = '600 km', lon = '-40 deg', lat = '{lat} deg' }},\n\
             {{ stage = 'climate', name = 'again' }}]"
        );
        let mut world = Pipeline::parse(&text).unwrap().run().unwrap();
        let parent = world.layer("climate.temperature").unwrap();
        let there = parent.amounts().unwrap()[parent.cell_at([-40.0, lat.into()])];
        assert!((mean(&mut world, "temperature") - there).abs() < 1.5);
    }
}

#[test]
fn rain_feeds_the_rivers_and_dry_basins_hold_closed_lakes() {
    let closed_and_flow = |wetness: &str| {
        // Rough ground, nearly all of it land, with every hollow kept.
        let text = format!(
            "grid.spacing = '200 km'\nstep = [{{ stage = 'plasma', land = '70%' }},\n\
             {{ stage = 'climate', wetness = {wetness} }}, {{ stage = 'drainage', depressions = 'keep' }}]"
        );
        let mut world = Pipeline::parse(&text).unwrap().run().unwrap();
        let [depths, receivers] = ["lake_depth", "receiver"].map(|name| world.layer(name).unwrap());
        let closed = share(&depths, |cell| {
            depths.amounts().unwrap()[cell] > 0.0 && receivers.labels().unwrap()[cell] == u32::MAX
        });
        (closed, mean(&mut world, "discharge"))
    };
    let [dry, usual] = ["0.3", "1"].map(closed_and_flow);
    assert!(dry.0 > usual.0 && usual.0 > 0.0 && dry.1 < 0.3 * usual.1, "{dry:?} {usual:?}");
}

#[test]
fn a_change_of_climate_reruns_no_terrain() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("run {COARSE}"));
    let rerun = sandbox.computed(&format!("run {COARSE} --set climate.tilt=10deg"));
    assert_eq!(rerun, ["climate", "rivers", "biomes", "elevation.tif", "relief.png"]);
}

#[test]
fn the_hex_map_and_its_key_have_the_same_numbers() {
    let sandbox = crate::sheets::with_region();
    sandbox.hexterra("export region.hexworld map.svg");
    sandbox.hexterra("export region.hexworld key.csv --layer key");
    let [map, key] = ["map.svg", "key.csv"].map(|file| sandbox.text(file));
    let rows: Vec<Vec<&str>> = key.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert!(rows.len() == 980 && rows.windows(2).all(|pair| pair[0][0] < pair[1][0]));
    let texts = Vec::from_iter(map.split("</text>").filter_map(|part| part.rsplit('>').next()));
    let is_there_once = |wanted: &str| texts.iter().filter(|text| **text == wanted).count() == 1;
    assert!(rows.iter().all(|row| is_there_once(row[0]) && is_there_once(row[1])));
    assert!(map.contains("1 hex = 6 miles"));
    let rivers = map.split("<g id=").find(|group| group.starts_with("\"rivers\"")).unwrap();
    let widths = rivers.split("stroke-width=").skip(1).map(|rest| &rest[..6]);
    assert!(std::collections::BTreeSet::from_iter(widths).len() > 3, "rivers widen downstream");

    sandbox.hexterra(
        "export hexcrawl key.csv --layer key --set grid.spacing=600km --set region.lattice=own",
    );
    let key = sandbox.text("key.csv");
    let numbers = Vec::from_iter(key.lines().skip(1).map(|row| &row[..4]));
    assert_eq!((numbers[0], numbers[1], numbers[979]), ("0101", "0102", "2835"));
}
