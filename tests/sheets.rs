//! The hex map and its key, for the table.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use hexterra::internal::CATALOGUE;
use hexterra_engine::{Run, Silent};
use hexterra_export::{Export, Job};
use hexterra_formats::image::read_png;
use hexterra_pipeline::Loader;
use hexterra_sheet::{Edition, Sheet, Tops};
use serde_json::Value;

use crate::sandbox::{Row, Sandbox};

const COARSE: &str = "--set grid.spacing=100km";

fn key(sandbox: &Sandbox, source: &str) -> BTreeMap<String, Row> {
    sandbox.hexterra(&format!("export {source} key.csv --layer key"));
    sandbox.rows("key.csv").into_iter().map(|row| (row["hex"].clone(), row)).collect()
}

fn is_water(row: &Row) -> bool {
    ["sea", "lake"].contains(&&*row["terrain"])
}

static SAVED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("export hexcrawl region.hexworld {COARSE}"));
    sandbox.read("region.hexworld")
});

/// It holds `region.hexworld`: the usual sheet of the first seed.
pub fn with_region() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("region.hexworld", &*SAVED);
    sandbox
}

#[test]
fn the_usual_sheet_has_varied_terrain_and_somewhere_to_go() {
    let sandbox = with_region();
    let others = (2..5).map(|seed| format!("hexcrawl --seed {seed} {COARSE}"));
    for source in others.chain(["region.hexworld".into()]) {
        let key = key(&sandbox, &source);
        let land = Vec::from_iter(key.values().filter(|row| !is_water(row)));
        let share = |terrain: &str| {
            land.iter().filter(|row| row["terrain"] == terrain).count() as f64 / land.len() as f64
        };
        assert!(
            land.iter().all(|row| share(&row["terrain"]) <= 0.6) && share("farmland") > 0.0,
            "{source}"
        );
        assert!(land.iter().filter(|row| !row["place"].is_empty()).count() >= 5);
        for row in key.values().filter(|row| is_water(row)) {
            assert!(row["place"].is_empty() && ["", "sea lane"].contains(&&*row["road"]));
        }
        let hours = |road: bool| {
            let mut hills = land
                .iter()
                .filter(|row| row["terrain"].ends_with("hills") && row["road"].is_empty() != road);
            hills.next().map(|row| (&row["terrain"], row["travel_hours"].parse::<f64>().unwrap()))
        };
        assert!(
            hours(true).zip(hours(false)).is_none_or(|(on, off)| on.0 != off.0 || on.1 < off.1)
        );
    }
}

#[test]
fn a_scenes_grid_lies_on_the_hexes_of_its_key_with_either_tops() {
    let sandbox = with_region();
    for (tops, kind, ways) in [
        ("pointy", 3, ["east", "south_east", "south_west", "west", "north_west", "north_east"]),
        ("flat", 5, ["south", "south_east", "north_east", "north", "north_west", "south_west"]),
    ] {
        let key = key(&sandbox, &format!("region.hexworld --tops {tops}"));
        for (number, row) in &key {
            let back =
                |way: usize| key.get(&row[ways[way]]).map(|other| &other[ways[(way + 3) % 6]]);
            assert!((0..6).filter_map(back).all(|own| own == number));
        }
        sandbox.hexterra(&format!("export region.hexworld map.png --layer sheet --tops {tops}"));
        let scene: Value = serde_json::from_str(&sandbox.text("map.png.json")).unwrap();
        let ([width, height], rgb) = read_png(&sandbox.read("map.png")).unwrap();
        assert!(scene["width"] == width && scene["height"] == height && scene["padding"] == 0);
        assert!(
            scene["grid"]["type"] == kind
                && scene["grid"]["distance"] == 6.0
                && scene["background"]["src"] == "map.png"
        );

        // Foundry's centres, for a grid that has a whole hex in its corner.
        let size = scene["grid"]["size"].as_f64().unwrap();
        let centre = |along: usize, across: usize| {
            [
                (along as f64 + 0.5 + 0.5 * (across % 2) as f64) * size,
                (0.75 * across as f64 + 0.5) * size * 2.0 / 3.0_f64.sqrt(),
            ]
        };
        let has = |row: &Row, way: usize| key.contains_key(&row[ways[way]]);
        let corner = key.values().find(|row| (2..6).all(|way| !has(row, way))).unwrap();
        let next_line = |(across, row): &(usize, &Row)| {
            Some((across + 1, key.get(&row[ways[1 + across % 2]])?))
        };
        let mut agreeing = 0;
        for (across, first) in std::iter::successors(Some((0, corner)), next_line) {
            for (along, row) in
                std::iter::successors(Some(first), |row| key.get(&row[ways[0]])).enumerate()
            {
                let [x, y] = centre(along, across);
                let [x, y] = if tops == "flat" { [y, x] } else { [x, y] };
                // Just within each side, the sea's colour shows only in a hex of sea.
                let is_sea = |[east, south]: [f64; 2]| {
                    rgb[3 * ((y + south * size) as usize * width + (x + east * size) as usize)..]
                        [..3]
                        == [0xb5, 0xd6, 0xea]
                };
                let seas = [[0.44, 0.0], [-0.44, 0.0], [0.0, 0.44], [0.0, -0.44]].map(is_sea);
                assert!(row["terrain"] == "sea" || seas == [false; 4], "{}", row["hex"]);
                agreeing += usize::from(seas == [true; 4]);
            }
        }
        let sea = key.values().filter(|row| row["terrain"] == "sea").count();
        assert!(sea > 50 && 10 * agreeing > 8 * sea, "{agreeing} of {sea}");
    }
}

#[test]
fn no_name_on_a_sheet_is_over_a_number_or_another() {
    let sandbox = with_region();
    let draft = Loader::new(CATALOGUE).open(&sandbox.path("region.hexworld"), None).unwrap();
    let run = Run::new(draft.check().unwrap(), None, Arc::new(Silent));
    let Job { grid, layers, .. } =
        Export::to(run.pipeline(), Path::new("map.svg"), &[]).unwrap().job(&run).unwrap();
    for tops in [Tops::Pointy, Tops::Flat] {
        let sheet = Sheet::new(&grid, &layers, Edition { tops, is_for_players: false }).unwrap();
        let page = sheet.page(Some("The Marches"));
        assert!(page.groups.iter().any(|group| group.name == "names" && group.texts.len() > 20));
        crate::atlas::assert_legible(&page);
    }
}

#[test]
fn players_are_told_nothing_false_and_not_everything() {
    let sandbox = with_region();
    let [whole, known] =
        ["", " --players"].map(|more| key(&sandbox, &format!("region.hexworld{more}")));
    let told = Vec::from_iter(known.values().filter(|row| !row["terrain"].is_empty()));
    assert!(told.iter().all(|row| {
        ["terrain", "place"].iter().all(|column| row[*column] == whole[&row["hex"]][*column])
    }));
    assert!(told.iter().any(|row| !is_water(row)) && told.len() < whole.len() - 100);
    sandbox.hexterra("export region.hexworld players.svg --players");
    let secrets = whole
        .values()
        .filter(|row| !row["place"].is_empty() && known[&row["hex"]]["terrain"].is_empty());
    let secrets = BTreeSet::from_iter(secrets.map(|row| format!(">{}<", row["place"])));
    assert!(
        !secrets.is_empty()
            && !secrets.iter().any(|name| sandbox.text("players.svg").contains(name))
    );
}

#[test]
fn a_village_can_be_renamed_and_no_ground_is_made_again() {
    let sandbox = Sandbox::new();
    let before = key(&sandbox, &format!("hexcrawl {COARSE}"));
    let village = before
        .values()
        .find(|row| row["place_kind"] == "village" && !row["place"].contains(';'))
        .unwrap();
    let rename =
        format!("names.renames=[{{from='{}',to='=Oakham',kind='village'}}]", village["place"]);
    let run =
        sandbox.hexterra(&format!("export hexcrawl key.csv --layer key {COARSE} --set {rename}"));
    let ran = run
        .stdout
        .lines()
        .filter(|line| line.contains(" ran: "))
        .filter_map(|line| line.split(' ').next());
    assert_eq!(Vec::from_iter(ran), ["names", "countryside", "key.csv"]);
    assert!(!run.stderr.contains("names:"));
    let renamed = Vec::from_iter(
        sandbox.rows("key.csv").into_iter().filter(|row| *row != before[&row["hex"]]),
    );
    assert!(
        renamed.len() == 1
            && renamed[0]["hex"] == village["hex"]
            && renamed[0]["place"] == "'=Oakham"
    );
}
