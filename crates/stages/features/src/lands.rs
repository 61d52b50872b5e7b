//! Each continent and island, with its uplands. One that a change leaves alone is not surveyed again.

use hexterra_geography::{FeatureKind, Going, Smallest};
use hexterra_grid::NONE;
use hexterra_kernels::regions::Regions;
use hexterra_stage::Context;

use crate::found::{Found, area_of, scale};
use crate::uplands::Relief;

const ISLAND: Smallest = Smallest(2_500.0, 1.5);
/// In square metres, on a globe of Earth's size or on a flat map: between Greenland and Australia.
const CONTINENT: f64 = 3.5e12;

/// `pieces` are those of land and sea. A peak stands `prominence` metres above its pass.
pub fn find(going: &Going<'_>, pieces: &Regions, prominence: f32, cx: &Context<'_>) -> Vec<Found> {
    let grid = going.grid;
    let relief = Relief::new(going);
    let piece = |cell: usize| if going.is_land(cell) { pieces.piece[cell] } else { NONE };
    let mut lands = Smallest(0.0, 0.0).groups(grid, (0..grid.cells()).map(piece));
    lands.retain(|cells| !cells.is_empty());
    let makings = |land: usize| Vec::from_iter(lands[land].iter().map(|&cell| relief.words(cell)));
    let survey = |due: &[usize]| {
        let mut turns = vec![None; pieces.area.len()];
        for (turn, &land) in due.iter().enumerate() {
            turns[piece(lands[land][0]) as usize] = Some(turn);
        }
        let turn = |cell: usize| turns[pieces.piece[cell] as usize];
        let mut found =
            Vec::from_iter(due.iter().map(|&land| Vec::from_iter(landmass(going, &lands[land]))));
        for upland in relief.uplands(prominence, |cell| turn(cell).is_some()) {
            found[turn(upland.anchor).expect("it is on one of those")].push(upland);
        }
        found
    };
    cx.parts(lands.len(), makings, survey).into_iter().flatten().collect()
}

/// `None` if it is too small for a name.
fn landmass(going: &Going<'_>, cells: &[usize]) -> Option<Found> {
    let area = area_of(going.grid, cells);
    let is_continent = area >= CONTINENT * scale(going.grid);
    let kind = if is_continent { FeatureKind::Continent } else { FeatureKind::Island };
    (area >= ISLAND.on(going.grid)).then(|| Found::area(kind, going, cells.to_vec()))
}
