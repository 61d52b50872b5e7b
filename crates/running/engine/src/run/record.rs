//! Watches a running stage: passes on its progress, and draws the frames of time-lapses.

use std::sync::Mutex;

use hexterra_grid::Grid;
use hexterra_render::Canvas;
use hexterra_stage::{Monitor, Scene};

use super::Observer;
use crate::Export;

pub struct Watcher<'a> {
    pub observer: &'a dyn Observer,
    pub films: Vec<Film<'a>>,
}

/// The frames of one export.
pub struct Film<'a> {
    export: &'a Export,
    grid: &'a Grid,
    frames: Mutex<Vec<Canvas>>,
}

impl<'a> Film<'a> {
    pub fn new(export: &'a Export, grid: &'a Grid) -> Self {
        Self { export, grid, frames: Mutex::default() }
    }

    pub fn frames(self) -> Vec<Canvas> {
        self.frames.into_inner().expect("drawing does not panic")
    }

    /// The first state, the last, and others evenly between.
    fn wants(&self, done: u32, total: u32) -> bool {
        let due = |done: u32| {
            u64::from(done) * u64::from(self.export.options.frames - 1) / u64::from(total)
        };
        done == 0 || due(done) > due(done - 1)
    }
}

impl Monitor for Watcher<'_> {
    fn proceed(&self, done: f64) -> bool {
        self.observer.proceed(done)
    }

    fn wants_frame(&self, done: u32, total: u32) -> bool {
        self.films.iter().any(|film| film.wants(done, total))
    }

    fn frame(&self, done: u32, total: u32, scene: &Scene<'_>) {
        for film in self.films.iter().filter(|film| film.wants(done, total)) {
            let frame = hexterra_render::frame(
                &film.export.view,
                film.grid,
                scene,
                film.export.options.legend,
            );
            film.frames.lock().expect("drawing does not panic").push(frame);
        }
    }
}
