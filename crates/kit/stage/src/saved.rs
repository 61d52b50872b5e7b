//! A world as a file keeps it.

use hexterra_grid::{GridSpec, MAX_CELLS, Rotation};
use serde::{Deserialize, Serialize};

use crate::{Deferred, LayerInfo, Layers};

/// The final layers of a world, with all that is needed to use them.
#[derive(Clone, Debug)]
pub struct SavedWorld {
    /// Of every layer.
    pub grid: GridSpec,
    /// What made it.
    pub provenance: Provenance,
    /// At least one.
    pub layers: Layers,
}

/// What a saved world's header says.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see `SavedWorld`")]
pub struct Outline {
    pub grid: GridSpec,
    pub provenance: Provenance,
    pub layers: Vec<LayerInfo>,
}

/// A saved world that a parameter names.
pub struct StoredWorld {
    /// What it holds.
    pub outline: Outline,
    /// In the outline's order.
    pub layers: Deferred<Layers>,
}

/// What made a world. It is a record, and is not run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Provenance {
    /// The seed that it grew from.
    pub seed: u64,
    /// The pipeline's text.
    pub pipeline: String,
}

/// A grid as files state it. This cannot change, while [`GridSpec`] may.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
#[expect(missing_docs, reason = "see `docs/hexworld.md`")]
pub enum SavedGrid {
    Globe { radius_m: f64, divisions: u32, rotation_deg: [f64; 3] },
    Flat { columns: u32, rows: u32, spacing_m: f64, wrap: bool },
}

impl SavedGrid {
    /// States `grid`.
    pub fn of(grid: GridSpec) -> Self {
        match grid {
            GridSpec::Globe {
                radius,
                divisions,
                rotation: Rotation { east, north, clockwise },
            } => {
                Self::Globe { radius_m: radius, divisions, rotation_deg: [east, north, clockwise] }
            }
            GridSpec::Flat { columns, rows, spacing, wrap } => {
                Self::Flat { columns, rows, spacing_m: spacing, wrap }
            }
        }
    }

    /// `None` if no such grid can be built.
    pub fn spec(self) -> Option<GridSpec> {
        let (grid, shortest_side, length) = match self {
            Self::Globe { radius_m: radius, divisions, rotation_deg: [east, north, clockwise] } => {
                (
                    GridSpec::Globe {
                        radius,
                        divisions,
                        rotation: Rotation { east, north, clockwise },
                    },
                    divisions,
                    radius,
                )
            }
            Self::Flat { columns, rows, spacing_m: spacing, wrap } => {
                (GridSpec::Flat { columns, rows, spacing, wrap }, columns.min(rows), spacing)
            }
        };
        (shortest_side >= GridSpec::MIN_SIDE
            && grid.cells() <= MAX_CELLS
            && (1e-3..=1e9).contains(&length))
        .then_some(grid)
    }
}
