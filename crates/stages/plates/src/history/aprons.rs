//! The old sea floor that a block carries before it, as far as its trench.
//!
//! Along some margins the trench lies just offshore, as Chile's does. Along others the slab rolls
//! back and draws the trench out in a row of arcs, each bulging seawards, as from Alaska to Taiwan.

use std::ops::Range;

use hexterra_grid::{DVec3, Grid};
use hexterra_kernels::blur;
use hexterra_kernels::noise::Noise;
use hexterra_stage::Random;

use super::block::Block;
use super::sphere::{carried, uphill};

/// In kilometres. A trench cuts across bays of less than the first, and lies the second offshore.
const STRAIGHTENING: f64 = 420.0;
const OFFSHORE: f32 = 60.0;
/// The length over which a margin keeps to one habit, and the noise above which it has arcs.
const HABIT_LENGTH: f64 = 17_000.0;
const HAS_ARCS: f32 = 0.45;
/// From the Banda Arc to the Aleutians.
const ARC_RADIUS: Range<f64> = 750.0..1900.0;
/// How far an arc stands out from the margin: from the Ryukyus to the Philippines.
const BULGE: Range<f64> = 550.0..1350.0;
/// Above this noise a second arc may bud from the first, as the Marianas have.
const HAS_BUDS: f32 = 0.9;
/// Over the side of a cell, so that a bound on the cells holds between them too.
const SLACK: f32 = 200.0;
/// No apron reaches farther from its block.
pub const WIDEST: f32 = 2.0 * BULGE.end as f32;

/// In the frame of its block, and in kilometres.
pub struct Apron {
    /// How far each cell lies inside it.
    pub inside: Vec<f32>,
    /// How far it reaches beyond the block's own reach. Furling takes as much off this as off `inside`.
    pub width: f32,
}

/// That of `block`. `is_outer` tells the cells of its outline that face the old ocean.
pub fn apron(
    atlas: &Grid,
    block: &Block,
    is_outer: impl Fn(usize) -> bool,
    random: &mut Random,
) -> Apron {
    let [straightened] = blur::roughly(atlas, [&block.inland], STRAIGHTENING);
    let habit = Noise::new(random.word(), HABIT_LENGTH, HABIT_LENGTH / 3.0, 0.5);
    let mut margin = Vec::from_iter(block.outline.iter().copied().filter(|&cell| is_outer(cell)));
    margin.retain(|&cell| habit.at(atlas.position(cell)) > HAS_ARCS);

    // Each with its radius.
    let mut discs: Vec<(DVec3, f64)> = Vec::new();
    while !margin.is_empty() {
        let cell = margin[random.index(margin.len())];
        let shore = atlas.position(cell);
        let seaward = -uphill(atlas, cell, |cell| straightened[cell]);
        let radius = random.within(ARC_RADIUS).min(block.reach);
        let bulge = random.within(BULGE).min(radius);
        discs.push((carried(shore, seaward * (bulge - radius)), radius));
        if habit.at(shore) > HAS_BUDS && random.unit() < 0.6 {
            let bud = random.within(BULGE).min(radius);
            let aside = shore.normalize().cross(seaward) * random.within(-0.5..0.5);
            discs.push((carried(shore, (seaward + aside).normalize() * bulge), bud));
        }
        margin.retain(|&other| atlas.position(other).distance(shore) > 1.15 * radius);
    }
    let inside = atlas.map(|cell| {
        let within = |&(middle, radius): &(DVec3, f64)| {
            (radius - middle.distance(atlas.position(cell))) as f32
        };
        discs.iter().map(within).fold(straightened[cell] + OFFSHORE, f32::max)
    });
    let beyond = |cell: usize| {
        inside[cell] + (atlas.position(cell).distance(block.centre) - block.reach) as f32
    };
    let on_it = (0..atlas.cells()).filter(|&cell| inside[cell] > 0.0);
    Apron { width: (on_it.map(beyond).fold(0.0, f32::max) + SLACK).min(WIDEST), inside }
}
