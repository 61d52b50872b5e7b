//! What an imported file shows between the hexes.

use hexterra_grid::GridSpec;
use hexterra_stage::{Packed, Record, SavedGrid};
use serde::{Deserialize, Serialize};

/// It is added to whatever the hexes' heights have become.
#[derive(Clone, Debug, PartialEq)]
pub struct FineRelief {
    /// Finer than the world's, over the same ground.
    pub grid: GridSpec,
    /// For each cell of that, the metres above the hexes interpolated. Empty if they were as fine as the file.
    pub rises: Vec<f32>,
}

/// Its block has a float for each cell, or nothing.
#[derive(Serialize, Deserialize)]
struct SavedRelief {
    grid: SavedGrid,
}

impl Record for FineRelief {
    const KIND: &str = "fine_relief";

    fn pack(&self) -> Packed {
        let saved = SavedRelief { grid: SavedGrid::of(self.grid) };
        Packed::new(Self::KIND, &saved, bytemuck::cast_slice(&self.rises).to_vec())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let grid = packed.fields::<SavedRelief>()?.grid.spec()?;
        let rises: Vec<f32> = bytemuck::pod_collect_to_vec(&packed.block);
        let fits = [0, grid.cells()].contains(&(rises.len() as u64));
        (fits && rises.iter().all(|rise| rise.is_finite())).then_some(Self { grid, rises })
    }
}
