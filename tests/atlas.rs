//! Features, places, roads and their names.

use std::collections::{BTreeMap, BTreeSet};

use hexterra_atlas::{Colouring, Design, Style, Subject, compose};
use hexterra_closeup::{Chart, Frame};
use hexterra_geography::{FEATURES, PLACES, ROADS};
use hexterra_grid::{Bounds, DVec2, GridSpec};
use hexterra_kernels::regions::flooded;
use hexterra_page::{Page, Paper, Rect};
use hexterra_render::Projection;
use hexterra_stage::{Geometry, Table};
use hexterra_terrain::ELEVATION;
use hexterra_water::{DRAINAGE_AREA, LAKE_DEPTH};
use serde_json::Value;

use crate::alone::Alone;
use crate::sandbox::{Row, Sandbox};

const COARSE: &str = "--set grid.spacing=200km";

fn settled(seed: u64) -> Alone {
    let ground = ["poisson", "plates", "uplift", "hypsometry", "stream-power", "rescale"];
    let rest = ["climate", "drainage", "biomes", "features", "places", "names"];
    let world = Alone::new(GridSpec::globe(4e6, 6e4), seed);
    ground.into_iter().chain(rest).fold(world, |world, stage| world.run(stage, &[]))
}

fn of_kind<'a>(table: &'a Table, kind: &'a str) -> impl Iterator<Item = usize> + 'a {
    (0..table.rows.len()).filter(move |&id| table.text(id, "kind") == Some(kind))
}

fn properties(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(&sandbox.text(file)).unwrap();
    all["features"].as_array().unwrap().iter().map(|one| one["properties"].clone()).collect()
}

#[test]
fn places_are_dry_and_by_water_and_roads_join_them_over_land() {
    for world in [1, 2].map(settled) {
        let (grid, heights) = (&world.grid, world.get(&ELEVATION));
        let (places, roads) = (world.get(&PLACES), world.get(&ROADS));
        let hex = |id: usize| places.whole(id, "hex").unwrap() as usize;
        let is_wet = |cell: usize| heights[cell] <= 0.0 || world.get(&LAKE_DEPTH)[cell] > 0.0;
        assert!(places.rows.len() > 500 && (0..places.rows.len()).all(|id| !is_wet(hex(id))));
        let has_water = |&id: &usize| {
            grid.neighbours(hex(id)).any(is_wet)
                || 1e6 * world.get(&DRAINAGE_AREA)[hex(id)] >= 12.0 * grid.area(hex(id))
        };
        assert!((0..100).filter(has_water).count() >= 70);

        let mut networks = Vec::from_iter(0..places.rows.len());
        for id in ["highway", "road", "track"].into_iter().flat_map(|kind| of_kind(roads, kind)) {
            let Some(Geometry::Line(line)) = &roads.rows[id].geometry else { panic!("no line") };
            let under = |&place: &DVec2| grid.locate(grid.surface().point_at(place)).nearest();
            let cells = Vec::from_iter(line.iter().map(under));
            let ends = ["from", "to"].map(|end| roads.whole(id, end).unwrap() as usize);
            assert_eq!([cells[0], cells[cells.len() - 1]], ends.map(hex));
            assert!(
                cells
                    .windows(2)
                    .all(|two| heights[two[1]] > 0.0 && grid.ring(two[0]).contains(&two[1]))
            );
            let [kept, joined] = ends.map(|end| networks[end]);
            networks.iter_mut().filter(|one| **one == joined).for_each(|one| *one = kept);
        }
        let landmasses = flooded(grid, &grid.map(|cell| heights[cell] > 0.0)).piece;
        let mut served = BTreeMap::new();
        for id in of_kind(places, "city").chain(of_kind(places, "town")) {
            assert_eq!(*served.entry(landmasses[hex(id)]).or_insert(networks[id]), networks[id]);
        }
        assert!(of_kind(roads, "sea lane").count() > 2);

        for table in [places, world.get(&FEATURES)] {
            let named = |id: usize| (table.text(id, "kind"), table.text(id, "name").unwrap());
            assert_eq!(
                BTreeSet::from_iter((0..table.rows.len()).map(named)).len(),
                table.rows.len()
            );
        }
    }
}

#[test]
fn no_label_overlaps_another_or_leaves_the_page() {
    let world = settled(3);
    let layers = world.layers(&hexterra::internal::CATALOGUE.layers());
    let surface = world.grid.surface();
    let Some(Geometry::Point(city)) = world.get(&PLACES).rows[0].geometry else {
        panic!("no city")
    };
    let whole = Frame { chart: Chart::of(surface), bounds: surface.bounds(), size: [400, 200] };
    let bounds = Bounds { west: -1.5e6, south: -1.5e6, east: 1.5e6, north: 1.5e6 };
    let window = Frame { chart: Chart::about(surface, city), bounds, size: [300, 300] };
    for (frame, projection, paper) in [
        (whole, None, Paper::A3),
        (whole, Some(Projection::EqualEarth(city)), Paper::A2),
        (window, None, Paper::Letter),
    ] {
        let subject =
            Subject { grid: &world.grid, layers: &layers, frame, projection, landscape: None };
        let title = Some("A long title ".repeat(12));
        let design = Design {
            style: Style::Modern,
            colouring: Colouring::Political,
            paper,
            title,
            has_legend: true,
        };
        let page = compose(&subject, &design).unwrap();
        assert!(page.texts().count() > 80);
        assert_legible(&page);
    }
}

pub fn assert_legible(page: &Page) {
    let whole = Rect { least: DVec2::ZERO, most: page.size };
    let labels = Vec::from_iter(page.texts().map(|text| (text.words(), text.boxes())));
    for (index, (name, boxes)) in labels.iter().enumerate() {
        for &rect in boxes {
            assert!(whole.holds(rect.least) && whole.holds(rect.most), "{name}");
            let under =
                labels[..index].iter().find(|other| other.1.iter().any(|&it| it.overlaps(rect)));
            assert!(under.is_none(), "{name} is over {}", under.unwrap().0);
        }
    }
}

#[test]
fn a_stroke_on_one_continent_leaves_the_others_names_and_places() {
    let sandbox = Sandbox::new();
    let world = |strokes: &str| {
        sandbox.write(
            "world.toml",
            format!(
                "extends = 'atlas'\n[set]\ngrid.spacing = '120 km'\nedit.strokes = [{strokes}]"
            ),
        );
        ["places", "features", "land_or_sea"].map(|layer| {
            sandbox.hexterra(&format!("export world.toml table.csv --layer {layer}"));
            sandbox.rows("table.csv")
        })
    };
    let [places, features, hexes] = world("");
    let landmass = |row: &Row| &hexes[row["hex"].parse::<usize>().unwrap()];
    let [lon, lat] = ["lon", "lat"].map(|axis| &places[0][axis]);
    let after = world(&format!(
        "{{ tool = 'raise', points = [{lon}, {lat}], width = '400 km', height = '900 m' }}"
    ));
    let said = |row: &Row| ["name", "hex"].map(|column| row[column].clone());
    assert!(places.iter().map(said).ne(after[0].iter().map(said)));
    let kept = BTreeSet::from_iter(after[0].iter().chain(&after[1]).map(said));
    let is_elsewhere = |row: &&Row| {
        landmass(row)["land_or_sea"] != landmass(&places[0])["land_or_sea"]
            && landmass(row)["elevation_m"].parse::<f32>().unwrap() > 0.0
    };
    let elsewhere = Vec::from_iter(places.iter().chain(&features).filter(is_elsewhere).map(said));
    assert!(elsewhere.len() > 1000);
    assert_eq!(Vec::from_iter(elsewhere.iter().filter(|one| !kept.contains(*one))), [&[""; 2]; 0]);
}

#[test]
fn a_made_up_map_has_the_features_that_it_was_given() {
    // In kilometres: two seas with a strait between, and two cones on a ridge to the north.
    let height = |metres: DVec2| {
        let place = metres / 1e3;
        let from = |x: f64, y: f64| place.distance(DVec2::new(x, y));
        let is_strait = place.x.abs() < 500.0 && (place.y + 300.0).abs() < 18.0;
        let cones = (4000.0 - 25.0 * from(-100.0, 500.0)).max(3500.0 - 25.0 * from(100.0, 500.0));
        let is_sea = is_strait || from(-500.0, -300.0).min(from(500.0, -300.0)) < 350.0;
        if is_sea { -500.0 } else { cones.max(50.0) }
    };
    let world = Alone::shaped(GridSpec::flat(140, 130, 15e3), height).run("features", &[]);
    let features = world.get(&FEATURES);
    let figures = |kind, column| {
        Vec::from_iter(of_kind(features, kind).map(|id| features.real(id, column).unwrap()))
    };
    let near = |found: Vec<f32>, wanted: &[f32]| {
        let is_near = |(found, wanted): (&f32, &f32)| (found / wanted - 1.0).abs() < 0.15;
        assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(is_near), "{found:?}");
    };
    near(figures("sea", "area"), &[390_000.0; 2]);
    near(figures("strait", "height"), &[-500.0]);
    near(figures("peak", "height"), &[4000.0, 3500.0]);
    near(figures("pass", "height"), &[1250.0]);
}

#[test]
fn the_users_names_stay_text_rerun_nothing_else_and_are_saved() {
    const ODD: &str = "</text>&\"=1+1";
    let sandbox = Sandbox::new();
    let pin = "places.pins = [{ name = '=Москва', at = [10, 20], population = 9000000 }]";
    sandbox
        .write("world.toml", format!("extends = 'atlas'\n[set]\ngrid.spacing = '200 km'\n{pin}\n"));
    sandbox.hexterra("run world.toml");
    let before = properties(&sandbox, "out/places.geojson");
    assert_eq!((&before[0]["name"], &before[0]["kind"]), (&"=Москва".into(), &"city".into()));

    let old = before[1]["name"].as_str().unwrap().to_uppercase();
    let rename = format!("names.renames = [{{ from = '{old}', to = '{ODD}', kind = 'City' }}]");
    sandbox.write("world.toml", sandbox.text("world.toml") + &rename);
    let steps = sandbox.computed("run world.toml");
    assert_eq!(Vec::from_iter(steps.iter().filter(|step| !step.contains('.'))), ["names"]);
    let after = properties(&sandbox, "out/places.geojson");
    assert!(after[1]["name"] == ODD && after[2..] == before[2..]);

    sandbox.hexterra("export world.toml world.hexworld");
    for layer in ["places", "features", "roads"] {
        sandbox.hexterra(&format!("export world.hexworld kept.geojson --layer {layer}"));
        assert!(sandbox.read("kept.geojson") == sandbox.read(&format!("out/{layer}.geojson")));
    }
    sandbox.hexterra("export world.hexworld places.csv --layer places");
    assert!(sandbox.text("places.csv").contains("0,'=Москва,city,9000000"));
    sandbox.hexterra("export world.hexworld names.csv --layer gazetteer");
    let listed = sandbox.rows("names.csv");
    assert_eq!(
        listed.iter().filter(|row| row["kind"] == "city").count(),
        after.iter().filter(|place| place["kind"] == "city").count()
    );
    assert!([ODD, "'=Москва"].iter().all(|name| listed.iter().any(|row| row["name"] == *name)));
    sandbox.hexterra("export world.hexworld names.md");
    assert!(sandbox.text("names.md").contains(r#"| \<\/text\>\&\"\=1\+1 |"#));

    // What a base has made is not made again, and so keeps its names.
    for base in ["world.hexworld", "world.toml"] {
        sandbox.hexterra(&format!("export atlas again.geojson --layer places --from {base}"));
        assert!(properties(&sandbox, "again.geojson") == after);
    }
    let again = "--from world.hexworld --set names.renames=[{from='=москва',to='Tver'}]";
    sandbox.hexterra(&format!("export atlas again.geojson --layer places {again}"));
    let renamed = properties(&sandbox, "again.geojson");
    assert!(renamed[0]["name"] == "Tver" && renamed[1..] == after[1..]);
}

#[test]
fn a_word_list_names_its_culture_however_it_is_typed() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("export atlas places.csv --layer places {COARSE}"));
    let first = sandbox.text("places.csv").lines().nth(1).unwrap().to_owned();
    let at = first.splitn(7, ',').last().unwrap();
    let named = |words: &str| {
        let culture = format!("names.cultures = [{{ at = [{at}], words = {words} }}]");
        sandbox.write("world.toml", format!("extends = 'atlas'\n[set]\n{culture}"));
        sandbox.hexterra(&format!("export world.toml places.geojson --layer places {COARSE}"));
        properties(&sandbox, "places.geojson")
    };
    let listed = named("['Αθήνα', 'Σπάρτη', 'Θήβα', 'Πάτρα', 'Λάρισα']");
    let is_greek = |place: &&Value| !place["name"].as_str().unwrap().is_ascii();
    assert!(
        is_greek(&&listed[0])
            && (3..listed.len() / 4).contains(&listed.iter().filter(is_greek).count())
    );
    for typed in
        ["'Αθήνα Σπάρτη  Θήβα Πάτρα Λάρισα'", "'''\nΑθήνα\r\n\r\nΣπάρτη; Θήβα,Πάτρα\nΛάρισα,\n'''"]
    {
        assert!(named(typed) == listed, "{typed}");
    }
}

#[test]
fn a_pin_off_the_map_or_a_wrong_kind_is_refused() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("places.pins = [{ name = 'A', at = [10, 120] }]", "off the map"),
        ("places.pins = [{ name = ' ', at = [10, 20] }]", "no name"),
        ("names.renames = [{ from = 'A', to = 'B', kind = 'rivr' }]", "`river`"),
        ("names.cultures = [{ at = [0, 0], words = 'Rome' }]", "too few words"),
    ] {
        sandbox.write("world.toml", format!("extends = 'atlas'\n[set]\n{line}"));
        let said = sandbox.attempt(&format!("run world.toml {COARSE}")).stderr;
        assert!(said.contains("error") && said.contains(words), "{said}");
    }
}
