//! Continental crust.
//!
//! A continent grows from a nucleus along the cheapest paths. The ground is a mosaic of large
//! blocks, which growth fills quickly and leaves reluctantly, so its edges are long and meet at
//! corners, as rifted margins do. Within them, small terranes differ in cost, which gives
//! peninsulas, gulfs and inland seas. Growth runs along the back of a trench and stops at it, which
//! makes a long active margin, and it stops short of a ridge, whose own crust is young.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_grid::{DVec3, Grid, NONE};
use hexterra_kernels::noise::{Noise, Warp};
use hexterra_kernels::rank::quantile;
use hexterra_kernels::shape::ramp;
use hexterra_kernels::{blur, distance, hash};
use hexterra_stage::{Context, PlateTable, Seed, crust_at, landform_scale};

use crate::partition::{least_by, voronoi};
use crate::{Crust, Params, motion};

/// Lengths here are in spacings of the atlas, which on Earth are 160 km.
const BLOCK_WIDTH: f64 = 15.0;
const TERRANE_WIDTH: f64 = 5.0;
/// What leaving a block costs, typically, as a way over plain ground.
const BLOCK_TOLL: f32 = 30.0;
/// The deviation of the logarithm of a terrane's cost.
const TERRANE_CONTRAST: f32 = 1.1;
/// Continents stay this far apart.
const STRAIT: usize = 4;
/// The ocean that a ridge has made on each side of it, on average.
const RIDGE_CLEARANCE: f32 = 8.0;
/// What crossing a plate boundary costs, as a way over plain ground.
const BOUNDARY_TOLL: f32 = 110.0;
/// How far behind a closing boundary a nucleus would lie.
const BEHIND_TRENCH: f32 = 5.0;
const PLACES_TRIED: usize = 150;
/// The splinters are about this many cells each.
const FRAGMENT_CELLS: f64 = 28.0;

/// Each plate is all continent or all ocean, with the share as close as whole plates allow.
pub fn whole_plates(
    atlas: &Grid,
    charted: &[u32],
    plates: &[u32],
    count: usize,
    params: &Params,
    seed: Seed,
) -> Vec<f32> {
    let mut areas = vec![0.0; count];
    (0..atlas.cells())
        .for_each(|cell| areas[charted[cell] as usize] += f64::from(atlas.area(cell)));
    let (key, mut order) = (seed.key("whole plates"), (0..count).collect::<Vec<_>>());
    order.sort_by_key(|&plate| hash::mix(key, plate as u64));

    let mut left = (1.0 - params.oceanic.fraction) * atlas.surface().area();
    let mut crust = vec![0.0; count];
    for plate in order {
        if areas[plate] <= 2.0 * left {
            (crust[plate], left) = (1.0, left - areas[plate]);
        }
    }
    for change in &params.overrides {
        if let Some(kind) = change.crust {
            crust[change.plate as usize] = f32::from(kind == Crust::Continental);
        }
    }
    plates.iter().map(|&plate| crust[plate as usize]).collect()
}

/// The `crust` layer on the world's grid, with continents that ignore the plates' outlines.
pub fn grown(
    atlas: &Grid,
    charted: &[u32],
    table: &PlateTable,
    params: &Params,
    cx: &Context<'_>,
) -> Vec<f32> {
    let ground = Ground::survey(atlas, charted, table, params, cx.seed);
    let mut growth = Growth {
        ground: &ground,
        owner: vec![NONE; atlas.cells()],
        claim: vec![NONE; atlas.cells()],
        count: 0,
    };
    let cells = (1.0 - params.oceanic.fraction) * atlas.cells() as f64;
    let in_fragments = params.fragments.fraction * cells;
    let continents = sizes(params.continents as usize, params.size_spread, cells - in_fragments);
    growth.grow(&ground.nuclei(&continents, cx.seed), STRAIT);
    let fragments = sizes((in_fragments / FRAGMENT_CELLS).ceil() as usize, 8.0, in_fragments);
    growth.grow(&growth.offshore_nuclei(&fragments, cx.seed), 1);

    let limit = 60.0 * atlas.spacing() as f32;
    let outline = |mask: Vec<bool>| {
        blur::gaussian(atlas, &distance::signed(atlas, &mask, limit), 0.7 * atlas.spacing())
    };
    let mut inland = outline(atlas.map(|cell| growth.owner[cell] != NONE));
    // Growth may have run out of room; moving every edge alike makes the share exact.
    let finer = Grid::new(atlas.spec().with_spacing(0.7 * atlas.spacing()));
    let mut edge =
        quantile(&finer, &blur::interpolate(atlas, &inland, &finer), params.oceanic.fraction);
    let chosen = |cell: usize| {
        params.overrides.iter().rev().filter(|o| o.plate == charted[cell]).find_map(|o| o.crust)
    };
    if (0..atlas.cells()).any(|cell| chosen(cell).is_some()) {
        inland = outline(atlas.map(|cell| {
            chosen(cell).map_or(inland[cell] > edge, |kind| kind == Crust::Continental)
        }));
        edge = 0.0;
    }
    let kilometre = 1000.0 * landform_scale(atlas.surface()) as f32;
    blur::interpolate(
        atlas,
        &atlas.map(|cell| crust_at((inland[cell] - edge) / kilometre)),
        cx.grid,
    )
}

/// `count` sizes that add up to `total`, falling evenly in ratio to `1 / spread` of the first.
fn sizes(count: usize, spread: f64, total: f64) -> Vec<f64> {
    let weights: Vec<f64> = (0..count)
        .map(|rank| libm::pow(spread, -(rank as f64) / (count.max(2) - 1) as f64))
        .collect();
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / sum * total).collect()
}

/// What growth meets at each cell of the atlas.
struct Ground<'a> {
    atlas: &'a Grid,
    plates: &'a [u32],
    cost: Vec<f32>,
    block: Vec<u32>,
    /// From 0 to 1: how far a cell is in the belt behind a trench, where crust accretes.
    accreting: Vec<f32>,
    /// How fast, and along how much of a boundary, plates close near each cell.
    squeeze: Vec<f32>,
    key: u64,
    to_closing: distance::Nearest,
}

struct Nucleus {
    cell: usize,
    /// In cells.
    size: f64,
    /// A second plate that it grows onto freely: two continents that have collided.
    partner: u32,
}

impl<'a> Ground<'a> {
    fn survey(
        atlas: &'a Grid,
        plates: &'a [u32],
        table: &PlateTable,
        params: &Params,
        seed: Seed,
    ) -> Self {
        let (surface, spacing) = (atlas.surface(), atlas.spacing());
        let closing = motion::convergence(atlas, plates, table);
        let convergence = atlas.map(|cell| (closing[cell] / params.speed.metres_per_year) as f32);
        let convergence = blur::gaussian(atlas, &convergence, 2.5 * spacing);
        let on_boundary =
            |cell: usize| atlas.neighbours(cell).any(|other| plates[other] != plates[cell]);
        let to_closing =
            distance::nearest(atlas, |cell| on_boundary(cell) && convergence[cell] > 0.3);
        let to_opening =
            distance::nearest(atlas, |cell| on_boundary(cell) && convergence[cell] < -0.15);

        let mut random = seed.stream("terranes", 0);
        let mut mosaic = |width: f64| {
            let count = (atlas.cells() as f64 / (width * width)).ceil() as usize;
            let middles: Vec<DVec3> =
                (0..count).map(|_| surface.spread(random.unit(), random.unit())).collect();
            let tiles = voronoi(atlas, &middles);
            let bend = Warp::new(random.word(), 4.5 * width * spacing, width * spacing, 0.4);
            let bent = |point: DVec3| point + bend.at(point) * 0.3 * width * spacing;
            atlas.map(|cell| tiles[atlas.locate(bent(atlas.position(cell))).nearest()])
        };
        let (block, terranes, key) = (mosaic(BLOCK_WIDTH), mosaic(TERRANE_WIDTH), random.word());
        let accreting =
            atlas.map(|cell| ramp(9.0, 4.0, to_closing.distance[cell] / spacing as f32));
        let provinces = Noise::broad(random.word(), 40.0 * spacing, 0.6);
        let ocean_age = Noise::new(random.word(), 90.0 * spacing, 40.0 * spacing, 0.5);

        let cost = atlas.map(|cell| {
            let point = atlas.position(cell);
            let broken = ramp(-0.2, 1.0, provinces.at(point));
            let resistance =
                broken * TERRANE_CONTRAST * (hash::normal(key, terranes[cell].into()) + 0.6)
                    - 0.6 * accreting[cell];
            let young_floor = match to_opening.source[cell] {
                NONE => 0.0,
                ridge => {
                    // Where the ocean has no width yet, a continent may straddle the rift.
                    let clearance = RIDGE_CLEARANCE
                        * (1.0 + 0.8 * ocean_age.at(atlas.position(ridge as usize)));
                    ramp(0.0, 3.0, clearance - to_opening.distance[cell] / spacing as f32)
                }
            };
            let near_edge = ramp(0.72, 0.98, surface.remoteness(point));
            libm::expf(resistance + 2.5 * young_floor + 7.0 * near_edge)
        });
        let squeeze = blur::gaussian(atlas, &convergence, 6.0 * spacing);
        Self { atlas, plates, cost, block, accreting, squeeze, key, to_closing }
    }

    /// What it costs `nucleus` to grow from one cell to the next.
    fn step(&self, nucleus: &Nucleus, from: usize, to: usize) -> f32 {
        let welded = [self.plates[nucleus.cell], nucleus.partner].contains(&self.plates[to]);
        let mut cost = self.cost[to];
        if !welded {
            cost += if self.plates[to] == self.plates[from] { cost } else { BOUNDARY_TOLL };
        }
        if self.block[to] != self.block[from] {
            let reluctance = libm::expf(0.8 * hash::normal(!self.key, self.block[to].into()));
            cost += BLOCK_TOLL * reluctance * (1.0 - 0.85 * self.accreting[to]);
        }
        cost
    }

    /// Nuclei far from one another, on cheap ground, and mostly just behind a closing boundary.
    fn nuclei(&self, sizes: &[f64], seed: Seed) -> Vec<Nucleus> {
        let (atlas, spacing) = (self.atlas, self.atlas.spacing());
        let log_cost: Vec<f32> = self.cost.iter().map(|&cost| libm::logf(cost)).collect();
        let surroundings = blur::gaussian(atlas, &log_cost, 6.0 * spacing);
        let mut nuclei: Vec<Nucleus> = Vec::new();
        for (rank, &size) in sizes.iter().enumerate() {
            let mut random = seed.stream("nucleus", rank);
            // Trenches have room for only so many; more would weld into one long land.
            let active = rank < 3 || random.unit() < (6.0 / sizes.len() as f64).min(0.5);
            let collides = rank % 5 == 0;
            let drawback = |cell: usize| {
                let crowding = nuclei.iter().map(|other| {
                    let room = 0.75 * (size.sqrt() + other.size.sqrt()) * spacing;
                    (1.0 - atlas.position(cell).distance(atlas.position(other.cell)) / room)
                        .max(0.0)
                });
                let wanted = if collides { 1.0 } else { BEHIND_TRENCH };
                let astray =
                    (self.to_closing.distance[cell] / spacing as f32 - wanted).abs().min(20.0);
                let misfit =
                    if active { 0.25 * astray - 5.0 * self.squeeze[cell].min(0.5) } else { 0.0 };
                8.0 * crowding.sum::<f64>() + f64::from(surroundings[cell] + misfit)
            };
            let cell = least_by((0..PLACES_TRIED).map(|_| random.index(atlas.cells())), drawback)
                .unwrap_or(0);
            let partner = if collides { self.plate_across_from(cell) } else { NONE };
            nuclei.push(Nucleus { cell, size, partner });
        }
        nuclei
    }

    /// The other plate at the closing boundary nearest to `cell`.
    fn plate_across_from(&self, cell: usize) -> u32 {
        let Some(boundary) = Some(self.to_closing.source[cell]).filter(|&source| source != NONE)
        else {
            return NONE;
        };
        let round = self.atlas.neighbours(boundary as usize).chain([boundary as usize]);
        round
            .map(|other| self.plates[other])
            .find(|&plate| plate != self.plates[cell])
            .unwrap_or(NONE)
    }
}

struct Growth<'a> {
    ground: &'a Ground<'a>,
    /// The continent that each cell belongs to.
    owner: Vec<u32>,
    /// The one continent that may still take a cell, [`CONTESTED`] if none may, or [`NONE`].
    claim: Vec<u32>,
    count: u32,
}

const CONTESTED: u32 = NONE - 1;

impl Growth<'_> {
    /// Grows all of `nuclei` at once, each at the pace of its size, keeping `strait` cells apart.
    fn grow(&mut self, nuclei: &[Nucleus], strait: usize) {
        let atlas = self.ground.atlas;
        self.claim = atlas.map(|cell| {
            let by_land = atlas.neighbours(cell).any(|other| self.owner[other] != NONE);
            if by_land { CONTESTED } else { NONE }
        });
        let mut fronts: Vec<_> =
            nuclei.iter().map(|n| BinaryHeap::from([Reverse((0, n.cell))])).collect();
        let mut taken = vec![0.0; nuclei.len()];
        let wanted: f64 = nuclei.iter().map(|nucleus| nucleus.size).sum();
        for _ in 0..wanted as usize {
            let (index, cell, way) = loop {
                let growing = (0..nuclei.len()).filter(|&index| !fronts[index].is_empty());
                let Some(index) = least_by(growing, |index| taken[index] / nuclei[index].size)
                else {
                    return;
                };
                if let Some(Reverse((way, cell))) = fronts[index].pop()
                    && self.owner[cell] == NONE
                    && [NONE, self.count + index as u32].contains(&self.claim[cell])
                {
                    break (index, cell, f32::from_bits(way));
                }
            };
            taken[index] += 1.0;
            self.take(cell, self.count + index as u32, strait);
            for next in atlas.neighbours(cell).filter(|&next| self.owner[next] == NONE) {
                let way = way + self.ground.step(&nuclei[index], cell, next);
                // The bits of a positive float sort as it does.
                fronts[index].push(Reverse((way.to_bits(), next)));
            }
        }
        self.count += nuclei.len() as u32;
    }

    fn take(&mut self, cell: usize, continent: u32, strait: usize) {
        self.owner[cell] = continent;
        // Six spokes are enough: the cells taken next fill the gaps between them.
        for side in 0..6 {
            let mut near = cell;
            for _ in 0..strait {
                near = self.ground.atlas.ring(near)[side];
                let free = [NONE, continent].contains(&self.claim[near]);
                self.claim[near] = if free { continent } else { CONTESTED };
            }
        }
    }

    /// Nuclei a little off the continents' shores.
    fn offshore_nuclei(&self, sizes: &[f64], seed: Seed) -> Vec<Nucleus> {
        let atlas = self.ground.atlas;
        let offshore = distance::nearest(atlas, |cell| self.owner[cell] != NONE).distance;
        let nucleus = |(rank, &size): (usize, &f64)| {
            let mut random = seed.stream("fragment", rank);
            let wanted = 3.0 + 7.0 * random.unit() * random.unit();
            let drawback = |cell: usize| {
                let trench =
                    (f64::from(self.ground.to_closing.distance[cell]) / atlas.spacing()).min(12.0);
                (f64::from(offshore[cell]) / atlas.spacing() - wanted).abs()
                    + 0.2 * trench
                    + 0.5 * libm::log(self.ground.cost[cell].into())
            };
            let cell =
                least_by((0..PLACES_TRIED / 8).map(|_| random.index(atlas.cells())), drawback)
                    .unwrap_or(0);
            Nucleus { cell, size, partner: NONE }
        };
        sizes.iter().enumerate().map(nucleus).collect()
    }
}
