//! A field of arrows.

use hexterra_grid::{DVec2, DVec3, Surface};

use crate::colour::INK;
use crate::{Canvas, View};

const ACROSS: usize = 28;
const DENSELY_ACROSS: usize = 64;

/// Draws `velocity`, which is east and north, and returns the length of the longest.
pub fn draw(
    canvas: &mut Canvas,
    view: &View,
    surface: &Surface,
    velocity: impl Fn(DVec3) -> DVec2,
) -> f64 {
    draw_field(canvas, view, surface, ACROSS, velocity)
}

/// The same, for a field with narrow streams.
pub fn draw_densely(
    canvas: &mut Canvas,
    view: &View,
    surface: &Surface,
    velocity: impl Fn(DVec3) -> DVec2,
) -> f64 {
    draw_field(canvas, view, surface, DENSELY_ACROSS, velocity)
}

fn draw_field(
    canvas: &mut Canvas,
    view: &View,
    surface: &Surface,
    count: usize,
    velocity: impl Fn(DVec3) -> DVec2,
) -> f64 {
    let gap = view.size[0].max(view.size[1]) as f64 / count as f64;
    let [across, down] = view.size.map(|side| (side as f64 / gap).round() as usize);
    let arrow = |index: usize| {
        let pixel = (DVec2::new((index % across) as f64, (index / across) as f64) + 0.5) * gap;
        (pixel, velocity(view.point(surface, pixel)) * DVec2::new(1.0, -1.0))
    };
    let arrows: Vec<_> = (0..across * down).map(arrow).collect();
    let fastest = arrows.iter().map(|arrow| arrow.1.length()).fold(0.0, f64::max);
    for (middle, velocity) in arrows.into_iter().filter(|arrow| arrow.1 != DVec2::ZERO) {
        let half = velocity / fastest * gap * if count > ACROSS { 0.7 } else { 0.4 };
        let (tip, barb) = (
            middle + half,
            half.clamp_length_max(0.12 * gap * (count as f64 / ACROSS as f64).sqrt()),
        );
        for tail in [middle - half, tip - barb + barb.perp() / 2.0, tip - barb - barb.perp() / 2.0]
        {
            canvas.line(tail, tip, (gap / 30.0).max(0.8), INK);
        }
    }
    fastest
}
