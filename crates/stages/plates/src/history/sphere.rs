//! Places and turns on the history's globe, which has Earth's radius in kilometres on any planet.

use std::f64::consts::TAU;

use hexterra_grid::{DQuat, DVec2, DVec3, Grid};
use hexterra_stage::Random;

pub const RADIUS: f64 = 6371.0;

/// The point of the ground above or below `point`.
pub fn grounded(point: DVec3) -> DVec3 {
    point.normalize_or(DVec3::X) * RADIUS
}

/// The middle of some `cells`.
pub fn middle(atlas: &Grid, cells: &[usize]) -> DVec3 {
    grounded(cells.iter().map(|&cell| atlas.position(cell)).sum())
}

/// A unit vector along the ground at `point`.
pub fn any_way(point: DVec3, random: &mut Random) -> DVec3 {
    veered(point, point.normalize().any_orthonormal_vector(), random.unit() * TAU)
}

/// `way`, which lies along the ground at `point`, turned left by `angle` radians.
pub fn veered(point: DVec3, way: DVec3, angle: f64) -> DVec3 {
    let turn = DVec2::from_angle(angle);
    way * turn.x + point.normalize().cross(way) * turn.y
}

/// The part of `vector` that lies along the ground at `point`, as a unit vector.
pub fn way_along(point: DVec3, vector: DVec3) -> DVec3 {
    let up = point.normalize();
    vector.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector())
}

/// The Euler vector that carries `point` by `travel` along a great circle.
pub fn carrying(point: DVec3, travel: DVec3) -> DVec3 {
    point.cross(travel) / (RADIUS * RADIUS)
}

/// Where `point` comes to, after `travel` along a great circle.
pub fn carried(point: DVec3, travel: DVec3) -> DVec3 {
    DQuat::from_scaled_axis(carrying(point, travel)) * point
}

/// The way in which `layer` rises at `cell`.
pub fn uphill(atlas: &Grid, cell: usize, layer: impl Fn(usize) -> f32) -> DVec3 {
    let point = atlas.position(cell);
    let pull =
        |other: usize| (atlas.position(other) - point) * f64::from(layer(other) - layer(cell));
    way_along(point, atlas.neighbours(cell).map(pull).sum())
}
