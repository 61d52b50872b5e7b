//! The villages, tracks, hills and streams between the hexes.

use std::collections::{BTreeMap, BTreeSet};

use crate::sandbox::{Row, Sandbox};

/// With the world's greatest city, as longitude and latitude.
fn with_world(seed: u32) -> (Sandbox, [f64; 2]) {
    let sandbox = Sandbox::new();
    sandbox
        .hexterra(&format!("export atlas world.hexworld --set grid.spacing=100km --seed {seed}"));
    sandbox.hexterra("export world.hexworld places.csv --layer places");
    let city = ["lon", "lat"].map(|axis| sandbox.rows("places.csv")[0][axis].parse().unwrap());
    (sandbox, city)
}

fn window([lon, lat]: [f64; 2], reach: f64) -> String {
    format!(
        "--detail --bounds {},{},{},{} --width 600",
        lon - reach,
        lat - reach,
        lon + reach,
        lat + reach
    )
}

#[test]
fn a_closer_window_has_smaller_things_and_any_two_agree() {
    let (sandbox, [lon, lat]) = with_world(1);
    let listed = |middle: [f64; 2], reach: f64, more: &str| {
        sandbox.hexterra(&format!(
            "export world.hexworld names.csv --layer gazetteer {} {more}",
            window(middle, reach)
        ));
        let mut rows = sandbox.rows("names.csv");
        rows.iter_mut().for_each(|row| drop(row.remove("id")));
        rows
    };
    let kinds = |rows: &[Row]| BTreeSet::from_iter(rows.iter().map(|row| row["kind"].clone()));
    let wide = listed([lon, lat], 1.5, "");
    let close = listed([lon + 0.3, lat], 0.6, "");
    assert!(["village", "stream", "city"].iter().all(|kind| kinds(&wide).contains(*kind)));
    assert!(kinds(&close).contains("hamlet") && !kinds(&wide).contains("hamlet"));
    assert!(close == listed([lon + 0.3, lat], 0.6, "--threads 1 --no-cache"));
    let names = BTreeSet::from_iter(close.iter().map(|row| [&row["name"], &row["kind"]]));
    assert_eq!(names.len(), close.len());

    let is_shared = |row: &&Row| {
        let [x, y] = ["lon", "lat"].map(|axis| row[axis].parse::<f64>().unwrap());
        // The middle of a great river is that of the part in view.
        (x - lon - 0.3).abs() < 0.55
            && (y - lat).abs() < 0.55
            && row["area_km2"].parse::<f64>().map_or(true, |km2| km2 < 1500.0)
    };
    let other = listed([lon + 0.1, lat + 0.05], 0.8, "");
    let [wide, close, other] =
        [&wide, &close, &other].map(|rows| BTreeSet::from_iter(rows.iter().filter(is_shared)));
    assert!(wide.len() > 8 && close.len() > 4 * wide.len() && wide.is_subset(&close));
    assert_eq!(close.symmetric_difference(&other).next(), None);
}

#[test]
fn its_places_and_roads_are_on_the_dry_ground_of_its_window() {
    // Its coast has inlets that only the window's ground is fine enough to show.
    let (sandbox, city) = with_world(3);
    let reach = 1.5;
    let [places, roads] = ["places", "roads"].map(|layer| {
        sandbox.hexterra(&format!(
            "export world.hexworld table.csv --layer {layer} {}",
            window(city, reach)
        ));
        sandbox.rows("table.csv")
    });
    let ground = sandbox.window("world.hexworld", &window(city, reach));
    let height = |place: [&str; 2]| {
        let [x, y] = [0, 1].map(|axis| (place[axis].parse::<f64>().unwrap() - city[axis]) / reach);
        let [column, row] = [x, -y].map(|share| (300.0 * (share + 1.0)) as usize);
        (x.abs().max(y.abs()) < 1.0).then(|| ground.values[600 * row + column])
    };
    assert!(ground.values.iter().any(|&height| height < 0.0) && places.len() > 20);
    assert!(places.iter().all(|place| height([&place["lon"], &place["lat"]]).unwrap() > 0.0));

    let at = BTreeMap::from_iter(
        places.iter().map(|place| (&place["id"], format!("{} {}", place["lon"], place["lat"]))),
    );
    let mut heights = Vec::new();
    for road in roads.iter().filter(|road| road["kind"] != "sea lane") {
        let points = Vec::from_iter(
            road["wkt"].trim_matches(|c: char| c != '-' && !c.is_ascii_digit()).split(", "),
        );
        for (end, point) in [("from", points[0]), ("to", points[points.len() - 1])] {
            assert!(at.get(&road[end]).is_none_or(|place| place == point));
        }
        heights.extend(points.iter().filter_map(|point| height(point.split_once(' ')?.into())));
    }
    // The window's ground is finer than that on which they were laid.
    assert!(
        heights.len() > 300
            && heights.iter().filter(|&&height| height <= 0.0).count() < heights.len() / 100
    );
}
