//! The plates of the ocean that surrounded the supercontinent, as the Pacific's are what is left of
//! Panthalassa's. Their slabs pull them towards the continents, and so away from one another.

use std::ops::Range;

use hexterra_grid::{DVec3, Grid};
use hexterra_stage::Seed;

use super::course::STRIDE;
use super::sphere::{RADIUS, any_way, carrying, middle, way_along};
use crate::partition;

/// In strides a tick. The Nazca and Pacific plates move at 1.6.
const SPEED: Range<f64> = 1.0..1.7;
/// The other forces on a plate, against the pull of its slabs.
const WHIM: f64 = 0.3;
/// The push of a length of ridge, against the pull of as much trench.
const RIDGE_PUSH: f64 = 0.5;

/// Its ridges stay where they are while the floor moves away from them.
pub struct OldOcean {
    /// The plate that each cell of the atlas is on, until a continent overruns it.
    pub plates: Vec<u32>,
    /// Each plate's Euler vector, in radians a tick.
    pub rates: Vec<DVec3>,
}

impl OldOcean {
    /// At most `count` plates, made of those `sites` that lie where `is_left` of the ocean.
    pub fn new(atlas: &Grid, sites: &[DVec3], is_left: &[bool], count: usize, seed: Seed) -> Self {
        let mut at_sea = sites.to_vec();
        at_sea.retain(|&site| is_left[atlas.locate(site).nearest()]);
        let sites = if at_sea.is_empty() { &sites[..1] } else { &at_sea[..] };
        let plates = partition::plates(atlas, sites, &partition::group(atlas, sites, count, seed));

        let mut cells = vec![Vec::new(); plates.iter().max().map_or(0, |&last| last as usize + 1)];
        for cell in atlas.cells_where(|cell| is_left[cell]) {
            cells[plates[cell] as usize].push(cell);
        }
        let rate = |(plate, cells): (usize, &Vec<usize>)| {
            let mut random = seed.stream("slab pull", plate);
            let mut pull = DVec3::ZERO;
            for &cell in cells {
                for other in atlas.neighbours(cell) {
                    let towards = atlas.position(cell).cross(atlas.position(other));
                    if !is_left[other] {
                        pull += towards;
                    } else if plates[other] != plates[cell] {
                        pull -= RIDGE_PUSH * towards;
                    }
                }
            }
            let middle = middle(atlas, cells);
            let whim = carrying(middle, any_way(middle, &mut random)).normalize();
            // A plate that span about its own middle would never renew its floor.
            let pole = way_along(middle, way_along(middle, pull) + WHIM * whim);
            pole * (random.within(SPEED) * STRIDE / RADIUS)
        };
        Self { rates: cells.iter().enumerate().map(rate).collect(), plates }
    }
}
