//! What stands round the map: its title, its legend and its scale.

use std::collections::BTreeSet;

use hexterra_closeup::Chart;
use hexterra_geo::{Crs, PLACEMENT};
use hexterra_grid::{DVec2, GridSpec};
use hexterra_page::{Face, Figure, Group, Page, Pen, Rect, rounded};
use hexterra_stage::Layers;

use crate::sheet::{HEX, Sheet};
use crate::symbols::{self, INK, PAPER, WATER};

/// In hexes: one entry of the legend, and the fewest to a row.
const ENTRY: DVec2 = DVec2::new(3.9, 1.25);
const FEWEST: f64 = 5.0;
pub const METRES_PER_MILE: f64 = 1609.344;

/// Returns the box round all that the page then has.
pub fn add(sheet: &Sheet<'_>, page: &mut Page, title: Option<&str>) -> Rect {
    let pen = Pen::new(Face::Roman, 9.5, INK);
    let width = page.size.x.max(FEWEST * ENTRY.x * HEX);
    let across = (width / (ENTRY.x * HEX)) as usize;
    let mut group = Group::named("legend");
    let mut entry = |words: &str| {
        let index = group.texts.len();
        let at = ENTRY * HEX * DVec2::new((index % across) as f64, (index / across) as f64)
            + DVec2::new(0.6 * HEX, page.size.y + 1.1 * HEX);
        group.texts.push(pen.from(words, at + DVec2::X * 0.7 * HEX));
        at
    };
    let known = (0..sheet.board.grid.cells()).filter(|&hex| sheet.is_known[hex]);
    let classes = BTreeSet::from_iter(known.filter_map(|hex| sheet.class(hex)));
    let stamped =
        Vec::from_iter(classes.into_iter().map(|class| (2 * class, entry(sheet.classes[class].0))));
    let sample = |at: DVec2| {
        rounded(
            [[-0.45, 0.0], [-0.15, -0.2], [0.15, 0.2], [0.45, 0.0]]
                .map(|point| at + DVec2::from(point) * HEX)
                .into(),
            2,
        )
    };
    let mut figures = vec![Figure::line(sample(entry("river")), WATER, 1.5)];
    for kind in BTreeSet::from_iter(sheet.roads.iter().map(|road| road.kind)) {
        figures.push(symbols::road(kind, sample(entry(kind.word()))));
    }
    for kind in BTreeSet::from_iter(sheet.places.iter().map(|place| place.kind)) {
        figures.extend(symbols::place(kind, entry(kind.word())));
    }
    let bar = page.size.y + (0.9 + ENTRY.y * group.texts.len().div_ceil(across) as f64) * HEX;
    for (step, fill) in (0..4).zip([INK, PAPER].into_iter().cycle()) {
        let outline =
            Rect::about(DVec2::new((f64::from(step) + 0.5) * HEX, bar), DVec2::new(HEX / 2.0, 2.0))
                .outline();
        figures.push(Figure { fill: Some(fill), ..Figure::line(outline, INK, 0.5) });
    }
    let words = format!("{} {}", scale(sheet.world.spacing()), north(sheet.layers));
    group.texts.push(pen.from(&words, DVec2::new(4.4 * HEX, bar)));
    if let Some(title) = title {
        let pen = Pen { tracking: 0.08, ..Pen::new(Face::Roman, HEX, INK) };
        let size = pen.size * (width / pen.width(title)).min(1.0);
        group.texts.push(Pen { size, ..pen }.level(title, DVec2::new(width / 2.0, -HEX)));
    }
    page.groups.push(Group { stamped, figures, ..group });
    Rect {
        least: DVec2::Y * if title.is_some() { -1.5 * HEX } else { 0.0 },
        most: DVec2::new(width, bar),
    }
}

/// To three figures.
pub fn round(amount: f64) -> f64 {
    format!("{amount:.2e}").parse().unwrap_or(0.0)
}

fn scale(spacing: f64) -> String {
    let [miles, kilometres] = [METRES_PER_MILE, 1000.0].map(|unit| round(spacing / unit));
    format!("1 hex = {miles} {} ({kilometres} km).", if miles == 1.0 { "mile" } else { "miles" })
}

/// Says where north is, from the middle of the sheet.
fn north(layers: &Layers) -> String {
    let turn = PLACEMENT.among(layers).and_then(|placement| {
        let Crs::Azimuthal { centre, radius } = placement.crs else { return None };
        let surface = GridSpec::globe(radius, radius).surface();
        let chart = Chart::about(&surface, centre);
        let bounds = placement.bounds;
        let middle =
            DVec2::new(bounds.west.midpoint(bounds.east), bounds.south.midpoint(bounds.north));
        let point = chart.point(middle);
        let north = chart.place(point + surface.compass(point).1, 0.0) - middle;
        (middle != DVec2::ZERO).then(|| libm::atan2(north.x, north.y).to_degrees().round())
    });
    match turn.unwrap_or(0.0) {
        0.0 => "North is up.".into(),
        degrees => format!(
            "North is {}° {} of up.",
            degrees.abs(),
            if degrees < 0.0 { "left" } else { "right" }
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_mile_is_singular() {
        assert_eq!(scale(METRES_PER_MILE), "1 hex = 1 mile (1.61 km).");
        assert_eq!(scale(6.0 * METRES_PER_MILE), "1 hex = 6 miles (9.66 km).");
    }
}
