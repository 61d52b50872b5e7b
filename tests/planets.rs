//! The climate's mechanisms, on made-up continents and on other planets.

use hexterra_climate_model::{
    BIOME, CLIMATE, CURRENTS, FROZEN_MONTHS, ICE, KOPPEN, PRESSURE, TEMPERATURE, Year,
};
use hexterra_grid::{DVec2, GridSpec, NONE};
use hexterra_water::{ACTUAL_EVAPORATION, DISCHARGE, LAKE_DEPTH, PRECIPITATION};

use crate::alone::Alone;

const JANUARY: usize = 0;
const JULY: usize = 6;

fn planet(changes: &[(&str, &str)], is_land: impl Fn(DVec2) -> bool + Sync) -> Alone {
    let height = |place: DVec2| if is_land(place) { 300.0 + place.x / 10.0 } else { -4000.0 };
    Alone::shaped(GridSpec::globe(6.371e6, 1.5e5), height).run("climate", changes)
}

/// An ocean from 60 W to 0 between two continents that reach from 50 S to the Arctic.
fn atlantic(place: DVec2) -> bool {
    (-50.0..76.0).contains(&place.y)
        && ((-110.0..-60.0).contains(&place.x) || (0.0..60.0).contains(&place.x))
}

/// A wide continent north of the tropics' sea.
fn asia(place: DVec2) -> bool {
    (12.0..70.0).contains(&place.y) && (0.0..120.0).contains(&place.x)
}

fn coarse_cell(world: &Alone, lon: f64, lat: f64) -> usize {
    let grid = world.get(&CLIMATE).grid();
    grid.locate(grid.surface().point_at(DVec2::new(lon, lat))).nearest()
}

fn year(world: &Alone, lon: f64, lat: f64) -> Year {
    world.get(&CLIMATE).years[coarse_cell(world, lon, lat)]
}

/// The share of a year's rain that falls from April to September.
fn in_northern_summer(year: &Year) -> f32 {
    let total = |months: &[_]| {
        months
            .iter()
            .map(|month: &hexterra_climate_model::Weather| month.precipitation)
            .sum::<f32>()
    };
    total(&year[3..9]) / total(year)
}

#[test]
fn gyres_warm_an_oceans_west_and_cool_its_east_and_a_desert_lies_there() {
    let world = planet(&[], atlantic);
    let current = |lon, lat| world.get(&CURRENTS).cells[coarse_cell(&world, lon, lat)];
    for side in [1.0, -1.0] {
        let [west, east] = [-57.0, -4.0].map(|lon| current(lon, side * 28.0));
        let poleward = |current: hexterra_climate_model::Current| side as f32 * current.velocity[1];
        assert!(
            poleward(west) > 0.1 && poleward(east) < 0.0 && poleward(west) > -2.0 * poleward(east)
        );
        assert!(west.warmth > 0.5 && east.warmth < -1.5, "{west:?} {east:?}");
        let rain = |lon| world.at(&PRECIPITATION, lon, side * 23.0);
        assert!(rain(2.0) < 150.0 && rain(-63.0) > 600.0, "{} {}", rain(2.0), rain(-63.0));
    }
    assert!(current(-5.0, 64.0).warmth > 3.0, "as off Norway");
    assert!(current(-30.0, -57.0).velocity[0] > 0.05, "the circumpolar current");
}

#[test]
fn a_great_continent_has_a_monsoon_and_its_west_has_its_rain_in_winter() {
    let world = planet(&[], asia);
    assert!(in_northern_summer(&year(&world, 90.0, 20.0)) > 0.75);
    assert!(in_northern_summer(&year(&world, 3.0, 37.0)) < 0.4);
    let pressure = world.get(&PRESSURE).years[coarse_cell(&world, 80.0, 45.0)];
    assert!(pressure[JANUARY] > pressure[JULY] + 10.0, "{pressure:?}");
    let coast = year(&world, 80.0, 12.0);
    assert!(coast[JULY].wind[1] > 0.0 && coast[JANUARY].wind[1] < 0.0);
}

#[test]
fn rain_equals_evaporation_over_any_planet() {
    let nearly_all_land = |place: DVec2| place.length() > 30.0;
    for world in [
        planet(&[], atlantic),
        planet(&[], |_| false),
        planet(&[], nearly_all_land),
        planet(&[("wetness", "3")], asia),
        planet(&[("locked", "true"), ("tilt", "0 deg")], atlantic),
        planet(&[("tilt", "85 deg"), ("eccentricity", "0.4"), ("day_length", "8")], asia),
        planet(&[("mean_temperature", "-30")], atlantic),
        planet(&[("mean_temperature", "40")], atlantic),
    ] {
        let [fallen, risen] = [&PRECIPITATION, &ACTUAL_EVAPORATION]
            .map(|port| world.mean(|_| true, |cell| world.get(port)[cell]));
        assert!(fallen > 1.0 && (fallen / risen - 1.0).abs() < 0.02, "{fallen} against {risen}");
    }
}

#[test]
fn a_planet_with_no_sea_has_no_rivers_lakes_forest_or_ice() {
    let world =
        planet(&[], |_| true).run("drainage", &[("depressions", "keep")]).run("biomes", &[]);
    for port in [&PRECIPITATION, &DISCHARGE, &LAKE_DEPTH, &FROZEN_MONTHS] {
        assert!(world.get(port).iter().all(|&amount| amount == 0.0), "{}", port.name());
    }
    assert!(
        world.get(&BIOME).iter().all(|&biome| BIOME.info.look.class_name(biome) == Some("desert"))
    );
    assert!(world.get(&ICE).iter().all(|&ice| ice == NONE));
}

#[test]
fn snow_and_sea_ice_come_and_go_and_ice_sheets_stay() {
    let height = |place: DVec2| match place {
        _ if place.y < -68.0 => 2500.0,
        _ if asia(place) => 300.0,
        _ => -4000.0,
    };
    let world = Alone::shaped(GridSpec::globe(6.371e6, 1.5e5), height)
        .run("climate", &[])
        .run("biomes", &[]);
    let months = |lon, lat| world.at(&FROZEN_MONTHS, lon, lat);
    let on_land = [months(60.0, 15.0), months(80.0, 48.0), months(0.0, -85.0)];
    assert!(
        on_land[0] == 0.0 && (2.0..=9.0).contains(&on_land[1]) && on_land[2] > 11.9,
        "{on_land:?}"
    );
    assert!(months(-90.0, 40.0) == 0.0 && months(-90.0, 87.0) > 7.0);
    let pole = world.grid.locate(world.grid.surface().point_at(DVec2::new(0.0, -88.0))).nearest();
    assert_eq!(ICE.info.look.class_name(world.get(&ICE)[pole]), Some("ice sheet"));
    assert_eq!(KOPPEN.info.look.class_name(world.get(&KOPPEN)[pole]), Some("EF"));
}

#[test]
fn a_shorter_day_makes_more_wind_belts_and_colder_poles() {
    let [fast, usual, slow] = ["6", "24", "240"]
        .map(|hours| planet(&[("day_length", hours), ("tilt", "0 deg")], |_| false));
    let belts = |world: &Alone| {
        let eastward = Vec::from_iter(
            (2..29).map(|step| year(world, 10.0, 3.0 * f64::from(step))[JULY].wind[0] > 0.0),
        );
        eastward.chunk_by(|a, b| a == b).count()
    };
    assert!(
        belts(&fast) > 4 && belts(&usual) == 3 && belts(&slow) == 1,
        "{:?}",
        [&fast, &usual, &slow].map(belts)
    );
    assert!([&fast, &usual, &slow].map(|world| world.at(&TEMPERATURE, 0.0, 80.0)).is_sorted());
}

#[test]
fn a_locked_planet_has_a_wet_noon_and_a_frozen_night() {
    let world = planet(&[("locked", "true"), ("tilt", "0 deg")], |_| false);
    assert!(world.at(&TEMPERATURE, 0.0, 0.0) > 30.0 && world.at(&TEMPERATURE, 180.0, 0.0) < -2.0);
    assert!(world.at(&PRECIPITATION, 0.0, 0.0) > 10.0 * world.at(&PRECIPITATION, 180.0, 0.0));
    assert!(
        year(&world, -70.0, 0.0)[JULY].wind[0] > 0.0 && year(&world, 70.0, 0.0)[JULY].wind[0] < 0.0
    );
}

#[test]
fn a_high_tilt_warms_the_poles_and_an_eccentric_orbit_gives_the_equator_seasons() {
    let tilted = planet(&[("tilt", "85 deg")], |_| false);
    assert!(tilted.at(&TEMPERATURE, 0.0, 85.0) > tilted.at(&TEMPERATURE, 0.0, 0.0));
    let eccentric =
        planet(&[("tilt", "0 deg"), ("eccentricity", "0.3"), ("perihelion", "7")], atlantic);
    for lat in [-30.0, 0.0, 30.0] {
        let year = year(&eccentric, 30.0, lat);
        assert!(year[JULY].temperature > year[JANUARY].temperature + 10.0);
    }
}
