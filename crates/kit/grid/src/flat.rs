//! The flat grid: pointy-top rows from north to south, the odd ones shifted east.

use glam::{DVec2, DVec3, Vec2};
use hexx::{Hex, HexOrientation, OffsetHexMode};

use crate::tables::{Shape, Shapes, Tables};
use crate::{ROW_PITCH, Surface, Triangle};

#[derive(Debug)]
pub(crate) struct Flat {
    columns: i32,
    rows: i32,
    spacing: f64,
    surface: Surface,
    /// Map coordinates of the first cell's centre.
    origin: DVec2,
    /// For even and odd rows, by column.
    meridians: [Vec<DVec2>; 2],
}

impl Flat {
    pub fn new(columns: u32, rows: u32, spacing: f64, surface: Surface) -> Self {
        let bounds = surface.bounds();
        let origin =
            DVec2::new(bounds.west + spacing / 4.0, bounds.north - spacing * ROW_PITCH / 2.0);
        let meridians = [0.0, 0.5].map(|shift| {
            let easting = |column| origin.x + (f64::from(column) + shift) * spacing;
            (0..columns).map(|column| surface.meridian(easting(column))).collect()
        });
        Self { columns: columns as i32, rows: rows as i32, spacing, surface, origin, meridians }
    }

    pub fn tables(&self) -> Tables {
        let width = self.columns as usize;
        let rows = self.rows as usize;
        let mut tables = Tables::new(width * rows, width);
        for row in 0..rows {
            tables.push_row(row == 0 || row == rows - 1, 0, |cell| {
                let at = [(cell % width) as i32, row as i32];
                let hex =
                    Hex::from_offset_coordinates(at, OffsetHexMode::Odd, HexOrientation::Pointy);
                hex.all_neighbors().map(|next| match self.nearest_cell(next) {
                    (neighbour, true) => neighbour,
                    (_, false) => cell,
                })
            });
        }
        let step = |hex: Hex| {
            Vec2::new(hex.x as f32 + hex.y as f32 / 2.0, hex.y as f32 * ROW_PITCH as f32)
        };
        let shape = Shape {
            area: (ROW_PITCH * self.spacing * self.spacing) as f32,
            distances: [self.spacing as f32; 6],
            couplings: [(0.5 / ROW_PITCH) as f32; 6],
            steps: Hex::NEIGHBORS_COORDS.map(step),
        };
        tables.shapes = Shapes::new(width, |_| shape);
        tables
    }

    /// The cell at `hex` or the closest on the map, and whether `hex` is on the map.
    #[inline]
    fn nearest_cell(&self, hex: Hex) -> (usize, bool) {
        let [mut column, row] =
            hex.to_offset_coordinates(OffsetHexMode::Odd, HexOrientation::Pointy);
        if self.surface.wraps() {
            column = column.rem_euclid(self.columns);
        }
        let kept = (column.clamp(0, self.columns - 1), row.clamp(0, self.rows - 1));
        ((kept.1 * self.columns + kept.0) as usize, kept == (column, row))
    }

    #[inline]
    pub fn position(&self, row: usize, column: usize) -> DVec3 {
        let northing = self.origin.y - row as f64 * self.spacing * ROW_PITCH;
        self.surface.join(self.meridians[row % 2][column], self.surface.parallel(northing))
    }

    #[inline]
    pub fn locate(&self, point: DVec3) -> Triangle {
        let from_origin = (self.surface.to_map(point) - self.origin) / self.spacing;
        let r = (-from_origin.y / ROW_PITCH).clamp(0.0, f64::from(self.rows - 1));
        let q = from_origin.x.clamp(-1.0, f64::from(self.columns)) - r / 2.0;
        let corner = Hex::new(q.floor() as i32, r as i32);
        let (u, v) = ((q - q.floor()) as f32, r.fract() as f32);
        let (corners, weights, side) = if u + v <= 1.0 {
            ([Hex::ZERO, Hex::X, Hex::Y], [(1.0 - u - v).max(0.0), u, v], 0)
        } else {
            ([Hex::X, Hex::ONE, Hex::Y], [1.0 - v, u + v - 1.0, 1.0 - u], 1)
        };
        let [a, b, c] = corners.map(|step| self.nearest_cell(corner + step));
        Triangle {
            cells: [a.0, b.0, c.0],
            weights,
            first_side: if a.1 && b.1 && c.1 { side } else { Triangle::ON_A_RIM },
        }
    }
}
