//! The pixels under a line.

use hexterra_grid::DVec2;

/// In pixel coordinates, with round ends.
pub struct Line {
    pub(crate) from: DVec2,
    pub(crate) to: DVec2,
    pub(crate) width: f64,
    /// How much of the width a pixel takes, each way.
    pub(crate) squash: DVec2,
}

impl Line {
    /// One that is as many pixels wide whichever way it runs.
    pub fn new(from: DVec2, to: DVec2, width: f64) -> Self {
        Self { from, to, width, squash: DVec2::ONE }
    }

    /// Visits its pixels in a picture of that `size`, giving the share of each that it covers.
    pub fn cover(&self, size: [usize; 2], mut visit: impl FnMut(usize, usize, f32)) {
        let Self { from, to, width, squash } = *self;
        let reach = width.max(1.0) / 2.0 + 0.5;
        let least = from.min(to) - reach / squash;
        let most = (from.max(to) + reach / squash).ceil();
        let along = (to - from) * squash;
        let per_length = along / along.length_squared().max(1e-9);
        for y in least.y as usize..size[1].min(most.y as usize) {
            for x in least.x as usize..size[0].min(most.x as usize) {
                let offset = (DVec2::new(x as f64, y as f64) + 0.5 - from) * squash;
                let share = offset.dot(per_length).clamp(0.0, 1.0);
                let cover = (reach - offset.distance(along * share)).min(1.0) * width.min(1.0);
                if cover > 0.0 {
                    visit(x, y, cover as f32);
                }
            }
        }
    }
}
