//! The waters between the landmasses. A sea ends where it narrows.

use hexterra_geography::{FeatureKind, Going, Smallest, closeness};
use hexterra_kernels::distance;
use hexterra_kernels::regions::Regions;
use hexterra_stage::Context;

use crate::bays;
use crate::found::{Found, area_of, scale};
use crate::watershed::Watershed;

/// Smaller islands than this, as Hawaii is, lie in a sea and do not divide it.
const DIVIDING: Smallest = Smallest(20_000.0, 1.5);
const BAY: Smallest = Smallest(12_000.0, 5.0);
/// In square metres, on a globe of Earth's size or on a flat map: the Arctic Ocean, and the Adriatic.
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

/// `pieces` are those of land and sea.
pub fn find(going: &Going<'_>, pieces: &Regions, cx: &Context<'_>) -> Vec<Found> {
    let coasts = |_| going.grid.map(|cell| going.is_land(cell));
    let waters = cx.parts(1, coasts, |_| vec![divided(going, pieces)]);
    let measured = |(kind, cells): (FeatureKind, Vec<usize>)| match kind {
        FeatureKind::Strait => Found::point(kind, going, cells[0]),
        _ => Found::area(kind, going, cells),
    };
    waters.into_iter().flatten().map(measured).collect()
}

/// The cells of each, which depend on the coasts alone.
fn divided(going: &Going<'_>, pieces: &Regions) -> Vec<(FeatureKind, Vec<usize>)> {
    let grid = going.grid;
    let scale = scale(grid);
    let mut found = Vec::new();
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
    let mut sizes = vec![0; waters.summits.len()];
    sea_areas.iter().for_each(|cells| sizes[waters.labels[cells[0]] as usize] = cells.len());
    for cells in BAY.groups(grid, bays::open(going, &offshore, &waters.labels).into_iter()) {
        if sizes[waters.labels[cells[0]] as usize] > SEA_PER_BAY * cells.len() {
            cells.iter().for_each(|&cell| is_in_bay[cell] = true);
            found.push((FeatureKind::Bay, cells));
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
        found.extend((!cells.is_empty()).then_some((kind, cells)));
    }
    let widest = (WIDEST_STRAIT * closeness(grid)).max(1.1 * grid.spacing()) as f32;
    for (pair, &cell) in &waters.saddles {
        if offshore[cell] < widest && pair.iter().all(|&number| is_sea[number as usize]) {
            found.push((FeatureKind::Strait, vec![cell]));
        }
    }
    found
}
