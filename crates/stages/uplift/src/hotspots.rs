//! Chains of volcanoes, which a plate carries away from a fixed plume while they sink.

use std::collections::HashMap;

use hexterra_grid::DVec3;
use hexterra_kernels::shape::{bump, ramp};
use hexterra_kernels::sort;
use hexterra_stage::Seed;

use crate::faults::Tectonics;
use crate::place::Patch;

/// A chain records at most this many years.
const LONGEST_RECORD: f64 = 6e7;
/// The swell of hot mantle under a plume, in kilometres from its middle.
const SWELL_REACH: f32 = 650.0;

/// The side of the cubes by which volcanoes are found, in kilometres.
const CUBE: f64 = 2.0 * SWELL_REACH as f64;

pub struct Hotspots {
    volcanoes: Vec<Volcano>,
    /// The indices of those whose middle lies in each cube.
    cubes: HashMap<[i32; 3], Vec<usize>>,
}

/// A cone, or the swell beneath a few. Lengths are in kilometres and heights in metres.
#[derive(Clone, Copy)]
pub struct Volcano {
    point: DVec3,
    reach: f32,
    height: f32,
}

impl Hotspots {
    /// `count` is for a world of Earth's size.
    pub fn new(tectonics: &Tectonics<'_>, seed: Seed, count: u32) -> Self {
        let (grid, surface) = (tectonics.grid, tectonics.grid.surface());
        let plate_at =
            |point: DVec3| tectonics.plates[grid.locate(point * tectonics.kilometre).nearest()];
        let mut volcanoes = Vec::new();
        for plume in 0..tectonics.as_dense_as_on_earth(count) {
            let mut random = seed.stream("hotspot", plume);
            let mut point = surface.spread(random.unit(), random.unit()) / tectonics.kilometre;
            let (plate, vigour) = (plate_at(point), random.within(0.55..1.1) as f32);
            let (record, mut age) = (LONGEST_RECORD * random.within(0.25..1.0), 0.0);
            // The plate's course has changed since, as the bend in the Hawaiian chain shows.
            let (turned_at, turn) = (record * random.within(0.4..1.2), random.within(-0.9..0.9));
            volcanoes.push(Volcano { point, reach: SWELL_REACH, height: 800.0 * vigour });
            while age < record && plate_at(point) == plate {
                let up = surface.up(point);
                let velocity = tectonics.table.0[plate as usize]
                    .motion
                    .velocity_at(surface, point * tectonics.kilometre);
                let way = (velocity
                    + up.cross(velocity) * if age > turned_at { turn } else { 0.0 })
                .normalize_or_zero();
                let sunk = 1.0 - 0.55 * (age / record).sqrt() as f32;
                volcanoes.push(Volcano {
                    point: point + up.cross(way) * random.within(-35.0..35.0),
                    reach: random.within(70.0..135.0) as f32,
                    height: 6600.0 * vigour * sunk * random.within(0.55..1.1) as f32,
                });
                let step = random.within(80.0..230.0);
                point = tectonics.settle(point + way * step);
                age += 1000.0 * step / velocity.length().max(0.005);
            }
        }
        let mut cubes: HashMap<_, Vec<_>> = HashMap::new();
        for (index, volcano) in volcanoes.iter().enumerate() {
            cubes.entry(cube_of(volcano.point)).or_default().push(index);
        }
        Self { volcanoes, cubes }
    }

    /// Those that may reach a point within `radius` of `centre`, oldest plume first.
    pub fn near(&self, centre: DVec3, radius: f64) -> Vec<Volcano> {
        let [least, most] = [-1.0, 1.0].map(|way| cube_of(centre + way * (radius + CUBE / 2.0)));
        let mut found: Vec<usize> = Vec::new();
        for x in least[0]..=most[0] {
            for y in least[1]..=most[1] {
                found.extend(
                    (least[2]..=most[2]).filter_map(|z| self.cubes.get(&[x, y, z])).flatten(),
                );
            }
        }
        found.retain(|&index| {
            let Volcano { point, reach, .. } = self.volcanoes[index];
            point.distance(centre) < radius + f64::from(reach)
        });
        sort::by(&mut found, |&index| index as f64);
        found.into_iter().map(|index| self.volcanoes[index]).collect()
    }

    /// The same for all of `patch`, unless it is so wide that its cells have few of them in common.
    pub fn shared_by(&self, patch: &Patch) -> Option<Vec<Volcano>> {
        (patch.radius < CUBE).then(|| self.near(patch.centre, patch.radius))
    }
}

fn cube_of(point: DVec3) -> [i32; 3] {
    (point / CUBE).floor().as_ivec3().to_array()
}

impl Volcano {
    /// The new height of `ground` at `point`. Magma is lifted by its buoyancy, so it builds less on
    /// ground that is high already, and little on a young range.
    pub fn build_on(&self, ground: f32, point: DVec3) -> f32 {
        let hill = bump(0.0, self.reach, (self.point.distance_squared(point) as f32).sqrt());
        let lift = 0.22 * ramp(2500.0, 500.0, ground) + 0.78 * ramp(0.0, -4200.0, ground);
        ground + self.height * lift * hill * (0.4 + 0.6 * hill)
    }
}
