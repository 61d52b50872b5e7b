//! A stroke's line, as beads that lie closer together than the hexes.

use hexterra_grid::{DVec3, Surface};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::ramp;

#[derive(Clone, Copy)]
pub struct Bead {
    pub point: DVec3,
    /// Metres from the first.
    pub along: f32,
}

/// By the shortest way from each of `points` to the next, at most `gap` metres apart.
pub fn beads(surface: &Surface, points: &[DVec3], gap: f64) -> Vec<Bead> {
    let mut beads = vec![Bead { point: points[0], along: 0.0 }];
    let mut ahead = Vec::from_iter(points[1..].iter().rev().copied());
    while let Some(&next) = ahead.last() {
        let last = beads[beads.len() - 1];
        let way = last.point.distance(next);
        if way > gap {
            // Between opposite points any way is as short, and this chooses one.
            let nudge = surface.compass(last.point).1 * way * 1e-9;
            ahead.push(surface.settle(last.point.midpoint(next) + nudge));
            continue;
        }
        ahead.pop();
        if way > gap / 4.0 || ahead.is_empty() {
            beads.push(Bead { point: next, along: last.along + way as f32 });
        }
    }
    beads
}

/// Moves `beads` to one side or the other by at most `most` metres. The ends stay.
pub fn wander(surface: &Surface, beads: &[Bead], noise: &Noise, most: f32) -> Vec<DVec3> {
    let length = beads[beads.len() - 1].along;
    let moved = |bead: &Bead| {
        // The line's own direction is taken over that much of it, so that a corner turns smoothly.
        let at = |along: f32| {
            let index = beads.partition_point(|bead| bead.along < along);
            beads[index.min(beads.len() - 1)].point
        };
        let way = at(bead.along + most) - at(bead.along - most);
        let side = surface.up(bead.point).cross(way).normalize_or_zero();
        let freedom = ramp(0.0, 3.0 * most, bead.along.min(length - bead.along));
        let shift = most * freedom * (0.6 * noise.at(bead.point)).clamp(-1.0, 1.0);
        surface.settle(bead.point + side * f64::from(shift))
    };
    beads.iter().map(moved).collect()
}
