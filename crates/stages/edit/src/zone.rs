//! The cells that one stroke may change, and where each lies against its line.

use std::collections::VecDeque;

use hexterra_grid::{DVec3, Grid};
use hexterra_kernels::hash;
use hexterra_kernels::noise::Noise;

use crate::line::{self, Bead};
use crate::stroke::Laid;

/// No ground changes that is further from a stroke than its width and this many metres.
const MARGIN: f64 = 300e3;
/// In spacings: between beads, and the least half-width, which no line can pass between the hexes with.
const BEAD_GAP: f64 = 0.33;
const NARROWEST: f64 = 0.7;
/// However narrow it is, a stroke may stray by so many spacings, or else metres, and its noise has
/// waves so many times as long. A long thin one would otherwise look ruled.
const PLAY: (f64, f64) = (1.3, 45e3);
const WAVES_IN_PLAYS: f32 = 10.0;

/// Its cells are numbered from 0, and lengths are in metres.
pub struct Zone {
    /// Those that may change come first, and then the rim of their neighbours.
    pub places: Vec<Place>,
    /// How many may change.
    pub inside: usize,
    /// The hexes that the line runs through, in order.
    pub spine: Vec<usize>,
    /// Half of the stroke's width.
    pub half: f32,
    /// How far from the line the ground may change.
    pub reach: f32,
    /// See [`PLAY`].
    pub play: f32,
    pub length: f32,
    pub spacing: f32,
}

#[derive(Clone, Copy)]
pub struct Place {
    /// In the grid.
    pub cell: usize,
    pub point: DVec3,
    /// From the line, and along it.
    pub away: f32,
    pub along: f32,
    /// As [`Grid::ring`], where a neighbour beyond the zone is missing.
    pub ring: [u32; 6],
    pub is_on_edge: bool,
}

/// A cell, with the nearest bead that has been found for it.
struct Reached {
    cell: usize,
    point: DVec3,
    bead: usize,
}

impl Zone {
    /// `reach` is what a tool needs for a half-width, and its line strays by up to `wander` of those.
    pub fn about(grid: &Grid, stroke: &Laid, reach: fn(f32) -> f32, wander: f32) -> Self {
        let surface = grid.surface();
        let gap = BEAD_GAP * grid.spacing();
        let half = (stroke.width / 2.0).max(NARROWEST * grid.spacing()) as f32;
        let play = (PLAY.0 * grid.spacing()).min(PLAY.1) as f32;
        let stray =
            if wander > 0.0 { (wander * (stroke.width / 2.0) as f32).max(play) } else { 0.0 };
        let bound = (stroke.width + MARGIN - gap / 2.0) as f32 - stray;
        let mut zone = Self {
            places: Vec::new(),
            inside: 0,
            spine: Vec::new(),
            half,
            reach: (reach(half) + play + grid.spacing() as f32).min(bound),
            play,
            length: 0.0,
            spacing: grid.spacing() as f32,
        };
        let mut beads = line::beads(surface, &stroke.points, gap);
        if stray > 0.0 {
            let bends = zone.noise("bends", 5.0, 0.55);
            beads = line::beads(surface, &line::wander(surface, &beads, &bends, stray), gap);
        }
        zone.length = beads[beads.len() - 1].along;
        zone.fill(grid, &beads);
        zone
    }

    /// From waves of about so many half-widths down to the hexes.
    pub fn noise(&self, purpose: &str, longest: f32, gain: f32) -> Noise {
        let longest = (longest * self.half).max(WAVES_IN_PLAYS * self.play);
        // In octaves, so that a stroke keeps its shape while its width is adjusted.
        let longest = libm::exp2(libm::log2(longest.into()).round());
        let key = purpose.bytes().fold(0, |key, byte| hash::mix(key, byte.into()));
        Noise::new(key, longest, 2.0 * f64::from(self.spacing), gain)
    }

    /// The cells of the zone that touch one of its own.
    pub fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let ring = self.places[index].ring.map(|other| other as usize);
        ring.into_iter().filter(move |&other| other != index)
    }

    /// For each of the first cells, the metres to the nearest whose side is the other.
    pub fn across(&self, sides: &[bool]) -> Vec<f32> {
        let mut squares = vec![f64::MAX; sides.len()];
        let around = |index| self.neighbours(index).filter(|&other| other < sides.len());
        let facing = |index| around(index).map(move |other| (index, other));
        let mut offers = VecDeque::from_iter(
            (0..sides.len())
                .flat_map(facing)
                .filter(|&(index, other)| sides[index] != sides[other]),
        );
        while let Some((index, source)) = offers.pop_front() {
            let square = self.places[index].point.distance_squared(self.places[source].point);
            if square < squares[index] {
                squares[index] = square;
                offers.extend(
                    around(index)
                        .filter(|&other| sides[other] == sides[index] && squares[other] > square)
                        .map(|other| (other, source)),
                );
            }
        }
        squares.into_iter().map(|square| (square.sqrt() as f32).min(2.0 * self.reach)).collect()
    }

    fn fill(&mut self, grid: &Grid, beads: &[Bead]) {
        let surface = grid.surface();
        let under = Vec::from_iter(beads.iter().map(|bead| grid.locate(bead.point).nearest()));
        let (reached, mut numbers) = spread(grid, beads, &under, self.reach.into());
        let place = |Reached { cell, point, bead }| Place {
            cell,
            point,
            away: surface.distance(point, beads[bead].point) as f32,
            along: beads[bead].along,
            ring: [0; 6],
            is_on_edge: grid.on_edge(cell),
        };
        let (inside, rim): (Vec<_>, Vec<_>) =
            reached.into_iter().map(place).partition(|place| place.away < self.reach);
        self.inside = inside.len();
        self.places = [inside, rim].concat();
        (1..).zip(&self.places).for_each(|(number, place)| numbers[place.cell] = number);
        for (index, place) in (0..).zip(&mut self.places) {
            place.ring =
                grid.ring(place.cell).map(|other| numbers[other].checked_sub(1).unwrap_or(index));
        }
        let is_on_map = |bead: &Bead| surface.distance_to_edge(bead.point) >= 0.0;
        let spine = under.iter().zip(beads).filter(|(_, bead)| is_on_map(bead));
        self.spine = spine.map(|(&cell, _)| numbers[cell] as usize - 1).collect();
        self.spine.retain(|&index| index < self.inside);
        self.spine.dedup();
    }
}

/// The cells within `reach` of `beads` and their neighbours, and for each of the grid's its number
/// among them from 1. Each cell looks along the line from its neighbours' nearest beads.
fn spread(grid: &Grid, beads: &[Bead], under: &[usize], reach: f64) -> (Vec<Reached>, Vec<u32>) {
    let mut numbers = vec![0; grid.cells()];
    let mut reached: Vec<Reached> = Vec::new();
    let mut offers = VecDeque::from_iter(under.iter().copied().zip(0..));
    while let Some((cell, mut bead)) = offers.pop_front() {
        let known = (numbers[cell] as usize).checked_sub(1);
        if known.is_some_and(|index| reached[index].bead == bead) {
            continue;
        }
        let point = known.map_or_else(|| grid.position(cell), |index| reached[index].point);
        let square = |bead: usize| beads[bead].point.distance_squared(point);
        while bead + 1 < beads.len() && square(bead + 1) < square(bead) {
            bead += 1;
        }
        while bead > 0 && square(bead - 1) < square(bead) {
            bead -= 1;
        }
        match known {
            Some(index) if square(reached[index].bead) <= square(bead) => continue,
            Some(index) => reached[index].bead = bead,
            None => {
                reached.push(Reached { cell, point, bead });
                numbers[cell] = reached.len() as u32;
            }
        }
        if square(bead) < reach * reach {
            offers.extend(grid.neighbours(cell).map(|other| (other, bead)));
        }
    }
    (reached, numbers)
}

/// Runs of `items` whose zones share no cell, so that they can be drawn side by side.
pub fn in_turns<T>(items: &[T], zone: impl Fn(&T) -> &Zone, cells: usize) -> Vec<&[T]> {
    let mut turns = Vec::new();
    let mut taken_in = vec![0_u8; cells];
    let mut first = 0;
    for (index, item) in items.iter().enumerate() {
        let places = &zone(item).places;
        if places.iter().any(|place| usize::from(taken_in[place.cell]) > turns.len()) {
            turns.push(&items[first..index]);
            first = index;
        }
        places.iter().for_each(|place| taken_in[place.cell] = turns.len() as u8 + 1);
    }
    turns.push(&items[first..]);
    turns
}
