//! What has a name between the hexes: villages and hamlets, tracks, hills and streams. It also puts
//! the hexes' own places, roads, peaks and rivers where the fine ground would have them.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Each small thing belongs to a square of a lattice that is fixed to the planet, and is found on the
//! ground at that lattice's own fineness. So no window can change it.

mod features;
mod found;
mod names;
mod patch;
mod places;
mod roads;
mod squares;
mod streams;

use hexterra_geography::{
    CULTURE, FEATURES, FERTILITY, Languages, NAMING, Naming, PLACE_SPACING, PLACES, PlaceKind,
    REALM, ROADS, closeness,
};
use hexterra_grid::{DVec3, Grid};
use hexterra_ground::Ground;
use hexterra_stage::{Geometry, LayerInfo, Layers, Table};
use hexterra_terrain::ELEVATION;

use crate::patch::SAMPLES;

/// The layers that it needs, beside the ground's own.
pub static LAYERS_READ: [&LayerInfo; 7] = [
    &NAMING.info,
    &CULTURE.info,
    &FERTILITY.info,
    &FEATURES.info,
    &PLACES.info,
    &ROADS.info,
    &REALM.info,
];

/// A sight is at most this many samples of the ground in radius.
const WIDEST: f64 = 1000.0;
/// In the sides of its squares: nothing further than this from a place changes what is there.
const MARGIN: f64 = 4.0;

/// The things of one size. At most one of each kind lies in a square.
struct Tier {
    /// Of its squares, in metres.
    side: f64,
    kind: PlaceKind,
    /// Of its least place and its greatest.
    people: [f32; 2],
    /// The metres that a hill stands above the mean of its square.
    least_rise: f32,
    /// In square kilometres: the least and the most that one of its streams drains.
    basins: [f32; 2],
    /// The names of its hills, of those that are mountains, and of its streams.
    titles: [&'static [&'static str]; 3],
}

static TIERS: [Tier; 2] = [
    Tier {
        side: 28e3,
        kind: PlaceKind::Village,
        people: [80.0, 900.0],
        least_rise: 60.0,
        basins: [200.0, 1500.0],
        titles: [&["* Hill", "* Fell", "* Ridge"], &["* Peak", "* Horn"], &["* Water", "* Creek"]],
    },
    Tier {
        side: 9e3,
        kind: PlaceKind::Hamlet,
        people: [10.0, 80.0],
        least_rise: 25.0,
        basins: [20.0, 200.0],
        titles: [&["* Knoll", "* Tor", "* Down"], &["* Crag", "* Pike"], &["* Brook", "* Beck"]],
    },
];

impl Tier {
    /// The metres at which it reads the ground.
    fn pixel(&self) -> f64 {
        self.side / SAMPLES as f64
    }
}

/// What is looked at.
#[derive(Clone, Copy)]
pub struct Sight {
    /// On the surface.
    pub centre: DVec3,
    /// In metres.
    pub radius: f64,
    /// Kinds that stand fewer metres apart than this are left out.
    pub finest: f64,
}

impl Sight {
    fn widened(self, metres: f64) -> Self {
        Self { radius: self.radius + metres, ..self }
    }

    fn holds(&self, point: DVec3) -> bool {
        point.distance_squared(self.centre) <= self.radius * self.radius
    }
}

/// All that is in a sight, and some that is near it, with the columns of the hexes' own tables.
pub struct Seen {
    /// The world's keep their ids, and the small ones follow.
    pub features: Table,
    /// From the largest down.
    pub places: Table,
    /// Their ends are among those places.
    pub roads: Table,
}

/// That of one world.
pub struct Countryside<'a> {
    grid: &'a Grid,
    layers: &'a Layers,
    ground: &'a Ground,
    heights: &'a [f32],
    fertility: &'a [f32],
    cultures: &'a [u32],
    features: &'a Table,
    places: &'a Table,
    roads: &'a Table,
    naming: &'a Naming,
    languages: Languages,
}

impl<'a> Countryside<'a> {
    /// `None` unless the world is settled and named.
    pub fn new(grid: &'a Grid, layers: &'a Layers, ground: &'a Ground) -> Option<Self> {
        let naming = NAMING.among(layers)?;
        Some(Self {
            grid,
            layers,
            ground,
            heights: ELEVATION.among(layers)?,
            fertility: FERTILITY.among(layers)?,
            cultures: CULTURE.among(layers)?,
            features: FEATURES.among(layers)?,
            places: PLACES.among(layers)?,
            roads: ROADS.among(layers)?,
            languages: Languages::new(grid, naming),
            naming,
        })
    }

    /// Of a sight too wide to search, it gives the hexes' own tables.
    pub fn look(&self, sight: Sight) -> Seen {
        let is_searched = |pixel: f64| sight.radius <= WIDEST * pixel;
        if !is_searched(self.pixel()) {
            return Seen {
                features: self.features.clone(),
                places: self.places.clone(),
                roads: self.roads.clone(),
            };
        }
        let coarsest = PLACE_SPACING * closeness(self.grid) / 2.0;
        let is_shown = |tier: &&Tier| {
            (sight.finest..coarsest).contains(&tier.side) && is_searched(tier.pixel())
        };
        let tiers = Vec::from_iter(TIERS.iter().filter(is_shown));
        let patches = Vec::from_iter(tiers.iter().map(|&tier| (tier, self.squares(tier, sight))));
        let (places, roads) = self.places_and_roads(sight, &patches);
        Seen { features: self.features_in(sight, &patches), places, roads }
    }

    /// The metres at which the hexes' own things read the ground.
    fn pixel(&self) -> f64 {
        TIERS[0].pixel().min(self.grid.spacing() / 4.0)
    }

    fn hex_at(&self, point: DVec3) -> usize {
        self.grid.locate(point).nearest()
    }

    /// Those of a row of `table`.
    fn points(&self, table: &Table, id: usize) -> Vec<DVec3> {
        let places = match &table.rows[id].geometry {
            Some(Geometry::Point(place)) => std::slice::from_ref(place),
            Some(Geometry::Line(line)) => line,
            _ => &[],
        };
        places.iter().map(|&place| self.grid.surface().point_at(place)).collect()
    }

    /// The line through `points`, and its length in kilometres.
    fn line(&self, points: &[DVec3]) -> (Geometry, f32) {
        let surface = self.grid.surface();
        let metres: f64 = points.windows(2).map(|two| two[0].distance(two[1])).sum();
        (
            Geometry::Line(points.iter().map(|&point| surface.to_map(point)).collect()),
            (metres / 1e3) as f32,
        )
    }
}
