//! Makes tiles when they are asked for, on all threads, and keeps those last used.
//!
//! A tile of an earlier world is taken over if its makings are still the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use hexterra_grid::{GridSpec, parallel};

use crate::faces::{Address, Faces};
use crate::refine::Refiner;
use crate::tile::{Mosaic, Tile};

/// The tiles that one world keeps take about this much.
pub const KEPT_BYTES: usize = 320 << 20;

pub struct Pyramid {
    pub refiner: Refiner,
    shelf: Mutex<Shelf>,
}

/// The tiles of one world, without the world.
pub struct Tiles {
    grid: GridSpec,
    shelf: Shelf,
}

#[derive(Default)]
struct Shelf {
    slots: BTreeMap<Address, Slot>,
    time: u64,
}

#[derive(Clone, Default)]
struct Slot {
    /// Two threads that want it make it once.
    tile: Arc<OnceLock<Arc<Tile>>>,
    /// Until then, what an earlier world had here.
    former: Option<Arc<Tile>>,
    /// The time of its last use.
    used: u64,
}

impl Pyramid {
    pub fn new(refiner: Refiner) -> Self {
        Self { refiner, shelf: Mutex::default() }
    }

    pub fn tiles(&self) -> Tiles {
        let shelf = self.shelf();
        let former = |(&address, slot): (&Address, &Slot)| {
            (address, Slot { former: slot.latest().cloned(), used: slot.used, ..Slot::default() })
        };
        Tiles {
            grid: self.refiner.country.grid.spec(),
            shelf: Shelf { slots: shelf.slots.iter().map(former).collect(), time: shelf.time },
        }
    }

    pub fn after(self, Tiles { grid, shelf }: Tiles) -> Self {
        if grid == self.refiner.country.grid.spec() {
            Self { shelf: shelf.into(), ..self }
        } else {
            self
        }
    }

    /// The tiles at `addresses`, which are all of the level of `faces`.
    pub fn mosaic(&self, faces: Faces, addresses: BTreeSet<Address>) -> Mosaic {
        let slots = self.shelf().take(addresses);
        let missing = Vec::from_iter(slots.iter().filter(|slot| slot.1.tile.get().is_none()));
        if !missing.is_empty() {
            let parents = missing.iter().flat_map(|slot| self.refiner.parents(slot.0)).collect();
            let above = Faces::new(&faces.surface, faces.level.saturating_sub(1));
            let parents = self.mosaic(above, parents);
            parallel::for_each(missing, |(address, slot)| {
                slot.tile.get_or_init(|| self.tile(*address, &parents, slot.former.as_ref()));
            });
            self.shelf().trim();
        }
        let made = |slot: Slot| slot.tile.get().expect("each was there or has been made").clone();
        Mosaic { faces, tiles: slots.into_iter().map(|(at, slot)| (at, made(slot))).collect() }
    }

    fn tile(&self, address: Address, parents: &Mosaic, former: Option<&Arc<Tile>>) -> Arc<Tile> {
        let makings = self.refiner.makings(address, parents);
        let digest = makings.digest();
        let kept = former.filter(|tile| tile.digest == digest);
        tracing::debug!(
            level = address.level,
            "{} a tile",
            if kept.is_some() { "keeping" } else { "making" }
        );
        kept.cloned().unwrap_or_else(|| makings.into_tile(digest).into())
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Slot {
    fn latest(&self) -> Option<&Arc<Tile>> {
        self.tile.get().or(self.former.as_ref())
    }
}

impl Shelf {
    fn take(&mut self, addresses: BTreeSet<Address>) -> Vec<(Address, Slot)> {
        self.time += 1;
        let take = |address| {
            let slot = self.slots.entry(address).or_default();
            slot.used = self.time;
            (address, slot.clone())
        };
        addresses.into_iter().map(take).collect()
    }

    fn trim(&mut self) {
        let mut by_time = BTreeMap::new();
        for slot in self.slots.values_mut() {
            slot.former.take_if(|_| slot.tile.get().is_some());
            *by_time.entry(slot.used).or_insert(0) += slot.latest().map_or(0, |tile| tile.bytes());
        }
        let mut total = 0;
        let overflows = |(_, bytes): &(u64, usize)| {
            total += bytes;
            total > KEPT_BYTES
        };
        if let Some((stale, _)) = by_time.into_iter().rev().find(overflows) {
            self.slots.retain(|_, slot| slot.used > stale || Arc::strong_count(&slot.tile) > 1);
        }
    }
}
