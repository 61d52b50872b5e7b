//! Flow that splits over a hex's sides in proportion to slope (Quinn et al. 1991).

use hexterra_grid::{Grid, NONE};

use crate::Network;
use crate::outlets::ground_or_sea;

/// The slope down to each neighbour in the ring, or 0. The sea counts as level.
#[inline]
pub(crate) fn falls(grid: &Grid, heights: &[f32], sea_level: f32, cell: usize) -> [f32; 6] {
    let ring = grid.ring(cell);
    let distances = grid.distances(cell);
    std::array::from_fn(|side| {
        (heights[cell] - ground_or_sea(heights[ring[side]], sea_level)).max(0.0) / distances[side]
    })
}

impl Network {
    /// As [`Self::accumulate`], but each cell shares its water among all lower neighbours on
    /// `surface`, which is [filled](Self::filled). Across lakes and flats it follows the receivers.
    pub fn spread(&self, grid: &Grid, surface: &[f32], mut amounts: Vec<f64>) -> Vec<f64> {
        let shares = |cell: usize| {
            let ring = grid.ring(cell);
            let mut shares = falls(grid, surface, self.outlets.sea_level, cell).map(f64::from);
            if self.receivers[cell] == NONE || shares == [0.0; 6] {
                shares = ring.map(|other| f64::from(other as u32 == self.receivers[cell]));
            }
            let total: f64 = shares.iter().sum();
            ring.into_iter()
                .zip(shares)
                .filter(|way| way.1 > 0.0)
                .map(move |(to, share)| (to, share / total))
        };
        let mut waiting_for = vec![0_u8; grid.cells()];
        self.links().flat_map(|(cell, _)| shares(cell)).for_each(|(to, _)| waiting_for[to] += 1);
        let mut ready: Vec<usize> =
            self.links().map(|link| link.0).filter(|&cell| waiting_for[cell] == 0).collect();
        while let Some(cell) = ready.pop() {
            for (to, share) in shares(cell) {
                amounts[to] += amounts[cell] * share;
                waiting_for[to] -= 1;
                if waiting_for[to] == 0 {
                    ready.push(to);
                }
            }
        }
        amounts
    }
}
