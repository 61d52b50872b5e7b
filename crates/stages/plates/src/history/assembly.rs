//! The cratons that came together as the supercontinent. Their story is a dispersal, told backwards.

use std::sync::OnceLock;

use hexterra_grid::{DQuat, DVec3, Grid, NONE, parallel};
use hexterra_stage::Seed;

use super::course::{PRIME, Tick};
use super::drift::{Fleet, schedule};
use super::supercontinent::Jigsaw;
use crate::continents::sizes;

/// Pangaea was made of about so many, from Laurentia to Amuria.
const CRATONS: usize = 9;
const SIZE_SPREAD: f64 = 4.0;
/// The share of the assembly's time for which the finished supercontinent rests.
const REST: f64 = 0.15;

pub struct Assembly<'a> {
    atlas: &'a Grid,
    pub cratons: Jigsaw,
    /// The block that each cell of the supercontinent becomes part of.
    pub heirs: Vec<u32>,
    /// For each seam between cratons, how long before the supercontinent was whole it closed.
    ticks: Vec<Tick>,
    /// From the supercontinent's frame to the globe's.
    upright: DQuat,
    seed: Seed,
    /// Only a time-lapse needs their courses.
    fleet: OnceLock<Fleet<'a>>,
}

impl<'a> Assembly<'a> {
    pub fn new(
        atlas: &'a Grid,
        viewpoints: &[DVec3],
        mass: &[usize],
        heirs: Vec<u32>,
        upright: DQuat,
        seed: Seed,
    ) -> Self {
        let mut random = seed.stream("cratons", 0);
        let cratons =
            Jigsaw::cut(atlas, viewpoints, mass, &sizes(CRATONS, SIZE_SPREAD, 1.0), &mut random);
        let ticks = schedule(&cratons.rifts, &mut random);
        Self { atlas, cratons, heirs, ticks, upright, seed, fleet: OnceLock::new() }
    }

    /// When two cratons met: from 0, at the first rift, back to 1, where the history begins.
    pub fn met(&self, [a, b]: [u32; 2]) -> Option<f64> {
        if a == b || a == NONE || b == NONE {
            return None;
        }
        let parts = |sides: &[Vec<usize>; 2], a: u32, b: u32| {
            sides[0].contains(&(a as usize)) && sides[1].contains(&(b as usize))
        };
        let seam = (self.cratons.rifts.iter())
            .position(|rift| parts(&rift.sides, a, b) || parts(&rift.sides, b, a))?;
        Some(REST + (1.0 - REST) * f64::from(self.ticks[seam]) / f64::from(PRIME))
    }

    /// How far inside a craton each cell of the atlas lay, `before` the first rift as [`Self::met`] counts.
    pub fn inland(&self, before: f64) -> Vec<f32> {
        let fleet = parallel::once(&self.fleet, || {
            let mut fleet = Fleet::moored(self.atlas, self.cratons.blocks(self.atlas, CRATONS));
            fleet.disperse(&self.cratons.rifts, &self.ticks, &mut self.seed.stream("assembly", 0));
            fleet.courses.iter_mut().for_each(|course| course.turned(self.upright));
            fleet
        });
        let placed =
            fleet.all_placed(((before - REST).max(0.0) / (1.0 - REST) * f64::from(PRIME)) as Tick);
        self.atlas.map(|cell| {
            let point = self.atlas.position(cell);
            placed.iter().map(|craton| craton.inland(self.atlas, point)).fold(f32::MIN, f32::max)
        })
    }
}
