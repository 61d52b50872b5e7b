//! The tool `range`: folded mountains between foothills, worn into crests and spurs.

use std::f32::consts::TAU;

use hexterra_kernels::hash;
use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::drain::drain;
use crate::shores::emerge;
use crate::site::Site;
use crate::wear::wear;

/// The most that the crest strays from the line, in half-widths.
pub const WANDER: f32 = 0.4;
/// In half-widths: where the mountains end and where the foothills do, with their shares of the height.
const BODY: (f32, f32) = (1.35, 0.75);
const FOOTHILLS: (f32, f32) = (2.1, 0.25);
/// How much the width varies, and the height by ridges and by folds.
const SWELLING: f32 = 0.28;
const RIDGES: f32 = 0.2;
const FOLDS: f32 = 0.08;
/// From one fold to the next, in metres as in the Zagros, and at most in half-widths.
const FOLD_LENGTH: (f32, f32) = (170e3, 0.9);
/// Against the height asked for: the summits of one stretch and the next, and the highest ground.
const SUMMITS: [f32; 2] = [0.88, 1.04];
const HIGHEST: f32 = 1.1;
/// The crest is worn this much against the flanks, since it goes on rising.
const CREST: f32 = 0.65;
/// Ground above this share of that height is pressed down, to the second at most.
const PRESSED: [f32; 2] = [0.6, 0.85];

pub fn raise(site: &mut Site<'_>, summits: f32) {
    let zone = site.zone;
    let swelling = site.noise("swelling", 6.0, 0.45);
    let inland = site.solid_outline(|index| 1.5 * SWELLING * swelling[index]);
    let at_sea = |index: usize| ramp(0.03 * summits, 0.0, site.before[index]);
    let inland = site.each(|index| inland[index] - 0.1 - (1.0 - at_sea(index)));
    emerge(site, &inland, 0.02 * summits);
    site.shape(site.each(|index| {
        lerp(
            site.heights[index],
            pressed(site.heights[index], summits),
            ramp(1.7, 1.1, site.away(index)),
        )
    }));
    let base = site.heights.clone();

    let across =
        site.each(|index| site.away(index) / (1.0 + SWELLING * swelling[index].clamp(-2.0, 2.0)));
    let body = site.each(|index| {
        let flank = (1.0 - across[index] / BODY.0).max(0.0);
        BODY.1 * flank * flank.sqrt() + FOOTHILLS.1 * bump(0.0, FOOTHILLS.0, across[index])
    });
    let ridges = zone.noise("ridges", 4.0, 0.5);
    let stagger = site.noise("folds", 6.0, 0.5);
    let fold_length = FOLD_LENGTH.0.min(FOLD_LENGTH.1 * zone.half);
    // Folds that the grid cannot resolve would only beat against its rows.
    let folds = FOLDS * ramp(2.0, 4.0, fold_length / zone.spacing);
    site.shape(site.each(|index| {
        let place = &zone.places[index];
        let fold = libm::cosf(TAU * (place.away / fold_length + 0.5 * stagger[index]));
        let rough = RIDGES * ridges.ridged(place.point) + folds * fold;
        let form = body[index] * (1.0 + rough) + 0.25 * rough * body[index].sqrt();
        base[index] + (summits - base[index].max(0.0)).max(0.0) * form.max(0.0)
    }));
    let shares = site
        .each(|index| ramp(0.0, 0.3, body[index]) * lerp(1.0, CREST, ramp(0.5, 0.9, body[index])));
    wear(site, &shares);
    fit(site, &base, summits);
    drain(site);

    let rugged = (0.3 + summits / 5000.0).min(1.0);
    for index in 0..zone.inside {
        let own = rugged * ramp(0.0, 0.6, body[index]);
        site.ruggedness[index] = site.ruggedness[index].max(own);
        let kilometres = site.fault_distance[index];
        site.fault_distance[index] =
            lerp(kilometres, zone.places[index].away / 1e3, ramp(0.0, 0.08, body[index]));
    }
}

fn pressed(height: f32, summits: f32) -> f32 {
    let [from, most] = PRESSED.map(|share| share * summits);
    let excess = (height - from).max(0.0);
    height - excess + excess / (1.0 + excess / (most - from))
}

/// Scales the rise above `base`, so that each stretch that is as long as it is wide has a summit.
fn fit(site: &mut Site<'_>, base: &[f32], summits: f32) {
    let zone = site.zone;
    let stretches = (zone.length / (2.0 * zone.half)).round();
    let stretch_of = |index: usize| stretches * zone.places[index].along / zone.length.max(1e-6);
    let rises = site.each(|index| (site.heights[index] - base[index]).max(0.0));
    let mut scales = vec![f32::MAX; stretches as usize + 2];
    for index in (0..zone.inside).filter(|&index| site.away(index) <= 1.0 && rises[index] > 0.0) {
        let stretch = stretch_of(index).round() as usize;
        let luck = if stretches > 0.0 { hash::unit(0, stretch as u64) } else { 0.75 };
        let wanted = summits * lerp(SUMMITS[0], SUMMITS[1], luck);
        scales[stretch] = scales[stretch].min((wanted - base[index]) / rises[index]);
    }
    scales
        .iter_mut()
        .for_each(|scale| *scale = if *scale < f32::MAX { scale.max(0.0) } else { 1.0 });
    for (index, rise) in rises.into_iter().enumerate().filter(|rise| rise.1 > 0.0) {
        let place = stretch_of(index);
        let scale =
            lerp(scales[place as usize], scales[place as usize + 1], ramp(0.2, 0.8, place.fract()));
        site.heights[index] = (base[index] + scale * rise).min(base[index].max(HIGHEST * summits));
    }
}
