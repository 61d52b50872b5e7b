//! A region is true to its parent.

use std::collections::BTreeMap;

use hexterra::Layer;
use hexterra_grid::range;

use crate::ground::{at_most, layer, with_planet};
use crate::raster::root_mean_square;
use crate::sandbox::{Row, Sandbox, greatest, grow};

const PARENT: &str =
    "grid.spacing=100km;region.spacing=12km;region.width=1600km;region.height=1300km";

/// The longitude and latitude of a place on an azimuthal equidistant map of Earth.
pub fn unproject([x, y]: [f64; 2], centre: [f64; 2]) -> [f64; 2] {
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
            assert!(
                3 * agreeing.count() > cells.len(),
                "in {} among {:?}",
                value(&parent, hex),
                Vec::from_iter(parent.neighbours(hex).map(|other| value(&parent, other)))
            );
        }

        // The largest river that comes from outside carries as much well within the window.
        let entering = range(inflow.amounts().unwrap()).1;
        let off = |hex: &usize| (value(&parent_flow, *hex) - entering).abs();
        let is_near = |hex: &usize| {
            parent
                .neighbours(*hex)
                .flat_map(|next| parent.neighbours(next))
                .any(|other| within.contains_key(&other))
        };
        let source =
            (0..parent.cells()).filter(is_near).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap();
        assert!(off(&source) < 0.01 * entering);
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
    let sandbox = Sandbox::new();
    for seed in 1..7 {
        let options = "--layer region.elevation --no-detail --set grid.spacing=120km";
        let heights = sandbox.window("hexcrawl", &format!("{options} --seed {seed}")).values;
        let land =
            heights.iter().filter(|&&height| height > 0.0).count() as f64 / heights.len() as f64;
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

/// The rows of a sheet's key by their hexes' numbers, but for where each drains, which may be off the sheet.
fn key(sandbox: &Sandbox, [lon, lat]: [f64; 2]) -> BTreeMap<String, Row> {
    let place = format!(
        "--set region.lon={lon}deg --set region.lat={lat}deg --set region.lattice_lon=0deg --set region.lattice_lat=0deg"
    );
    sandbox
        .hexterra(&format!("export hexcrawl key.csv --layer key --from turned.hexworld {place}"));
    let row = |mut row: Row| {
        row.remove("drains_to");
        (row["hex"].clone(), row)
    };
    sandbox.rows("key.csv").into_iter().map(row).collect()
}

#[test]
fn neighbouring_sheets_share_their_hexes_and_numbers() {
    let sandbox = with_planet();
    let areas = layer(&sandbox, "drainage_area");
    let [lon, lat] = areas.position(greatest(&areas));
    sandbox.write("planet.toml", crate::ground::PLANET);
    let turn = format!("--set grid.rotate_east={}deg --set grid.rotate_north={}deg", -lon, -lat);
    sandbox.hexterra(&format!("export planet.toml turned.hexworld {turn}"));
    let first = key(&sandbox, [-1.0, -1.0]);
    for place in [[3.3, -1.0], [0.4, 2.9]] {
        let second = key(&sandbox, place);
        let shared = Vec::from_iter(first.iter().filter(|hex| second.contains_key(hex.0)));
        assert!(shared.len() > 300 && shared.iter().any(|hex| hex.1["terrain"] != "sea"));
        for (number, row) in shared {
            // A road or a stream that has only one hex on a sheet is left off it.
            let is_at_an_edge =
                ["east", "west", "north_east", "north_west", "south_east", "south_west"]
                    .iter()
                    .any(|way| {
                        [&first, &second].iter().any(|sheet| !sheet.contains_key(&row[*way]))
                    });
            let may_differ = |column: &str| {
                is_at_an_edge && ["features", "road", "travel_hours"].contains(&column)
            };
            for (column, cell) in row.iter().filter(|cell| !may_differ(cell.0)) {
                assert_eq!(cell, &second[number][column], "{column} of {number}");
            }
        }
    }
}

#[test]
fn a_region_is_the_ground_that_a_window_shows() {
    let sandbox = with_planet();
    let at = at_most(&sandbox, "elevation");
    let (lon, lat) = at["--at ".len()..].split_once(',').unwrap();
    let region = format!(
        "--from planet.hexworld --set region.lon={lon}deg --set region.lat={lat}deg --set region.width=100km --set region.height=100km --set region.spacing=1km"
    );
    sandbox.hexterra(&format!("export region region.hexworld {region}"));
    let window = sandbox.window("planet.hexworld", &format!("{at} --size 60km --pixel 500m"));
    for source in [&format!("region {region}"), "region.hexworld"] {
        assert!(
            window
                .differs_from(&sandbox.window(source, "--at 0,0 --size 60km --pixel 500m"), [0, 0])
                < 0.01
        );
    }
    let hexes = sandbox.window("region.hexworld", "--bounds -30000,-30000,30000,30000 --width 120");
    let differences = hexes.values.iter().zip(&window.values).map(|(hex, pixel)| hex - pixel);
    assert!(root_mean_square(differences) < 0.05 * window.relief());
}

#[test]
fn a_regions_water_never_climbs_or_follows_its_edge() {
    let mut world = grow("region", 2, PARENT);
    let [layer, depths, receivers] =
        ["elevation", "lake_depth", "receiver"].map(|name| world.layer(name).unwrap());
    let level = |cell: usize| layer.amounts().unwrap()[cell] + depths.amounts().unwrap()[cell];
    let next = |cell: usize| {
        Some(receivers.labels().unwrap()[cell] as usize).filter(|&to| to < layer.cells())
    };
    let is_edge = |&cell: &usize| layer.neighbours(cell).count() < 6;
    for cell in (0..layer.cells()).filter(|&cell| level(cell) > 0.0) {
        assert!(next(cell).is_none_or(|to| level(to) <= level(cell) + 1e-3));
        let course = || std::iter::successors(Some(cell), |&cell| next(cell));
        assert!(course().nth(layer.cells()).is_none() && course().take_while(is_edge).count() < 12);
    }
}
