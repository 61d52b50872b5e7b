//! Where eroded rock goes, and what ice does, on land that is built for the purpose.

use hexterra_grid::{DVec2, GridSpec};
use hexterra_kernels::noise::Noise;
use hexterra_terrain::{ALLUVIUM, ELEVATION, ERODED, GLACIATION};
use hexterra_water::LAKE_DEPTH;

use crate::alone::Alone;
use crate::sandbox::Sandbox;

/// 1,000 km square.
const MAP: GridSpec = GridSpec::Flat { columns: 100, rows: 116, spacing: 1e4, wrap: false };

/// From the west: a range, a hollow at its foot, a sill, and a shallow sea. All slope to the middle line.
fn foreland(eroded: f32) -> Alone {
    let section = [
        (-5e5, 3000.0),
        (-3e5, 3000.0),
        (-2e5, 20.0),
        (0.0, 20.0),
        (1e5, 90.0),
        (2e5, 0.0),
        (3e5, -60.0),
        (5e5, -300.0),
    ];
    let world = Alone::shaped(MAP, |place| {
        let height = hexterra_kernels::shape::through(&section, place.x);
        height + if height > 0.0 { 4e-4 * place.y.abs() } else { 0.0 }
    });
    let eroded =
        world.grid.map(|cell| if world.get(&ELEVATION)[cell] > 1000.0 { eroded } else { 0.0 });
    world.with(&ERODED, eroded)
}

#[test]
fn a_basin_fills_level_and_what_is_left_builds_a_delta_and_a_shelf() {
    let world = foreland(2000.0).run("sediment", &[]);
    let height = |x: f64| world.at(&ELEVATION, x, 0.0);
    assert!(
        height(-1.5e5) > height(0.0) && height(0.0) > 90.0 && height(-1.5e5) - height(0.0) < 40.0
    );
    assert!(height(2.3e5) > 0.0, "the delta");
    assert!(world.at(&ALLUVIUM, 2.9e5, 0.0) > 1.0, "the shelf");
    assert_eq!(world.at(&ALLUVIUM, -2.6e5, 0.0), 0.0, "the front");
}

#[test]
fn no_more_is_laid_down_than_was_eroded_and_a_starved_basin_stays_a_hollow() {
    for eroded in [0.0, 5.0, 2000.0] {
        let world = foreland(eroded).run("sediment", &[("supply", "100%")]);
        let [laid, taken] = [&ALLUVIUM, &ERODED]
            .map(|port| world.grid.integrate(|cell| world.get(port)[cell].into()));
        assert!(world.get(&ALLUVIUM).iter().all(|&depth| depth >= 0.0));
        assert!(laid <= 1.001 * taken && (laid > 0.0) == (eroded > 0.0), "{laid} of {taken}");
        assert_eq!(world.at(&ELEVATION, -1e5, 0.0) < 90.0, eroded < 100.0);
    }
}

/// Rough mountains that fall into the sea in the west, and a shield in the east, cut by rivers.
fn coast() -> Alone {
    let section = [
        (-4e5, -300.0),
        (-3.2e5, 0.0),
        (-2.2e5, 1800.0),
        (-1e5, 1500.0),
        (0.0, 450.0),
        (5e5, 300.0),
    ];
    let hills = Noise::new(1, 1.5e5, 2e4, 0.6);
    Alone::shaped(MAP, |place: DVec2| {
        hexterra_kernels::shape::through(&section, place.x)
            * (1.0 + 0.15 * f64::from(hills.at(place.extend(0.0))))
    })
    .run("stream-power", &[])
    .run("drainage", &[("depressions", "breach")])
}

#[test]
fn ice_cuts_fjords_and_lakes_in_the_cold_and_nothing_in_the_tropics() {
    let shore = |world: &Alone| {
        let is_land = |cell: usize| world.get(&ELEVATION)[cell] > 0.0;
        world
            .grid
            .cells_where(|cell| is_land(cell) && !world.grid.neighbours(cell).all(is_land))
            .len() as f64
    };
    let before = coast();
    assert!(
        coast().run("ice", &[("latitude", "10 deg")]).get(&ELEVATION) == before.get(&ELEVATION)
    );

    let cold =
        coast().run("ice", &[("latitude", "-65 deg")]).run("drainage", &[("depressions", "keep")]);
    assert!(
        cold.get(&ELEVATION)
            .iter()
            .zip(before.get(&ELEVATION))
            .all(|(after, before)| after <= before)
    );
    assert!(shore(&cold) > 1.2 * shore(&before), "{} against {}", shore(&cold), shore(&before));
    let on_shield = |cell: usize| cold.place(cell).x > 5e4;
    let lakes = cold.mean(on_shield, |cell| f32::from(cold.get(&LAKE_DEPTH)[cell] > 0.0));
    // Lakes cover 9% of Canada.
    assert!(lakes > 0.05, "{lakes}");
    assert!(cold.mean(on_shield, |cell| cold.get(&GLACIATION)[cell]) > 0.9);
}

#[test]
fn ice_follows_the_poles_of_a_rotated_globe_only_if_asked() {
    let rotation = hexterra_grid::Rotation { north: 90.0, ..Default::default() };
    let globe = GridSpec::Globe { radius: 6.371e6, divisions: 20, rotation };
    let at_the_pole = |follows: &str| {
        Alone::shaped(globe, |_| 300.0).run("ice", &[("follow_poles", follows)]).at(
            &GLACIATION,
            0.0,
            88.0,
        )
    };
    assert!(at_the_pole("true") > 0.9 && at_the_pole("false") == 0.0);
}

/// The hexes are the same with and without the layer, so all that differs is the ground between them.
#[test]
fn a_close_up_of_a_glaciated_coast_has_narrow_fjords() {
    let sandbox = Sandbox::new();
    let sea_within_hills = |ice: &str| {
        let grid = "grid = { shape = 'flat', columns = 16, rows = 18, spacing = '30 km' }";
        let land = "{ stage = 'plasma', island = true, land = '55%', relief = '4000 m' }, { stage = 'stream-power' }";
        sandbox
            .write("isle.toml", format!("{grid}\nstep = [{land}, {ice} {{ stage = 'drainage' }}]"));
        let [fine, hexes] = ["--detail", "--no-detail"]
            .map(|detail| sandbox.window("isle.toml", &format!("{detail} --width 400")).values);
        fine.iter().zip(&hexes).filter(|&(&fine, &hex)| fine <= 0.0 && hex > 150.0).count()
    };
    let rivers = sea_within_hills("");
    let fjords = sea_within_hills(
        "{ stage = 'ice', latitude = '70 deg', troughs = '0 m', scour = '0 m', sag = '0 m' },",
    );
    assert!(fjords > 3 * rivers + 100, "{fjords} against {rivers}");
}
