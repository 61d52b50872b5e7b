//! The outlines of the hexes, for a close view.

use hexterra_grid::{Grid, Triangle};
use hexterra_kernels::shape::ramp;

use crate::colour::INK;
use crate::{Canvas, View};

/// The outlines fade in as a hex grows between these many pixels.
const FADE_IN: (f32, f32) = (14.0, 40.0);
const OPACITY: f32 = 0.3;

/// Draws them over `canvas`, if they are large enough to tell apart.
pub fn outline_hexes(canvas: &mut Canvas, view: &View, grid: &Grid) {
    let zoom = view.pixels_per_hex(&grid.spec()) as f32;
    let opacity = OPACITY * ramp(FADE_IN.0, FADE_IN.1, zoom);
    if opacity > 0.0 {
        // On a side, the two nearest centres weigh the same.
        let pixels_from_a_side = |triangle: &Triangle| {
            let [a, b, c] = triangle.weights;
            let next = a.min(b).max(a.max(b).min(c));
            (a.max(b).max(c) - next) * zoom / 2.0
        };
        let away = view.located_rows(grid, 0..view.size[1], pixels_from_a_side);
        canvas.wash(INK, |x, y| opacity * (1.0 - away[y * view.size[0] + x]));
    }
}
