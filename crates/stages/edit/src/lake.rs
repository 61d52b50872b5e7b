//! The tool `lake`: a basin that is full to the lowest point of its shore.

use hexterra_kernels::shape::{lerp, ramp};

use crate::drain::drain;
use crate::shores::{forget_drained_lakes, hinterland, low_ground};
use crate::site::{SHORE, Site};

/// A bed must stay above the sea. For that its shores may rise by this share of a half-width.
const SWELL: f32 = 0.004;
/// In half-widths: the water is as deep as it gets this far out, and raised shores end at the second.
const SHELVING: f32 = 0.8;
const SHORES: f32 = 0.9;

/// Returns what the user should hear of it.
pub fn dig(site: &mut Site<'_>, asked: f32) -> Option<String> {
    let zone = site.zone;
    let offshore = site.outline(low_ground(site));
    let wet = |index: usize| offshore.get(index).is_some_and(|&out| out > 0.0);
    let is_inner = |index: usize| zone.neighbours(index).all(|other| other < zone.inside);
    // Only the water that joins the line, and that has a shore all round.
    let mut is_lake = vec![false; zone.places.len()];
    let mut unseen = zone.spine.clone();
    while let Some(index) = unseen.pop() {
        if !is_lake[index] && wet(index) && is_inner(index) && !zone.places[index].is_on_edge {
            is_lake[index] = true;
            unseen.extend(zone.neighbours(index));
        }
    }
    let is_shore =
        |index: usize| !is_lake[index] && zone.neighbours(index).any(|other| is_lake[other]);
    let shore = Vec::from_iter((0..zone.inside).filter(|&index| is_shore(index)));
    let Some(spill) = shore.iter().map(|&index| site.surface(index)).reduce(f32::min) else {
        return Some("the hexes are too large for this lake, or it is off the map".into());
    };
    let level = spill.max((asked + 2.0 * SHORE).min(spill + SWELL * zone.half + 1.0));
    let depth = asked.min(level - 2.0 * SHORE).max(SHORE);
    let deepest = (0..zone.inside).filter(|&index| is_lake[index]).map(|index| offshore[index]);
    let shelving = deepest.fold(0.0, f32::max).min(SHELVING);

    let hills = site.noise("hills", 1.5, 0.68);
    site.shape(site.each(|index| {
        let old = site.before[index];
        let inland = (-offshore[index]).max(0.0);
        let dam = level + (0.1 + 0.04 * hills[index]).max(0.02) * (level - spill);
        match old > level {
            true => lerp(level + SHORE, old, lerp(0.3, 1.0, hinterland(inland))),
            false if level > spill => lerp(old, dam, ramp(SHORES, 0.1, inland)),
            false => old,
        }
    }));
    forget_drained_lakes(site);
    for index in (0..zone.inside).filter(|&index| is_lake[index]) {
        let share = lerp(0.1, 1.0, ramp(0.0, shelving, offshore[index]));
        (site.heights[index], site.lakes[index]) = (level - depth * share, level);
        site.ruggedness[index] = 0.0;
    }
    shore.into_iter().for_each(|index| site.heights[index] = site.heights[index].max(level));
    drain(site);
    if zone.spine.iter().all(|&index| site.before[index] <= 0.0) {
        return Some("the lake lies at sea, so land was raised round it".into());
    }
    (depth < 0.99 * asked)
        .then(|| format!("the lake is {depth:.0} m deep, since a bed below sea level would be sea"))
}
