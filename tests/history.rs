//! Continents with a past: their coasts fit, their sea floor has an age, and their collisions have a size.

use hexterra_grid::{DMat3, DQuat, DVec3, GridSpec};
use hexterra_kernels::distance;
use hexterra_kernels::regions::flooded;
use hexterra_tectonics::{CRUST, CRUST_AGE, HISTORY, PLATE, PLATE_TABLE};
use hexterra_terrain::{SOFTNESS, UPLIFT};

use crate::alone::Alone;
use crate::sandbox::{Sandbox, median};

fn tectonics(seed: u64, changes: &[(&str, &str)]) -> Alone {
    let changes = [changes, &[("history", "500 Myr"), ("oceanic", "67%")]].concat();
    Alone::new(GridSpec::globe(6.371e6, 1.3e5), seed)
        .run("poisson", &[("radius", "1200 mi")])
        .run("plates", &changes)
}

/// Runs plate `b` back against plate `a`, until a thirtieth of its continent would overlap. Returns, for
/// the best fit on the way, how far the coasts have closed and the length that lies within 100 km, in kilometres.
fn run_back(world: &Alone, [a, b]: [u32; 2]) -> [f64; 2] {
    let grid = &world.grid;
    let (plates, crust) = (world.get(&PLATE), world.get(&CRUST));
    let on = |plate: u32, cell: usize| plates[cell] == plate && crust[cell] > 0.5;
    let inside_a = distance::signed(grid, &grid.map(|cell| on(a, cell)), 1e7);
    let land = grid.cells_where(|cell| on(b, cell));
    let coast = Vec::from_iter(
        land.iter().copied().filter(|&cell| grid.neighbours(cell).any(|near| !on(b, near))),
    );
    // A rigid motion's Euler vector follows from its velocities on the three axes.
    let about = |axis: DVec3| {
        axis.cross(world.get(&PLATE_TABLE).relative_velocity(grid.surface(), b, a, axis * 6.371e6))
    };
    let rate = (about(DVec3::X) + about(DVec3::Y) + about(DVec3::Z)) / (2.0 * 6.371e6);
    let turn = |myr: u32| DMat3::from_quat(DQuat::from_scaled_axis(rate * -1e6 * f64::from(myr)));
    let turns = Vec::from_iter((0..250).map(turn));
    let gap = |cell: usize, myr: u32| {
        let then = turns[myr as usize] * grid.position(cell);
        -f64::from(inside_a[grid.locate(then).nearest()]) / 1000.0
    };
    // Nothing moves faster than this many kilometres in a million years, so a cell far off is
    // left alone until it could have arrived. A hex's depth is up to a hex out, then and now.
    let speed = rate.length() * 1e6 * 6371.0;
    let slack = 3.0 * grid.spacing() / 1000.0;
    let mut due = vec![0.0; land.len()];
    let mut overlaps = |myr: u32| {
        let mut under = 0;
        for (due, &cell) in due.iter_mut().zip(&land).filter(|(due, _)| **due <= f64::from(myr)) {
            let gap = gap(cell, myr);
            under += usize::from(gap < 0.0);
            *due = f64::from(myr) + (gap - slack).max(0.0) / (speed + 1e-9);
        }
        30 * under > land.len()
    };
    let joined_at = |myr: u32| {
        Vec::from_iter(coast.iter().copied().filter(|&cell| gap(cell, myr).abs() < 100.0))
    };
    let times = (0..250).step_by(2).take_while(|&myr| !overlaps(myr));
    let joined = times.map(joined_at).max_by_key(Vec::len).unwrap_or_default();
    if joined.is_empty() {
        return [0.0; 2];
    }
    [median(joined.iter().map(|&cell| gap(cell, 0))), joined.len() as f64 * grid.spacing() / 1000.0]
}

#[test]
fn running_two_continents_back_closes_the_ocean_between_them() {
    let longest_fit = |seed: u64, history: &str| {
        let world = tectonics(seed, &[("history", history), ("fragments", "0%")]);
        let (plates, crust) = (world.get(&PLATE), world.get(&CRUST));
        let mut areas = vec![0.0; world.get(&PLATE_TABLE).0.len()];
        for cell in (0..plates.len()).filter(|&cell| crust[cell] > 0.5) {
            areas[plates[cell] as usize] += world.grid.area(cell);
        }
        let area = |plate: u32| areas[plate as usize];
        let large = Vec::from_iter((0..areas.len() as u32).filter(|&plate| area(plate) > 1e13));
        let pairs = large.iter().flat_map(|&a| large.iter().map(move |&b| [a, b]));
        let fits = pairs.filter(|&[a, b]| area(a) > area(b)).map(|pair| run_back(&world, pair));
        fits.filter(|fit| fit[0] > 1500.0).map(|fit| fit[1]).fold(0.0, f64::max)
    };
    // Coasts that never met touch only round a cape or two.
    let [drifted, one_shot] =
        ["500 Myr", "0 Myr"].map(|history| median((1..=7).map(|seed| longest_fit(seed, history))));
    assert!(drifted > 3500.0 && drifted > 1.5 * one_shot, "{drifted} against {one_shot}");
}

#[test]
fn the_sea_floor_is_as_old_as_earths_and_deepens_with_age() {
    for seed in 1..4 {
        let world = tectonics(seed, &[]).run("uplift", &[]);
        let ages = world.get(&CRUST_AGE);
        let mean = world.mean(|cell| ages[cell] > 0.0, |cell| ages[cell]);
        assert!((45.0..=85.0).contains(&mean), "{mean}");
        let depths = [0.0..10.0, 10.0..30.0, 30.0..60.0, 60.0..200.0].map(|span| {
            world.mean(
                |cell| ages[cell] > 0.0 && span.contains(&ages[cell]),
                |cell| -world.get(&UPLIFT)[cell],
            )
        });
        assert!(depths.is_sorted() && depths[3] > depths[0] + 1200.0, "{depths:?}");
        assert!(
            world.mean(|cell| world.get(&CRUST)[cell] > 0.8, |cell| f32::from(ages[cell] > 0.0))
                < 0.01
        );
    }
}

#[test]
fn the_cycle_runs_from_one_supercontinent_to_the_next() {
    let largest_share = |cycle: &str| {
        median((1..4).map(|seed| {
            let world = tectonics(seed, &[("cycle", cycle)]);
            let is_land = world.grid.map(|cell| world.get(&CRUST)[cell] > 0.5);
            let masses = flooded(&world.grid, &is_land);
            let land = masses
                .area
                .iter()
                .zip(&masses.first_cell)
                .filter(|mass| is_land[*mass.1])
                .map(|mass| *mass.0);
            land.clone().fold(0.0, f64::max) / land.sum::<f64>()
        }))
    };
    let shares = ["0%", "40%", "100%"].map(largest_share);
    assert!(shares[0] > 0.85 && shares[1] < 0.6 && shares[2] > 0.85, "{shares:?}");
}

#[test]
fn a_longer_history_has_older_sutures() {
    let oldest = |history: &str| {
        let world = tectonics(1, &[("history", history)]);
        world.get(&HISTORY).sutures.iter().map(|suture| suture.age).fold(0.0, f32::max)
    };
    assert!(oldest("100 Myr") <= 100.0);
    assert!((300.0..=500.0).contains(&oldest("500 Myr")));
    assert!(oldest("2000 Myr") > 1000.0);
}

#[test]
fn a_collision_raises_a_dry_plateau_that_goes_when_its_plate_is_turned_back() {
    let mut world = tectonics(2, &[]).run("uplift", &[]);
    let is_plateau = |world: &Alone, cell: usize| {
        world.get(&UPLIFT)[cell] > 4000.0 && world.get(&SOFTNESS)[cell] < 0.2
    };
    let plateau = world.grid.cells_where(|cell| is_plateau(&world, cell));
    assert!(world.grid.area_where(|cell| is_plateau(&world, cell)) > 1e12);

    let mut table = world.get(&PLATE_TABLE).clone();
    let surface = *world.grid.surface();
    for plate in &mut table.0 {
        let centre = plate.motion.centre;
        let back = -plate.motion.velocity_at(&surface, centre);
        plate.motion =
            hexterra_tectonics::Motion::new(&surface, centre, back, -plate.motion.spin(&surface));
    }
    world = world.with(&PLATE_TABLE, table).run("uplift", &[]);
    assert!(median(plateau.iter().map(|&cell| world.get(&UPLIFT)[cell])) < 2000.0);
}

#[test]
fn continents_have_no_age_in_a_table_or_a_raster_and_the_drift_can_be_filmed() {
    let sandbox = Sandbox::new();
    sandbox.hexterra("export draft hexes.csv");
    let table = sandbox.text("hexes.csv");
    let mut rows = table.lines().map(|row| Vec::from_iter(row.split(',')));
    let headings = rows.next().unwrap();
    let [height, age] = ["elevation_m", "crust_age_myr"]
        .map(|name| headings.iter().position(|heading| *heading == name).unwrap());
    for row in rows {
        let height: f32 = row[height].parse().unwrap();
        assert!(height < 3000.0 || row[age].is_empty());
        assert!(height > -4500.0 || row[age].parse::<f32>().unwrap() > 0.0);
    }

    sandbox.hexterra("export draft ages.tif --layer crust_age --width 200");
    let ages = sandbox.raster("ages.tif").values;
    assert!(
        ages.iter().any(|age| age.is_nan()) && ages.iter().all(|&age| age.is_nan() || age > 0.0)
    );

    sandbox.hexterra("export draft #.png --layer plates.frames --frames 3 --width 100");
    let frames = ["0.png", "1.png", "2.png"].map(|name| sandbox.read(name));
    assert!(frames[0] != frames[1] && frames[1] != frames[2]);
}

#[test]
fn a_history_ends_with_as_many_plates_as_were_asked_for() {
    for (seed, count, cycle) in [(1, 12, "40%"), (2, 12, "100%"), (3, 5, "0%"), (4, 3, "70%")] {
        let world = tectonics(seed, &[("count", &count.to_string()), ("cycle", cycle)]);
        assert_eq!(
            flooded(&world.grid, world.get(&PLATE).as_slice()).area.len(),
            count,
            "seed {seed}"
        );
    }
}
