//! The ground that a grid covers, without its cells.
//!
//! Points are in metres, in a space of three dimensions where the surface has no seam: a map that
//! wraps is rolled into a cylinder. Anything computed from a point is therefore seamless too.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec2, DVec3};

/// A sphere, a sheet, or a sheet rolled east to west.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "sizes in metres")]
pub enum Surface {
    Sphere { radius: f64, to_geographic: DMat3 },
    Plane { width: f64, height: f64 },
    Cylinder { width: f64, height: f64 },
}

/// A rectangle of map coordinates: degrees on a sphere, otherwise metres from the map's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the four edges")]
pub struct Bounds {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

impl Bounds {
    /// The same with both corners moved by `change`.
    pub fn map(&self, change: impl Fn(DVec2) -> DVec2) -> Self {
        let (least, most) =
            (change(DVec2::new(self.west, self.south)), change(DVec2::new(self.east, self.north)));
        Self { west: least.x, south: least.y, east: most.x, north: most.y }
    }

    /// The place in `other` that corresponds to `place` in these. Edges meet exactly.
    pub fn carry(&self, place: DVec2, other: &Self) -> DVec2 {
        if self == other {
            return place;
        }
        let share = (place - DVec2::new(self.west, self.south)) / self.size();
        DVec2::new(other.west, other.south) * (1.0 - share)
            + DVec2::new(other.east, other.north) * share
    }

    /// Whether `place` is within them, or on their edge.
    pub fn holds(&self, place: DVec2) -> bool {
        (self.west..=self.east).contains(&place.x) && (self.south..=self.north).contains(&place.y)
    }

    /// Extent from west to east, and from south to north.
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.east - self.west, self.north - self.south)
    }
}

impl Surface {
    /// In square metres.
    pub fn area(&self) -> f64 {
        match *self {
            Self::Sphere { radius, .. } => 4.0 * PI * radius * radius,
            Self::Plane { width, height } | Self::Cylinder { width, height } => width * height,
        }
    }

    /// The whole map.
    pub fn bounds(&self) -> Bounds {
        let (east, north) = match *self {
            Self::Sphere { .. } => (180.0, 90.0),
            Self::Plane { width, height } | Self::Cylinder { width, height } => {
                (width / 2.0, height / 2.0)
            }
        };
        Bounds { west: -east, south: -north, east, north }
    }

    /// Whether the map's east edge joins its west edge.
    pub fn wraps(&self) -> bool {
        !matches!(self, Self::Plane { .. })
    }

    /// Ground covered by one unit of each map coordinate, in metres, at northing `y`.
    pub fn map_scale(&self, y: f64) -> DVec2 {
        match *self {
            Self::Sphere { radius, .. } => {
                DVec2::new(libm::cos(y.to_radians()).abs(), 1.0) * radius.to_radians()
            }
            _ => DVec2::ONE,
        }
    }

    /// The unit normal at `point`.
    #[inline]
    pub fn up(&self, point: DVec3) -> DVec3 {
        match self {
            Self::Sphere { .. } => point.normalize_or(DVec3::Z),
            Self::Plane { .. } => DVec3::Z,
            Self::Cylinder { .. } => point.with_z(0.0).normalize_or(DVec3::X),
        }
    }

    /// The part of `vector` that lies along the ground at `point`.
    #[inline]
    pub fn level(&self, point: DVec3, vector: DVec3) -> DVec3 {
        // This needs no unit normal, and so no root.
        let up = match self {
            Self::Sphere { .. } => point,
            Self::Plane { .. } => DVec3::Z,
            Self::Cylinder { .. } => point.with_z(0.0),
        };
        vector - up * (vector.dot(up) / up.length_squared().max(f64::MIN_POSITIVE))
    }

    /// Unit vectors east and north at `point`.
    pub fn compass(&self, point: DVec3) -> (DVec3, DVec3) {
        let axis = match self {
            Self::Sphere { to_geographic, .. } => to_geographic.row(2),
            Self::Plane { .. } => DVec3::Y,
            Self::Cylinder { .. } => DVec3::Z,
        };
        let up = self.up(point);
        let east = axis.cross(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
        (east, up.cross(east))
    }

    /// The point on the ground below or above `point`. It may lie beyond a flat map's edge.
    #[inline]
    pub fn settle(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Sphere { radius, .. } => self.up(point) * radius,
            Self::Plane { .. } => point.with_z(0.0),
            Self::Cylinder { width, .. } => (self.up(point) * (width / TAU)).with_z(point.z),
        }
    }

    /// The shortest way along the ground, in metres.
    pub fn distance(&self, a: DVec3, b: DVec3) -> f64 {
        let arc = |a: DVec3, b: DVec3| libm::atan2(a.cross(b).length(), a.dot(b));
        match *self {
            Self::Sphere { radius, .. } => radius * arc(a, b),
            Self::Plane { .. } => a.distance(b),
            Self::Cylinder { width, .. } => {
                DVec2::new(width / TAU * arc(a.with_z(0.0), b.with_z(0.0)), a.z - b.z).length()
            }
        }
    }

    /// How far `point` is from the nearest open edge, in metres. A sphere has none.
    pub fn distance_to_edge(&self, point: DVec3) -> f64 {
        match *self {
            Self::Sphere { .. } => f64::INFINITY,
            Self::Plane { width, height } => {
                (width / 2.0 - point.x.abs()).min(height / 2.0 - point.y.abs())
            }
            Self::Cylinder { height, .. } => height / 2.0 - point.z.abs(),
        }
    }

    /// From 0 in the middle of a flat map to 1 at the middle of each open edge, in ellipses.
    /// A sphere is all middle.
    pub fn remoteness(&self, point: DVec3) -> f32 {
        match *self {
            Self::Sphere { .. } => 0.0,
            Self::Plane { width, height } => {
                (2.0 * point.truncate() / DVec2::new(width, height)).length() as f32
            }
            Self::Cylinder { height, .. } => (2.0 * point.z.abs() / height) as f32,
        }
    }

    /// Longitude and latitude in degrees, or x and y in metres.
    pub fn to_map(&self, point: DVec3) -> DVec2 {
        match *self {
            Self::Sphere { to_geographic, .. } => {
                let p = to_geographic * point;
                let latitude = libm::atan2(p.z, p.truncate().length());
                DVec2::new(libm::atan2(p.y, p.x).to_degrees(), latitude.to_degrees())
            }
            Self::Plane { .. } => point.truncate(),
            Self::Cylinder { width, .. } => {
                DVec2::new(libm::atan2(point.y, point.x) / TAU * width, point.z)
            }
        }
    }

    /// The inverse of [`Self::to_map`].
    pub fn point_at(&self, map: DVec2) -> DVec3 {
        self.join(self.meridian(map.x), self.parallel(map.y))
    }

    /// What [`Self::join`] needs of an easting. A raster computes it once for a column.
    pub fn meridian(&self, x: f64) -> DVec2 {
        match *self {
            Self::Sphere { .. } => DVec2::from_angle(x.to_radians()),
            Self::Plane { .. } => DVec2::new(x, 0.0),
            Self::Cylinder { width, .. } => DVec2::from_angle(x / width * TAU),
        }
    }

    /// What [`Self::join`] needs of a northing. A raster computes it once for a row.
    pub fn parallel(&self, y: f64) -> DVec2 {
        match *self {
            Self::Sphere { radius, .. } => DVec2::from_angle(y.to_radians()) * radius,
            Self::Plane { .. } => DVec2::new(0.0, y),
            Self::Cylinder { width, .. } => DVec2::new(width / TAU, y),
        }
    }

    /// The point where a [`Self::meridian`] crosses a [`Self::parallel`].
    #[inline]
    pub fn join(&self, meridian: DVec2, parallel: DVec2) -> DVec3 {
        let rolled = (meridian * parallel.x).extend(parallel.y);
        match self {
            Self::Sphere { to_geographic, .. } => to_geographic.transpose() * rolled,
            Self::Plane { .. } => (meridian + parallel).extend(0.0),
            Self::Cylinder { .. } => rolled,
        }
    }

    /// Maps the unit square onto the ground, keeping areas, whatever a globe's rotation.
    pub fn spread(&self, u: f64, v: f64) -> DVec3 {
        match *self {
            Self::Sphere { radius, .. } => {
                let z = 2.0 * v - 1.0;
                (DVec2::from_angle(u * TAU) * (1.0 - z * z).sqrt()).extend(z) * radius
            }
            _ => self.point_at(DVec2::new(u - 0.5, v - 0.5) * self.bounds().size()),
        }
    }
}
