//! Follows rivers and streams along the reaches of the fine ground.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use hexterra_geography::{RIVER_BASIN, main_donor};
use hexterra_grid::DVec3;
use hexterra_ground::{Least, Reach};
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, RECEIVER};

use crate::patch::SAMPLES;
use crate::squares::{Lattice, Square};
use crate::{Countryside, MARGIN, Sight, Tier};

/// In hexes drained: the ground has streams of its own below the first, and one of the hexes' has a name from the second.
const TRUNK: f32 = 1.5;
const NAMED_TRUNK: f32 = 2.5;
/// A stream is followed up until it drains this share of the least that has a name.
const HEADWATERS: f32 = 0.1;
/// In cubic metres a second from each square kilometre, which is 15 mm a year. Any less, and a bed is mostly dry.
const TRICKLE: f32 = 0.0005;
/// In hexes: the furthest that the river which leaves a hex goes from its centre.
const WANDERING: f64 = 2.0;
/// Tiles are asked for once in this many pixels.
const STRIDE: f64 = 6.0;

pub struct Stream {
    /// That its name is drawn from.
    pub square: Square,
    /// From its source.
    pub points: Vec<DVec3>,
    /// At its mouth: in square kilometres, and in cubic metres a second.
    pub area: f32,
    pub discharge: f32,
}

type Junction = [u64; 3];

fn junction(point: DVec3) -> Junction {
    point.to_array().map(f64::to_bits)
}

/// The reaches of the hexes' own rivers, by the bits of the area that their hex drains.
pub struct Trunks(BTreeMap<u32, Vec<Reach>>);

impl Countryside<'_> {
    /// Those in `sight` that drain at least so many square kilometres.
    fn reaches(&self, sight: Sight, pixel: f64, least: f32) -> Vec<Reach> {
        let lattice = Lattice::new(self.grid.surface(), STRIDE * pixel);
        let points =
            Vec::from_iter(lattice.within(sight).into_iter().map(|square| lattice.middle(square)));
        self.ground.survey(pixel, points).reaches(Least { area: least, discharge: 0.0 })
    }

    /// In square kilometres.
    fn hex_area(&self) -> f32 {
        (self.grid.surface().area() / self.grid.cells() as f64 / 1e6) as f32
    }

    pub(crate) fn trunks(&self, sight: Sight) -> Trunks {
        let mut trunks: BTreeMap<u32, Vec<Reach>> = BTreeMap::new();
        let hex = self.grid.spacing();
        let pixel = self.pixel().max(hex / SAMPLES as f64);
        for reach in self.reaches(sight.widened(2.0 * WANDERING * hex), pixel, self.hex_area()) {
            trunks.entry(reach.area.to_bits()).or_default().push(reach);
        }
        Trunks(trunks)
    }

    /// The true course of a river through `hexes`, from the first that is near `sight` to the last.
    pub(crate) fn course(
        &self,
        sight: Sight,
        trunks: &Trunks,
        hexes: &[usize],
    ) -> Option<Vec<DVec3>> {
        let areas = DRAINAGE_AREA.among(self.layers)?;
        let near = sight.widened(WANDERING * self.grid.spacing());
        let is_near = |&hex: &usize| near.holds(self.grid.position(hex));
        let [first, last] = [hexes.iter().position(is_near)?, hexes.iter().rposition(is_near)?];
        let mut points = Vec::new();
        for index in first..=last {
            let middle = self.grid.position(hexes[index]);
            let own = trunks.0.get(&areas[hexes[index]].to_bits()).map_or(&[][..], Vec::as_slice);
            let own = Vec::from_iter(own.iter().filter(|reach| {
                reach.from.point.distance(middle) < WANDERING * self.grid.spacing()
            }));
            let starts = own
                .iter()
                .filter(|reach| own.iter().all(|other| other.to.point != reach.from.point));
            let offset = |reach: &Reach| reach.from.point.distance(middle);
            let start = starts.min_by(|a, b| offset(a).total_cmp(&offset(b)));
            // The last hex is the sea, or another river's.
            match start.filter(|_| index + 1 < hexes.len()) {
                Some(start) => {
                    let next = |reach: &&&Reach| {
                        own.iter().find(|other| other.from.point == reach.to.point)
                    };
                    points.extend(
                        successors(Some(start), next).take(own.len()).map(|reach| reach.to.point),
                    );
                }
                None if index + 1 < hexes.len() || points.len() < 2 => points.push(middle),
                None => {}
            }
        }
        (points.len() > 1).then_some(points)
    }

    /// The streams of the hexes that are too small to be among their features, with the lattice that names them.
    pub(crate) fn hex_streams(
        &self,
        sight: Sight,
        trunks: &Trunks,
    ) -> Option<(Lattice<'_>, Vec<Stream>)> {
        let grid = self.grid;
        let receivers = RECEIVER.among(self.layers)?;
        let [areas, discharge] = [DRAINAGE_AREA.among(self.layers)?, DISCHARGE.among(self.layers)?];
        let lattice = Lattice::new(grid.surface(), grid.spacing() / 2.0);
        let named = NAMED_TRUNK * self.hex_area()..(RIVER_BASIN.on(grid) / 1e6) as f32;
        let above = |&hex: &usize| main_donor(grid, receivers, areas, hex);
        let below = |hex: usize| grid.neighbours(hex).find(|&to| to == receivers[hex] as usize);
        let onward = |&hex: &usize| {
            below(hex).filter(|to| self.heights[*to] > 0.0 && above(to) == Some(hex))
        };
        let hexes = lattice
            .within(sight.widened(WANDERING * grid.spacing()))
            .into_iter()
            .map(|square| self.hex_at(lattice.middle(square)));
        let mouths =
            BTreeSet::from_iter(hexes.filter_map(|hex| successors(Some(hex), onward).last()));
        let stream = |mouth: usize| {
            let mut hexes = Vec::from_iter(successors(Some(mouth), above));
            hexes.reverse();
            hexes.extend(below(mouth));
            Some(Stream {
                square: lattice.at(grid.position(mouth)),
                points: self.course(sight, trunks, &hexes)?,
                area: areas[mouth],
                discharge: discharge[mouth],
            })
        };
        let mouths = mouths
            .into_iter()
            .filter(|&hex| named.contains(&areas[hex]) && discharge[hex] > TRICKLE * areas[hex]);
        let streams = mouths.filter_map(stream).collect();
        Some((lattice, streams))
    }

    /// The greatest of a `tier` that ends in each square.
    pub(crate) fn small_streams(&self, sight: Sight, tier: &Tier) -> Vec<Stream> {
        let margin = MARGIN * tier.side;
        let mut reaches =
            self.reaches(sight.widened(2.0 * margin), tier.pixel(), HEADWATERS * tier.basins[0]);
        // Valleys go on under the sea and the lakes.
        let sources = Vec::from_iter(reaches.iter().map(|reach| reach.from.point));
        let mut levels = self.ground.survey(tier.pixel(), sources).lake_levels().into_iter();
        reaches.retain(|reach| reach.from.bed > levels.next().flatten().unwrap_or(0.0));
        let mut main_donors: BTreeMap<Junction, &Reach> = BTreeMap::new();
        let rank = |reach: &Reach| (reach.area, junction(reach.from.point));
        for reach in &reaches {
            let known = main_donors.entry(junction(reach.to.point)).or_insert(reach);
            *known = if rank(reach) > rank(known) { reach } else { known };
        }
        let sources = BTreeSet::from_iter(reaches.iter().map(|reach| junction(reach.from.point)));
        let named = tier.basins[0]..tier.basins[1].min(TRUNK * self.hex_area());
        let is_mouth = |reach: &&Reach| {
            let end = junction(reach.to.point);
            named.contains(&reach.area)
                && reach.discharge > TRICKLE * reach.area
                && (main_donors[&end] != *reach || !sources.contains(&end))
        };
        let lattice = Lattice::new(self.grid.surface(), tier.side);
        let mut mouths: BTreeMap<Square, &Reach> = BTreeMap::new();
        for reach in reaches.iter().filter(is_mouth) {
            let known = mouths.entry(lattice.at(reach.to.point)).or_insert(reach);
            *known = if rank(reach) > rank(known) { reach } else { known };
        }
        mouths.retain(|&square, _| sight.widened(margin).holds(lattice.middle(square)));
        let stream = |(square, mouth): (Square, &Reach)| {
            let above = |reach: &&Reach| main_donors.get(&junction(reach.from.point)).copied();
            let mut points = vec![mouth.to.point];
            points.extend(
                successors(Some(mouth), above).take(reaches.len()).map(|reach| reach.from.point),
            );
            points.reverse();
            Stream { square, points, area: mouth.area, discharge: mouth.discharge }
        };
        let streams = mouths.into_iter().map(stream);
        streams.filter(|stream| stream.points.iter().any(|&point| sight.holds(point))).collect()
    }
}
