//! Pressure and currents, on the grid of a [`Climate`](crate::Climate).

use hexterra_grid::GridSpec;
use hexterra_stage::{Packed, Record};

use crate::year::{MONTHS, pack_cells, unpack_cells};

/// For each cell and month, in hectopascals at sea level.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "as a climate's")]
pub struct Pressure {
    pub grid: GridSpec,
    pub years: Vec<[f32; MONTHS]>,
}

/// The sea's surface over the year.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "as a climate's")]
pub struct Currents {
    pub grid: GridSpec,
    pub cells: Vec<Current>,
}

/// At one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Current {
    /// Towards the map's east and north, in metres a second.
    pub velocity: [f32; 2],
    /// The degrees by which the water is warmer than it would be if it lay still.
    pub warmth: f32,
}

impl Record for Pressure {
    const KIND: &str = "pressure";

    fn pack(&self) -> Packed {
        pack_cells(Self::KIND, self.grid, &self.years)
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        unpack_cells(packed).map(|(grid, years)| Self { grid, years })
    }
}

impl Record for Currents {
    const KIND: &str = "currents";

    fn pack(&self) -> Packed {
        let floats = |cell: &Current| [cell.velocity[0], cell.velocity[1], cell.warmth];
        pack_cells(Self::KIND, self.grid, &Vec::from_iter(self.cells.iter().map(floats)))
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let current = |[east, north, warmth]: [f32; 3]| Current { velocity: [east, north], warmth };
        unpack_cells(packed)
            .map(|(grid, cells)| Self { grid, cells: cells.into_iter().map(current).collect() })
    }
}
