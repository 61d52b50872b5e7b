//! Closed lakes, desert rivers, and a sea that rises and falls.

use hexterra_grid::{DVec2, GridSpec};
use hexterra_terrain::ELEVATION;
use hexterra_water::{
    BASE_FLOW, DISCHARGE, EVAPORATION, LAKE_DEPTH, PRECIPITATION, WATER_KIND, WaterKind, given_back,
};

use crate::alone::Alone;
use crate::sandbox::{Sandbox, share};

const MAP: GridSpec = GridSpec::Flat { columns: 80, rows: 92, spacing: 5e3, wrap: false };
const THIRST: f32 = 1500.0;

fn watered(world: Alone, rain: impl Fn(DVec2) -> f32 + Sync) -> Alone {
    let rain = world.grid.map(|cell| rain(world.place(cell)));
    let thirst = vec![THIRST; rain.len()];
    world.with(&PRECIPITATION, rain).with(&EVAPORATION, thirst)
}

fn area_of(world: &Alone, kind: WaterKind) -> f64 {
    world.grid.area_where(|cell| world.get(&WATER_KIND)[cell] == kind as u32)
}

#[test]
fn a_closed_lake_evaporates_just_what_it_receives_down_to_a_salt_flat() {
    const RIM: f64 = 1.5e5;
    let bowl = |rain: f32| {
        let world = Alone::shaped(MAP, |place| 1100.0 - (place.length() - RIM).abs() / 150.0);
        watered(world, |_| rain).run("drainage", &[("depressions", "keep")])
    };
    for rain in [800.0, 1200.0] {
        let world = bowl(rain);
        let runoff = f64::from(rain - given_back(rain, THIRST));
        let lost = f64::from(1.2 * THIRST - rain);
        let expected = std::f64::consts::PI * RIM * RIM * runoff / (runoff + lost);
        assert!((area_of(&world, WaterKind::SaltLake) / expected - 1.0).abs() < 0.06, "{rain}");
        let levels = (0..world.grid.cells()).filter(|&cell| world.get(&LAKE_DEPTH)[cell] > 0.0);
        let levels = Vec::from_iter(
            levels.map(|cell| world.get(&ELEVATION)[cell] + world.get(&LAKE_DEPTH)[cell]),
        );
        assert!(levels.iter().all(|level| (level - levels[0]).abs() < 0.01));
    }
    let dry = bowl(5.0);
    assert!(
        dry.get(&LAKE_DEPTH).iter().all(|&depth| depth == 0.0)
            && area_of(&dry, WaterKind::SaltFlat) > 0.0
    );
    let wet = bowl(2500.0);
    assert!(area_of(&wet, WaterKind::SaltLake) == 0.0 && area_of(&wet, WaterKind::Lake) > 6e10);
}

#[test]
fn a_river_dwindles_in_a_desert_and_is_seasonal_if_its_springs_fail() {
    let valley = |base_flow: f32| {
        let world = Alone::shaped(MAP, |place| 500.0 - place.x / 500.0 + place.y.abs() / 10.0);
        let shares = vec![base_flow; world.grid.cells()];
        watered(world, |place| if place.x < -1.6e5 { 1200.0 } else { 0.0 })
            .with(&BASE_FLOW, shares)
            .run("drainage", &[("depressions", "keep")])
    };
    let steady = valley(0.8);
    let flow = |x: f64| {
        let across =
            (0..steady.grid.cells()).filter(|&cell| (steady.place(cell).x - x).abs() < 5e3);
        across.map(|cell| steady.get(&DISCHARGE)[cell]).fold(0.0, f32::max)
    };
    assert!(
        (0.5..0.95).contains(&(flow(1.8e5) / flow(-5e4))),
        "{} of {}",
        flow(1.8e5),
        flow(-1.2e5)
    );
    assert!(area_of(&steady, WaterKind::River) > 10.0 * area_of(&steady, WaterKind::SeasonalRiver));
    assert_eq!(area_of(&valley(0.02), WaterKind::River), 0.0);
}

#[test]
fn a_lower_sea_leaves_the_land_higher_and_its_rivers_reach_the_new_coast() {
    let text =
        "extends = 'draft'\n[[step]]\nstage = 'sea-level'\nbefore = 'climate'\nrise = '-120 m'";
    let mut world = hexterra::Pipeline::parse(text).unwrap().run().unwrap();
    let [old, new, receivers, flows] = ["edit.elevation", "elevation", "receiver", "discharge"]
        .map(|name| world.layer(name).unwrap());
    let [before, after] = [&old, &new].map(|layer| layer.amounts().unwrap());
    assert!(before.iter().zip(after).all(|(before, after)| (after - before - 120.0).abs() < 1e-3));
    assert!(share(&new, |cell| after[cell] > 0.0) > 0.31);
    crate::rivers::assert_drains(&mut world);
    let is_new_mouth = |cell: usize| {
        before[cell] <= 0.0
            && after.get(receivers.labels().unwrap()[cell] as usize).is_some_and(|&to| to <= 0.0)
    };
    assert!(
        (0..new.cells()).any(|cell| is_new_mouth(cell) && flows.amounts().unwrap()[cell] > 1e4)
    );
}

#[test]
fn the_months_average_to_the_years_temperature_and_add_up_to_its_rain() {
    let sandbox = Sandbox::new();
    for (layer, share) in [("temperature", 1.0 / 12.0), ("precipitation", 1.0)] {
        let raster = |options: &str| {
            sandbox.hexterra(&format!(
                "export draft one.tif --set grid.spacing=400km --layer {layer} --width 90 {options}"
            ));
            sandbox.raster("one.tif").values
        };
        let year = raster("");
        let bands = raster("--month all");
        assert_eq!(bands.len(), 12 * year.len());
        let errors = bands
            .chunks(12)
            .zip(&year)
            .map(|(months, year)| (share * months.iter().sum::<f32>() - year).abs());
        assert!(errors.fold(0.0, f32::max) < 0.05, "{layer}");
        assert!(raster("--month 7").iter().eq(bands.iter().skip(6).step_by(12)));
        assert!(raster("--month July") == raster("--month 7"));
    }
    for (options, words) in [
        ("x.tif --month 13 --layer temperature", "`13` is no month"),
        ("x.tif --month 1", "`elevation` has no months"),
        ("x.png --month all --layer temperature", "only a GeoTIFF"),
        ("x.csv --month 1", "has no months"),
    ] {
        assert!(
            sandbox.attempt(&format!("export draft {options}")).stderr.contains(words),
            "{options}"
        );
    }
}
