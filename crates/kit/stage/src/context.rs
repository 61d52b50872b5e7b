//! What a running stage may ask of its surroundings. Only the grid and the seed affect results.

use std::panic::Location;

use hexterra_grid::Grid;

use crate::{Checkpoints, Error, Part, Parts, Result, Seed};

/// Whoever runs a stage.
pub trait Monitor: Sync {
    /// Hears what share of the work is done, and answers whether to go on.
    fn proceed(&self, done: f64) -> bool;

    /// Whether a time-lapse wants the state after `done` of `total` iterations.
    fn wants_frame(&self, _done: u32, _total: u32) -> bool {
        false
    }

    /// Takes a frame that it asked for.
    fn frame(&self, _done: u32, _total: u32, _scene: &Scene<'_>) {}
}

/// Something that lies on the ground, such as water. Colours are `0xRRGGBB`.
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    /// For the legend.
    pub name: &'static str,
    /// Where it hides the ground.
    pub colour: u32,
    /// From this depth in metres it does.
    pub opaque_depth: f32,
}

/// A moment of an iterating stage, for a time-lapse. Heights and depths are in metres.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    /// The top of the solid ground.
    pub elevation: &'a [f32],
    /// The name and the colour of the bare ground. Without them it is tinted by height.
    pub bare: Option<(&'static str, u32)>,
    /// What lies on it, from the bottom up, each with its depths.
    pub covers: &'a [(Cover, &'a [f32])],
}

impl<'a> Scene<'a> {
    /// Ground with nothing on it.
    pub fn of(elevation: &'a [f32]) -> Self {
        Self { elevation, bare: None, covers: &[] }
    }
}

/// The grid, the seed, and a line back to whoever runs the stage.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The grid of the step's inputs.
    pub grid: &'a Grid,
    /// The same in every world, unless the stage declares itself [seeded](crate::Stage::SEEDED).
    pub seed: Seed,
    /// If the run has a cache.
    pub checkpoints: Option<&'a dyn Checkpoints>,
    /// If the run follows others, or may be followed.
    pub earlier_parts: Option<&'a Parts>,
    monitor: Option<&'a dyn Monitor>,
}

impl<'a> Context<'a> {
    /// A context that nobody watches.
    pub fn new(grid: &'a Grid, seed: Seed) -> Self {
        Self { grid, seed, checkpoints: None, earlier_parts: None, monitor: None }
    }

    /// The same, reporting to `monitor`.
    pub fn watched_by(self, monitor: &'a dyn Monitor) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// `count` parts of the work. `make` is asked for those, by number, whose `makings` the step's last run
    /// did not have. Those must hold all that a part takes from the inputs.
    #[track_caller]
    pub fn parts<M: Part + Ord, T: Part>(
        &self,
        count: usize,
        makings: impl Fn(usize) -> M,
        make: impl FnOnce(&[usize]) -> Vec<T>,
    ) -> Vec<T> {
        match self.earlier_parts {
            Some(parts) => parts.renew(Location::caller(), (0..count).map(makings).collect(), make),
            None => make(&Vec::from_iter(0..count)),
        }
    }

    /// Reports that `done` of `total` parts are finished. Fails once the run is cancelled.
    pub fn progress(&self, done: u32, total: u32) -> Result<()> {
        match self.monitor {
            Some(monitor) if !monitor.proceed(f64::from(done) / f64::from(total.max(1))) => {
                Err(Error::Cancelled)
            }
            _ => Ok(()),
        }
    }

    /// As [`Self::progress`], and offers the state to a time-lapse. Call it from 0 to `total`.
    pub fn iteration(&self, done: u32, total: u32, scene: Scene<'_>) -> Result<()> {
        self.iteration_with(done, total, |record| record(scene))
    }

    /// As [`Self::iteration`], for a scene that takes work to prepare.
    pub fn iteration_with(
        &self,
        done: u32,
        total: u32,
        show: impl FnOnce(&dyn Fn(Scene<'_>)),
    ) -> Result<()> {
        if let Some(monitor) = self.monitor.filter(|monitor| monitor.wants_frame(done, total)) {
            show(&|scene| monitor.frame(done, total, &scene));
        }
        self.progress(done, total)
    }
}
