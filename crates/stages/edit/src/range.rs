//! The tool `range`: folded mountains between foothills, worn into crests and spurs.

use hexterra_grid::DVec3;
use hexterra_kernels::hash;
use hexterra_kernels::noise::Noise;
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
const FOLDS: f32 = 0.13;
/// In metres: the longest massifs, as in the Rockies, and the widest folds, as in the Zagros.
const MASSIF_LENGTH: f32 = 1200e3;
const FOLD_WIDTH: f32 = 300e3;
/// A fold is so many times as long as it is wide.
const FOLD_STRETCH: f64 = 4.0;
/// Against the height asked for: the summits of one stretch and the next, and the highest ground.
const SUMMITS: [f32; 2] = [0.88, 1.04];
const HIGHEST: f32 = 1.1;
/// The crest is worn this much against the flanks, since it goes on rising.
const CREST: f32 = 0.65;
/// Where the ground is too high already, what is above this share of that height is pressed down, to the second.
const PRESSED: [f32; 2] = [0.3, 0.9];

/// Returns what the user should hear of it.
pub fn raise(site: &mut Site<'_>, summits: f32) -> Option<String> {
    let zone = site.zone;
    let swelling = site.noise("swelling", 6.0, 0.45);
    let inland = site.solid_outline(|index| 1.5 * SWELLING * swelling[index]);
    let at_sea = |index: usize| ramp(0.03 * summits, 0.0, site.before[index]);
    let inland = site.each(|index| inland[index] - 0.1 - (1.0 - at_sea(index)));
    emerge(site, &inland, 0.02 * summits);
    let highest = press(site, summits);
    let base = site.heights.clone();

    let across =
        site.each(|index| site.away(index) / (1.0 + SWELLING * swelling[index].clamp(-2.0, 2.0)));
    let body = site.each(|index| {
        let flank = (1.0 - across[index] / BODY.0).max(0.0);
        BODY.1 * flank * flank.sqrt() + FOOTHILLS.1 * bump(0.0, FOOTHILLS.0, across[index])
    });
    let ridges = zone.noise("ridges", (MASSIF_LENGTH / zone.half).min(4.0), 0.5);
    let fold_width = FOLD_WIDTH.min(1.5 * zone.half);
    let folds = Noise::new(0, fold_width.into(), 3.0 * f64::from(zone.spacing), 0.55);
    // Folds that the grid cannot resolve would only beat against its rows.
    let folding = FOLDS * ramp(2.0, 4.0, fold_width / zone.spacing);
    site.shape(site.each(|index| {
        let place = &zone.places[index];
        let fold = folds
            .ridged(place.point / FOLD_STRETCH + DVec3::ONE.normalize() * f64::from(place.away));
        let rough = RIDGES * ridges.ridged(place.point) + folding * fold;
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
    (highest > HIGHEST * summits)
        .then(|| format!("ground of up to {highest:.0} m was lowered to its `height`"))
}

/// In proportion, so that its crests and valleys stay. Returns how high it was.
fn press(site: &mut Site<'_>, summits: f32) -> f32 {
    let under = (0..site.zone.inside).filter(|&index| site.away(index) <= 1.0 + WANDER);
    let highest = under.map(|index| site.heights[index]).fold(0.0, f32::max);
    let [from, most] = PRESSED.map(|share| share * summits);
    let kept = (most - from) / (highest.max(most) - from);
    site.shape(site.each(|index| {
        let own = site.heights[index];
        own - (1.0 - kept) * (own - from).max(0.0) * ramp(2.8, 1.0 + WANDER, site.away(index))
    }));
    highest
}

/// Scales the rise above `base`, so that each stretch that is as long as it is wide has a summit.
fn fit(site: &mut Site<'_>, base: &[f32], summits: f32) {
    let zone = site.zone;
    let stretches = (zone.length / (2.0 * zone.half).max(6.0 * zone.play)).round();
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
