//! The key to a sheet: a row for each numbered hex.

use std::io::{self, Write};
use std::iter::successors;

use hexterra_formats::spreadsheet::{as_text, cell_of};
use hexterra_geography::{
    COVER, FEATURES, LAND_OR_SEA, PlaceKind, REALM, REALMS, RoadKind, UPLAND,
};
use hexterra_stage::{Field, Layer};
use hexterra_water::RECEIVER;

use crate::sheet::{Sheet, Thing};
use crate::{KEYED_LAYERS, NEEDED_LAYERS, travel};

const HEADINGS: [&str; 7] =
    ["place", "place_kind", "population", "features", "realm", "road", "travel_hours"];
/// Water is followed through at most this many of the world's cells to the next hex.
const LONGEST_RUN: usize = 4;

/// What is in one hex.
#[derive(Default)]
struct Contents<'a> {
    places: Vec<&'a Thing<'a, PlaceKind>>,
    features: Vec<&'a str>,
    road: Option<RoadKind>,
}

/// In the order of the hexes' numbers.
pub fn write_key(out: &mut dyn Write, sheet: &Sheet<'_>) -> io::Result<()> {
    let Sheet { board, layers, .. } = sheet;
    let is_receiver = |layer: &Layer| layer.info.name == RECEIVER.name();
    let heading = |layer: &Layer| match is_receiver(layer) {
        true => "drains_to".into(),
        false => as_text(&layer.info.column().heading()),
    };
    let shown = || NEEDED_LAYERS.iter().chain(&KEYED_LAYERS).filter_map(|name| layers.named(name));
    let further = HEADINGS.into_iter().chain(board.directions()).map(String::from);
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["hex".into()].into_iter().chain(shown().map(heading)).chain(further))?;

    let ways = sheet.ways();
    let drains_to = |hex: usize, layer: &Layer| {
        let next = |&cell: &usize| match layer.field(cell) {
            Field::Whole(next) => Some(next as usize).filter(|&next| next < sheet.world.cells()),
            _ => None,
        };
        let course = successors(next(&board.cells[hex]), next).take(LONGEST_RUN);
        let mut hexes = course.filter_map(|cell| {
            ways.hex(board.place(sheet.world.surface().to_map(sheet.world.position(cell))))
        });
        hexes.find(|&other| other != hex).map_or(String::new(), |other| board.number(other))
    };
    let mut hexes = Vec::from_iter(contents(sheet).into_iter().enumerate());
    hexes.sort_by_cached_key(|hex| board.number(hex.0));
    for (hex, contents) in hexes {
        let entry = |layer: &Layer| match layer.field(board.cells[hex]) {
            _ if is_receiver(layer) => drains_to(hex, layer),
            Field::Real(real) => (real.round() + 0.0).to_string(),
            other => cell_of(&other),
        };
        let told = shown().map(entry).chain(contents.cells(sheet, hex));
        let told = told.map(|cell| if sheet.is_known[hex] { cell } else { String::new() });
        let neighbours = board.neighbours(hex).map(Option::unwrap_or_default);
        writer.write_record([board.number(hex)].into_iter().chain(told).chain(neighbours))?;
    }
    writer.flush()
}

fn contents<'a>(sheet: &'a Sheet<'_>) -> Vec<Contents<'a>> {
    let mut all = Vec::from_iter(sheet.board.cells.iter().map(|_| Contents::default()));
    sheet.places.iter().for_each(|place| all[place.hexes[0]].places.push(place));
    for feature in &sheet.features {
        feature.hexes.iter().for_each(|&hex| all[hex].features.extend(feature.name));
    }
    for road in &sheet.roads {
        for &hex in &road.hexes {
            all[hex].road = Some(all[hex].road.map_or(road.kind, |known| known.min(road.kind)));
        }
    }
    for ids in
        [&COVER, &UPLAND, &LAND_OR_SEA].into_iter().filter_map(|port| port.among(sheet.layers))
    {
        let name = |cell: usize| FEATURES.among(sheet.layers)?.text(ids[cell] as usize, "name");
        all.iter_mut()
            .zip(&sheet.board.cells)
            .for_each(|(hex, &cell)| hex.features.extend(name(cell)));
    }
    all
}

impl Contents<'_> {
    /// Under [`HEADINGS`].
    fn cells(&self, sheet: &Sheet<'_>, hex: usize) -> [String; 7] {
        let greatest = self.places.first();
        let realms = REALMS.among(sheet.layers).zip(REALM.among(sheet.layers));
        let realm = realms
            .and_then(|(table, ids)| table.text(ids[sheet.board.cells[hex]] as usize, "name"));
        let hours = travel::hours(sheet.world.spacing(), sheet.terrain(hex), self.road);
        [
            as_text(&Vec::from_iter(self.places.iter().filter_map(|place| place.name)).join("; ")),
            greatest.map_or("", |place| place.kind.word()).into(),
            greatest
                .and_then(|place| place.figure)
                .map_or(String::new(), |people| people.to_string()),
            as_text(&self.features.join("; ")),
            as_text(realm.unwrap_or_default()),
            self.road.map_or("", RoadKind::word).into(),
            format!("{hours:.0$}", if hours < 1.0 { 2 } else { 1 }),
        ]
    }
}
