//! One frame of a time-lapse.

use hexterra_grid::Grid;
use hexterra_kernels::shape::ramp;
use hexterra_stage::{Cover, Scene};

use crate::colour::{self, rgb};
use crate::legend::Legend;
use crate::relief::{self, Terrain};
use crate::{Canvas, View};

/// A cover starts to show at this share of the depth at which it hides the ground.
const FAINTEST: f32 = 0.2;

/// Draws `scene`.
pub fn frame(view: &View, grid: &Grid, scene: &Scene<'_>, with_legend: bool) -> Canvas {
    let opacities = |&(Cover { colour, opaque_depth, .. }, depths): &(Cover, &[f32])| {
        let opacities = grid.map(|cell| ramp(FAINTEST * opaque_depth, opaque_depth, depths[cell]));
        (rgb(colour), view.smooth(grid, &opacities))
    };
    let covers: Vec<_> = scene.covers.iter().map(opacities).collect();
    let land = colour::LAND.tabulated();
    let mut canvas = Terrain::new(view, grid, scene.elevation).paint(|pixel, height| {
        let ground = scene.bare.map_or_else(|| land.at(height), |bare| rgb(bare.1));
        covers.iter().fold(ground, |under, (colour, opacity)| under.lerp(*colour, opacity[pixel]))
    });
    if with_legend {
        let legend = match scene.bare {
            Some((name, colour)) => Legend::new("ground").with([(name, rgb(colour))]),
            None => relief::legend("elevation, m".into()),
        };
        let covers = scene.covers.iter().map(|(cover, _)| (cover.name, rgb(cover.colour)));
        legend.with(covers).draw(&mut canvas);
    }
    canvas
}
