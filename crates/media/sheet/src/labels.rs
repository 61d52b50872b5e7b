//! The hexes' numbers, and the names that find room between those.

use std::collections::BTreeMap;

use hexterra_geography::{COVER, FEATURES, FeatureKind, LAND_OR_SEA, PlaceKind, UPLAND};
use hexterra_grid::{DVec2, NONE};
use hexterra_kernels::sort;
use hexterra_page::{Face, Group, Pen, Rect, Room, Text};

use crate::lines::SHORTEST_STREAM;
use crate::sheet::{HEX, Sheet};
use crate::symbols::INK;

const WATER: u32 = 0x1b5590;
const UPLAND_INK: u32 = 0x4a2810;
/// In hexes: how far above its centre a hex's number is, and the box of a place's symbol below that.
const NUMBER: f64 = 0.3;
const SYMBOL: Rect = Rect { least: DVec2::new(-0.2, -0.12), most: DVec2::new(0.2, 0.18) };
/// In points, round a name.
const GAP: f64 = 0.25;
/// A name is tried at so many heights each way, so many hexes apart.
const NUDGES: (u32, f64) = (11, 0.02);
/// The land hexes to each named summit, and the fewest that a named area has.
const HEXES_PER_SUMMIT: usize = 70;
const SMALLEST_AREA: usize = 10;

struct Labeller {
    room: Room,
    names: Group,
}

/// `seats` are the hexes that have a place's symbol.
pub fn write(sheet: &Sheet<'_>, seats: &BTreeMap<usize, PlaceKind>) -> [Group; 2] {
    let hexes = 0..sheet.board.grid.cells();
    let mut room = Room::new(Rect { least: DVec2::ZERO, most: sheet.board.extent() * HEX });
    let mut numbers = Group::named("numbers");
    for hex in hexes.clone() {
        let text = Pen::new(Face::Roman, 4.4, INK)
            .level(&sheet.board.number(hex), sheet.centre(hex) - DVec2::Y * NUMBER * HEX);
        room.take(&text.boxes(), 0.0);
        numbers.texts.push(text);
    }
    for at in seats.keys().map(|&hex| sheet.centre(hex)) {
        room.take(&[Rect { least: at + SYMBOL.least * HEX, most: at + SYMBOL.most * HEX }], 0.0);
    }
    let mut labeller = Labeller { room, names: Group::named("names") };
    for place in &sheet.places {
        let pen = match place.kind {
            PlaceKind::City | PlaceKind::Town => Pen::new(Face::Bold, 6.6, INK),
            _ => Pen::new(Face::Roman, 6.6, INK),
        };
        let name = place.name.unwrap_or_default();
        let name = if place.kind == PlaceKind::City { name.to_uppercase() } else { name.into() };
        let aside = pen.width(&name) / 2.0 + 0.36 * HEX;
        let spots = [[0.0, 0.34 * HEX], [aside, 0.0], [-aside, 0.0], [0.0, -0.55 * HEX]];
        labeller.write(
            &name,
            pen,
            spots.map(|spot| sheet.centre(place.hexes[0]) + DVec2::from(spot)),
        );
    }
    let waters = sheet
        .features
        .iter()
        .filter(|one| one.kind == FeatureKind::River || one.hexes.len() >= SHORTEST_STREAM);
    for river in waters {
        let pen = Pen { tracking: 0.05, ..Pen::new(Face::Italic, 6.6, WATER) };
        let name = river.name.unwrap_or_default();
        let name =
            if river.kind == FeatureKind::River { format!("R. {name}") } else { name.into() };
        let mut along = Vec::from_iter(
            river
                .hexes
                .iter()
                .enumerate()
                .filter(|hex| !sheet.is_water(*hex.1) && sheet.is_known[*hex.1]),
        );
        sort::by(&mut along, |hex| hex.0.abs_diff(3 * river.hexes.len() / 5) as f64);
        labeller.write(
            &name,
            pen,
            along.iter().map(|hex| sheet.centre(*hex.1) + DVec2::Y * 0.2 * HEX),
        );
    }
    labeller.areas(sheet);
    let mut wanted = hexes.filter(|&hex| !sheet.is_water(hex)).count() / HEXES_PER_SUMMIT;
    for summit in sheet
        .features
        .iter()
        .filter(|one| matches!(one.kind, FeatureKind::Peak | FeatureKind::Pass | FeatureKind::Hill))
    {
        let spot = sheet.centre(summit.hexes[0]) + DVec2::Y * 0.34 * HEX;
        if wanted > 0
            && labeller.write(
                summit.name.unwrap_or_default(),
                Pen::new(Face::Italic, 6.0, UPLAND_INK),
                [spot],
            )
        {
            wanted -= 1;
        }
    }
    [numbers, labeller.names]
}

impl Labeller {
    /// At or a little above or below the first of `spots` that has room.
    fn write(&mut self, name: &str, pen: Pen, spots: impl IntoIterator<Item = DVec2>) -> bool {
        let nudges = (0..NUDGES.0).flat_map(|step| {
            [1.0, -1.0].map(|way| DVec2::Y * way * f64::from(step) * NUDGES.1 * HEX)
        });
        let mut texts = spots
            .into_iter()
            .flat_map(|spot| nudges.clone().map(move |nudge| pen.level(name, spot + nudge)));
        let text = texts.find(|text| self.room.take(&text.boxes(), GAP));
        text.map(|text| self.names.texts.push(Text { has_halo: true, ..text })).is_some()
    }

    /// Seas, ranges, forests and the like, each as near to its middle as there is room.
    fn areas(&mut self, sheet: &Sheet<'_>) {
        let Some(table) = FEATURES.among(sheet.layers) else { return };
        let mut areas: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for ids in
            [&LAND_OR_SEA, &UPLAND, &COVER].into_iter().filter_map(|port| port.among(sheet.layers))
        {
            for (hex, &cell) in
                sheet.board.cells.iter().enumerate().filter(|hex| ids[*hex.1] != NONE)
            {
                areas.entry(ids[cell]).or_default().push(hex);
            }
        }
        for (id, mut hexes) in areas.into_iter().filter(|area| area.1.len() >= SMALLEST_AREA) {
            let Some((name, kind)) =
                table.text(id as usize, "name").zip(table.text(id as usize, "kind"))
            else {
                continue;
            };
            let middle =
                hexes.iter().map(|&hex| sheet.centre(hex)).sum::<DVec2>() / hexes.len() as f64;
            sort::by(&mut hexes, |&hex| sheet.centre(hex).distance(middle));
            let pen = Pen {
                tracking: 0.3,
                ..Pen::new(
                    Face::Italic,
                    6.6,
                    if sheet.is_water(hexes[0]) { WATER } else { UPLAND_INK },
                )
            };
            // A continent's name would seem to be that of the country round it.
            let spots = hexes.iter().filter(|_| kind != FeatureKind::Continent.word());
            self.write(
                &name.to_uppercase(),
                pen,
                spots.map(|&hex| sheet.centre(hex) + DVec2::Y * 0.2 * HEX),
            );
        }
    }
}
