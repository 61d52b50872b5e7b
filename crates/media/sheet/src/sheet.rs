//! What is in each hex of a board, and the page that shows it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hexterra_geography::{FEATURES, FeatureKind, PLACES, PlaceKind, ROADS, RoadKind, Wayfinder};
use hexterra_grid::{DVec2, Grid};
use hexterra_page::{Group, Leaf, POINTS_PER_MM, Page, Paper, Rect, Room};
use hexterra_stage::{Geometry, Layers, Look, Table, Value};

use crate::board::Board;
use crate::{Edition, labels, legend, lines, symbols};

/// In points: from one hex to the next at full size, and round the map.
pub const HEX: f64 = 9.0 * POINTS_PER_MM;
const MARGIN: f64 = 0.7 * HEX;
/// In points: what a printer cannot reach, and the least hex that is easy to write in.
const UNPRINTED: f64 = 14.0;
const SMALLEST_HEX: f64 = 0.9 * HEX;
/// In hexes: how far players know the land round a city, a town, and a road.
const KNOWN: [f64; 3] = [3.0, 2.0, 1.0];

/// A row of one of the world's tables, and the hexes that it is in or passes through.
pub struct Thing<'a, Kind> {
    pub kind: Kind,
    pub name: Option<&'a str>,
    /// A place's people, or a summit's metres.
    pub figure: Option<f64>,
    pub hexes: Vec<usize>,
}

/// See the module's header.
pub struct Sheet<'a> {
    pub(crate) world: &'a Grid,
    pub(crate) layers: &'a Layers,
    pub(crate) board: Board,
    /// Each class of terrain, with its colour.
    pub(crate) classes: Vec<(&'a str, u32)>,
    terrain: &'a [u32],
    /// In the order of their tables. Features are only points and lines.
    pub(crate) places: Vec<Thing<'a, PlaceKind>>,
    pub(crate) roads: Vec<Thing<'a, RoadKind>>,
    pub(crate) features: Vec<Thing<'a, FeatureKind>>,
    /// For each hex: whether this edition tells what is there.
    pub(crate) is_known: Vec<bool>,
}

impl<'a> Sheet<'a> {
    /// `layers` start with [`crate::NEEDED_LAYERS`], on a flat `world`.
    pub fn new(world: &'a Grid, layers: &'a Layers, edition: Edition) -> io::Result<Self> {
        let (Look::Classes(classes), Value::Labels(terrain)) =
            (&layers.0[0].info.look, &layers.0[0].value)
        else {
            return Err(io::Error::other("`terrain` holds no classes"));
        };
        let board = Board::new(world, layers, edition.tops);
        let mut sheet = Self {
            is_known: vec![true; board.grid.cells()],
            classes: classes.iter().collect(),
            places: Vec::new(),
            roads: Vec::new(),
            features: Vec::new(),
            world,
            layers,
            board,
            terrain,
        };
        sheet.places = sheet.things(PLACES.among(layers), PlaceKind::of, |_| true, "population");
        sheet.roads =
            sheet.things(ROADS.among(layers), RoadKind::of, |kind| kind != RoadKind::SeaLane, "");
        sheet.features = sheet.things(FEATURES.among(layers), FeatureKind::of, |_| false, "height");
        if edition.is_for_players {
            sheet.keep_secrets();
        }
        Ok(sheet)
    }

    fn things<Kind: Copy>(
        &self,
        table: Option<&'a Table>,
        kind_of: fn(&str) -> Option<Kind>,
        is_dry: fn(Kind) -> bool,
        figure: &str,
    ) -> Vec<Thing<'a, Kind>> {
        let ways = self.ways();
        let mut things = Vec::new();
        for (table, id) in
            table.into_iter().flat_map(|table| (0..table.rows.len()).map(move |id| (table, id)))
        {
            let Some(kind) = table.text(id, "kind").and_then(kind_of) else { continue };
            let stretches = match &table.rows[id].geometry {
                Some(Geometry::Point(map)) => {
                    let place = self.board.place(*map);
                    Vec::from_iter(
                        if is_dry(kind) { ways.dry_hex(place) } else { ways.hex(place) }
                            .map(|hex| vec![hex]),
                    )
                }
                Some(Geometry::Line(line)) => {
                    let line = Vec::from_iter(line.iter().map(|&map| self.board.place(map)));
                    if is_dry(kind) { ways.dry_stretches(&line) } else { ways.stretches(&line) }
                }
                _ => Vec::new(),
            };
            let figure =
                table.whole(id, figure).map(f64::from).or(table.real(id, figure).map(f64::from));
            things.extend(stretches.into_iter().map(|hexes| Thing {
                kind,
                name: table.text(id, "name"),
                figure,
                hexes,
            }));
        }
        things
    }

    /// Players know the towns, the roads, and the land beside those. They can see the water.
    fn keep_secrets(&mut self) {
        let towns = self.places.iter().filter(|place| place.kind <= PlaceKind::Town);
        let towns = towns.map(|place| (place.hexes[0], KNOWN[place.kind as usize]));
        let roads = self.roads.iter().filter(|road| road.kind <= RoadKind::Road);
        let known = Vec::from_iter(
            towns.chain(roads.flat_map(|road| &road.hexes).map(|&hex| (hex, KNOWN[2]))),
        );
        self.is_known = self.board.grid.map(|hex| {
            let is_near = |&(other, reach): &(usize, f64)| {
                self.board.centre(hex).distance(self.board.centre(other)) < reach + 0.01
            };
            self.is_water(hex) || known.iter().any(is_near)
        });
        let is_known = |hex: &usize| self.is_known[*hex];
        self.places.retain(|place| place.hexes.iter().all(is_known));
        self.roads.retain(|road| road.hexes.iter().all(is_known));
        self.features
            .retain(|one| one.kind == FeatureKind::River || one.hexes.iter().all(is_known));
    }

    pub(crate) fn ways(&self) -> Wayfinder<'_> {
        Wayfinder::new(&self.board.grid, self.board.grid.map(|hex| !self.is_water(hex)))
    }

    /// Its index among the classes, if it has one.
    pub(crate) fn class(&self, hex: usize) -> Option<usize> {
        Some(self.terrain[self.board.cells[hex]] as usize)
            .filter(|&class| class < self.classes.len())
    }

    pub(crate) fn terrain(&self, hex: usize) -> &str {
        self.class(hex).map_or("", |class| self.classes[class].0)
    }

    pub(crate) fn is_water(&self, hex: usize) -> bool {
        ["sea", "lake"].contains(&self.terrain(hex))
    }

    /// In points from the corner of the map.
    pub(crate) fn centre(&self, hex: usize) -> DVec2 {
        self.board.centre(hex) * HEX
    }

    /// The map alone, with its corner at the page's.
    pub(crate) fn map(&self) -> Page {
        // Each class has a stamp with its drawing and then one without, and the last is for the unknown.
        let stamps = self.classes.iter().flat_map(|&(name, colour)| {
            [name, ""].map(|name| symbols::hex(self.board.tops, name, colour))
        });
        let mut page = Page {
            size: self.board.extent() * HEX,
            paper: symbols::PAPER,
            picture: None,
            stamps: stamps.chain([symbols::hex(self.board.tops, "", symbols::PAPER)]).collect(),
            groups: Vec::new(),
        };
        let seats =
            BTreeMap::from_iter(self.places.iter().rev().map(|place| (place.hexes[0], place.kind)));
        let [numbers, names] = labels::write(self, &seats);
        let mut written = Room::new(Rect { least: DVec2::ZERO, most: page.size });
        for text in &names.texts {
            written.take(&text.boxes(), 0.0);
        }
        let mut hexes = ["land", "water"].map(Group::named);
        for hex in 0..self.board.grid.cells() {
            let drawing =
                Rect::about(self.centre(hex) + DVec2::Y * 0.1 * HEX, DVec2::new(0.15, 0.05) * HEX);
            let is_covered = seats.contains_key(&hex) || !written.is_free(drawing, 0.0);
            let class = self.class(hex).filter(|_| self.is_known[hex]);
            let stamp =
                class.map_or(page.stamps.len() - 1, |class| 2 * class + usize::from(is_covered));
            hexes[usize::from(self.is_water(hex))].stamped.push((stamp, self.centre(hex)));
        }
        let mut places = Group::named("places");
        places
            .figures
            .extend(seats.iter().flat_map(|(&hex, &kind)| symbols::place(kind, self.centre(hex))));
        let [land, water] = hexes;
        // Water goes over the rivers, which so end at the shore.
        page.groups = vec![
            land,
            lines::rivers(self),
            water,
            lines::coast(self),
            lines::roads(self),
            places,
            numbers,
            names,
        ];
        page
    }

    /// With its margins, its legend, and any `title`.
    pub fn page(&self, title: Option<&str>) -> Page {
        self.framed(title).0
    }

    /// That, and where the map lies on it.
    fn framed(&self, title: Option<&str>) -> (Page, Rect) {
        let mut page = self.map();
        let whole = legend::add(self, &mut page, title).grown(MARGIN);
        let map = Rect { least: -whole.least, most: page.size - whole.least };
        page.crop(whole);
        (page, map)
    }

    /// On `paper`: all of it, and then its parts enlarged, if its hexes are small there.
    pub fn write_pdf(
        &self,
        out: &mut dyn Write,
        title: Option<&str>,
        paper: Paper,
    ) -> io::Result<()> {
        let (page, map) = self.framed(title);
        let leaf =
            |shown: Rect| Leaf { size: paper.turned_for(shown.size()), shown, margin: UNPRINTED };
        let mut leaves = vec![leaf(Rect { least: DVec2::ZERO, most: page.size })];
        let room = leaves[0].size - 2.0 * UNPRINTED;
        let counts = (map.size() / (room * HEX / SMALLEST_HEX - 2.0 * HEX)).ceil();
        let is_small = (room / page.size).min_element() * HEX < SMALLEST_HEX;
        let part = map.size() / counts;
        for index in (0..counts.element_product() as u32).filter(|_| is_small) {
            let least = map.least
                + part
                    * DVec2::new(
                        (index % counts.x as u32).into(),
                        (index / counts.x as u32).into(),
                    );
            leaves.push(Leaf {
                size: leaves[0].size,
                ..leaf(Rect { least, most: least + part }.grown(HEX))
            });
        }
        page.write_pdf(out, &leaves)
    }
}
