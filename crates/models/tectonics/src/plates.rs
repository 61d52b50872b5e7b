//! The plate table, and rigid motion.

use hexterra_grid::{DVec2, DVec3, Surface};
use hexterra_stage::{Mistake, Packed, Record};
use serde::{Deserialize, Serialize};

/// One row for each id in the `plate` layer.
#[derive(Clone, Debug, PartialEq)]
pub struct PlateTable(pub Vec<Plate>);

/// A rigid piece of the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plate {
    /// How it moves.
    pub motion: Motion,
    /// Where like crust meets like, the more buoyant plate overrides. From 0 to 1.
    pub buoyancy: f32,
}

/// A rigid motion. On a globe it is a rotation about an Euler pole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// A point well inside the plate.
    pub centre: DVec3,
    /// The velocity there, in metres a year.
    velocity: DVec3,
    /// In radians a year; on a globe, the Euler vector.
    rotation: DVec3,
}

impl Motion {
    /// Carries `centre` along the ground at `velocity`, while turning anticlockwise about it by
    /// `spin` radians a year.
    pub fn new(surface: &Surface, centre: DVec3, velocity: DVec3, spin: f64) -> Self {
        let following_the_ground = match surface {
            Surface::Sphere { .. } => centre.cross(velocity) / centre.length_squared(),
            Surface::Plane { .. } => DVec3::ZERO,
            Surface::Cylinder { .. } => {
                let radial: DVec2 = centre.truncate();
                DVec3::Z * radial.perp_dot(velocity.truncate()) / radial.length_squared()
            }
        };
        Self { centre, velocity, rotation: following_the_ground + surface.up(centre) * spin }
    }

    /// The `spin` that it was made with.
    pub fn spin(&self, surface: &Surface) -> f64 {
        self.rotation.dot(surface.up(self.centre))
    }

    /// In metres a year, along the ground.
    pub fn velocity_at(&self, surface: &Surface, point: DVec3) -> DVec3 {
        surface.level(point, self.velocity + self.rotation.cross(point - self.centre))
    }

    /// The point that this motion circles, seen from `other`. Of a globe's two, the one by `near`.
    pub fn pole_against(&self, other: &Self, surface: &Surface, near: DVec3) -> DVec3 {
        // Slow enough to stand for a straight motion, in radians a year.
        const LEAST_SPIN: f64 = 1e-10;
        let (up, rotation) = (surface.up(near), self.rotation - other.rotation);
        let spin = rotation.dot(up);
        if let Surface::Sphere { .. } = surface {
            return surface.settle(rotation * spin.signum());
        }
        let velocity = self.velocity_at(surface, near) - other.velocity_at(surface, near);
        near + up.cross(velocity) / spin.abs().max(LEAST_SPIN).copysign(spin)
    }
}

impl PlateTable {
    /// The velocity of plate `a` seen from plate `b`, in metres a year.
    pub fn relative_velocity(&self, surface: &Surface, a: u32, b: u32, point: DVec3) -> DVec3 {
        let velocity = |plate: u32| self.0[plate as usize].motion.velocity_at(surface, point);
        velocity(a) - velocity(b)
    }

    /// Fails unless every id in `plates` has a row. A step's `inputs` can mix up two worlds.
    pub fn check_covers(&self, plates: &[u32]) -> Result<(), Mistake> {
        if plates.iter().all(|&plate| (plate as usize) < self.0.len()) {
            return Ok(());
        }
        Err(Mistake::new(
            "`plate` has plates that `plate_table` lacks",
            "take both from the same `plates` step",
        ))
    }
}

/// A [`PlateTable`] as saved worlds state it.
#[derive(Serialize, Deserialize)]
struct SavedPlates {
    plates: Vec<SavedPlate>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlate {
    centre: DVec3,
    velocity: DVec3,
    rotation: DVec3,
    buoyancy: f32,
}

impl Record for PlateTable {
    const KIND: &str = "plates";

    fn pack(&self) -> Packed {
        let saved = |&Plate { motion: Motion { centre, velocity, rotation }, buoyancy }: &Plate| {
            SavedPlate { centre, velocity, rotation, buoyancy }
        };
        Packed::new(
            Self::KIND,
            &SavedPlates { plates: self.0.iter().map(saved).collect() },
            Vec::new(),
        )
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let saved: SavedPlates = packed.fields()?;
        let plate = |SavedPlate { centre, velocity, rotation, buoyancy }| Plate {
            motion: Motion { centre, velocity, rotation },
            buoyancy,
        };
        Some(Self(saved.plates.into_iter().map(plate).collect()))
    }
}
