//! What is worth a name, on a world of any size.

use hexterra_grid::{Grid, NONE};
use hexterra_kernels::regions;

/// In square metres.
pub const EARTH_AREA: f64 = 5.1e14;
/// In metres on a world of Earth's size: the usual least distance between places.
pub const PLACE_SPACING: f64 = 140e3;
/// A stream is a river from this many hexes drained.
pub const SMALLEST_RIVER: f32 = 12.0;
/// That of a river among the features: about the Rhône's.
pub const RIVER_BASIN: Smallest = Smallest(70_000.0, SMALLEST_RIVER as f64);

/// Multiplies the lengths that are worth a name on Earth. A smaller map is looked at more closely, though not in proportion.
pub fn closeness(grid: &Grid) -> f64 {
    (grid.surface().area() / EARTH_AREA).sqrt().sqrt()
}

/// The least that is worth a name: so many square kilometres on Earth, and so many hexes anywhere.
#[derive(Clone, Copy)]
pub struct Smallest(pub f64, pub f64);

impl Smallest {
    /// In square metres.
    pub fn on(self, grid: &Grid) -> f64 {
        let hex = grid.surface().area() / grid.cells() as f64;
        (1e6 * self.0 * closeness(grid) * closeness(grid)).max(self.1 * hex)
    }

    /// The cells of each piece of `mask` that is this large.
    pub fn pieces(self, grid: &Grid, mask: &[bool]) -> Vec<Vec<usize>> {
        let pieces = regions::of_mask(grid, mask).piece.into_iter().zip(mask);
        self.groups(grid, pieces.map(|(piece, &is_within)| if is_within { piece } else { NONE }))
    }

    /// The cells of each of `labels` that is this large.
    pub fn groups(self, grid: &Grid, labels: impl Iterator<Item = u32>) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (cell, label) in labels.enumerate().filter(|cell| cell.1 != NONE) {
            groups.resize(groups.len().max(label as usize + 1), Vec::new());
            groups[label as usize].push(cell);
        }
        let least = self.on(grid);
        groups.retain(|cells| {
            cells.iter().map(|&cell| f64::from(grid.area(cell))).sum::<f64>() >= least
        });
        groups
    }
}
