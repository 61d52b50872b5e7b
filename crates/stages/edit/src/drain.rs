//! Opens the hollows that a stroke has made or dammed, each by the channel that moves least rock
//! (after Lindsay and Dhun 2015). One with no way out within the zone stays, and so becomes a lake.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hexterra_kernels::hash;
use hexterra_kernels::rank::{from_sortable, sortable};

use crate::site::Site;

/// A pit silts up by this share of its depth.
const SILTING: f32 = 0.85;
/// A step costs about this share of the pit's height and a metre, so that channels are short but not straight.
const TOLL: f32 = 0.02;

pub fn drain(site: &mut Site<'_>) {
    let count = site.zone.places.len();
    let pit = |index| is_new_pit(site, index).then(|| (sortable(site.heights[index]), index));
    // From the top, since a channel may end in a lower pit.
    let mut pits = BinaryHeap::from_iter((0..count).filter_map(pit));
    let mut search = Search { came_from: vec![None; count], seen: Vec::new() };
    while let Some((_, pit)) = pits.pop() {
        if !is_new_pit(site, pit) {
            continue;
        }
        if pit < site.zone.inside && site.heights[pit] != site.before[pit] {
            let brim =
                site.zone.neighbours(pit).map(|other| site.surface(other)).fold(f32::MAX, f32::min);
            site.heights[pit] += SILTING * (brim - site.heights[pit]);
        }
        let Some(channel) = search.way_out(site, pit) else { continue };
        let mut bed = site.heights[pit];
        let end = channel[0];
        let fall = (bed - site.surface(end)).clamp(0.0, TOLL * bed) / (channel.len() + 1) as f32;
        for &index in channel.iter().rev().filter(|&&index| index < site.zone.inside) {
            bed = (bed - fall).next_down();
            site.heights[index] = site.heights[index].min(bed);
        }
    }
}

fn is_new_pit(site: &Site<'_>, index: usize) -> bool {
    let around = || site.zone.neighbours(index);
    let (own, before) = (site.heights[index], site.before[index]);
    site.is_dry(index)
        && around().all(|other| site.surface(other) >= own)
        && !site.outlets[index]
        && (own != before || around().any(|other| site.before[other] < before))
}

/// Working memory.
struct Search {
    came_from: Vec<Option<u32>>,
    seen: Vec<usize>,
}

impl Search {
    /// The cells from lower ground or the map's edge back to `pit`, without that.
    fn way_out(&mut self, site: &Site<'_>, pit: usize) -> Option<Vec<usize>> {
        let Site { zone, banks, .. } = site;
        self.seen.drain(..).for_each(|index| self.came_from[index] = None);
        let level = site.heights[pit];
        let mut cheapest = BinaryHeap::from([Reverse((sortable(0.0), pit))]);
        while let Some(Reverse((cost, index))) = cheapest.pop() {
            if index != pit && (site.surface(index) < level || zone.places[index].is_on_edge) {
                let back = |&index: &usize| {
                    Some(self.came_from[index]? as usize).filter(|&from| from != pit)
                };
                return Some(std::iter::successors(Some(index), back).collect());
            }
            for other in zone.neighbours(index).filter(|&other| other != pit) {
                let rock = site.surface(other) - level;
                let holds_a_lake =
                    || zone.neighbours(other).any(|beside| site.lakes[beside] > level);
                let can_be_cut = || {
                    other < zone.inside
                        && banks[other] < level
                        && site.is_dry(other)
                        && !holds_a_lake()
                };
                if self.came_from[other].is_none() && (rock < 0.0 || can_be_cut()) {
                    self.came_from[other] = Some(index as u32);
                    self.seen.push(other);
                    let luck = hash::unit(0, zone.places[other].cell as u64);
                    let luck = 6.0 * luck * luck * luck;
                    let cost = from_sortable(cost) + rock.max(0.0) + luck * (1.0 + TOLL * level);
                    cheapest.push(Reverse((sortable(cost), other)));
                }
            }
        }
        None
    }
}
