//! The square lattices on which tiles lie: six on a globe, two on a map that wraps, and one on a plane.
//!
//! Each goes on past its own edges, so that a tile there is made like any other.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3};
use hexterra_grid::{Surface, widest};

/// Cells along a tile's side. At level 0, a face is one tile.
pub const TILE: i32 = 128;

/// Bends a cube's face so that its cells span nearly equal angles, as the tangent would.
const BULGE: f64 = 0.6;
/// A plane has cells of the sizes that a globe as large as Earth has.
const PLANE_SIDE: f64 = 16.0 * FRAC_PI_2 * 6_371_000.0;
/// Outward, and along the lattice's two axes.
const CUBE: [[DVec3; 3]; 6] = [
    [DVec3::X, DVec3::Y, DVec3::Z],
    [DVec3::Y, DVec3::Z, DVec3::X],
    [DVec3::Z, DVec3::X, DVec3::Y],
    [DVec3::NEG_X, DVec3::Z, DVec3::Y],
    [DVec3::NEG_Y, DVec3::X, DVec3::Z],
    [DVec3::NEG_Z, DVec3::Y, DVec3::X],
];

/// Which tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// Each is twice as fine as the one before.
    pub level: u8,
    pub face: u8,
    pub column: i32,
    pub row: i32,
}

impl Address {
    /// Its first cell.
    pub fn corner(self) -> DVec2 {
        DVec2::new(self.column.into(), self.row.into()) * f64::from(TILE)
    }
}

/// Along one axis. `floor` would be a call to a library.
#[inline(always)]
fn tile_of(cells: f64) -> i32 {
    let tiles = cells / f64::from(TILE);
    (tiles as i32).saturating_sub((f64::from(tiles as i32) > tiles).into())
}

#[inline(always)]
fn on_sphere([out, along, across]: &[DVec3; 3], radius: f64, on_cube: DVec2) -> DVec3 {
    let point = *out + *along * on_cube.x + *across * on_cube.y;
    point * (1.0 / point.length_squared().sqrt()) * radius
}

/// The lattices of one level. A place on one is counted in cells.
#[derive(Clone, Copy, Debug)]
pub struct Faces {
    pub surface: Surface,
    pub level: u8,
    /// Cells along a face's side.
    side: f64,
}

impl Faces {
    pub fn new(surface: &Surface, level: u8) -> Self {
        Self { surface: *surface, level, side: (i64::from(TILE) << level) as f64 }
    }

    /// The usual side of a cell, in metres.
    pub fn cell(&self) -> f64 {
        match self.surface {
            Surface::Sphere { radius, .. } => FRAC_PI_2 * radius / self.side,
            Surface::Cylinder { width, .. } => width / 2.0 / self.side,
            Surface::Plane { .. } => PLANE_SIDE / self.side,
        }
    }

    pub fn count(&self) -> u8 {
        match self.surface {
            Surface::Sphere { .. } => 6,
            Surface::Cylinder { .. } => 2,
            Surface::Plane { .. } => 1,
        }
    }

    #[inline]
    pub fn point(&self, face: u8, place: DVec2) -> DVec3 {
        match self.surface {
            Surface::Sphere { radius, .. } => {
                on_sphere(&CUBE[usize::from(face)], radius, place.map(|cells| self.on_cube(cells)))
            }
            Surface::Cylinder { width, .. } => {
                let start = DVec2::X * width * (0.5 * f64::from(face) - 0.25);
                self.surface.point_at(start + place * self.cell())
            }
            Surface::Plane { .. } => (place * self.cell()).extend(0.0),
        }
    }

    /// The same for a square of `count` places each way, `stride` cells apart, row by row and on vectors.
    pub fn lattice(&self, face: u8, corner: DVec2, stride: usize, count: usize) -> Vec<DVec3> {
        let line = |first: f64| (0..count).map(move |index| first + (index * stride) as f64);
        let Surface::Sphere { radius, .. } = self.surface else {
            let row = |y| line(corner.x).map(move |x| self.point(face, DVec2::new(x, y)));
            return line(corner.y).flat_map(row).collect();
        };
        let axes = CUBE[usize::from(face)];
        let [columns, rows] = corner
            .to_array()
            .map(|first| Vec::from_iter(line(first).map(|cells| self.on_cube(cells))));
        let mut points = vec![DVec3::ZERO; count * count];
        widest(
            #[inline(always)]
            || {
                for (points, &y) in points.chunks_mut(count).zip(&rows) {
                    for (point, &x) in points.iter_mut().zip(&columns) {
                        *point = on_sphere(&axes, radius, DVec2::new(x, y));
                    }
                }
            },
        );
        points
    }

    /// From cells along one axis to the cube's face, which runs from -1 to 1.
    #[inline(always)]
    fn on_cube(&self, cells: f64) -> f64 {
        let even = cells * (2.0 / self.side) - 1.0;
        even / (1.0 + BULGE - BULGE * even * even).sqrt()
    }

    /// The inverse of [`Self::point`]. A point on the far side of a globe is far off the face.
    #[inline]
    pub fn place(&self, face: u8, point: DVec3) -> DVec2 {
        match self.surface {
            Surface::Sphere { radius, .. } => {
                self.place_on_cube(&CUBE[usize::from(face)], radius, point)
            }
            Surface::Cylinder { .. } => {
                let turned = if face == 0 { point } else { -point };
                let share = libm::atan2(turned.y, turned.x) / PI + 0.5;
                DVec2::new(share * self.side, point.z / self.cell())
            }
            Surface::Plane { .. } => point.truncate() / self.cell(),
        }
    }

    /// The same for each of `points`, on vectors.
    pub fn places(&self, face: u8, points: &[DVec3]) -> Vec<DVec2> {
        let Surface::Sphere { radius, .. } = self.surface else {
            return points.iter().map(|&point| self.place(face, point)).collect();
        };
        let axes = CUBE[usize::from(face)];
        let mut places = vec![DVec2::ZERO; points.len()];
        widest(
            #[inline(always)]
            || {
                for (place, &point) in places.iter_mut().zip(points) {
                    *place = self.place_on_cube(&axes, radius, point);
                }
            },
        );
        places
    }

    #[inline(always)]
    fn place_on_cube(&self, [out, along, across]: &[DVec3; 3], radius: f64, point: DVec3) -> DVec2 {
        let out = out.dot(point);
        let (out, far) = if out > 1e-3 * radius { (out, 1.0) } else { (1e-3 * radius, 9.0) };
        let aside = DVec2::new(along.dot(point), across.dot(point));
        let squared = (out * out + BULGE * aside * aside) * (1.0 / (1.0 + BULGE));
        (aside / DVec2::new(squared.x.sqrt(), squared.y.sqrt()) + far) * (self.side / 2.0)
    }

    /// The face that holds `point`.
    #[inline]
    pub fn under(&self, point: DVec3) -> u8 {
        match self.surface {
            Surface::Sphere { .. } => {
                let axis = point.abs().max_position();
                axis as u8 + 3 * u8::from(point[axis] < 0.0)
            }
            Surface::Cylinder { .. } => u8::from(point.x < 0.0),
            Surface::Plane { .. } => 0,
        }
    }

    /// How many cells `place` is from where another face begins.
    #[inline]
    pub fn inset(&self, place: DVec2) -> f64 {
        let inset = place.min(self.side - place);
        match self.surface {
            Surface::Sphere { .. } => inset.min_element(),
            Surface::Cylinder { .. } => inset.x,
            Surface::Plane { .. } => f64::INFINITY,
        }
    }

    /// The tiles of `face` that meet the box from `least` to `most`.
    pub fn tiles(&self, face: u8, least: DVec2, most: DVec2) -> impl Iterator<Item = Address> {
        let last = (self.side / f64::from(TILE)) as i32 - 1;
        let bounded = match self.surface {
            Surface::Sphere { .. } => 2,
            Surface::Cylinder { .. } => 1,
            Surface::Plane { .. } => 0,
        };
        let [columns, rows] = [0, 1].map(|axis| {
            let [from, to] = [least, most].map(|end| tile_of(end[axis]));
            if axis < bounded { from.max(0)..=to.min(last) } else { from..=to }
        });
        let level = self.level;
        rows.flat_map(move |row| {
            columns.clone().map(move |column| Address { level, face, column, row })
        })
    }

    /// The tile of `face` that holds a `place` on it.
    #[inline]
    pub fn tile_at(&self, face: u8, place: DVec2) -> Address {
        Address { level: self.level, face, column: tile_of(place.x), row: tile_of(place.y) }
    }

    /// Adds to `found` the tiles of every face that lie within `reach` cells of `point`.
    pub fn tiles_near(&self, point: DVec3, reach: f64, found: &mut impl Extend<Address>) {
        let own = self.under(point);
        let place = self.place(own, point);
        if self.inset(place) > 2.0 * reach {
            return found.extend(self.tiles(own, place - reach, place + reach));
        }
        for face in 0..self.count() {
            let place = self.place(face, point);
            found.extend(self.tiles(face, place - reach, place + reach));
        }
    }

    /// The one tile that holds `point`.
    pub fn owner(&self, point: DVec3) -> Address {
        let face = self.under(point);
        let place = self.place(face, point);
        // Rounding may put a point on a face's edge just off it.
        self.tiles(face, place - 1e-3, place + 1e-3).next().expect("the face holds the point")
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use hexterra_kernels::hash;

    use super::*;

    #[test]
    fn a_point_lies_on_its_face_and_comes_back_from_it() {
        let wrapping = GridSpec::Flat { columns: 90, rows: 40, spacing: 1e3, wrap: true };
        for grid in [GridSpec::globe(6e6, 1e6), GridSpec::flat(90, 40, 1e3), wrapping] {
            let faces = Faces::new(&grid.surface(), 9);
            for index in 0..500 {
                let [u, v] = [1, 2].map(|key| hash::unit(key, index).into());
                let point = faces.surface.spread(u, v);
                let face = faces.under(point);
                let place = faces.place(face, point);
                assert!(faces.inset(place) >= 0.0);
                assert!(faces.point(face, place).distance(point) < 1e-6);
            }
        }
    }
}
