//! The seams along which continents have met.

use std::collections::BTreeMap;

use hexterra_grid::{DVec3, Grid, NONE};
use hexterra_tectonics::{Stitch, Suture};

use super::assembly::Assembly;
use super::chart::{Chart, Log};
use super::course::Tick;
use super::sphere::RADIUS;

/// Blocks that overlap by fewer kilometres than this only lie side by side.
const LEAST_SHORTENING: f32 = 40.0;
/// The shortening along the supercontinent's own seams, about that of the Urals.
const ANCIENT_SHORTENING: f32 = 450.0;

/// The seams between the blocks of `chart`. `age` gives the millions of years since a tick.
pub fn between_blocks(
    atlas: &Grid,
    log: &Log<'_>,
    chart: &Chart,
    age: impl Fn(Tick) -> f64,
) -> Vec<Suture> {
    let actors = &log.moment(chart.tick).actors;
    let hosts = atlas.map(|cell| match chart.nearest[cell] {
        (actor, inland) if inland > 0.0 => actors[actor].host as u32,
        _ => NONE,
    });
    let suture = |([a, b], sides): ([u32; 2], Vec<Side>)| {
        let [a, b] = [a as usize, b as usize];
        let stitch = |side: &Side| {
            let depths = [a, b].map(|block| actors[block].placed.inland(atlas, side.point));
            let shortening = depths[0] + depths[1];
            (shortening > LEAST_SHORTENING).then(|| side.stitch(shortening))
        };
        let were_apart =
            |&tick: &Tick| log.moment(tick).actors[a].leader != log.moment(tick).actors[b].leader;
        let welded = (0..=chart.tick).rev().find(were_apart)?;
        Some(Suture {
            age: age(welded) as f32,
            stitches: sides.iter().filter_map(stitch).collect(),
        })
    };
    seams(atlas, &hosts).into_iter().filter_map(suture).collect()
}

/// The seams between the cratons, where the blocks have carried them by the tick of `chart`. `age`
/// gives the millions of years since a time that [`Assembly::met`] names.
pub fn between_cratons(
    atlas: &Grid,
    log: &Log<'_>,
    chart: &Chart,
    assembly: &Assembly<'_>,
    age: impl Fn(f64) -> f64,
) -> Vec<Suture> {
    let actors = &log.moment(chart.tick).actors;
    let mut sutures = Vec::new();
    for (cratons, sides) in seams(atlas, &assembly.cratons.pieces) {
        let Some(met) = assembly.met(cratons) else { continue };
        let mut by_block: BTreeMap<u32, Vec<Stitch>> = BTreeMap::new();
        for side in sides.iter().filter(|side| assembly.heirs[side.cell] != NONE) {
            let heir = assembly.heirs[side.cell];
            let turn = actors[heir as usize].placed.turn;
            let carried = Side { point: turn * side.point, across: turn * side.across, ..*side };
            by_block.entry(heir).or_default().push(carried.stitch(ANCIENT_SHORTENING));
        }
        sutures.extend(
            by_block.into_values().map(|stitches| Suture { age: age(met) as f32, stitches }),
        );
    }
    sutures
}

/// The part of a seam beside one cell.
#[derive(Clone, Copy)]
struct Side {
    cell: usize,
    point: DVec3,
    across: DVec3,
}

impl Side {
    fn stitch(&self, shortening: f32) -> Stitch {
        Stitch { up: (self.point / RADIUS).as_vec3(), across: self.across.as_vec3(), shortening }
    }
}

/// Where each two `labels` meet.
fn seams(atlas: &Grid, labels: &[u32]) -> BTreeMap<[u32; 2], Vec<Side>> {
    let mut seams: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for cell in 0..atlas.cells() {
        let mut around = atlas.neighbours(cell).map(|other| labels[other]);
        if let Some(later) = around.find(|&label| label > labels[cell] && label != NONE) {
            let across =
                super::sphere::uphill(atlas, cell, |other| f32::from(labels[other] == later));
            let point = atlas.position(cell) + across * atlas.spacing() / 2.0;
            seams.entry([labels[cell], later]).or_default().push(Side { cell, point, across });
        }
    }
    seams
}
