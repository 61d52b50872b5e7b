//! The cost surface over which continents grow, and where they start.
//!
//! A continent grows from a nucleus along the cheapest paths. The ground is a mosaic of large
//! blocks, which growth fills quickly and leaves reluctantly, so its edges are long and meet at
//! corners, as rifted margins do. Within them, small terranes differ in cost, which gives
//! peninsulas, gulfs and inland seas. Growth runs along the back of a trench and stops at it, which
//! makes a long active margin, and it stops short of a ridge, whose own crust is young.

use hexterra_grid::{DVec3, Grid, NONE, parallel};
use hexterra_kernels::noise::{Noise, Warp};
use hexterra_kernels::regions::rims;
use hexterra_kernels::shape::ramp;
use hexterra_kernels::{blur, distance, hash};
use hexterra_stage::{Random, Seed};
use hexterra_tectonics::PlateTable;

use crate::partition::least_by;
use crate::{Params, motion};

/// Lengths here are in spacings of the atlas, which on Earth are 160 km.
const BLOCK_WIDTH: f64 = 15.0;
const TERRANE_WIDTH: f64 = 5.0;
/// What leaving a block costs, typically, as a way over plain ground.
const BLOCK_TOLL: f32 = 30.0;
/// The deviation of the logarithm of a terrane's cost.
const TERRANE_CONTRAST: f32 = 1.1;
/// The ocean that a ridge has made on each side of it, on average.
const RIDGE_CLEARANCE: f32 = 8.0;
/// What crossing a plate boundary costs, as a way over plain ground.
const BOUNDARY_TOLL: f32 = 110.0;
/// How far behind a closing boundary a nucleus would lie.
const BEHIND_TRENCH: f32 = 5.0;
pub const PLACES_TRIED: usize = 150;

/// What growth meets at each cell of the atlas.
pub struct CostSurface<'a> {
    pub atlas: &'a Grid,
    plates: &'a [u32],
    pub cost: Vec<f32>,
    /// The mean logarithm of the cost round each cell.
    surroundings: Vec<f32>,
    block: Vec<u32>,
    /// What entering a cell from another block costs.
    toll: Vec<f32>,
    /// How fast, and along how much of a boundary, plates close near each cell.
    squeeze: Vec<f32>,
    pub to_closing: distance::Nearest,
}

pub struct Nucleus {
    pub cell: usize,
    /// In cells.
    pub size: f64,
    /// A second plate that it grows onto freely: two continents that have collided.
    pub partner: u32,
}

impl<'a> CostSurface<'a> {
    pub fn survey(
        atlas: &'a Grid,
        plates: &'a [u32],
        table: &PlateTable,
        params: &Params,
        seed: Seed,
    ) -> Self {
        let surface = atlas.surface();
        let spacing = atlas.spacing();
        let closing = motion::convergence(atlas, plates, table);
        let convergence = atlas.map(|cell| (closing[cell] / params.speed.metres_per_year) as f32);
        let convergence = blur::gaussian(atlas, &convergence, 2.5 * spacing);
        let on_boundary = rims(atlas, plates);
        let (to_closing, to_opening) = parallel::join(
            || distance::nearest(atlas, |cell| convergence[cell] > 0.3 && on_boundary[cell]),
            || distance::nearest(atlas, |cell| convergence[cell] < -0.15 && on_boundary[cell]),
        );

        let mosaic = |(index, width): (usize, f64)| {
            let mut random = seed.stream("terranes", index);
            let mut is_middle = vec![false; atlas.cells()];
            (0..(atlas.cells() as f64 / (width * width)).ceil() as usize)
                .for_each(|_| is_middle[random.index(atlas.cells())] = true);
            let tiles = distance::nearest(atlas, |cell| is_middle[cell]).source;
            let bend = Warp::new(random.word(), 4.5 * width * spacing, width * spacing, 0.4);
            let bent = |point: DVec3| point + bend.at(point) * 0.3 * width * spacing;
            atlas.locate_all(
                atlas.cells(),
                |cell| bent(atlas.position(cell)),
                |_, at| tiles[at.nearest()],
            )
        };
        let (block, terranes) =
            parallel::join(|| mosaic((0, BLOCK_WIDTH)), || mosaic((1, TERRANE_WIDTH)));
        let mut random = seed.stream("provinces", 0);
        let key = random.word();
        // From 0 to 1: how far a cell is in the belt behind a trench, where crust accretes.
        let accreting =
            atlas.map(|cell| ramp(9.0, 4.0, to_closing.distance[cell] / spacing as f32));
        let provinces = Noise::broad(random.word(), 40.0 * spacing, 0.6);
        let ocean_age = Noise::new(random.word(), 90.0 * spacing, 40.0 * spacing, 0.5);

        let log_cost = atlas.map(|cell| {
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
            resistance + 2.5 * young_floor + 7.0 * near_edge
        });
        let toll = atlas.map(|cell| {
            let reluctance = libm::expf(0.8 * hash::normal(!key, block[cell].into()));
            BLOCK_TOLL * reluctance * (1.0 - 0.85 * accreting[cell])
        });
        let [squeeze, surroundings] =
            blur::gaussian_each(atlas, [&convergence, &log_cost], 6.0 * spacing);
        let cost = atlas.map(|cell| libm::expf(log_cost[cell]));
        Self { atlas, plates, cost, surroundings, block, toll, squeeze, to_closing }
    }

    /// What it costs `nucleus` to grow from one cell to the next.
    pub fn step(&self, nucleus: &Nucleus, from: usize, to: usize) -> f32 {
        let welded = [self.plates[nucleus.cell], nucleus.partner].contains(&self.plates[to]);
        let mut cost = self.cost[to];
        if !welded {
            cost += if self.plates[to] == self.plates[from] { cost } else { BOUNDARY_TOLL };
        }
        if self.block[to] != self.block[from] {
            cost += self.toll[to];
        }
        cost
    }

    /// Nuclei far from one another, on cheap ground, and mostly just behind a closing boundary.
    pub fn nuclei(&self, sizes: &[f64], random: &mut Random) -> Vec<Nucleus> {
        let atlas = self.atlas;
        let spacing = self.atlas.spacing();
        let mut nuclei: Vec<Nucleus> = Vec::new();
        for (rank, &size) in sizes.iter().enumerate() {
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
                // Land round a pole is hard to draw and too cold to use, so the largest keeps away.
                let polar = if rank < 3 {
                    3.0 * ramp(0.5, 0.95, atlas.surface().up(atlas.position(cell)).z.abs() as f32)
                } else {
                    0.0
                };
                8.0 * crowding.sum::<f64>() + f64::from(self.surroundings[cell] + misfit + polar)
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
