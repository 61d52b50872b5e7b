//! Chains of volcanoes, which a plate carries away from a fixed plume while they sink.

use hexterra_grid::DVec3;
use hexterra_kernels::shape::{bump, ramp};
use hexterra_stage::Seed;

use crate::faults::Tectonics;

/// A chain records at most this many years.
const LONGEST_RECORD: f64 = 6e7;
/// The swell of hot mantle under a plume, in kilometres from its middle.
const SWELL_REACH: f32 = 650.0;

pub struct Hotspots(Vec<Volcano>);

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
        for plume in 0..(f64::from(count) * tectonics.earths()).round() as usize {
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
        Self(volcanoes)
    }

    /// Those that may reach a point within `radius` of `centre`.
    pub fn near(&self, centre: DVec3, radius: f64) -> Vec<Volcano> {
        let reaches = |volcano: &&Volcano| {
            let reach = radius + f64::from(volcano.reach);
            volcano.point.distance_squared(centre) < reach * reach
        };
        self.0.iter().filter(reaches).copied().collect()
    }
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
