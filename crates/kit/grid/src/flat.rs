//! The flat grid: pointy-top rows from north to south, the odd ones shifted east.

use glam::{DVec2, DVec3, Vec2};
use hexx::{Hex, HexOrientation, OffsetHexMode};

use crate::tables::{Shape, Shapes, Tables};
use crate::triangle::{ABREAST, BATCH, Points, Triangles};
use crate::{ROUNDER_F64, ROW_PITCH, Surface, Triangle, widest};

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
        let map = self.surface.to_map(point);
        match self.regular_triangle(map) {
            triangle if triangle.first_side != Triangle::ON_A_RIM => triangle,
            _ => self.triangle_by_an_edge(map),
        }
    }

    /// The first `count` of `points`.
    pub fn locate_batch(&self, [x, y, z]: &Points, count: usize, out: &mut Triangles) {
        let count = count.min(BATCH);
        let [mut eastings, mut northings] = [[0.0; BATCH]; 2];
        for i in 0..count {
            (eastings[i], northings[i]) = self.surface.to_map(DVec3::new(x[i], y[i], z[i])).into();
        }
        let map = |i: usize| DVec2::new(eastings[i], northings[i]);
        widest(
            #[inline(always)]
            || {
                for i in 0..count.next_multiple_of(ABREAST).min(BATCH) {
                    out.set(i, self.regular_triangle(map(i)));
                }
            },
        );
        for i in 0..count {
            if out.first_sides[i] == Triangle::ON_A_RIM {
                out.set(i, self.triangle_by_an_edge(map(i)));
            }
        }
    }

    /// It has no branch. Near an edge it says that it is on a rim, and its cells are wrong.
    #[inline(always)]
    fn regular_triangle(&self, map: DVec2) -> Triangle {
        let ([(q, u), (row, v)], is_far) = self.split(map);
        let column = q.wrapping_add(row >> 1);
        let first = row.wrapping_mul(self.columns).wrapping_add(column) as u32;
        let below = first.wrapping_add((self.columns + (row & 1)) as u32);
        let [east, far] = [first.wrapping_add(1), below.wrapping_add(1)];
        let is_regular =
            (0..self.columns - 2).contains(&column) & (0..self.rows - 1).contains(&row);
        let cells = if is_far { [east, far, below] } else { [first, east, below] };
        Triangle {
            cells: [cells[0] as usize, cells[1] as usize, cells[2] as usize],
            weights: match is_far {
                true => [1.0 - v, u + v - 1.0, 1.0 - u],
                false => [(1.0 - u - v).max(0.0), u, v],
            },
            first_side: if is_regular { is_far.into() } else { Triangle::ON_A_RIM },
        }
    }

    /// A place's two axial coordinates, each as its whole part and the rest, and whether it lies
    /// in the far half of its rhombus.
    #[inline(always)]
    fn split(&self, map: DVec2) -> ([(i32, f32); 2], bool) {
        let x = (map.x - self.origin.x) / self.spacing;
        let y = (map.y - self.origin.y) / self.spacing;
        let r = (-y / ROW_PITCH).max(0.0).min(f64::from(self.rows - 1));
        let q = x.max(-1.0).min(f64::from(self.columns)) - r / 2.0;
        let parts = |axial: f64| {
            let nearest = (axial + ROUNDER_F64) - ROUNDER_F64;
            let whole = if nearest > axial { nearest - 1.0 } else { nearest };
            ((whole + ROUNDER_F64).to_bits() as i32, (axial - whole) as f32)
        };
        let [q, r] = [parts(q), parts(r)];
        ([q, r], q.1 + r.1 > 1.0)
    }

    #[cold]
    fn triangle_by_an_edge(&self, map: DVec2) -> Triangle {
        let ([(q, _), (row, _)], is_far) = self.split(map);
        let corners = if is_far { [Hex::X, Hex::ONE, Hex::Y] } else { [Hex::ZERO, Hex::X, Hex::Y] };
        let [a, b, c] = corners.map(|step| self.nearest_cell(Hex::new(q, row) + step));
        Triangle {
            cells: [a.0, b.0, c.0],
            first_side: if a.1 && b.1 && c.1 { is_far.into() } else { Triangle::ON_A_RIM },
            ..self.regular_triangle(map)
        }
    }
}
