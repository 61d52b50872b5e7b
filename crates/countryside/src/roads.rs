//! Roads on the fine ground. Each takes the cheapest way along a ribbon about its coarse line (Viterbi 1967).

use hexterra_geography::RoadKind;
use hexterra_grid::{DVec3, parallel};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::slope;

use crate::found::{Place, Road};
use crate::patch::Sample;
use crate::{Countryside, Sight};

/// A ribbon has this many lanes, of which a road may cross so many from one station to the next.
const LANES: usize = 15;
const SWERVE: usize = 2;
/// The stations to a hex, and to a track. Lanes lie that share as far apart as stations do.
const STATIONS_PER_HEX: usize = 8;
const STATIONS_PER_TRACK: usize = 14;
const LANE: f64 = 0.7;
/// In squares: the longest track.
const LONGEST_TRACK: f64 = 1.6;
/// As rise over run of the hillsides: a climb this steep doubles the cost of a step.
const HARD_CLIMB: f64 = 0.05;
/// A step through water costs this many on land.
const WADING: f32 = 40.0;
/// Woods, bogs and the like make a step dearer or cheaper by this share. They change over so many stations.
const THICKETS: (f32, f64) = (0.35, 12.0);

/// The ends of those near `sight` that serve the places at `depth`, whose squares have this `side`. Two are
/// joined unless a third is nearer to both (the relative neighbourhood graph, Toussaint 1980).
pub fn tracks(places: &[Place], depth: usize, side: f64, sight: Sight) -> Vec<[usize; 2]> {
    let longest = LONGEST_TRACK * side;
    let gap = |a: usize, b: usize| places[a].point.distance(places[b].point);
    let mut pairs = Vec::new();
    for one in (0..places.len()).filter(|&one| places[one].depth == depth) {
        let near = Vec::from_iter(
            (0..places.len()).filter(|&other| other != one && gap(one, other) < longest),
        );
        let is_direct = |&other: &usize| {
            near.iter().all(|&third| gap(one, third).max(gap(other, third)) >= gap(one, other))
                && [one, other]
                    .iter()
                    .any(|&end| sight.widened(longest / 2.0).holds(places[end].point))
        };
        pairs.extend(
            near.iter()
                .copied()
                .filter(|&other| other < one)
                .filter(is_direct)
                .map(|other| [one, other]),
        );
    }
    pairs
}

impl Countryside<'_> {
    /// Moves the hexes' own `roads` on to the fine ground, between their `places`.
    pub(crate) fn route(&self, places: &[Place], roads: &mut [Road]) {
        for Road { ends, points, .. } in &mut *roads {
            let last = points.len() - 1;
            [points[0], points[last]] = ends.map(|end| places[end].point);
        }
        let on_land =
            Vec::from_iter(roads.iter_mut().filter(|road| road.kind != RoadKind::SeaLane));
        let lines = on_land.iter().map(|road| stations(&road.points, STATIONS_PER_HEX));
        let stride = self.grid.spacing() / STATIONS_PER_HEX as f64;
        let ways = self.cheapest(lines.collect(), self.pixel().max(stride / 4.0), stride);
        for (road, way) in on_land.into_iter().zip(ways) {
            road.points = way.iter().map(|sample| sample.point).collect();
        }
    }

    /// The tracks between those `pairs` of `places` that have a dry way.
    pub(crate) fn laid(&self, places: &[Place], pairs: Vec<[usize; 2]>, pixel: f64) -> Vec<Road> {
        let lines = pairs
            .iter()
            .map(|ends| stations(&ends.map(|end| places[end].point), STATIONS_PER_TRACK));
        let ways = self.cheapest(lines.collect(), pixel, pixel);
        let dry =
            pairs.into_iter().zip(ways).filter(|(_, way)| way.iter().all(|sample| sample.is_dry));
        let track = |(ends, way): (_, Vec<Sample>)| Road {
            kind: RoadKind::Track,
            ends,
            points: way.iter().map(|sample| sample.point).collect(),
        };
        dry.map(track).collect()
    }

    /// Along each of `lines`, whose stations are about `stride` metres apart, on the ground as fine as `pixel`.
    fn cheapest(&self, lines: Vec<Vec<DVec3>>, pixel: f64, stride: f64) -> Vec<Vec<Sample>> {
        let surface = self.grid.surface();
        let ribbons = lines.iter().flat_map(|line| {
            (0..line.len()).flat_map(move |station| {
                let ahead =
                    line[(station + 1).min(line.len() - 1)] - line[station.saturating_sub(1)];
                let aside = surface.up(line[station]).cross(ahead) * (LANE / 2.0);
                (0..LANES).map(move |lane| {
                    surface.settle(line[station] + aside * (lane as f64 - (LANES / 2) as f64))
                })
            })
        });
        let samples = self.read(pixel, &Vec::from_iter(ribbons));
        let mut rest = samples.as_chunks::<LANES>().0;
        let ribbons = lines.iter().filter_map(|line| rest.split_off(..line.len()));
        let thickets = Noise::broad(self.naming.key.into(), THICKETS.1 * stride, 0.6);
        let hard = slope::at_spacing(HARD_CLIMB, stride);
        parallel::map(ribbons, |ribbon| along(ribbon, &thickets, hard))
    }
}

/// `count` of them to each leg of `line`, with its corners rounded.
fn stations(line: &[DVec3], count: usize) -> Vec<DVec3> {
    let leg = |two: &[DVec3]| {
        Vec::from_iter((0..count).map(|step| two[0].lerp(two[1], step as f64 / count as f64)))
    };
    let even = Vec::from_iter(line.windows(2).flat_map(leg).chain(line.last().copied()));
    let mean = |index: usize| {
        let reach = count.min(index).min(even.len() - 1 - index);
        even[index - reach..=index + reach].iter().sum::<DVec3>() / (2 * reach + 1) as f64
    };
    (0..even.len()).map(mean).collect()
}

/// From the middle of the first station to that of the last. A climb of `hard` doubles a step's cost.
fn along(ribbon: &[[Sample; LANES]], thickets: &Noise, hard: f32) -> Vec<Sample> {
    let mut costs = [f32::INFINITY; LANES];
    costs[LANES / 2] = 0.0;
    let mut choices = Vec::new();
    for two in ribbon.windows(2) {
        let best: [(f32, usize); LANES] = std::array::from_fn(|lane| {
            let to = two[1][lane];
            let footing = match to.is_dry {
                true => 1.0 + THICKETS.0 * thickets.at(to.point).clamp(-2.0, 2.0),
                false => WADING,
            };
            let step = |before: usize| {
                let from = two[0][before];
                let run = (from.point.distance(to.point) as f32).max(f32::EPSILON);
                let climb = (to.height.max(0.0) - from.height.max(0.0)) / run / hard;
                (costs[before] + run * (footing + climb * climb), before)
            };
            let steps = (lane.saturating_sub(SWERVE)..LANES.min(lane + SWERVE + 1)).map(step);
            steps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        });
        costs = best.map(|best| best.0);
        choices.push(best.map(|best| best.1));
    }
    let mut lanes = vec![LANES / 2];
    choices.iter().rev().for_each(|before| lanes.push(before[lanes[lanes.len() - 1]]));
    ribbon.iter().zip(lanes.into_iter().rev()).map(|(station, lane)| station[lane]).collect()
}
