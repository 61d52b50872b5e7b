//! Writes the story of one cycle: which blocks there are, and where each is at every tick.

use std::f64::consts::TAU;

use hexterra_grid::{DQuat, DVec3, Grid, NONE, parallel};
use hexterra_kernels::shape::ramp;
use hexterra_stage::{Random, Seed};

use super::aprons::{self, Apron, apron};
use super::assembly::Assembly;
use super::block::{Block, Placed};
use super::cloud::Cloud;
use super::course::{PRIME, Tick};
use super::drift::{Fleet, schedule};
use super::sphere::RADIUS;
use super::splinters::{self, Splinter};
use super::supercontinent::{Jigsaw, outline};
use super::{terranes, wanderers};
use crate::Params;
use crate::continents::{FRAGMENT_CELLS, sizes};
use crate::partition::least_by;

/// The share of the plates that carry no continent.
const OCEANIC_PLATES: f64 = 0.3;
/// A block's plate reaches this many kilometres beyond its edge.
const FORE_ARC: f32 = 50.0;
/// The ticks between which arcs roll out from their margins.
const ROLLBACK: [Tick; 2] = [PRIME - 90, PRIME];
const ORIENTATIONS_TRIED: usize = 12;

pub struct Script<'a> {
    pub fleet: Fleet<'a>,
    /// So many of the fleet's first blocks are pieces of the supercontinent.
    pub continents: usize,
    /// The aprons of the fleet's blocks.
    aprons: Vec<Apron>,
    splinters: Vec<(Splinter, Block)>,
    pub assembly: Assembly<'a>,
}

/// A block at one tick, with the plate that it is part of.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    pub placed: Placed<'a>,
    /// Its own number in the fleet, or that of the block that it is a splinter of.
    pub host: usize,
    pub leader: usize,
    apron: Option<&'a Apron>,
}

/// All the blocks at one tick.
pub struct Moment<'a> {
    atlas: &'a Grid,
    pub actors: Vec<Actor<'a>>,
    /// The kilometres by which the aprons have yet to roll out.
    furled: f32,
}

impl<'a> Script<'a> {
    /// For a world of `plates` plates, as far as the tick `end`.
    pub fn write(atlas: &'a Grid, params: &Params, plates: usize, end: Tick, seed: Seed) -> Self {
        let stream = |purpose: &str| seed.stream(purpose, 0);
        let viewpoints = terranes::viewpoints(atlas, seed);
        let cells = (1.0 - params.oceanic.fraction) * atlas.cells() as f64;
        let mut continents = sizes(params.continents as usize, params.size_spread, cells);

        let drifting = plates - (OCEANIC_PLATES * plates as f64).ceil() as usize;
        let mut random = stream("wanderers");
        let wanted = 1 + random.index(3) + usize::from(continents.len() < 3);
        let room = drifting.saturating_sub(continents.len()).max(usize::from(drifting > 2));
        let wanderers = wanderers::cast(atlas, &continents, wanted.min(room), &mut random);
        for wanderer in &wanderers {
            continents[wanderer.host] -= wanderer.size - wanderer.buried;
        }

        let size = continents.iter().sum::<f64>() as usize;
        let mass = outline(atlas, &viewpoints, size, &mut stream("supercontinent"));
        let jigsaw = Jigsaw::cut(atlas, &viewpoints, &mass, &continents, &mut stream("rifts"));
        let mut fleet = Fleet::moored(atlas, jigsaw.blocks(atlas, continents.len()));
        let ticks = schedule(&jigsaw.rifts, &mut stream("schedule"));
        fleet.disperse(&jigsaw.rifts, &ticks, &mut stream("drift"));
        for wanderer in &wanderers {
            wanderer.launch(&mut fleet, &viewpoints, &mut random);
        }
        let leading = drifting - wanderers.len();
        fleet.keep_plates(|block| block < leading || block >= continents.len());
        let upright = upright(&fleet, &mut stream("orientation"));
        fleet.courses.iter_mut().for_each(|course| course.turned(upright));
        fleet.gather(end);

        let is_outer = |cell: usize| atlas.neighbours(cell).any(|near| jigsaw.pieces[near] == NONE);
        let aprons = parallel::map(fleet.blocks.iter().enumerate(), |(index, block)| {
            let is_outer = |cell: usize| index < continents.len() && is_outer(cell);
            apron(atlas, block, is_outer, &mut seed.stream("arcs", index))
        });
        let splintered = params.fragments.fraction * cells;
        let splinters = sizes((splintered / FRAGMENT_CELLS).ceil() as usize, 5.0, splintered);
        let (splinters, assembly) = parallel::join(
            || {
                splinters::strand(
                    &mut fleet,
                    continents.len(),
                    &splinters,
                    &mut stream("splinters"),
                )
            },
            || Assembly::new(atlas, &viewpoints, &mass, jigsaw.pieces, upright, seed),
        );
        Self { fleet, continents: continents.len(), aprons, splinters, assembly }
    }

    pub fn moment(&self, tick: Tick) -> Moment<'_> {
        let tick = tick.max(0);
        let of_fleet = |host: usize| Actor {
            placed: self.fleet.placed(host, tick),
            host,
            leader: self.fleet.courses[host].leg(tick).leader,
            apron: Some(&self.aprons[host]),
        };
        let mut actors = Vec::from_iter((0..self.fleet.blocks.len()).map(of_fleet));
        for (splinter, block) in &self.splinters {
            let host = actors[splinter.host];
            let placed = block.placed(host.placed.turn * splinter.turn_at(tick));
            actors.push(Actor { placed, apron: None, ..host });
        }
        let furled = ramp(ROLLBACK[1] as f32, ROLLBACK[0] as f32, tick as f32);
        Moment { atlas: self.fleet.atlas, actors, furled: furled * aprons::WIDEST }
    }
}

impl Moment<'_> {
    /// For each of `points`, the number of the actor that it lies deepest in or nearest to, and how far
    /// inside that. It is quickest if they lie together, and if the `guesses` are often right.
    pub fn nearest(&self, points: &[DVec3], guesses: &[usize]) -> Vec<(usize, f32)> {
        let mut best = vec![(0, f32::MIN); points.len()];
        let mut cloud = Cloud::new(points);
        let mut try_out = |trials: &[(usize, usize)], cloud: &mut Cloud| {
            let placed = |i: usize| &self.actors[trials[i].1].placed;
            self.atlas.locate_each(
                &mut vec![(); trials.len()],
                |i| placed(i).turn.conjugate() * points[trials[i].0],
                |i, around| {
                    let (point, actor) = trials[i];
                    let inland = around.blend(&placed(i).block.inland);
                    best[point] =
                        if inland > best[point].1 { (actor, inland) } else { best[point] };
                    cloud.set_margin(point, best[point].1);
                },
            );
        };
        try_out(&Vec::from_iter(guesses.iter().copied().enumerate()), &mut cloud);
        for (actor, Actor { placed, .. }) in self.actors.iter().enumerate() {
            let mut near = cloud.within(placed.centre, placed.block.reach as f32);
            near.retain(|&point| guesses[point] != actor);
            try_out(&Vec::from_iter(near.into_iter().map(|point| (point, actor))), &mut cloud);
        }
        best
    }
}

/// For each of `points`, the tick of the first of the `moments` at which it is on a block or on its
/// apron, or else [`Tick::MAX`]. It is quickest if they lie together.
pub fn first_held<'a>(
    points: &[DVec3],
    moments: impl IntoIterator<Item = (Tick, &'a Moment<'a>)>,
) -> Vec<Tick> {
    let mut cloud = Cloud::new(points);
    let mut ticks = vec![Tick::MAX; points.len()];
    for (tick, Moment { atlas, actors, furled }) in moments {
        for Actor { placed, apron, .. } in actors {
            let rolled_out = apron.map_or(0.0, |apron| apron.width - furled);
            let reach = placed.block.reach as f32 + FORE_ARC.max(rolled_out);
            let near = cloud.within(placed.centre, reach);
            atlas.locate_each(
                &mut vec![(); near.len()],
                |i| placed.turn.conjugate() * points[near[i]],
                |i, around| {
                    if around.blend(&placed.block.inland) > -FORE_ARC
                        || apron.is_some_and(|apron| around.blend(&apron.inside) > *furled)
                    {
                        ticks[near[i]] = tick;
                        // No later block is to find it.
                        cloud.set_margin(near[i], f32::INFINITY);
                    }
                },
            );
        }
    }
    ticks
}

/// A turn of the whole globe that leaves little land round the poles, where it is hard to draw and
/// too cold to use, or across the map's edge.
fn upright(fleet: &Fleet<'_>, random: &mut Random) -> DQuat {
    const SAMPLED: usize = 12;
    /// The sines of the latitudes, and the cosines of the longitudes, between which land grows awkward.
    const POLAR: [f32; 2] = [0.95, 0.995];
    const EDGE: [f32; 2] = [-0.97, -1.0];
    let atlas = fleet.atlas;
    let mut land = Vec::new();
    for placed in fleet.all_placed(PRIME) {
        let cells =
            (0..atlas.cells()).step_by(SAMPLED).filter(|&cell| placed.block.inland[cell] > 0.0);
        land.extend(cells.map(|cell| placed.turn * atlas.position(cell) / RADIUS));
    }
    let turns: [DQuat; ORIENTATIONS_TRIED] = std::array::from_fn(|_| {
        let pole = atlas.position(random.index(atlas.cells())).normalize();
        DQuat::from_rotation_z(random.unit() * TAU) * DQuat::from_rotation_arc(pole, DVec3::Z)
    });
    let awkwardness = |turn: DQuat| {
        let of_point = |point: DVec3| {
            ramp(POLAR[0], POLAR[1], point.z.abs() as f32)
                + 0.5 * ramp(EDGE[0], EDGE[1], point.truncate().normalize_or_zero().x as f32)
        };
        land.iter().map(|&point| f64::from(of_point(turn * point))).sum()
    };
    turns[least_by(0..ORIENTATIONS_TRIED, |tried| awkwardness(turns[tried])).unwrap_or(0)]
}
