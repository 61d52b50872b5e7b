//! Makes tiles when they are asked for, on all threads, and keeps those last used.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use hexterra_grid::parallel;

use crate::faces::{Address, Faces};
use crate::refine::Refiner;
use crate::tile::{Mosaic, Tile};

/// The tiles that one world keeps take about this much.
pub const KEPT_BYTES: usize = 320 << 20;

/// Two threads that want one tile make it once.
type Slot = Arc<OnceLock<Arc<Tile>>>;

pub struct Pyramid {
    pub refiner: Refiner,
    shelf: Mutex<Shelf>,
}

#[derive(Default)]
struct Shelf {
    /// Each with the time of its last use.
    slots: BTreeMap<Address, (Slot, u64)>,
    time: u64,
}

impl Pyramid {
    pub fn new(refiner: Refiner) -> Self {
        Self { refiner, shelf: Mutex::default() }
    }

    /// The tiles at `addresses`, which are all of the level of `faces`.
    pub fn mosaic(&self, faces: Faces, addresses: BTreeSet<Address>) -> Mosaic {
        let slots = self.shelf().take(addresses);
        let missing = Vec::from_iter(slots.iter().filter(|slot| slot.1.get().is_none()));
        if !missing.is_empty() {
            let parents = missing.iter().flat_map(|slot| self.refiner.parents(slot.0)).collect();
            let above = Faces::new(&faces.surface, faces.level.saturating_sub(1));
            let parents = self.mosaic(above, parents);
            parallel::for_each(missing, |(address, slot)| {
                slot.get_or_init(|| Arc::new(self.refiner.make(*address, &parents)));
            });
            self.shelf().trim();
        }
        let made = |slot: Slot| slot.get().expect("each was there or has been made").clone();
        Mosaic { faces, tiles: slots.into_iter().map(|(at, slot)| (at, made(slot))).collect() }
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shelf {
    fn take(&mut self, addresses: BTreeSet<Address>) -> Vec<(Address, Slot)> {
        self.time += 1;
        let take = |address| {
            let (slot, used) = self.slots.entry(address).or_default();
            *used = self.time;
            (address, slot.clone())
        };
        addresses.into_iter().map(take).collect()
    }

    fn trim(&mut self) {
        let bytes = |slot: &Slot| slot.get().map_or(0, |tile| tile.bytes());
        let mut by_time = BTreeMap::new();
        for (slot, used) in self.slots.values() {
            *by_time.entry(*used).or_insert(0) += bytes(slot);
        }
        let mut total = 0;
        let overflows = |(_, bytes): &(u64, usize)| {
            total += bytes;
            total > KEPT_BYTES
        };
        if let Some((stale, _)) = by_time.into_iter().rev().find(overflows) {
            self.slots.retain(|_, (slot, used)| *used > stale || Arc::strong_count(slot) > 1);
        }
    }
}
