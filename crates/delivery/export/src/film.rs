//! Draws the frames of time-lapses while their step runs.

use std::sync::Mutex;

use hexterra_engine::{Camera, Run, lock};
use hexterra_grid::Grid;
use hexterra_render::{Canvas, View};
use hexterra_stage::{Result, Scene};

use crate::request::Options;

/// Runs a step once, and returns the frames of each of `shots`.
pub fn record(run: &Run, step: usize, shots: Vec<(View, &Options)>) -> Result<Vec<Vec<Canvas>>> {
    let reel = |(view, options)| Reel { view, options, frames: Mutex::default() };
    let films = Films { grid: &run.grid_of(step), reels: shots.into_iter().map(reel).collect() };
    run.film(step, &films)?;
    Ok(films.reels.iter().map(|reel| std::mem::take(&mut *lock(&reel.frames))).collect())
}

struct Films<'a> {
    grid: &'a Grid,
    reels: Vec<Reel<'a>>,
}

struct Reel<'a> {
    view: View,
    options: &'a Options,
    frames: Mutex<Vec<Canvas>>,
}

impl Reel<'_> {
    /// The first state, the last, and others evenly between.
    fn wants(&self, done: u32, total: u32) -> bool {
        let due =
            |done: u32| u64::from(done) * u64::from(self.options.frames - 1) / u64::from(total);
        done == 0 || due(done) > due(done - 1)
    }
}

impl Camera for Films<'_> {
    fn wants(&self, done: u32, total: u32) -> bool {
        self.reels.iter().any(|reel| reel.wants(done, total))
    }

    fn take(&self, done: u32, total: u32, scene: &Scene<'_>) {
        for reel in self.reels.iter().filter(|reel| reel.wants(done, total)) {
            let frame = hexterra_render::frame(&reel.view, self.grid, scene, reel.options.legend);
            lock(&reel.frames).push(frame);
        }
    }
}
