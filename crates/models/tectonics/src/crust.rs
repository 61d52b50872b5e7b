//! The size of landforms, and the scale of the `crust` layer.

use hexterra_grid::Surface;

/// How large landforms are on `surface`, against Earth's. They keep their size on a large planet,
/// and shrink so that a small planet or map still has room for a few.
pub fn landform_scale(surface: &Surface) -> f64 {
    const EARTH_AREA: f64 = 5.1e14;
    let shown_of_a_world = if matches!(surface, Surface::Sphere { .. }) { 0.5 } else { 0.12 };
    (surface.area() / (shown_of_a_world * EARTH_AREA)).sqrt().min(1.0)
}

/// At this many kilometres inside a continent's edge, on Earth, the `crust` layer is 0.75.
const CRUST_HALF_WAY: f32 = 500.0;

/// The `crust` layer's value at `inland` kilometres inside a continent's edge, on Earth's scale.
pub fn crust_at(inland: f32) -> f32 {
    0.5 + 0.5 * inland / (inland.abs() + CRUST_HALF_WAY)
}

/// The inverse of [`crust_at`], for any value.
#[inline]
pub fn inland_at(crust: f32) -> f32 {
    let x = (2.0 * crust - 1.0).clamp(-0.95, 0.95);
    CRUST_HALF_WAY * x / (1.0 - x.abs())
}
