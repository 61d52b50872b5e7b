//! Landmasses, and the waters between them. A sea ends where it narrows.

use std::collections::BTreeMap;

use hexterra_geography::{EARTH_AREA, FeatureKind, Going, Smallest, closeness};
use hexterra_grid::{NONE, Surface};
use hexterra_kernels::distance;
use hexterra_kernels::regions;

use crate::bays;
use crate::found::{Found, area_of};
use crate::watershed::Watershed;

const ISLAND: Smallest = Smallest(2_500.0, 1.5);
/// Smaller islands, as Hawaii is, lie in a sea and do not divide it.
const DIVIDING: Smallest = Smallest(20_000.0, 1.5);
const BAY: Smallest = Smallest(12_000.0, 5.0);
/// In square metres, on a globe of Earth's size or on a flat map: between Greenland and Australia,
/// the Arctic Ocean, and the Adriatic.
const CONTINENT: f64 = 3.5e12;
const OCEAN: f64 = 1.4e13;
const SEA: f64 = 1.5e11;
/// Water is a sea of its own if its mouth is at most this share as wide as it is: a small one, and
/// one whose middle is so many metres from land.
const NARROWING: [f32; 2] = [0.66, 0.8];
const OPEN_OCEAN: f32 = 1.2e6;
/// An open bay's sea is at least this many times as large.
const SEA_PER_BAY: usize = 4;
/// In hexes from land: the middle of the narrowest bay.
const NARROWEST: f32 = 1.6;
/// In metres from either shore, as in the Taiwan Strait.
const WIDEST_STRAIT: f64 = 9e4;

pub fn landmasses_and_seas(going: &Going<'_>) -> Vec<Found> {
    let grid = going.grid;
    let is_globe = matches!(grid.surface(), Surface::Sphere { .. });
    let scale = if is_globe { grid.surface().area() / EARTH_AREA } else { 1.0 };
    let pieces = regions::connected(grid, &grid.map(|cell| going.is_land(cell).into()));
    let lands =
        (0..grid.cells()).map(|cell| if going.is_land(cell) { pieces.piece[cell] } else { NONE });
    let mut found = Vec::from_iter(ISLAND.groups(grid, lands).into_iter().map(|cells| {
        let is_continent = area_of(grid, &cells) >= CONTINENT * scale;
        Found::area(
            if is_continent { FeatureKind::Continent } else { FeatureKind::Island },
            going,
            cells,
        )
    }));

    let dividing = DIVIDING.on(grid);
    let divides =
        |cell: usize| going.is_land(cell) && pieces.area[pieces.piece[cell] as usize] >= dividing;
    let mut offshore = distance::nearest(grid, divides).distance;
    // Beyond a flat map's edge the sea is open, and all one.
    let furthest = offshore.iter().copied().fold(0.0, f32::max);
    let open = Vec::from_iter(grid.edge().filter(|&cell| !going.is_land(cell)));
    open.iter().for_each(|&cell| offshore[cell] = furthest);
    let stands_out = |widest: f32, mouth: f32| {
        let narrowing = NARROWING[usize::from(widest > OPEN_OCEAN * scale.sqrt() as f32)];
        widest > NARROWEST * grid.spacing() as f32 && mouth < narrowing * widest
    };
    let waters = Watershed::new(grid, &offshore, |cell| !going.is_land(cell), stands_out);
    let mut is_sea = vec![false; waters.summits.len()];
    let mut is_in_bay = vec![false; grid.cells()];
    let sea_areas = BAY.groups(grid, waters.labels.iter().copied());
    let sizes =
        BTreeMap::from_iter(sea_areas.iter().map(|cells| (waters.labels[cells[0]], cells.len())));
    for cells in BAY.groups(grid, bays::open(going, &offshore, &waters.labels).into_iter()) {
        if sizes.get(&waters.labels[cells[0]]).is_some_and(|&sea| sea > SEA_PER_BAY * cells.len()) {
            cells.iter().for_each(|&cell| is_in_bay[cell] = true);
            found.push(Found::area(FeatureKind::Bay, going, cells));
        }
    }
    for mut cells in sea_areas {
        let number = waters.labels[cells[0]] as usize;
        let kind = match area_of(grid, &cells) / scale {
            OCEAN.. => FeatureKind::Ocean,
            SEA.. => FeatureKind::Sea,
            _ if cells.iter().any(|&cell| grid.on_edge(cell)) => FeatureKind::Sea,
            _ => FeatureKind::Bay,
        };
        is_sea[number] = kind != FeatureKind::Bay;
        cells.retain(|&cell| !is_in_bay[cell]);
        found.extend((!cells.is_empty()).then(|| Found::area(kind, going, cells)));
    }
    let widest = (WIDEST_STRAIT * closeness(grid)).max(1.1 * grid.spacing()) as f32;
    for (pair, &cell) in &waters.saddles {
        if offshore[cell] < widest && pair.iter().all(|&number| is_sea[number as usize]) {
            found.push(Found::point(FeatureKind::Strait, going, cell));
        }
    }
    found
}
