//! Gathers the makings of one tile, from the hexes and from the tiles of the level above.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::anchor::Anchor;
use crate::channel::{Channel, LONGEST_CHANNEL};
use crate::character::{Characters, Geology};
use crate::country::{Country, NO_LAKE};
use crate::faces::{Address, Faces};
use crate::lakes::Lakes;
use crate::makings::{Base, COARSE, Makings};
use crate::plot::{Field, MARGIN, NODES, Plot, SIDE, filled, home};
use crate::slopes::UNREACHED;
use crate::tile::{FADE, Mosaic, each_once};
use crate::trunks::Trunks;

/// The coarsest level has at least this many cells to a hex.
const CELLS_PER_HEX: f64 = 2.25;
/// At levels without new valleys, a stream that drains fewer square kilometres than this is only a fold in the hillside.
const SMALLEST_BROOK: f32 = 0.3;
/// A plot knows the ceiling only if it comes within this share of it, so that a new summit leaves lower ones as they are.
const LOFTY: f32 = 0.5;
/// How many cells a new stream may reach beyond the tile in which it ends.
pub const OVERHANG: f64 = MARGIN as f64;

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
    pub fn makings(&self, address: Address, above: &Mosaic) -> Makings {
        let country = &self.country;
        let plot = self.plot(address);
        let counts = |channel: &Channel| plot.has_valleys() || channel.area > SMALLEST_BROOK;
        let (base, mut channels) = if address.level == self.first {
            self.of_hexes(&plot, counts)
        } else {
            let parents =
                self.parents(address).into_iter().map(|at| (at, above.tiles[&at].clone()));
            let parents = &Mosaic { faces: above.faces, tiles: parents.collect() };
            let spots = parents.square(address.face, plot.corner / 2.0 - 1.0, COARSE);
            (Base::Parents(spots), handed_down(&plot, parents, counts))
        };
        for channel in &mut channels {
            *channel = channel.holding(country.reach(channel).width(), plot.cell);
        }
        let characters = Characters::over(&plot, country, &self.geology);
        let is_lofty = country.ceiling - base.highest() < LOFTY * country.ceiling.abs();
        Makings {
            waters: self.waters(&plot, &characters),
            anchor: plot.has_valleys().then(|| Anchor::new(&plot, country)).flatten(),
            ceiling: if is_lofty { country.ceiling } else { UNREACHED },
            winding: country.controls.winding,
            marks_streams: country.room > 0.0,
            plot,
            base,
            channels,
            characters,
        }
    }

    fn of_hexes(&self, plot: &Plot, counts: impl Fn(&Channel) -> bool) -> (Base, Vec<Channel>) {
        let points = plot.lattice(1, SIDE);
        let mut heights = filled(0.0);
        self.country.smooth().fill(&mut heights[..], |node| points[node]);
        let grid = &self.country.grid;
        let mut hexes = vec![[0; 3]; NODES];
        grid.locate_each(&mut hexes, |node| points[node], |_, triangle| triangle.cells);
        let trunks = Trunks::new(&self.country);
        let mut channels = Vec::new();
        let mut hexes = hexes.into_flattened();
        hexes.dedup();
        hexes.sort_unstable();
        hexes.dedup();
        hexes.into_iter().for_each(|hex| trunks.leaving(hex, &mut channels));
        channels.retain(counts);
        (Base::Hexes(heights), channels)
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

/// The channels of `parents` that may touch `plot` once they are divided, of those that `count`.
fn handed_down(plot: &Plot, parents: &Mosaic, counts: impl Fn(&Channel) -> bool) -> Vec<Channel> {
    /// The square of the way to a plot's corner over that to its side, with room for stretched cells.
    const TO_A_CORNER: f32 = 3.6;
    let middle = Vec2::splat(SIDE as f32 / 2.0);
    let centre = plot.point(middle);
    let room =
        |channel: &Channel| middle.x + 2.0 * LONGEST_CHANNEL + 2.0 + channel.width / plot.cell;
    // This only spares the placing of most.
    let is_about = |channel: &Channel| {
        let metres = room(channel) * plot.cell;
        channel.from.point.distance_squared(centre) < f64::from(TO_A_CORNER * metres * metres)
    };
    let about = parents.channels_where(|channel| counts(channel) && is_about(channel));
    let places = plot.places(about.iter().map(|channel| channel.from.point));
    let within = |(channel, place): (_, Vec2)| {
        ((place - middle).abs().max_element() < room(channel)).then_some(channel)
    };
    each_once(about.into_iter().zip(places).filter_map(within).collect())
}
