//! Chains of volcanoes, which a plate carries away from a fixed plume while they sink.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use hexterra_grid::{DVec3, Vec3};
use hexterra_kernels::shape::bump;
use hexterra_kernels::sort;
use hexterra_stage::Seed;

use crate::faults::Tectonics;
use crate::place::{Patch, Values, vector};
use crate::profile::{Between, Onset, steps};

/// The years that a chain records, from the Marquesas' to the Hawaiian.
const RECORD: Range<f64> = 1.5e7..6e7;
/// The swell of hot mantle under a plume, in kilometres from its middle, and its height: Hawaii's.
const SWELL_REACH: f32 = 650.0;
const SWELL_HEIGHT: f32 = 800.0;
/// In metres above the floor, and in kilometres from its middle. Plumes and cones each vary by a share.
const CONE_HEIGHT: f32 = 6600.0;
const CONE_REACH: Range<f64> = 70.0..135.0;
const VIGOUR: Range<f64> = 0.55..1.1;
/// The share of its height that a cone has: Mauna Loa, and the oldest of the Emperor Seamounts.
const SINKING: Between = Between(1.0, 0.45);
/// In kilometres: from each cone to the next, and to the side of the chain.
const CONE_GAP: Range<f64> = 80.0..230.0;
const SCATTER: Range<f64> = -35.0..35.0;
/// The plate's course has changed, as the bend in the Hawaiian chain shows: at this share of the
/// record, and by an angle of this tangent.
const TURNED_AT: Range<f64> = 0.4..1.2;
const TURN: Range<f64> = -0.9..0.9;
/// In metres a year. A plate that is slower still moves on.
const SLOWEST: f64 = 0.005;
/// Magma is lifted by its buoyancy, so it builds less on high ground. Each is of the ground's
/// height, with the share of a cone that it allows: Tibesti on land, and all of it at sea.
const LIFT: [(Onset, f32); 2] = [(Onset(2500.0, 500.0), 0.22), (Onset(0.0, -4200.0), 0.78)];
/// The flanks of a cone steepen towards its top.
const FLANKS: Between = Between(0.4, 1.0);

/// The side of the cubes by which volcanoes are found, in kilometres.
const CUBE: f64 = 2.0 * SWELL_REACH as f64;

pub struct Hotspots {
    volcanoes: Vec<Volcano>,
    /// The indices of those whose middle lies in each cube.
    cubes: BTreeMap<[i32; 3], Vec<usize>>,
}

/// A cone, or the swell beneath a few. Lengths are in kilometres and heights in metres.
#[derive(Clone, Copy)]
struct Volcano {
    point: DVec3,
    reach: f32,
    height: f32,
}

impl Hotspots {
    /// `count` is for a world of Earth's size.
    pub fn new(tectonics: &Tectonics<'_>, seed: Seed, count: u32) -> Self {
        let grid = tectonics.grid;
        let surface = grid.surface();
        let plate_at =
            |point: DVec3| tectonics.plates[grid.locate(point * tectonics.kilometre).nearest()];
        let mut volcanoes = Vec::new();
        for plume in 0..tectonics.as_dense_as_on_earth(count) {
            let mut random = seed.stream("hotspot", plume);
            let mut point = surface.spread(random.unit(), random.unit()) / tectonics.kilometre;
            let plate = plate_at(point);
            let vigour = random.within(VIGOUR) as f32;
            let record = random.within(RECORD);
            let turned_at = record * random.within(TURNED_AT);
            let turn = random.within(TURN);
            let mut age = 0.0;
            volcanoes.push(Volcano { point, reach: SWELL_REACH, height: SWELL_HEIGHT * vigour });
            while age < record && plate_at(point) == plate {
                let up = surface.up(point);
                let velocity = tectonics.table.0[plate as usize]
                    .motion
                    .velocity_at(surface, point * tectonics.kilometre);
                let way = (velocity
                    + up.cross(velocity) * if age > turned_at { turn } else { 0.0 })
                .normalize_or_zero();
                let sunk = SINKING.at((age / record).sqrt() as f32);
                volcanoes.push(Volcano {
                    point: point + up.cross(way) * random.within(SCATTER),
                    reach: random.within(CONE_REACH) as f32,
                    height: CONE_HEIGHT * vigour * sunk * random.within(VIGOUR) as f32,
                });
                let step = random.within(CONE_GAP);
                point = tectonics.settle(point + way * step);
                age += 1000.0 * step / velocity.length().max(SLOWEST);
            }
        }
        let mut cubes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, volcano) in volcanoes.iter().enumerate() {
            cubes.entry(cube_of(volcano.point)).or_default().push(index);
        }
        Self { volcanoes, cubes }
    }

    /// Those that may reach a point within `radius` of `centre`, oldest plume first.
    fn near(&self, centre: DVec3, radius: f64) -> Vec<Volcano> {
        let [least, most] = [-1.0, 1.0].map(|way| cube_of(centre + way * (radius + CUBE / 2.0)));
        let mut found: Vec<usize> = Vec::new();
        for x in least[0]..=most[0] {
            for y in least[1]..=most[1] {
                let cubes = self.cubes.range([x, y, least[2]]..=[x, y, most[2]]);
                found.extend(cubes.flat_map(|cube| cube.1));
            }
        }
        found.retain(|&index| {
            let Volcano { point, reach, .. } = self.volcanoes[index];
            point.distance(centre) < radius + f64::from(reach)
        });
        sort::by(&mut found, |&index| index as f64);
        found.into_iter().map(|index| self.volcanoes[index]).collect()
    }

    /// Raises the `heights` of the places of `patch`.
    pub fn build_on(&self, patch: &Patch, heights: &mut Values) {
        // The cells of a wider patch have few of them in common.
        let shared = (patch.radius < CUBE).then(|| self.near(patch.centre, patch.radius));
        for (i, height) in heights[..patch.len].iter_mut().enumerate() {
            let point = vector(&patch.points, i);
            let own =
                shared.as_ref().map_or_else(|| self.near(point.as_dvec3(), 0.0).into(), Cow::from);
            *height = own.iter().fold(*height, |ground, volcano| volcano.build_on(ground, point));
        }
    }
}

fn cube_of(point: DVec3) -> [i32; 3] {
    (point / CUBE).floor().as_ivec3().to_array()
}

impl Volcano {
    /// The new height of `ground` at `point`.
    fn build_on(&self, ground: f32, point: Vec3) -> f32 {
        let square = self.point.as_vec3().distance_squared(point);
        if square >= self.reach * self.reach {
            return ground;
        }
        let hill = bump(0.0, self.reach, square.sqrt());
        ground + self.height * steps(LIFT, ground) * hill * FLANKS.at(hill)
    }
}
