//! Plates weld and are swallowed, so a history may end with fewer than were asked for. The largest
//! at sea then break in two and drift on together, as India's and Australia's do.

use hexterra_grid::{DVec3, Grid, NONE};
use hexterra_kernels::regions::{connected, of_mask};
use hexterra_stage::Seed;

use crate::partition;

/// The share of a plate that breaks off, as nearly as the sites allow.
const SHARE: f64 = 0.3;

/// Adds to `plates` until there are `count`, and returns the plate that each new one broke from.
/// Only those that `is_oceanic` break, unless there are none.
pub fn break_off(
    atlas: &Grid,
    plates: &mut [u32],
    sites: &[DVec3],
    count: usize,
    is_oceanic: &[bool],
    seed: Seed,
) -> Vec<usize> {
    let mut origins = Vec::from_iter(0..is_oceanic.len());
    let count = count.min(sites.len());
    if origins.len() < count {
        let seams = partition::plates(atlas, sites, &partition::group(atlas, sites, count, seed));
        let mut is_whole = vec![false; count];
        while origins.len() < count {
            let mut sizes = vec![0_usize; origins.len()];
            plates.iter().for_each(|&plate| sizes[plate as usize] += 1);
            let rank = |&plate: &usize| (is_oceanic[origins[plate]], sizes[plate]);
            let breakable = (0..origins.len()).filter(|&plate| !is_whole[plate]);
            let Some(plate) = breakable.max_by_key(rank) else { break };
            match split(atlas, plates, &seams, [plate as u32, origins.len() as u32]) {
                true => origins.push(origins[plate]),
                false => is_whole[plate] = true,
            }
        }
    }
    origins.split_off(is_oceanic.len())
}

/// Gives a part of the plate `old` to `new`, if one of the `seams` crosses it. Each stays in one piece.
fn split(atlas: &Grid, plates: &mut [u32], seams: &[u32], [old, new]: [u32; 2]) -> bool {
    let parts =
        connected(atlas, &atlas.map(|cell| if plates[cell] == old { seams[cell] } else { NONE }));
    let own =
        Vec::from_iter((0..parts.area.len()).filter(|&at| plates[parts.first_cell[at]] == old));
    let whole: f64 = own.iter().map(|&part| parts.area[part]).sum();
    let off = |part: &&usize| (parts.area[**part] / whole - SHARE).abs();
    let best = own.iter().min_by(|a, b| off(a).total_cmp(&off(b)));
    let Some(&part) = best.filter(|_| own.len() > 1) else { return false };

    let stays = atlas.map(|cell| plates[cell] == old && parts.piece[cell] != part as u32);
    let rest = of_mask(atlas, &stays);
    let remnants = (0..rest.area.len()).filter(|&piece| stays[rest.first_cell[piece]]);
    let kept = remnants.max_by(|&a, &b| rest.area[a].total_cmp(&rest.area[b]));
    for (plate, &piece) in plates.iter_mut().zip(&rest.piece) {
        if *plate == old && Some(piece as usize) != kept {
            *plate = new;
        }
    }
    true
}
