//! Which language is spoken where. Those whose hearths fall on a landmass spread over it, and meet
//! where the going is hard.

use hexterra_geography::{Going, Languages, Spread};
use hexterra_grid::NONE;

/// The layer `culture`.
pub fn spread(going: &Going<'_>, languages: &Languages) -> Vec<u32> {
    let grid = going.grid;
    let settled =
        languages.hearths.iter().map(|&hearth| grid.locate(hearth).nearest()).zip(0_u32..);
    let settled = Vec::from_iter(settled.filter(|hearth| going.is_land(hearth.0)));
    let sources = settled.iter().map(|hearth| (hearth.0, 0.0));
    let reached = Spread::new(grid, sources, f32::MAX, |from, to| going.step(from, to)).owner;
    grid.map(|cell| match settled.get(reached[cell] as usize) {
        Some(hearth) => hearth.1,
        None if going.is_land(cell) => languages.spoken(NONE, grid.position(cell)) as u32,
        None => NONE,
    })
}
