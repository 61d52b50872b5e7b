//! Gives each plate a rigid motion.

use std::f64::consts::TAU;

use hexterra_grid::{DVec2, DVec3, Grid, Surface};
use hexterra_kernels::{distance, regions};
use hexterra_stage::{Seed, Speed};
use hexterra_tectonics::{Motion, Plate, PlateTable};

use crate::Override;

/// A plate's spin moves its rim at up to this share of its typical speed.
const SPIN_SHARE: f64 = 0.6;

/// The point of each plate that is farthest from its rim. `charted` is the plate of each cell.
pub fn centres(atlas: &Grid, charted: &[u32], count: usize) -> Vec<DVec3> {
    let mut centres = vec![(atlas.position(0), -1.0); count];
    let rims = regions::rims(atlas, charted);
    let on_rim = |cell: usize| atlas.on_edge(cell) || rims[cell];
    for (cell, depth) in distance::nearest(atlas, on_rim).distance.into_iter().enumerate() {
        let deepest = &mut centres[charted[cell] as usize];
        if depth > deepest.1 {
            *deepest = (atlas.position(cell), depth);
        }
    }

    centres.into_iter().map(|(centre, _)| centre).collect()
}

/// Each `attempt` gives other motions.
pub fn random(
    surface: &Surface,
    centres: &[DVec3],
    speed: Speed,
    seed: Seed,
    attempt: usize,
) -> PlateTable {
    let count = centres.len();
    let typical_radius = (surface.area() / count as f64).sqrt() / 2.0;
    let plate = |(index, &centre): (usize, &DVec3)| {
        let mut random = seed.stream("motion", attempt * count + index);
        let (x, y) = surface.up(centre).any_orthonormal_pair();
        let way = DVec2::from_angle(random.unit() * TAU);
        let velocity = (x * way.x + y * way.y) * speed.metres_per_year * random.within(0.4..1.6);
        let spin = random.within(-1.0..1.0) * SPIN_SHARE * speed.metres_per_year / typical_radius;
        Plate {
            motion: Motion::new(surface, centre, velocity, spin),
            buoyancy: random.unit() as f32,
        }
    };
    PlateTable(centres.iter().enumerate().map(plate).collect())
}

/// Changes the parts of a plate's motion that `change` names.
pub fn steer(surface: &Surface, table: &mut PlateTable, change: &Override) {
    if change.heading.is_none() && change.speed.is_none() && change.spin.is_none() {
        return;
    }
    let motion = &mut table.0[change.plate as usize].motion;
    let centre = motion.centre;
    let velocity = motion.velocity_at(surface, motion.centre);
    let (east, north) = surface.compass(centre);
    let way = change.heading.map_or(velocity.normalize_or(north), |heading| {
        let turn = DVec2::from_angle(heading.degrees.to_radians());
        north * turn.x + east * turn.y
    });
    let speed = change.speed.map_or(velocity.length(), |speed| speed.metres_per_year);
    let spin = change.spin.map_or(motion.spin(surface), |spin| -spin.degrees.to_radians() / 1e6);
    *motion = Motion::new(surface, centre, way * speed, spin);
}

/// For each cell of the atlas, the sum of the closing speeds across its sides, in metres a year.
pub fn convergence(atlas: &Grid, plates: &[u32], table: &PlateTable) -> Vec<f64> {
    atlas.map(|cell| {
        let towards = |other: usize| {
            let point = atlas.position(cell);
            let velocity =
                table.relative_velocity(atlas.surface(), plates[cell], plates[other], point);
            velocity.dot((atlas.position(other) - point).normalize())
        };
        atlas.neighbours(cell).filter(|&other| plates[other] != plates[cell]).map(towards).sum()
    })
}
