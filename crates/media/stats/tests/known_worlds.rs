//! The measures of worlds whose geometry is known.

use hexterra_grid::{DVec2, Grid, GridSpec};
use hexterra_stats::Statistics;

fn measure(height: impl Fn(DVec2) -> f64 + Sync + Send) -> impl Fn(&str) -> f64 {
    let grid = Grid::new(GridSpec::globe(6.371e6, 6e4));
    let heights = grid.map(|cell| height(grid.surface().to_map(grid.position(cell))) as f32);
    let readings =
        Statistics::with_form(&grid, &heights).map(|statistics| statistics.readings).concat();
    move |key| readings.iter().find(|reading| reading.0.key == key).expect("a measure").1
}

#[test]
fn a_cone_on_the_pole() {
    let value = measure(|place| 100.0 * (place.y - 30.0));
    // Above 30 degrees lies a quarter of a sphere, and half of that above 48.6.
    assert!((value("land_percent") - 25.0).abs() < 0.1);
    assert!((value("median_height_m") - 1859.0).abs() < 10.0);
    assert!(value("doming") > 0.999);
    // The chord of 30 degrees.
    assert!((value("plateau_half_width_km") - 3298.0).abs() < 60.0);
    assert!((value("coast_detail") - 1.0).abs() < 0.02);
    // A disc's area is a quarter of pi times its width squared.
    assert!((value("range_elongation") - 0.785).abs() < 0.02);
    assert_eq!(
        ["continents", "islands", "coastal_ranges_percent", "trenches_percent"].map(&value),
        [1.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn a_ring_of_islands_in_a_shallow_sea() {
    let value = measure(|place| {
        (400.0 - 200.0 * DVec2::new(place.x.rem_euclid(30.0) - 15.0, place.y).length()).max(-100.0)
    });
    assert_eq!(
        ["continents", "islands", "shelf_percent", "ridges_percent"].map(&value),
        [0.0, 12.0, 100.0, 100.0]
    );
}

#[test]
fn grain_tells_ridges_along_a_range_from_gullies_across_it() {
    let grain = |axis: usize| {
        let range = |place: DVec2| 4000.0 * (1.0 - place.y.abs() / 8.0).max(0.0);
        let fold = |place: DVec2| (place[axis].rem_euclid(3.0) - 1.5).abs();
        measure(|place| 100.0 + range(place) * (1.0 + 0.4 * fold(place)))("grain")
    };
    assert!(grain(0) < 0.7 && grain(1) > 5.0, "{} {}", grain(0), grain(1));
}

#[test]
fn a_world_without_land_or_without_sea_has_finite_measures() {
    for height in [-10.0, 10.0] {
        let grid = Grid::new(GridSpec::globe(6.371e6, 5e5));
        let [statistics, form] = Statistics::with_form(&grid, &vec![height; grid.cells()]);
        assert!(
            statistics.readings.iter().chain(&form.readings).all(|reading| reading.1.is_finite())
        );
        assert!(statistics.curve.height_exceeded_by(0.5).abs() <= 10.0);
    }
}
