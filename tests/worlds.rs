//! What the built-in worlds promise.

use hexterra::Layer;
use hexterra_grid::{Grid, GridSpec, range};
use hexterra_stats::Statistics;

use crate::sandbox::{Sandbox, grow, median, pieces, share};

const PEAK: f32 = 7802.6;

fn land(elevation: &Layer) -> impl Fn(usize) -> bool {
    |cell| elevation.amounts().unwrap()[cell] > 0.0
}

fn peak(elevation: &Layer) -> f32 {
    range(elevation.amounts().unwrap()).1
}

#[test]
fn land_share_and_peak_hold() {
    for (builtin, changes, wanted) in [
        ("draft", "", 0.29),
        ("draft", "hypsometry.land=40%", 0.4),
        ("classic", "grid.spacing=200km;poisson.radius=2000mi", 0.29),
    ] {
        let elevation = grow(builtin, 1, changes).layer("elevation").unwrap();
        assert!(
            (share(&elevation, land(&elevation)) - wanted).abs() < 0.002,
            "{builtin} {changes}"
        );
        assert!((peak(&elevation) / PEAK - 1.0).abs() < 0.03);
    }
}

#[test]
fn a_grown_world_stops_at_the_peak() {
    let elevation =
        grow("grown", 1, "grid.spacing=200km;droplet.cycles=10000").layer("elevation").unwrap();
    assert!((0.8 * PEAK..=PEAK).contains(&peak(&elevation)), "{}", peak(&elevation));
    assert!(range(elevation.amounts().unwrap()).0 > -11_000.0);
}

#[test]
fn an_island_is_ringed_by_sea() {
    for seed in 1..4 {
        let elevation = grow("island", seed, "grid.columns=128;grid.rows=128;grid.spacing=8km")
            .layer("elevation")
            .unwrap();
        let on_edge = |cell: usize| elevation.neighbours(cell).count() < 6;
        let mainland = |keep: &dyn Fn(usize) -> bool| {
            pieces(&elevation, |cell| land(&elevation)(cell) && keep(cell))
                .iter()
                .find(|piece| piece.1)
                .unwrap()
                .0
        };
        assert_eq!(mainland(&|_| true), mainland(&|cell| !on_edge(cell)), "{seed}");
    }
}

#[test]
fn a_full_world_is_like_earth_and_like_its_draft() {
    for seed in 1..3 {
        let [full, draft] =
            ["earthlike", "draft"].map(|name| grow(name, seed, "").layer("elevation").unwrap());
        let agrees =
            |cell: usize| land(&full)(cell) == land(&draft)(draft.cell_at(full.position(cell)));
        assert!(share(&full, agrees) >= 0.95, "{seed}");
        let grid = Grid::new(GridSpec::globe(6.371e6, 32_186.88));
        assert!(Statistics::of(&grid, full.amounts().unwrap()).score() >= 13, "{seed}");
    }
}

#[test]
fn erosion_and_rotation_leave_the_continents_as_they_are() {
    let usual = grow("draft", 2, "").layer("elevation").unwrap();
    let eroded = grow("draft", 2, "stream-power.erodibility=4e-7;droplet.cycles=6")
        .layer("elevation")
        .unwrap();
    assert!(share(&usual, |cell| land(&usual)(cell) == land(&eroded)(cell)) > 0.98);

    let turned = grow("draft", 2, "grid.rotate_north=90deg").layer("elevation").unwrap();
    assert!(turned.amounts() == usual.amounts());
    assert!(turned.position(usual.cell_at([0.0, 0.0]))[1] > 89.0);
}

#[test]
fn pangaea_is_one_mass_and_archipelago_is_many() {
    let largest = |builtin: &str, seed: u64| {
        let elevation = grow(builtin, seed, "grid.spacing=80km").layer("elevation").unwrap();
        let masses: Vec<f64> = pieces(&elevation, land(&elevation))
            .iter()
            .filter(|piece| piece.1)
            .map(|piece| piece.0)
            .collect();
        masses[0] / masses.iter().sum::<f64>()
    };
    for seed in 1..4 {
        assert!(largest("pangaea", seed) >= 0.8, "{seed}");
        assert!(largest("archipelago", seed) <= 0.15, "{seed}");
    }
}

#[test]
fn the_controls_do_what_they_say() {
    // A draft is too coarse to show inlets.
    let elevation = |seed: u64, changes: &str| {
        grow("earthlike", seed, &format!("grid.spacing=64mi;{changes}")).layer("elevation").unwrap()
    };
    let high = |layer: &Layer| share(layer, |cell| layer.amounts().unwrap()[cell] > 2000.0);
    let coast = |layer: &Layer| {
        share(layer, |cell| {
            layer.neighbours(cell).any(|other| land(layer)(other) != land(layer)(cell))
        })
    };
    let usual = [1, 2, 3].map(|seed| (seed, elevation(seed, "")));
    let ratio = |changes: &str, measure: &dyn Fn(&Layer) -> f64| {
        median(
            usual.iter().map(|(seed, usual)| measure(&elevation(*seed, changes)) / measure(usual)),
        )
    };
    assert!((ratio("hypsometry.mountains=2", &high) - 2.0).abs() < 0.2);
    assert!(ratio("uplift.ragged=3", &coast) > 1.2);
    assert!(ratio("uplift.ragged=0", &coast) < 0.95);
}

/// Two continents may happen to touch, so this takes the median of some worlds.
#[test]
fn continents_have_the_number_and_the_spread_asked_for() {
    let count_and_spread = |changes: &str| {
        let worlds = [1, 2, 3, 4, 5].map(|seed| {
            let mut world = grow("draft", seed, &format!("plates.fragments=0;{changes}"));
            let crust = world.layer("plates.crust").unwrap();
            let mut all = pieces(&crust, |cell| crust.amounts().unwrap()[cell] > 0.5);
            all.retain(|piece| piece.1 && piece.0 > 2e6);
            (all.len(), all[0].0 / all[all.len() - 1].0)
        });
        (median(worlds.map(|world| world.0)), median(worlds.map(|world| world.1)))
    };
    let even = count_and_spread("plates.continents=4;plates.size_spread=1");
    assert!(even.0 == 4 && even.1 < 1.3, "{even:?}");
    let uneven = count_and_spread("plates.continents=3;plates.size_spread=9");
    assert!(uneven.0 == 3 && (uneven.1 - 9.0).abs() < 1.5, "{uneven:?}");
}

/// No slope between hexes this wide is near the true angle of repose, so the stage scales it.
#[test]
fn thermal_changes_a_globe() {
    let deepest =
        |seed| range(grow("draft", seed, "").layer("scree").unwrap().amounts().unwrap()).1;
    assert!(median((1..4).map(deepest)) > 100.0);
}

/// The second difference across cells on a line is as large there as on any other ground.
#[test]
fn no_crease_runs_along_the_seams() {
    let (mut on_seams, mut elsewhere) = (Vec::new(), Vec::new());
    for seed in 1..5 {
        let layer = grow("draft", seed, "").layer("elevation").unwrap();
        let (heights, n) = (layer.amounts().unwrap(), (layer.cells() / 10).isqrt());
        for cell in 0..10 * n * n {
            let bend = layer
                .neighbours(cell)
                .map(|other| heights[other] - heights[cell])
                .sum::<f32>()
                .abs();
            let (row, column) = (cell / n % n, cell % n);
            if row == 0 || column == 0 || row == column { &mut on_seams } else { &mut elsewhere }
                .push(bend);
        }
    }
    let [on_seams, elsewhere] =
        [on_seams, elsewhere].map(|bends| bends.iter().sum::<f32>() / bends.len() as f32);
    assert!((on_seams / elsewhere - 1.0).abs() < 0.1, "{on_seams} against {elsewhere}");
}

#[test]
fn a_narrow_strip_has_a_climate_and_no_peak_is_colder_than_absolute_zero() {
    let coldest = |mut world: hexterra::World| {
        range(world.layer("temperature").unwrap().amounts().unwrap()).0
    };
    let strip = "grid = { shape = 'flat', columns = 3, rows = 1000, spacing = '100 m' }\n\
        step = [{ stage = 'plasma' }, { stage = 'climate' }]";
    let sandbox = Sandbox::new();
    sandbox.write("strip.toml", strip);
    let strip = hexterra::Pipeline::open(sandbox.path("strip.toml")).unwrap().run().unwrap();
    assert!((-40.0..20.0).contains(&coldest(strip)));
    let peak = "grid.spacing=400km;hypsometry.peak=100km;climate.mean_temperature=-60";
    assert!((-230.0..-100.0).contains(&coldest(grow("earthlike", 1, peak))));
}
