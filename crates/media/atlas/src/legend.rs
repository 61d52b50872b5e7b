//! The legend: a row of the symbols that the map has, and one of its colours.

use std::collections::BTreeSet;

use hexterra_climate_model::NATURAL_COLOURS;
use hexterra_geography::{FeatureKind, PlaceKind, RoadKind};
use hexterra_grid::{DVec2, Vec3};
use hexterra_page::{Face, Figure, Group, Pen, Rect};

use crate::backdrop::Backdrop;
use crate::design::{Colouring, Design, Style};
use crate::furniture::room_for_map;
use crate::lines::{place_symbol, road, summit_symbol};
use crate::tints::{self, colour};

/// In points: how far below the map each row is, half of a sample's width, and the most space after its words.
const ROWS: [f64; 2] = [52.0, 66.0];
const SAMPLE: f64 = 5.5;
const SPACE: f64 = 14.0;
/// In metres: those that have a swatch. The land's cover is shown on the first.
const HEIGHTS: [f32; 4] = [200.0, 1000.0, 2500.0, 5000.0];
const DEPTHS: [f32; 2] = [200.0, 4000.0];

/// Words, and a sample about the origin.
type Entry = (String, Figure);

/// `named` are the kinds that have a label, and `roads` those that are drawn, on a page of this `size`.
pub fn of(
    named: &BTreeSet<&str>,
    roads: &[RoadKind],
    backdrop: &Backdrop<'_>,
    size: DVec2,
    design: &Design,
) -> Group {
    let inks = design.inks();
    let line = || vec![DVec2::NEG_X * SAMPLE, DVec2::X * SAMPLE];
    let places = PlaceKind::ALL.iter().filter(|kind| named.contains(kind.word()));
    let mut symbols = Vec::from_iter(
        places.map(|&kind| (kind.word().into(), place_symbol(kind, DVec2::ZERO, inks))),
    );
    symbols.extend(roads.iter().map(|&kind| (kind.word().into(), road(kind, line(), inks))));
    symbols.push(("river".into(), Figure::line(line(), inks.water, 0.6)));
    for &kind in FeatureKind::ALL.iter().filter(|kind| named.contains(kind.word())) {
        let words =
            format!("{}{}", kind.word(), if kind == FeatureKind::Pass { "" } else { ", m" });
        symbols.extend(summit_symbol(kind, DVec2::ZERO, inks).map(|symbol| (words, symbol)));
    }

    let mut group = Group::named("legend");
    let pen = Pen::new(Face::Roman, 7.0, inks.text);
    let map = backdrop.lens.map;
    for (entries, below) in [symbols, swatches(backdrop, design)].into_iter().zip(ROWS) {
        let width = |entry: &Entry| 2.0 * SAMPLE + 3.0 + pen.width(&entry.0);
        let filled: f64 = entries.iter().map(width).sum();
        let space = ((room_for_map(size).size().x - filled) / entries.len() as f64).min(SPACE);
        let mut at = DVec2::new(
            map.centre().x + SAMPLE - (filled + space * entries.len() as f64) / 2.0,
            map.most.y + below,
        );
        for mut entry in entries {
            group.texts.push(pen.from(&entry.0, at + DVec2::X * (SAMPLE + 3.0)));
            entry.1.points.iter_mut().for_each(|point| *point += at);
            at.x += width(&entry) + space;
            group.figures.push(entry.1);
        }
    }
    group
}

fn swatches(backdrop: &Backdrop<'_>, design: &Design) -> Vec<Entry> {
    let inks = design.inks();
    let swatch = |words: String, tint: Vec3| {
        let fill = tint.to_array().into_iter().fold(0, |all, channel| all << 8 | channel as u32);
        let outline = Rect::about(DVec2::ZERO, DVec2::new(SAMPLE, 3.2)).outline();
        (words, Figure { fill: Some(fill), ..Figure::line(outline, inks.text, 0.2) })
    };
    let land = |height: f32, cover: Option<u32>| {
        tints::land(height, cover.map(colour), colour(inks.paper))
    };
    let mut entries = Vec::new();
    if design.colouring == Colouring::Political {
        entries.push((
            "border of a realm".into(),
            Figure::line(vec![DVec2::NEG_X * SAMPLE, DVec2::X * SAMPLE], inks.realm, 0.7),
        ));
    } else if design.style == Style::Modern && backdrop.has_cover {
        let covers = NATURAL_COLOURS
            .iter()
            .filter(|cover| !["sea", "lake"].iter().any(|water| cover.0.ends_with(water)));
        entries.extend(
            covers.map(|&(name, cover)| swatch(name.into(), land(HEIGHTS[0], Some(cover)))),
        );
    } else if design.style == Style::Modern {
        entries.extend(HEIGHTS.map(|height| swatch(format!("{height} m"), land(height, None))));
    }
    if design.style == Style::Modern {
        entries.extend(DEPTHS.map(|depth| swatch(format!("{depth} m deep"), tints::sea(-depth))));
    }
    entries
}
