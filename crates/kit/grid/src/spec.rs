//! The few numbers that determine a grid. They are cheap to hold, compare and hash.

use std::f64::consts::PI;

use glam::DMat3;
use serde::{Deserialize, Serialize};

use crate::{ROW_PITCH, Surface};

/// The most cells that a grid may have, so that the offset between two ids fits an `i32`.
pub const MAX_CELLS: u64 = i32::MAX as u64;

/// Describes a grid. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GridSpec {
    /// An icosahedron's ten rhombi, and two cells where five rhombi meet.
    Globe {
        /// Of the sphere.
        radius: f64,
        /// Cells along a rhombus's side.
        divisions: u32,
        /// How the cells lie against longitude and latitude.
        rotation: Rotation,
    },
    /// Pointy-top rows from north to south, the odd ones shifted east.
    Flat {
        /// Cells in a row.
        columns: u32,
        /// Number of rows.
        rows: u32,
        /// Between neighbouring centres.
        spacing: f64,
        /// Whether the east edge joins the west.
        wrap: bool,
    },
}

/// Turns a whole globe against its poles. Angles are in degrees, and apply in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rotation {
    /// Moves everything east.
    pub east: f64,
    /// Moves the middle of the map north.
    pub north: f64,
    /// Turns the world clockwise about the middle of the map.
    pub clockwise: f64,
}

impl Rotation {
    fn matrix(self) -> DMat3 {
        DMat3::from_rotation_x(-self.clockwise.to_radians())
            * DMat3::from_rotation_y(-self.north.to_radians())
            * DMat3::from_rotation_z(self.east.to_radians())
    }
}

impl GridSpec {
    /// Fewer cells than this along a side leave a patch without an interior.
    pub const MIN_SIDE: u32 = 3;

    /// The globe whose mean hex is closest in area to one `spacing` across.
    pub fn globe(radius: f64, spacing: f64) -> Self {
        Self::Globe { radius, divisions: divisions(radius, spacing), rotation: Rotation::default() }
    }

    /// A flat map with four open edges.
    pub fn flat(columns: u32, rows: u32, spacing: f64) -> Self {
        Self::Flat { columns, rows, spacing, wrap: false }
    }

    /// The same grid under another rotation. A flat map has none.
    pub fn rotated(self, rotation: Rotation) -> Self {
        match self {
            Self::Globe { radius, divisions, .. } => Self::Globe { radius, divisions, rotation },
            Self::Flat { .. } => self,
        }
    }

    /// A grid that covers the same ground with cells about `spacing` apart.
    pub fn with_spacing(self, spacing: f64) -> Self {
        match self {
            Self::Globe { radius, rotation, .. } => Self::globe(radius, spacing).rotated(rotation),
            Self::Flat { columns, rows, spacing: old, wrap } => {
                let count = |cells: f64| (cells as u32).max(Self::MIN_SIDE);
                let new_columns = count((f64::from(columns) * old / spacing).round());
                let spacing = f64::from(columns) * old / f64::from(new_columns);
                let rows = count((f64::from(rows) * old / spacing).ceil());
                Self::Flat { columns: new_columns, rows, spacing, wrap }
            }
        }
    }

    /// Number of cells. It may exceed [`MAX_CELLS`], and then the grid cannot be built.
    pub fn cells(&self) -> u64 {
        match *self {
            Self::Globe { divisions, .. } => {
                u64::from(divisions).pow(2).saturating_mul(10).saturating_add(2)
            }
            Self::Flat { columns, rows, .. } => u64::from(columns) * u64::from(rows),
        }
    }

    /// Mean distance between neighbouring centres, in metres.
    pub fn spacing(&self) -> f64 {
        match *self {
            Self::Globe { .. } => (self.surface().area() / self.cells() as f64 / ROW_PITCH).sqrt(),
            Self::Flat { spacing, .. } => spacing,
        }
    }

    /// The ground that the cells cover.
    pub fn surface(&self) -> Surface {
        match *self {
            Self::Globe { radius, rotation, .. } => {
                Surface::Sphere { radius, to_geographic: rotation.matrix() }
            }
            Self::Flat { columns, rows, spacing, wrap } => {
                let width = f64::from(columns) * spacing;
                let height = f64::from(rows) * spacing * ROW_PITCH;
                if wrap {
                    Surface::Cylinder { width, height }
                } else {
                    Surface::Plane { width, height }
                }
            }
        }
    }
}

fn divisions(radius: f64, spacing: f64) -> u32 {
    let cells = 4.0 * PI * radius * radius / (ROW_PITCH * spacing * spacing);
    ((cells / 10.0).sqrt().round() as u32).max(GridSpec::MIN_SIDE)
}
