//! The grain of the old crust, which outlines follow.
//!
//! An outline is a contour of some simple field, such as the distance from a point. Read through
//! the terranes, the contour wanders and keeps to their edges, so it has long stretches that meet
//! at corners, as a rifted margin does. Both sides of a rift read the same, and so they fit.

use hexterra_grid::{DVec3, Grid, Vec3, parallel};
use hexterra_kernels::distance;
use hexterra_kernels::noise::Warp;
use hexterra_stage::Seed;

use super::sphere::grounded;

/// Lengths are in kilometres.
struct Mosaic {
    width: f64,
    /// How far a cell is taken to lie at its tile's middle, from 0 to 1.
    cohesion: f64,
}

/// Cratons such as West Africa's, and terranes such as Iberia.
const MOSAICS: [Mosaic; 2] =
    [Mosaic { width: 2300.0, cohesion: 0.5 }, Mosaic { width: 850.0, cohesion: 0.55 }];
/// The longest and the shortest bends of an outline, and how far they carry it.
const BENDS: [f64; 2] = [7000.0, 400.0];
const BEND_DEPTH: f64 = 520.0;
const BEND_GAIN: f32 = 0.5;

/// For each cell of the atlas, the point at which fields are read.
pub fn viewpoints(atlas: &Grid, seed: Seed) -> Vec<DVec3> {
    let middles = parallel::map(MOSAICS.iter().enumerate(), |(index, mosaic)| {
        let mut random = seed.stream("terranes", index);
        let mut is_middle = vec![false; atlas.cells()];
        for _ in 0..(atlas.surface().area() / (mosaic.width * mosaic.width)) as usize {
            is_middle[random.index(atlas.cells())] = true;
        }
        distance::nearest(atlas, |cell| is_middle[cell]).source
    });
    let bends = Warp::new(seed.key("bends"), BENDS[0], BENDS[1], BEND_GAIN).on_cells(atlas);
    let bent = atlas.map(|cell| {
        grounded(atlas.position(cell) + Vec3::from(bends[cell]).as_dvec3() * BEND_DEPTH)
    });
    let mut points = bent.clone();
    for (mosaic, middles) in MOSAICS.iter().zip(middles) {
        points = atlas.locate_all(
            atlas.cells(),
            |cell| bent[cell],
            |cell, at| {
                let middle = atlas.position(middles[at.nearest()] as usize);
                grounded(points[cell] + (middle - bent[cell]) * mosaic.cohesion)
            },
        );
    }
    points
}
