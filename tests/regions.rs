//! A region is true to its parent.

use std::collections::BTreeMap;

use hexterra::Layer;
use hexterra_grid::range;

use crate::sandbox::{Sandbox, greatest, grow, share};

const PARENT: &str =
    "grid.spacing=100km;region.spacing=12km;region.width=1600km;region.height=1300km";

/// The longitude and latitude of a place on an azimuthal equidistant map of Earth.
fn unproject([x, y]: [f64; 2], centre: [f64; 2]) -> [f64; 2] {
    let (arc, bearing, lat) =
        (libm::hypot(x, y) / 6.371e6, libm::atan2(x, y), centre[1].to_radians());
    let (out, north) = (libm::cos(arc), libm::sin(arc) * libm::cos(bearing));
    let (along, up) = (
        out * libm::cos(lat) - north * libm::sin(lat),
        out * libm::sin(lat) + north * libm::cos(lat),
    );
    [
        centre[0] + libm::atan2(libm::sin(arc) * libm::sin(bearing), along).to_degrees(),
        libm::asin(up).to_degrees(),
    ]
}

#[test]
fn a_region_averages_to_its_parent_and_keeps_its_coast_and_rivers() {
    let areas = grow("earthlike", 1, "grid.spacing=100km").layer("drainage_area").unwrap();
    let [lon, lat] = areas.position(greatest(&areas));
    // The mouth of the largest river: where it lies, across 180 degrees, and at a pole.
    for (turn, centre) in [
        (String::new(), [lon, lat]),
        (format!("grid.rotate_east={}deg", 180.0 - lon), [180.0, lat]),
        (format!("grid.rotate_east={}deg;grid.rotate_north={}deg", -lon, 90.0 - lat), [0.0, 90.0]),
    ] {
        let mut world = grow(
            "region",
            1,
            &format!("{PARENT};{turn};region.lon={}deg;region.lat={}deg", centre[0], centre[1]),
        );
        let [fine, flow, inflow, parent, parent_flow, receivers] = [
            "elevation",
            "discharge",
            "inflow",
            "drainage.elevation",
            "rivers.discharge",
            "rivers.receiver",
        ]
        .map(|name| world.layer(name).unwrap());
        let value = |layer: &Layer, cell: usize| layer.amounts().unwrap()[cell];
        let mut within: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        (0..fine.cells()).for_each(|cell| {
            within
                .entry(parent.cell_at(unproject(fine.position(cell), centre)))
                .or_default()
                .push(cell)
        });
        within.retain(|_, cells| cells.iter().all(|&cell| fine.neighbours(cell).count() == 6));

        let (lowest, highest) = range(fine.amounts().unwrap());
        assert!(within.len() > 150 && lowest < 0.0 && highest > 0.0);
        for (&hex, cells) in &within {
            let mean =
                cells.iter().map(|&cell| value(&fine, cell)).sum::<f32>() / cells.len() as f32;
            assert!(
                (mean - value(&parent, hex)).abs() < 0.02 * (highest - lowest),
                "{mean} in {}",
                value(&parent, hex)
            );
            let agreeing = cells
                .iter()
                .filter(|&&cell| (value(&fine, cell) > 0.0) == (value(&parent, hex) > 0.0));
            assert!(3 * agreeing.count() > cells.len());
        }

        // The largest river that comes from outside carries as much well within the window.
        let entering = range(inflow.amounts().unwrap()).1;
        let source = (0..parent.cells()).find(|&hex| value(&parent_flow, hex) == entering).unwrap();
        let downstream = std::iter::successors(Some(source), |&hex| {
            Some(receivers.labels().unwrap()[hex] as usize).filter(|&to| to < parent.cells())
        });
        let carried = downstream
            .filter_map(|hex| within.get(&hex))
            .take(3)
            .flatten()
            .map(|&cell| value(&flow, cell))
            .fold(0.0, f32::max);
        assert!(entering > 0.0 && carried >= 0.95 * entering, "{carried} of {entering}");
    }
}

#[test]
fn moving_the_window_reruns_nothing_of_the_parent() {
    let sandbox = Sandbox::new();
    let run = "run region --set grid.spacing=310km --set region.spacing=30km";
    sandbox.hexterra(run);
    assert_eq!(
        sandbox.computed(&format!("{run} --set region.lon=10deg"))[..2],
        ["region", "region-drainage"]
    );
}

#[test]
fn without_a_place_a_window_finds_a_coast() {
    for seed in 1..7 {
        let heights = grow("hexcrawl", seed, "grid.spacing=120km").layer("elevation").unwrap();
        let land = share(&heights, |cell| heights.amounts().unwrap()[cell] > 0.0);
        assert!((0.5..0.95).contains(&land), "{seed}: {land}");
    }
}

#[test]
fn the_place_is_told_even_from_the_cache_and_gives_the_same_window() {
    let sandbox = Sandbox::new();
    let export = |more: &str| {
        let said =
            sandbox.hexterra(&format!("export hexcrawl hexes.csv --set grid.spacing=200km {more}"));
        (said.stderr, sandbox.text("hexes.csv"))
    };
    let (note, found) = export("");
    assert_eq!(export("").0, note);
    let [_, lon, _, lat, _] =
        &note.replace(' ', "").split('"').map(String::from).collect::<Vec<_>>()[..]
    else {
        panic!("{note}")
    };
    assert!(
        export(&format!("--set region.lon={lon} --set region.lat={lat}")) == (String::new(), found)
    );
}
