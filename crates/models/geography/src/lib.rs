//! What has a name: the features of the land and sea, places, the roads between them, and realms.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod going;
mod hearts;
mod kinds;
mod languages;
mod naming;
mod sizes;
mod spread;
mod subject;
mod tables;
mod wayfinder;

use hexterra_grid::{DVec2, Grid};
use hexterra_outlines::{Hexes, of_labels};
use hexterra_stage::{Geometry, Look, Table, layers};

pub use going::Going;
pub use hearts::hearts;
pub use kinds::{FeatureKind, PlaceKind, RoadKind};
pub use languages::Languages;
pub use naming::{Naming, Renaming};
pub use sizes::{EARTH_AREA, PLACE_SPACING, RIVER_BASIN, SMALLEST_RIVER, Smallest, closeness};
pub use spread::Spread;
pub use subject::{REALM_KIND, Subject};
pub use tables::{feature_columns, place_columns, realm_columns, road_columns};
pub use wayfinder::Wayfinder;

layers! {
    /// Continents, islands, seas, ranges, peaks, rivers, lakes and the like, each with its figures.
    FEATURES: Table = "features", "", Look::Marks(0x7a3b1d);
    /// The id among `features` of a cell's continent, island, ocean, sea or bay.
    LAND_OR_SEA: Vec<u32> = "land_or_sea", "", Look::Plain;
    /// The id among `features` of a cell's range or plateau.
    UPLAND: Vec<u32> = "upland", "", Look::Plain;
    /// The id among `features` of a cell's desert, forest or lake.
    COVER: Vec<u32> = "cover", "", Look::Plain;
    /// Cities, towns and villages, from the largest down.
    PLACES: Table = "places", "", Look::Marks(0xb3261e);
    /// Each stretch of road or sea lane, from one place to the next.
    ROADS: Table = "roads", "", Look::Marks(0x9c3d1a);
    /// The land that each capital holds.
    REALMS: Table = "realms", "", Look::Marks(0x6b2d7a);
    /// The id among `realms` of the one that holds a cell.
    REALM: Vec<u32> = "realm", "", Look::Plain;
    /// The number of the language in which a cell's land is named.
    CULTURE: Vec<u32> = "culture", "", Look::Plain;
    /// The languages and the renames, by which the countryside is named too.
    NAMING: Naming = "naming", "", Look::Plain;
    /// What a hex can grow, where good farmland has 1.
    FERTILITY: Vec<f32> = "fertility", "", Look::Plain;
    /// The share of a hex that is fields or glades.
    CLEARED: Vec<f32> = "cleared", "", Look::Plain;
}

/// The polygons of each of `labels`.
pub fn shapes(grid: &Grid, labels: &[u32]) -> impl Iterator<Item = (usize, Geometry)> + use<> {
    let all = of_labels(Hexes(grid), labels).into_iter();
    all.map(|(label, (_, polygons))| (label as usize, Geometry::Polygons(polygons)))
}

/// The centre of `cell`, in map coordinates.
pub fn centre(grid: &Grid, cell: usize) -> DVec2 {
    Hexes(grid).centre(cell)
}

/// The neighbour of `cell` that brings it the most water, given each cell's receiver and the land that it drains.
pub fn main_donor(grid: &Grid, receivers: &[u32], areas: &[f32], cell: usize) -> Option<usize> {
    let flows_in = |&other: &usize| receivers[other] as usize == cell && areas[other] < areas[cell];
    grid.neighbours(cell).filter(flows_in).max_by(|&a, &b| areas[a].total_cmp(&areas[b]))
}

/// The metres from the first of `cells` to the last, through each.
pub fn length(grid: &Grid, cells: &[usize]) -> f64 {
    let step =
        |two: &[usize]| grid.surface().distance(grid.position(two[0]), grid.position(two[1]));
    cells.windows(2).map(step).sum()
}
