//! The history as a time-lapse shows it: level continents, which rise where they overlap.

use hexterra_grid::Grid;
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_tectonics::{USUAL_FLOOR_AGE, depth_at_age};

use super::Clock;
use super::chart::{Log, SEAM};
use super::course::Tick;
use super::ending::floor_ages;
use super::script::Script;

/// In metres: a continent's height, what each kilometre of overlap adds, and the most that it does.
pub const PLATFORM: f32 = 350.0;
const THICKENING: f32 = 12.0;
const THICKEST: f32 = 5000.0;
/// By kilometres inside a block: the foot of its slope, and the top. The shore lies a seam's width out.
const SLOPE: [f32; 2] = [-330.0, -20.0];
/// No floor is dated before the first rift, so its relief fades in over this share of the assembly.
const FADE: f32 = 0.15;

/// The ground `ago` million years before today.
pub fn heights(
    atlas: &Grid,
    script: &Script<'_>,
    log: &Log<'_>,
    clock: &Clock,
    ago: f64,
) -> Vec<f32> {
    let chart = log.chart((clock.now - (ago / clock.tick).round() as Tick).max(0));
    let ages = floor_ages(atlas, log, &chart, clock);
    let actors = &log.moment(chart.tick).actors;
    let before = (ago > clock.since(0)).then(|| (ago - clock.since(0)) / clock.assembly());
    let cratons = before.map(|before| script.assembly.inland(before));
    let dated = before.map_or(1.0, |before| ramp(FADE, 0.0, before as f32));
    atlas.map(|cell| {
        let (nearest, inland) = chart.nearest[cell];
        let host = actors[nearest].host;
        let inland = match &cratons {
            Some(cratons) if host < script.continents => cratons[cell],
            Some(cratons) => inland.max(cratons[cell]),
            None => inland,
        };
        let floor = depth_at_age(lerp(USUAL_FLOOR_AGE, ages[cell], dated));
        let ground = lerp(floor, PLATFORM, ramp(SLOPE[0], SLOPE[1], inland));
        if inland < -SEAM || cratons.is_some() {
            return ground;
        }
        let others = actors.iter().filter(|actor| actor.host != host);
        let overlap = others.map(|actor| actor.placed.inland(atlas, atlas.position(cell)));
        ground + (THICKENING * overlap.fold(0.0, f32::max)).min(THICKEST)
    })
}
