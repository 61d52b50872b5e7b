//! Bays that lie open to their sea: the water that a wide disc cannot reach from there (a morphological closing of the land).

use std::collections::BTreeMap;

use hexterra_geography::{Going, closeness};
use hexterra_grid::NONE;
use hexterra_kernels::distance;
use hexterra_kernels::regions;

/// In metres on a world of Earth's size: the disc's radius, which is about half of the Gulf of Carpentaria's mouth.
const DISC: f64 = 230e3;
/// A bay goes at least this share of that further in.
const DEPTH: f32 = 0.55;

/// For each cell, the number of its bay or [`NONE`]. `offshore` is its distance from land, and a bay lies in one of `seas`.
pub fn open(going: &Going<'_>, offshore: &[f32], seas: &[u32]) -> Vec<u32> {
    let grid = going.grid;
    let disc = (DISC * closeness(grid)).max(2.0 * grid.spacing()) as f32;
    let from_open = distance::nearest(grid, |cell| offshore[cell] >= disc).distance;
    // The hex more leaves out the ripples of a straight coast.
    let is_sheltered =
        |cell: usize| !going.is_land(cell) && from_open[cell] > disc + grid.spacing() as f32;
    let sheltered = grid.map(|cell| if is_sheltered(cell) { seas[cell] } else { NONE });
    let bays = regions::connected(grid, &sheltered).piece;
    let is_way_out = |cell: usize, other: usize| !going.is_land(other) && bays[other] != bays[cell];
    let is_mouth = grid.map(|cell| {
        sheltered[cell] != NONE && grid.neighbours(cell).any(|other| is_way_out(cell, other))
    });
    let mut mouths: BTreeMap<u32, u32> = BTreeMap::new();
    for cell in
        regions::of_mask(grid, &is_mouth).first_cell.into_iter().filter(|&cell| is_mouth[cell])
    {
        *mouths.entry(bays[cell]).or_default() += 1;
    }
    let mut is_bay = vec![false; grid.cells()];
    for cell in
        grid.cells_where(|cell| sheltered[cell] != NONE && from_open[cell] > (1.0 + DEPTH) * disc)
    {
        // With more mouths it is a channel.
        is_bay[bays[cell] as usize] = mouths.get(&bays[cell]) == Some(&1);
    }
    grid.map(|cell| if is_bay[bays[cell] as usize] { bays[cell] } else { NONE })
}
