//! Rivers cut new ground as they cut the old, by implicit steps of the stream power law.

use hexterra_kernels::hash;
use hexterra_kernels::rank::sortable;

use crate::drain::drain;
use crate::site::{SHORE, Site};

const STEPS: u64 = 3;
/// K t of the law with m = 1/2, which has no unit. That of `stream-power` is 0.9, on rising land.
const EROSION: f32 = 0.55;

/// `softness` is from 0 to 1 for each cell that may change.
pub fn wear(site: &mut Site<'_>, softness: &[f32]) {
    for step in 0..STEPS {
        drain(site);
        let is_worn = |&index: &usize| softness[index] > 0.0 && site.is_dry(index);
        let keyed = |index: usize| u64::from(sortable(site.heights[index])) << 32 | index as u64;
        let mut keys = Vec::from_iter((0..softness.len()).filter(is_worn).map(keyed));
        keys.sort_unstable();
        let link =
            |&key: &u64| Some((key as u32 as usize, receiver(site, key as u32 as usize, step)?));
        let lowest_first = Vec::from_iter(keys.iter().filter_map(link));
        let mut hexes = vec![1.0_f32; site.heights.len()];
        lowest_first.iter().rev().for_each(|&(index, below)| hexes[below] += hexes[index]);
        for (index, below) in lowest_first {
            let power = EROSION / STEPS as f32 * softness[index] * hexes[index].sqrt();
            let own = site.heights[index];
            let cut = (own + power * site.surface(below)) / (1.0 + power);
            site.heights[index] = cut.max(SHORE).max(site.banks[index]).min(own);
        }
    }
    drain(site);
}

/// The steepest way down after weighting each side at random, since the steepest of six draws the lattice.
fn receiver(site: &Site<'_>, index: usize, step: u64) -> Option<usize> {
    let luck = hash::mix(step / 2, site.zone.places[index].cell as u64);
    let falls = site.zone.neighbours(index).enumerate().map(|(side, other)| {
        let weight = 2.5 + (luck >> (5 * side) & 31) as f32;
        ((site.heights[index] - site.surface(other)) * weight, other)
    });
    falls.filter(|fall| fall.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|fall| fall.1)
}
