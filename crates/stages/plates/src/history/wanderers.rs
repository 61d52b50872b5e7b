//! Small continents that cross the old ocean alone and run into a large one, as India did.
//!
//! Free-running blocks seldom meet just so. A wanderer is therefore put where it will be at the
//! [`PRIME`], and its course is traced back to the open sea.

use std::ops::Range;

use hexterra_grid::{DQuat, DVec3, Grid, parallel};
use hexterra_stage::Random;

use super::block::Block;
use super::course::{Course, Leg, PRIME, STRIDE, Tick};
use super::drift::Fleet;
use super::sphere::{any_way, carried, carrying, uphill, veered, way_along};
use super::supercontinent::lowest;
use crate::partition::least_by;

/// Lengths are in kilometres.
pub struct Kind {
    /// The share of all continental crust, and the most of its host's.
    share: Range<f64>,
    /// Its length along the collision, over its width.
    elongation: Range<f64>,
    /// How far it has been driven into its host.
    shortening: Range<f64>,
}

/// It raises a plateau.
const INDIA: Kind = Kind { share: 0.055..0.08, elongation: 1.0..1.6, shortening: 1150.0..1500.0 };
/// It has met its host at a few capes, and traps seas between them.
const ARABIA: Kind = Kind { share: 0.02..0.06, elongation: 1.8..3.6, shortening: 150.0..550.0 };
/// The overlap is a lens, with this share of its rectangle's area.
const LENS: f64 = 0.7;
/// No wanderer is more than this share of the continent that it joins.
const MOST_OF_A_CONTINENT: f64 = 0.25;
/// In strides a tick, against its host, and the ticks for which it travels.
const CLOSING: Range<f64> = 0.9..1.35;
const JOURNEY: Range<f64> = 55.0..100.0;
/// In radians, from square to the host's margin.
const OBLIQUITY: Range<f64> = -0.35..0.35;
/// How far its outline ignores the terranes, which would shred so small a block.
const COMPACTNESS: f64 = 0.4;
/// Its overlap with its host is measured at about so many cells.
const PROBES: usize = 120;
const BERTHS_TRIED: usize = 40;
/// A plateau needs this many kilometres of its host behind the margin.
const HINTERLAND: f64 = 1700.0;
/// The sea that it should have between itself and any other block.
const SEA_ROOM: f32 = 300.0;

pub struct Wanderer {
    /// The block that it will join.
    pub host: usize,
    /// In cells.
    pub size: f64,
    /// How many of them end up beneath the host.
    pub buried: f64,
    elongation: f64,
    shortening: f64,
}

/// At most `count` wanderers for continents of these `sizes` in cells, which fall.
pub fn cast(atlas: &Grid, sizes: &[f64], count: usize, random: &mut Random) -> Vec<Wanderer> {
    let total: f64 = sizes.iter().sum();
    let wanderer = |rank: usize| {
        let kind = if rank.is_multiple_of(3) { INDIA } else { ARABIA };
        let host = random.index(sizes.len().min(rank + 1));
        let size = (total * random.within(kind.share)).min(MOST_OF_A_CONTINENT * sizes[host]);
        let elongation = random.within(kind.elongation);
        let width = (size / elongation).sqrt() * atlas.spacing();
        let shortening = random.within(kind.shortening).min(0.55 * width);
        Wanderer { host, size, buried: LENS * size * shortening / width, elongation, shortening }
    };
    (0..count).map(wanderer).collect()
}

impl Wanderer {
    /// Adds it to `fleet`.
    pub fn launch(&self, fleet: &mut Fleet<'_>, viewpoints: &[DVec3], random: &mut Random) {
        let atlas = fleet.atlas;
        let middle = atlas.position(random.index(atlas.cells()));
        let ahead = any_way(middle, random);
        let block = Block::of(
            atlas,
            &lowest(atlas, self.size.ceil() as usize, |cell| {
                let offset = viewpoints[cell].lerp(atlas.position(cell), COMPACTNESS) - middle;
                let stretch = self.elongation * self.elongation - 1.0;
                offset.length_squared() + stretch * offset.dot(ahead) * offset.dot(ahead)
            }),
        );
        let outline = &fleet.blocks[self.host].outline;
        if outline.is_empty() {
            return;
        }
        let berths: [_; BERTHS_TRIED] = std::array::from_fn(|_| Berth {
            cell: outline[random.index(outline.len())],
            obliquity: random.within(OBLIQUITY),
            closing: random.within(CLOSING),
            journey: random.within(JOURNEY) as Tick,
        });
        let mut voyages = parallel::map(berths, |berth| self.voyage(fleet, &block, ahead, &berth));
        let best = least_by(0..BERTHS_TRIED, |tried| voyages[tried].1).unwrap_or(0);
        fleet.courses.push(voyages.swap_remove(best).0);
        fleet.blocks.push(block);
    }

    /// The course that brings `block` to `berth` with its side `ahead` first, and what speaks against it.
    fn voyage(
        &self,
        fleet: &Fleet<'_>,
        block: &Block,
        ahead: DVec3,
        berth: &Berth,
    ) -> (Course, f64) {
        let atlas = fleet.atlas;
        let host = fleet.placed(self.host, PRIME);
        let landfall = host.turn * atlas.position(berth.cell);
        let inward = host.turn * uphill(atlas, berth.cell, |cell| host.block.inland[cell]);
        let way = veered(landfall, inward, berth.obliquity);

        let frame = |point: DVec3, way: DVec3| {
            let up = point.normalize();
            let way = way_along(point, way);
            DQuat::from_mat3(&hexterra_grid::DMat3::from_cols(up, way, up.cross(way)))
        };
        let astride = frame(landfall, way) * frame(block.centre, ahead).conjugate();
        let backed_off = |by: f64| DQuat::from_scaled_axis(carrying(landfall, -way * by)) * astride;
        let buried = |by: f64| {
            let turn = backed_off(by);
            let probes = block.cells.iter().step_by(block.cells.len() / PROBES + 1);
            let each = block.cells.len() as f64 / probes.len() as f64;
            let points = Vec::from_iter(probes.map(|&cell| turn * atlas.position(cell)));
            each * host.inland_each(atlas, &points).iter().filter(|&&depth| depth > 0.0).count()
                as f64
        };
        let mut between = [-self.shortening, 2.0 * block.reach];
        while between[1] - between[0] > STRIDE {
            let by = between[0].midpoint(between[1]);
            between[usize::from(buried(by) < self.buried)] = by;
        }

        let number = fleet.blocks.len();
        let closing = carrying(landfall, way * STRIDE * berth.closing);
        let rate = fleet.courses[self.host].leg(PRIME).rate + closing;
        let arrival = Leg { from: PRIME, start: backed_off(between[0]), rate, leader: number };
        let departure = PRIME - berth.journey;
        let mut course = Course::at_rest(arrival.turn_at(departure), number);
        course.change(departure, rate, number);

        let crowding = |tick: Tick| {
            let mut others = fleet.all_placed(tick);
            if f64::from(PRIME - tick) * STRIDE * berth.closing
                < self.shortening + 2.0 * f64::from(SEA_ROOM)
            {
                others.remove(self.host);
            }
            fleet.pressure(&block.placed(course.turn_at(tick)), &others, SEA_ROOM)
        };
        let ticks = [0, departure / 2, departure, departure.midpoint(PRIME), PRIME];
        let behind = host.inland(atlas, carried(landfall, way * HINTERLAND));
        let cramped = (0.8 * HINTERLAND - f64::from(behind)).max(0.0);
        let drawback =
            ticks.map(crowding).iter().sum::<f64>() + self.shortening / STRIDE * cramped * cramped;
        (course, drawback)
    }
}

/// Where and how a wanderer might arrive.
struct Berth {
    /// On the host's outline.
    cell: usize,
    obliquity: f64,
    closing: f64,
    journey: Tick,
}
