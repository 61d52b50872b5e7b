//! Chooses what is named, and where. The greatest go first, and each takes the best place that is still free.

use std::collections::{BTreeMap, BTreeSet};

use hexterra_geography::{COVER, FeatureKind, LAND_OR_SEA, PlaceKind, REALM, REALMS, UPLAND};
use hexterra_grid::DVec2;
use hexterra_page::{Face, Figure, Group, Pen, Rect, Room, Text};
use hexterra_stage::{Geometry, Layers, Table};
use hexterra_terrain::ELEVATION;

use crate::Tables;
use crate::areas::{Area, Samples};
use crate::backdrop::Backdrop;
use crate::design::{Colouring, Design, Inks};
use crate::lines::{courses, place_symbol, summit_symbol};

/// In points: between two names, and between a symbol and anything before it.
const GAP: f64 = 1.5;
const ELBOW_ROOM: f64 = 5.0;
/// The square points of land to each place, and to each peak or pass.
const LAND_PER_PLACE: f64 = 1100.0;
const LAND_PER_PEAK: f64 = 9000.0;
/// Beside a symbol, in the order in which cartographers prefer them.
const SIDES: [[f64; 2]; 8] = [
    [1.0, -0.7],
    [1.0, 0.7],
    [-1.0, -0.7],
    [-1.0, 0.7],
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, -1.0],
    [0.0, 1.0],
];
/// In points: the smallest type, and the least side of an area that is named beside itself.
const SMALLEST: f64 = 5.5;
const SPECK: f64 = 5.0;

struct Labeller<'a> {
    group: Group,
    /// The kinds that have a label.
    named: BTreeSet<&'static str>,
    backdrop: &'a Backdrop<'a>,
    inks: &'static Inks,
    room: Room,
}

/// With the kinds that have a label.
pub fn place(
    layers: &Layers,
    tables: &Tables<'_>,
    backdrop: &Backdrop<'_>,
    design: &Design,
) -> (Group, BTreeSet<&'static str>) {
    use FeatureKind::*;
    let samples = Samples::new(backdrop);
    let land = samples
        .extent_where(|cell| ELEVATION.among(layers).is_some_and(|heights| heights[cell] > 0.0));
    let &Tables { features, places } = tables;
    let shown = [&LAND_OR_SEA, &UPLAND, &COVER].into_iter().filter_map(|port| port.among(layers));
    let areas = BTreeMap::from_iter(shown.flat_map(|labels| samples.areas(labels)));
    let room = Room::new(backdrop.lens.map.grown(-GAP));
    let mut labeller = Labeller {
        group: Group::named("labels"),
        named: BTreeSet::new(),
        backdrop,
        inks: design.inks(),
        room,
    };

    let count = (land / LAND_PER_PLACE) as usize + 1;
    let mut unnamed = 0..places.rows.len();
    labeller.places(places, &mut unnamed, count / 8);
    if let Some((realms, holders)) = REALMS
        .among(layers)
        .zip(REALM.among(layers))
        .filter(|_| design.colouring == Colouring::Political)
    {
        for (id, area) in samples.areas(holders) {
            let pen = Pen::new(Face::Bold, 12.0, design.inks().realm);
            labeller.area(
                &realms.text(id as usize, "name").unwrap_or_default().to_uppercase(),
                &area,
                pen,
                false,
            );
        }
    }
    let peaks = (land / LAND_PER_PEAK) as usize;
    // In a close-up a continent's name would seem to be that of the country round it.
    let continents = if backdrop.is_close { 0 } else { usize::MAX };
    labeller.features(features, &areas, &[Continent], continents);
    labeller.features(features, &areas, &[Peak], peaks / 8 + 1);
    labeller.features(features, &areas, &[Ocean, Sea, Range, Desert, Plateau], usize::MAX);
    labeller.places(places, &mut unnamed, count / 4);
    labeller.features(features, &areas, &[Lake, River, Island, Bay, Strait], usize::MAX);
    labeller.features(features, &areas, &[Peak], peaks);
    labeller.features(features, &areas, &[Forest], usize::MAX);
    labeller.places(places, &mut unnamed, count - count / 8 - count / 4);
    labeller.features(features, &areas, &[Stream], 2 * peaks);
    labeller.features(features, &areas, &[Hill], peaks);
    labeller.features(features, &areas, &[Pass], peaks / 3);
    (labeller.group, labeller.named)
}

impl Labeller<'_> {
    /// Writes the first of `texts` that has room, with `symbol` if that has too.
    fn write(&mut self, texts: impl IntoIterator<Item = Text>, symbol: Option<Rect>) -> bool {
        let lens = self.backdrop.lens;
        let is_free = |text: &Text| {
            let mut boxes = text.boxes();
            boxes.extend(symbol);
            let is_on_map = |rect: &Rect| {
                lens.projection.is_none()
                    || rect.outline().iter().all(|&corner| lens.point(corner).is_some())
            };
            !text.letters.is_empty() && boxes.iter().all(is_on_map) && self.room.take(&boxes, GAP)
        };
        let chosen = texts.into_iter().find(is_free);
        chosen.map(|text| self.group.texts.push(Text { has_halo: true, ..text })).is_some()
    }

    /// Names a `symbol` of some `radius`, or only a spot.
    fn beside(
        &mut self,
        name: &str,
        pen: Pen,
        at: DVec2,
        radius: f64,
        symbol: Vec<Figure>,
    ) -> bool {
        let reach = DVec2::new(pen.width(name) / 2.0, 0.55 * pen.size) + radius + 1.0;
        let texts = SIDES.map(|side| pen.level(name, at + reach * DVec2::from_array(side)));
        let own = Rect::about(at, DVec2::splat(radius));
        let is_written = self.room.is_free(own, ELBOW_ROOM) && self.write(texts, Some(own));
        self.group.figures.extend(symbol.into_iter().filter(|_| is_written));
        is_written
    }

    /// In type as large as the area can bear, up to the `pen`'s. A small one may be named beside itself.
    fn area(&mut self, name: &str, area: &Area<'_>, pen: Pen, may_stand_beside: bool) -> bool {
        let size = (0.55 * area.side().sqrt() + 2.5).clamp(SMALLEST, pen.size);
        let loose = (0.6 * area.side() - Pen { size, ..pen }.width(name))
            / size
            / name.chars().count().max(1) as f64;
        let pens =
            [(size, loose.clamp(0.06, 0.45)), (size, 0.04), ((0.8 * size).max(SMALLEST), 0.02)];
        let texts = pens
            .into_iter()
            .flat_map(|(size, tracking)| area.names(name, Pen { size, tracking, ..pen }));
        let is_small = (SPECK..6.0 * SPECK).contains(&area.side());
        self.write(texts, None)
            || may_stand_beside
                && is_small
                && self.beside(
                    name,
                    Pen { size: SMALLEST, ..pen },
                    area.places[0],
                    0.3 * area.side(),
                    Vec::new(),
                )
    }

    fn river(&mut self, name: &str, pen: Pen, line: &[DVec2]) -> bool {
        let length = pen.width(name);
        let mut texts = Vec::new();
        for course in courses(self.backdrop.lens, line) {
            let mut distances = vec![0.0];
            course.windows(2).for_each(|two| {
                distances.push(distances[distances.len() - 1] + two[0].distance(two[1]))
            });
            let total = distances[distances.len() - 1];
            let at = |along: f64| {
                course[distances.partition_point(|&gone| gone < along).min(course.len() - 1)]
            };
            for share in [0.55, 0.7, 0.4, 0.8, 0.3, 0.62, 0.47, 0.2]
                .into_iter()
                .filter(|_| total > 1.8 * length)
            {
                let [mut first, middle, mut last] =
                    [-0.6, 0.0, 0.6].map(|part| at(share * total + part * length));
                if first.x > last.x {
                    (first, last) = (last, first);
                }
                // A parabola through three of its points follows the river without its wriggles.
                let (half, heading) =
                    (first.distance(last) / 2.0, (last - first).normalize_or(DVec2::X));
                let bulge = (middle - first.midpoint(last)).dot(heading.perp());
                for side in [-0.8, 0.8].into_iter().filter(|_| half > 0.45 * length) {
                    let aside = |along: f64| {
                        bulge * (1.0 - along * along / (half * half)) + side * pen.size
                    };
                    texts.extend(pen.curved(name, |along| {
                        first.midpoint(last) + heading * along + heading.perp() * aside(along)
                    }));
                }
            }
        }
        let backdrop = self.backdrop;
        texts.retain(|text| {
            2 * text.letters.iter().filter(|letter| backdrop.is_dry(letter.origin)).count()
                > text.letters.len()
        });
        self.write(texts, None)
    }

    /// At most `count` of each of `kinds`.
    fn features(
        &mut self,
        table: &Table,
        areas: &BTreeMap<u32, Area<'_>>,
        kinds: &[FeatureKind],
        count: usize,
    ) {
        use FeatureKind::*;
        let Inks { text, water, upland, forest, .. } = *self.inks;
        for &kind in kinds {
            let pen = match kind {
                Ocean => Pen::new(Face::Italic, 15.0, water),
                Sea | Bay | Lake => Pen::new(Face::Italic, 10.0, water),
                River => Pen {
                    tracking: 0.06,
                    ..Pen::new(
                        Face::Italic,
                        if self.backdrop.has_rivers { 8.0 } else { 6.5 },
                        water,
                    )
                },
                Strait | Stream => Pen::new(Face::Italic, SMALLEST, water),
                Continent => Pen::new(Face::Bold, 15.0, text),
                Island => Pen::new(Face::Roman, 9.0, text),
                Range => Pen::new(Face::Roman, 9.0, upland),
                Plateau | Desert => Pen::new(Face::Italic, 10.0, upland),
                Forest => Pen::new(Face::Italic, 9.0, forest),
                Peak | Pass | Hill => Pen::new(Face::Italic, SMALLEST, upland),
            };
            let ids =
                (0..table.rows.len()).filter(|&id| table.text(id, "kind") == Some(kind.word()));
            let mut label = |id: usize| {
                let name = table.text(id, "name")?;
                let is_loud = matches!(kind, Ocean | Continent | Range);
                let name = if is_loud { name.to_uppercase() } else { name.into() };
                Some(match table.rows[id].geometry.as_ref()? {
                    Geometry::Polygons(_) => self.area(
                        &name,
                        areas.get(&(id as u32))?,
                        pen,
                        matches!(kind, Island | Lake | Bay),
                    ),
                    Geometry::Line(line) => self.river(&name, pen, line),
                    &Geometry::Point(point) => {
                        let at = self.backdrop.lens.place(point)?;
                        let name = match kind {
                            Peak | Hill => format!("{name} {:.0}", table.real(id, "height")?),
                            _ => name,
                        };
                        self.beside(
                            &name,
                            pen,
                            at,
                            2.0,
                            Vec::from_iter(summit_symbol(kind, at, self.inks)),
                        )
                    }
                })
            };
            if ids.filter(|&id| label(id) == Some(true)).take(count).count() > 0 {
                self.named.insert(kind.word());
            }
        }
    }

    /// The next `count` of `ids` that have room.
    fn places(&mut self, table: &Table, ids: &mut impl Iterator<Item = usize>, count: usize) {
        let mut label = |id: usize| {
            let Some(Geometry::Point(point)) = table.rows[id].geometry else { return None };
            let at = self.backdrop.ashore(self.backdrop.lens.place(point)?);
            let kind = PlaceKind::of(table.text(id, "kind")?)?;
            let pen = match kind {
                PlaceKind::City => Pen::new(Face::Bold, 6.8, self.inks.text),
                PlaceKind::Town => Pen::new(Face::Roman, 6.3, self.inks.text),
                PlaceKind::Village => Pen::new(Face::Roman, SMALLEST, self.inks.text),
                PlaceKind::Hamlet => Pen::new(Face::Italic, SMALLEST, self.inks.text),
            };
            let symbol = vec![place_symbol(kind, at, self.inks)];
            let is_written = self.beside(table.text(id, "name")?, pen, at, 2.0, symbol);
            self.named.extend(is_written.then_some(kind.word()));
            Some(is_written)
        };
        ids.filter(|&id| label(id) == Some(true)).take(count).for_each(drop);
    }
}
