//! The ground just beyond a region's edges.

use hexterra_grid::{Grid, GridSpec};
use hexterra_stage::{Packed, Record, SavedGrid};
use serde::{Deserialize, Serialize};

/// A flat grid with the same middle as the region's, and the same even number of hexes more on every side.
#[derive(Clone, Debug, PartialEq)]
pub struct Surroundings {
    /// The wider grid.
    pub grid: GridSpec,
    /// By cell of that.
    pub heights: Vec<f32>,
}

impl Surroundings {
    /// For each cell of `region`, the same cell of `wider`.
    pub fn cells(wider: GridSpec, region: GridSpec) -> Option<Vec<usize>> {
        let (GridSpec::Flat { columns: across, .. }, GridSpec::Flat { columns, rows, .. }) =
            (wider, region)
        else {
            return None;
        };
        let margin = across.checked_sub(columns)? / 2;
        let row = |row: u32| {
            (0..columns).map(move |column| ((row + margin) * across + column + margin) as usize)
        };
        (wider == Self::widened(region, margin)).then(|| (0..rows).flat_map(row).collect())
    }

    /// `region` with `margin` more hexes on every side.
    pub fn widened(region: GridSpec, margin: u32) -> GridSpec {
        let GridSpec::Flat { columns, rows, spacing, .. } = region else { return region };
        GridSpec::flat(columns + 2 * margin, rows + 2 * margin, spacing)
    }

    /// [`Self::cells`], unless the region's `heights` have changed since it was cut.
    pub fn around(&self, region: &Grid, heights: &[f32]) -> Option<Vec<usize>> {
        let cells = Self::cells(self.grid, region.spec())?;
        cells
            .iter()
            .zip(heights)
            .all(|(&cell, &height)| self.heights[cell] == height)
            .then_some(cells)
    }
}

/// Its block has a float for each cell.
#[derive(Serialize, Deserialize)]
struct SavedSurroundings {
    grid: SavedGrid,
}

impl Record for Surroundings {
    const KIND: &str = "surroundings";

    fn pack(&self) -> Packed {
        let saved = SavedSurroundings { grid: SavedGrid::of(self.grid) };
        Packed::new(Self::KIND, &saved, bytemuck::cast_slice(&self.heights).to_vec())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let grid = packed.fields::<SavedSurroundings>()?.grid.spec()?;
        let heights: Vec<f32> = bytemuck::pod_collect_to_vec(&packed.block);
        let is_sound =
            heights.len() as u64 == grid.cells() && heights.iter().all(|height| height.is_finite());
        is_sound.then_some(Self { grid, heights })
    }
}
