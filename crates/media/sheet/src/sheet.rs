//! What is in each hex of a board.

use std::io;

use hexterra_geography::{FEATURES, FeatureKind, PLACES, PlaceKind, ROADS, RoadKind, Wayfinder};
use hexterra_grid::{DVec2, Grid};
use hexterra_page::POINTS_PER_MM;
use hexterra_stage::{Geometry, Layers, Look, Table, Value};

use crate::Edition;
use crate::board::Board;

/// In points: from one hex to the next at full size.
pub const HEX: f64 = 9.0 * POINTS_PER_MM;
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
}
