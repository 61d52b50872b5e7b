//! What stands round the map: its frame, title, legend and scale.

use hexterra_geography::{PlaceKind, RoadKind};
use hexterra_grid::DVec2;

use crate::design::Design;
use crate::lens::Lens;
use crate::lettering::{Face, Pen};
use crate::lines::{place_symbol, road};
use crate::page::{Figure, Page};
use crate::room::Rect;

/// In points: at the sides, above the map, and below it.
const MARGINS: [f64; 3] = [40.0, 64.0, 76.0];
/// In points: the width of an entry in the legend, and the most of the scale bar.
const ENTRY: f64 = 56.0;
const LONGEST_BAR: f64 = 150.0;

pub fn room_for_map(page: DVec2) -> Rect {
    let [side, top, bottom] = MARGINS;
    Rect { least: DVec2::new(side, top), most: page - DVec2::new(side, bottom) }
}

pub fn add(page: &mut Page, lens: &Lens, design: &Design) {
    let inks = design.inks();
    let map = lens.map;
    if lens.projection.is_none() {
        page.figures.push(Figure::line(map.outline(), inks.text, 0.7));
    }
    if let Some(title) = &design.title {
        let pen = Pen { tracking: 0.12, ..Pen::new(Face::Roman, 24.0, inks.text) };
        let size = pen.size * (room_for_map(page.size).size().x / pen.width(title)).min(1.0);
        page.texts.push(Pen { size, ..pen }.level(title, map.centre().with_y(map.least.y - 26.0)));
    }
    let pen = Pen::new(Face::Roman, 7.0, inks.text);
    scale_bar(page, lens, pen, map.centre().with_y(map.most.y + 26.0));
    if !design.has_legend {
        return;
    }
    let count = PlaceKind::ALL.len() + RoadKind::ALL.len() + 2;
    let at = |index: usize| {
        DVec2::new(
            map.centre().x + ENTRY * (index as f64 - count as f64 / 2.0) + 10.0,
            map.most.y + 54.0,
        )
    };
    let sample = |index: usize| vec![at(index) - DVec2::X * 8.0, at(index) + DVec2::X * 3.0];
    let places = PlaceKind::ALL
        .iter()
        .zip(0..)
        .map(|(&kind, index)| (kind.word(), place_symbol(kind, at(index), inks)));
    let roads = RoadKind::ALL
        .iter()
        .zip(PlaceKind::ALL.len()..)
        .map(|(&kind, index)| (kind.word(), road(kind, sample(index), inks)));
    let heights = [
        ("pass", Figure::regular(at(count - 2), 1.6, 4, [inks.upland, inks.paper])),
        ("peak, m", Figure::regular(at(count - 1), 2.0, 3, [inks.upland; 2])),
    ];
    for (index, (words, figure)) in places.chain(roads).chain(heights).enumerate() {
        page.figures.push(figure);
        page.texts.push(pen.level(words, at(index) + DVec2::X * (7.0 + pen.width(words) / 2.0)));
    }
}

fn scale_bar(page: &mut Page, lens: &Lens, pen: Pen, middle: DVec2) {
    let most = LONGEST_BAR * lens.scale();
    let power = libm::pow(10.0, libm::log10(most).floor());
    let metres = [5.0, 2.0, 1.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&metres| metres <= most)
        .unwrap_or(power);
    let length = metres / lens.scale();
    for part in 0..4 {
        let centre = middle + DVec2::X * length * (f64::from(part) - 1.5) / 4.0;
        let outline = Rect::about(centre, DVec2::new(length / 8.0, 1.3)).outline();
        let fill = Some(if part % 2 == 0 { pen.ink } else { page.paper });
        page.figures.push(Figure { fill, ..Figure::line(outline, pen.ink, 0.4) });
    }
    let words = match metres >= 1e3 {
        true => format!("{:.0} km", metres / 1e3),
        false => format!("{} m", metres as f32),
    };
    page.texts
        .push(pen.level(&format!("{words}, at the middle of the map"), middle + DVec2::Y * 10.0));
}
