//! The tools that have a ragged outline: `land`, `sea` and `plateau`.

use hexterra_kernels::shape::{lerp, ramp};

use crate::drain::drain;
use crate::site::{DRY, SHORE, Site, median};
use crate::wear::wear;

/// In metres: the depth of a shelf's edge, and the widest shelf and slope, as off New Zealand.
const SHELF_BREAK: f32 = 150.0;
const WIDEST_SHELF: f32 = 200e3;
const WIDEST_SLOPE: f32 = 280e3;
/// The same widths for a small stroke, in half-widths.
const SHELF: f32 = 0.6;
const SLOPE: f32 = 1.2;
/// The deviation of the logarithm of a lowland's height.
const HILLINESS: f32 = 0.7;
/// In half-widths: land comes near its height this far from its coast, and falls to a new sea over the second.
const COASTAL_PLAIN: f32 = 0.22;
const HINTERLAND: f32 = 0.7;
/// A plateau's rim, in half-widths, and its top's relief against its rise.
const RIM: f32 = 0.55;
const SWELL: f32 = 0.04;

pub fn reach(half: f32) -> f32 {
    (1.6 + SHELF) * half + (SLOPE * half).min(WIDEST_SLOPE)
}

/// A shelf and the slope beyond it, in half-widths.
struct Margin {
    shelves: Vec<f32>,
    slope: f32,
}

impl Margin {
    fn new(site: &Site<'_>) -> Self {
        let half = site.zone.half;
        let widths = site.noise("shelf", 3.0, 0.5);
        let shelf = |index: usize| lerp(0.12, 1.0, ramp(-0.9, 1.4, widths[index]));
        Self {
            shelves: site.each(|index| shelf(index) * SHELF.min(WIDEST_SHELF / half)),
            slope: SLOPE.min(WIDEST_SLOPE / half),
        }
    }

    /// The height so far `offshore`, on the way to `floor`.
    fn height(&self, index: usize, offshore: f32, floor: f32) -> f32 {
        let shelf = self.shelves[index];
        let edge = -SHELF_BREAK.min(-0.5 * floor) * (offshore / shelf).min(1.0);
        // It is steepest at the top, and ends in a rise.
        let up = 1.0 - ((offshore - shelf) / self.slope).clamp(0.0, 1.0);
        lerp(floor, edge, up * up * (2.0 - up)).min(-SHORE)
    }
}

/// Lifts what is lower into lowlands whose usual height is `height`, `inland` of their coast, and
/// the sea floor round them into a shelf. Returns how new each cell's land is.
pub fn emerge(site: &mut Site<'_>, inland: &[f32], height: f32) -> Vec<f32> {
    let margin = Margin::new(site);
    let hills = site.noise("hills", 2.5, 0.52);
    let form = |index: usize| {
        libm::expf(HILLINESS * hills[index]) * inland[index] / (inland[index] + COASTAL_PLAIN)
    };
    let usual = median((0..inland.len()).filter(|&index| inland[index] > 0.0).map(form));
    let scale = height / usual.unwrap_or(1.0);
    let ground = |index: usize| match site.before[index] {
        old if inland[index] > 0.0 => old.max(SHORE + scale * form(index)),
        old if old < 0.0 => old.max(margin.height(index, -inland[index], old)),
        old => old,
    };
    site.shape(site.each(ground));
    site.each(|index| {
        let own = site.heights[index].max(SHORE);
        ((own - site.before[index].max(SHORE)) / own).max(0.0)
    })
}

pub fn land(site: &mut Site<'_>, height: f32) {
    let inland = site.solid_outline(|_| 0.0);
    let new = emerge(site, &inland, height);
    wear(site, &new);
    let is_raised = |&index: &usize| new[index] > 0.0 && site.heights[index] > site.before[index];
    let raised = Vec::from_iter((0..new.len()).filter(is_raised));
    // Old land may be what is left high, and then the new has no need to rise.
    let all = (0..new.len()).filter(|&index| inland[index] > 0.0).map(|index| site.heights[index]);
    let scale = median(all).map_or(1.0, |usual| (height / usual.max(SHORE)).clamp(1.0, 3.0));
    for index in raised {
        site.heights[index] = lerp(site.before[index].max(0.0), site.heights[index], scale);
    }
    site.roughen((0.03 + height / 5000.0).min(0.5), &new);
    drain(site);
}

pub fn sea(site: &mut Site<'_>, depth: f32) {
    let offshore = site.outline(low_ground(site));
    let margin = Margin::new(site);
    // They are no wider than leaves a floor.
    let shelves = margin.shelves.iter().map(|shelf| 0.35 * shelf).collect();
    let margin = Margin { shelves, slope: margin.slope.min(0.3) };
    let swells = site.noise("floor", 1.5, 0.6);
    let ground = |index: usize| match site.before[index] {
        old if offshore[index] > 0.0 => {
            old.min(margin.height(index, offshore[index], -depth * (1.0 + 0.07 * swells[index])))
        }
        old if old > SHORE => lerp(SHORE, old, hinterland(-offshore[index])),
        old => old,
    };
    site.shape(site.each(ground));
    let flooded = site.each(|index| f32::from(offshore[index] > 0.0));
    site.roughen(0.0, &flooded);
    forget_drained_lakes(site);
    wear(site, &site.each(|index| 0.6 * (1.0 - hinterland(-offshore[index].min(0.0)))));
}

/// The share of its height above new water that ground keeps, so far `inland` of the shore.
pub fn hinterland(inland: f32) -> f32 {
    let near = 1.0 - (inland / HINTERLAND).min(1.0);
    1.0 - near * near
}

/// Water reaches further up the valleys, and leaves the ridges as headlands.
pub fn low_ground<'a>(site: &'a Site<'_>) -> impl Fn(usize) -> f32 + 'a {
    let land = || site.before.iter().copied().filter(|&height| height > 0.0);
    let usual = median(land()).unwrap_or(0.0);
    let spread = median(land().map(|height| (height - usual).abs())).unwrap_or(0.0) + 1.0;
    move |index| 0.12 * ((usual - site.before[index].max(0.0)) / spread).clamp(-2.0, 2.0)
}

/// A lake whose bed has been lowered may have lost its shore too.
pub fn forget_drained_lakes(site: &mut Site<'_>) {
    for index in 0..site.zone.inside {
        if site.heights[index] < site.before[index] {
            site.lakes[index] = DRY;
        }
    }
}

pub fn plateau(site: &mut Site<'_>, level: f32) {
    let within = site.solid_outline(|_| 0.1);
    if level > 0.0 {
        emerge(site, &site.each(|index| within[index] + 0.6 * RIM), 0.05 * level);
    }
    let swells = site.noise("swells", 2.0, 0.72);
    let top = site.each(|index| ramp(-RIM, 0.05, within[index]));
    let ground = |index: usize| {
        let rise = (level - site.before[index].max(0.0)).abs();
        // It is a little domed, so that it drains.
        let own = level + SWELL * rise * (swells[index] + 1.5 * within[index].min(1.0) - 0.7);
        lerp(site.heights[index], own, top[index])
    };
    site.shape(site.each(ground));
    forget_drained_lakes(site);
    let on_rim = |index: usize| ramp(0.0, 0.2, top[index]) * ramp(0.25, -0.1, within[index]);
    let is_middle = |index: usize| site.away(index) < 0.5;
    wear(site, &site.each(|index| if is_middle(index) { 0.0 } else { on_rim(index) }));
    site.roughen(0.04, &top);
    site.roughen(0.3, &site.each(|index| 4.0 * top[index] * (1.0 - top[index])));
}
