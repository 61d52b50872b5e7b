//! The tools that keep the ground's own shapes: `raise`, `lower` and `smooth`.

use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::drain::drain;
use crate::site::{Site, median};
use crate::wear::wear;

/// In half-widths: where the flanks end, and how much that varies.
const FOOT: f32 = 1.3;
const UNEVEN: f32 = 0.16;
/// The flanks' own hills, against the change.
const HILLS: f32 = 0.14;
/// Smoothing spreads the ground over this many half-widths, in at most so many passes.
const SPREAD: f32 = 0.3;
const MOST_PASSES: f32 = 200.0;
/// The share of its hills that smoothed ground keeps, so that it is still land and no smear.
const KEPT: f32 = 0.3;

pub fn reach(half: f32) -> f32 {
    1.8 * half
}

/// By `change` metres along the middle.
pub fn raise(site: &mut Site<'_>, change: f32) {
    let [edge, hills] = [site.noise("edge", 3.0, 0.45), site.noise("hills", 2.0, 0.55)];
    let body = site.each(|index| bump(0.0, FOOT * (1.0 + UNEVEN * edge[index]), site.away(index)));
    let rough = |index: usize| 1.0 + HILLS * hills[index] * (1.0 - 0.8 * body[index]);
    site.shape(site.each(|index| site.before[index] + change * body[index] * rough(index)));
    if change > 0.0 {
        // Ground that has risen by little of its height keeps the valleys that it has.
        let new = |index: usize| (change * body[index] / site.heights[index].max(1.0)).min(1.0);
        wear(site, &site.each(|index| 0.5 * new(index)));
    }
    let moved = |index: usize| site.heights[index] - site.before[index];
    let middle = median(site.zone.spine.iter().map(|&index| moved(index) / change));
    let scale = middle.filter(|middle| *middle > 0.1).map_or(1.0, f32::recip);
    for (height, before) in site.heights.iter_mut().zip(&site.before) {
        // A channel that was cut through old ground stays as deep.
        if (*height - before) * change > 0.0 {
            *height = lerp(*before, *height, scale);
        }
    }
    drain(site);
}

/// Land and sea are each smoothed alone, so that the coast stays.
pub fn smooth(site: &mut Site<'_>) {
    let zone = site.zone;
    let shares = site.each(|index| ramp(FOOT, 0.6, site.away(index)));
    let hexes = SPREAD * zone.half / zone.spacing;
    // A pass that moves a cell half way to its neighbours adds a quarter to the variance.
    for _ in 0..(4.0 * hexes * hexes).clamp(3.0, MOST_PASSES) as u32 {
        let heights = &site.heights;
        let smoother = site.each(|index| {
            let own = heights[index];
            let around = zone.places[index].ring.map(|other| heights[other as usize]);
            let rises =
                around.map(|other| if (other > 0.0) == (own > 0.0) { other - own } else { 0.0 });
            own + shares[index] * rises.iter().sum::<f32>() / 12.0
        });
        site.heights[..smoother.len()].copy_from_slice(&smoother);
    }
    site.shape(site.each(|index| lerp(site.heights[index], site.before[index], KEPT)));
    site.roughen(0.0, &site.each(|index| 0.8 * shares[index]));
    drain(site);
}
