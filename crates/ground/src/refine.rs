//! Makes one tile, from the hexes or from the tiles of the level above. It is a pure function of the
//! world and the tile's address.

use std::collections::BTreeSet;

use glam::{Vec2, Vec4};
use hexterra_grid::{greater, lesser};

use crate::anchor::Anchor;
use crate::character::{Characters, Geology};
use crate::country::{Country, NO_LAKE};
use crate::faces::{Address, Faces, TILE};
use crate::lakes::Lakes;
use crate::plot::{
    Field, MARGIN, NEIGHBOURHOOD, NODES, Plot, SIDE, blur, field, filled, home, update,
};
use crate::reach::Reach;
use crate::site::{Land, Site};
use crate::slopes::UNREACHED;
use crate::streams;
use crate::tile::{FADE, Mosaic, Spot, Tile, each_once};
use crate::trunks::Trunks;
use crate::valleys;

/// The coarsest level has at least this many cells to a hex.
const CELLS_PER_HEX: f64 = 2.25;
/// No level with finer cells than this many metres has new valleys. Real ones begin some 150 m below a crest.
pub const SMALLEST_VALLEY_CELL: f32 = 55.0;
/// At those levels, a stream that drains fewer square kilometres than this is only a fold in the hillside.
const SMALLEST_BROOK: f32 = 0.3;
/// A reach is at most this many cells long.
const LONGEST_REACH: f32 = 1.6;
/// How many cells a new stream may reach beyond the tile in which it ends.
pub const OVERHANG: f64 = MARGIN as f64;
/// Ground between two dry nodes has at least this share of the lower's height, or a plain would dip under the sea at the foot of hills.
const LEAST_SHARE: f32 = 0.7;
/// Nodes of the level above along the side of a plot, with those to interpolate from.
const COARSE: usize = SIDE / 2 + 3;

pub struct Refiner {
    pub country: Country,
    pub lakes: Lakes,
    /// The coarsest level.
    pub first: u8,
    geology: Geology,
    key: u64,
}

impl Refiner {
    pub fn new(country: Country) -> Self {
        let grid = &country.grid;
        let is_fine = |&level: &u8| {
            Faces::new(grid.surface(), level).cell() * CELLS_PER_HEX <= grid.spacing()
        };
        Self {
            first: (0..40).find(is_fine).unwrap_or(40),
            lakes: Lakes::new(&country),
            geology: Geology::new(&country),
            key: country.controls.key("plots"),
            country,
        }
    }

    fn plot(&self, address: Address) -> Plot {
        Plot::new(Faces::new(self.country.grid.surface(), address.level), address, self.key)
    }

    /// The tiles that one is made from.
    pub fn parents(&self, address: Address) -> BTreeSet<Address> {
        let mut parents = BTreeSet::new();
        if address.level > self.first {
            let plot = self.plot(address);
            let above = Faces::new(&plot.faces.surface, address.level - 1);
            for post in 0..25 {
                let place = Vec2::new((post % 5) as f32, (post / 5) as f32) * (SIDE / 4) as f32;
                above.tiles_near(plot.point(place), OVERHANG + FADE, &mut parents);
            }
        }
        parents
    }

    /// `above` has its parents, and may have other tiles.
    pub fn make(&self, address: Address, above: &Mosaic) -> Tile {
        let plot = &self.plot(address);
        let is_first = address.level == self.first;
        let parents = self.parents(address).into_iter().map(|at| (at, above.tiles[&at].clone()));
        let parents = &Mosaic { faces: above.faces, tiles: parents.collect() };
        let characters = &Characters::over(plot, &self.country, &self.geology);

        let has_valleys = plot.cell > SMALLEST_VALLEY_CELL;
        let counts = |reach: &Reach| has_valleys || reach.area > SMALLEST_BROOK;
        let (spots, pieces) = if is_first {
            let (spots, trunks) = self.of_hexes(plot, counts);
            (spots, self.divided(plot, trunks.iter().collect(), has_valleys))
        } else {
            let handed = handed_down(plot, parents, counts);
            (of_parents(plot, parents), self.divided(plot, handed, has_valleys))
        };
        let streams = streams::laid(&pieces, plot, characters);
        let mut land = Land::new(
            plot,
            &spots,
            &streams::floors(&streams, plot.cell),
            self.waters(plot, characters),
        );
        let wanted = field(|node| land.heights[node] + land.owed[node]);
        let anchor = has_valleys.then(|| Anchor::new(plot, &self.country)).flatten();
        let site = Site {
            plot,
            characters,
            streams: &streams,
            is_first,
            anchor: anchor.as_ref(),
            ceiling: self.country.ceiling,
        };
        let mut reaches = Vec::new();
        if has_valleys {
            reaches = valleys::cut(&site, &mut land);
        } else {
            valleys::roughen(&site, &mut land);
        }
        if let Some(anchor) = &anchor {
            land.heights = anchor.settle_the_deep(&land.heights);
        }
        // Hexes as fine as a gully have their streams' true beds already.
        let marked = if self.country.room > 0.0 { &streams[..] } else { &[] };
        update(&mut land.heights, |node, height| height.max(land.banks[node]));
        streams::spread_fans(marked, plot.cell, &land.sediment, &mut land.heights);
        let bank = if has_valleys { 1.0 } else { 1.8 };
        streams::imprint(marked, plot.cell, bank, &land.water, &mut land.heights, &mut land.flow);
        let lost =
            || field(|node| (wanted[node] - land.heights[node]) * (1.0 - land.sediment[node]));
        land.owed = anchor
            .map_or_else(|| blur(lost(), NEIGHBOURHOOD), |anchor| anchor.shortfall(&land.heights));

        let own = streams
            .iter()
            .filter(|stream| stream.touches(MARGIN as f32, MARGIN as f32 + TILE as f32));
        reaches.reserve_exact(own.clone().count());
        reaches.extend(own.map(|stream| *stream.reach));
        reaches.shrink_to_fit();
        Tile { spots: land.kept(), reaches }
    }

    /// The reaches that are `handed` down, divided to suit `plot`.
    fn divided(&self, plot: &Plot, handed: Vec<&Reach>, has_valleys: bool) -> Vec<Reach> {
        let mut reaches = Vec::with_capacity(3 * handed.len());
        for reach in handed {
            // A steep stream has no room to wander once its valley is made.
            let room = if has_valleys { 1.0 } else { 1.0 / (1.0 + 30.0 * reach.gradient()) };
            let winding = room * self.country.controls.winding;
            reach.divide(&plot.faces.surface, LONGEST_REACH * plot.cell, winding, &mut reaches);
        }
        reaches
    }

    fn of_hexes(
        &self,
        plot: &Plot,
        counts: impl Fn(&Reach) -> bool,
    ) -> (Box<[Vec4; NODES]>, Vec<Reach>) {
        let points = plot.lattice(1, SIDE);
        let mut heights = filled(0.0);
        self.country.smooth().fill(&mut heights[..], |node| points[node]);
        let grid = &self.country.grid;
        let mut hexes = vec![[0; 3]; NODES];
        grid.locate_each(&mut hexes, |node| points[node], |_, triangle| triangle.cells);
        let trunks = Trunks::new(&self.country);
        let mut reaches = Vec::new();
        let mut hexes = hexes.into_flattened();
        hexes.dedup();
        BTreeSet::from_iter(hexes).into_iter().for_each(|hex| trunks.leaving(hex, &mut reaches));
        reaches.retain(counts);
        let spots = heights.iter().map(|&height| Spot { height, ..Spot::default() }.lanes());
        (spots.collect::<Vec<_>>().try_into().expect("there is one for each node"), reaches)
    }

    /// For each node: the level below which it needs no receiver, and the height that a lake's bank needs.
    fn waters(&self, plot: &Plot, characters: &Characters) -> [Field; 2] {
        let country = &self.country;
        let mut water = filled(0.0);
        let mut banks = filled(NO_LAKE);
        let mut near_lakes = Vec::new();
        let mut beyond = Vec::new();
        let block = (country.grid.spacing() as f32 / plot.cell).clamp(1.0, 16.0) as usize;
        let block = 1 << block.ilog2();
        for first in (0..SIDE)
            .step_by(block)
            .flat_map(|y| (0..SIDE).step_by(block).map(move |x| y * SIDE + x))
        {
            let middle = plot.point(home(first) + (block - 1) as f32 / 2.0);
            let is_near_edge =
                plot.faces.surface.distance_to_edge(middle) < f64::from(block as f32 * plot.cell);
            let rows = (first..).step_by(SIDE).take(block);
            let nodes = rows.flat_map(|start| start..start + block);
            if Lakes::are_near(country, middle) {
                near_lakes.extend(nodes.clone());
            }
            if is_near_edge {
                beyond.extend(nodes.filter(|&node| country.is_beyond(plot.point(home(node)))));
            }
        }
        let points = Vec::from_iter(near_lakes.iter().map(|&node| plot.point(home(node))));
        for (node, basin) in near_lakes.into_iter().zip(self.lakes.at_each(country, &points)) {
            water[node] = basin.level().unwrap_or(0.0);
            if country.room > 0.0 {
                banks[node] = basin.bank(characters.near(home(node)).depth + 50.0 * country.room);
            }
        }
        beyond.into_iter().for_each(|node| water[node] = UNREACHED);
        [water, banks]
    }
}

fn of_parents(plot: &Plot, parents: &Mosaic) -> Box<[Vec4; NODES]> {
    let coarse = parents.square(plot.address.face, plot.corner / 2.0 - 1.0, COARSE);
    // The four-point rule of Dubuc (1986), which is the tiles' own cubic.
    let between = |[before, from, to, after]: [Vec4; 4]| {
        let cubic = (from + to) * 0.5625 - (before + after) * 0.0625;
        let lower = lesser(from.x, to.x);
        if lower > 0.0 { cubic.with_x(greater(cubic.x, LEAST_SHARE * lower)) } else { cubic }
    };
    let mut rows = Vec::with_capacity(COARSE * SIDE);
    for four in coarse.chunks(COARSE).flat_map(|row| row.windows(4)) {
        rows.extend([four[1], between([four[0], four[1], four[2], four[3]])]);
    }
    let mut spots = Vec::with_capacity(NODES);
    for four in rows.as_chunks::<SIDE>().0.windows(4) {
        spots.extend_from_slice(&four[1]);
        spots.extend((0..SIDE).map(|x| between([four[0][x], four[1][x], four[2][x], four[3][x]])));
    }
    spots.try_into().expect("there is one for each node")
}

/// The reaches of `parents` that may touch `plot` once they are divided, of those that `count`.
fn handed_down<'a>(
    plot: &Plot,
    parents: &'a Mosaic,
    counts: impl Fn(&Reach) -> bool,
) -> Vec<&'a Reach> {
    /// The square of the way to a plot's corner over that to its side, with room for stretched cells.
    const TO_A_CORNER: f32 = 3.6;
    let middle = Vec2::splat(SIDE as f32 / 2.0);
    let centre = plot.point(middle);
    let room = |reach: &Reach| middle.x + 2.0 * LONGEST_REACH + 2.0 + reach.width() / plot.cell;
    // This only spares the placing of most.
    let is_about = |reach: &Reach| {
        let metres = room(reach) * plot.cell;
        reach.from.point.distance_squared(centre) < f64::from(TO_A_CORNER * metres * metres)
    };
    let about = parents.reaches_where(|reach| counts(reach) && is_about(reach));
    let places = plot.places(about.iter().map(|reach| reach.from.point));
    let within = |(reach, place): (_, Vec2)| {
        ((place - middle).abs().max_element() < room(reach)).then_some(reach)
    };
    each_once(about.into_iter().zip(places).filter_map(within).collect())
}
