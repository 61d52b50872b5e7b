//! Hillshade over a hypsometric tint.

use hexterra_grid::{DVec2, Grid, Vec3};
use hexterra_kernels::shape::{lerp, through};
use hexterra_kernels::slope;

use crate::colour::{self, Colour, LAND, SEA, rgb};
use crate::legend::{Legend, label};
use crate::{Canvas, View};

/// From the north-west, 45 degrees up, as maps have it.
const LIGHT: Vec3 = Vec3::new(-0.5, 0.5, std::f32::consts::FRAC_1_SQRT_2);
const SHADOW: Colour = rgb(0x1c2238);
const SUNLIGHT: Colour = rgb(0xfffbe8);
/// The sea floor is shaded more faintly than the land.
const SEA_SHADING: f32 = 0.55;
/// Slopes are exaggerated by the spacing over this many metres, to this power: the coarser the
/// grid, the gentler the slopes that it measures.
const TRUE_SCALE: f64 = 40.0;
const EXAGGERATION: f64 = 0.56;
/// A map of plains is exaggerated further, until its mean slope is this, but only by so much.
const FAINTEST: f64 = 0.1;
const MAX_BOOST: f64 = 6.0;

/// Heights in metres under a view, with a margin of one pixel from which slopes are taken.
pub struct Terrain {
    heights: Vec<f32>,
    width: usize,
    /// For each row: from a rise over one pixel to the slope that is shaded.
    gains: Vec<DVec2>,
}

impl Terrain {
    pub fn new(view: &View, grid: &Grid, elevation: &[f32]) -> Self {
        let resolved = grid.spacing().max(view.ground(grid.surface(), 0).y);
        let exaggeration = libm::pow(resolved / TRUE_SCALE, EXAGGERATION).max(1.0);
        let slopes = slope::downhill(grid, elevation);
        let mean = grid.integrate(|cell| slopes[cell].into()) / grid.surface().area();
        let exaggeration = exaggeration * (FAINTEST / (mean * exaggeration)).clamp(1.0, MAX_BOOST);
        let gain = |row| exaggeration / view.ground(grid.surface(), row);
        Self {
            heights: view.with_margin().smooth(grid, elevation),
            width: view.size[0] + 2,
            gains: (0..view.size[1]).map(gain).collect(),
        }
    }

    /// The height at a pixel, and its rise over one pixel to the east and to the north.
    fn at(&self, x: usize, y: usize) -> (f32, DVec2) {
        let (here, h) = ((y + 1) * self.width + x + 1, &self.heights);
        let rise = [h[here + 1] - h[here - 1], h[here - self.width] - h[here + self.width]];
        (h[here], DVec2::from_array(rise.map(f64::from)) / 2.0)
    }

    /// The share of a pixel that is land.
    pub fn land(&self, x: usize, y: usize) -> f32 {
        match self.at(x, y) {
            (height, DVec2::ZERO) => f32::from(height > 0.0),
            (height, rise) => {
                // A cliff is no reason to flood the high ground beside it.
                let across = (rise.length() as f32).min(300.0);
                (0.5 + height / across).clamp(0.0, 1.0)
            }
        }
    }

    /// How much more light a pixel gets than level ground does, from -1 up.
    pub fn light(&self, x: usize, y: usize) -> f32 {
        let slope = (self.at(x, y).1 * self.gains[y]).as_vec2();
        // Gentle slopes are exaggerated more than steep ones, so that lowland valleys show.
        let slope = slope / slope.length().max(1e-6).sqrt().sqrt();
        (-slope).extend(1.0).normalize().dot(LIGHT) / LIGHT.z - 1.0
    }

    /// `tint` on the land, or the sea's own, under the light.
    pub fn shade(&self, x: usize, y: usize, tint: impl FnOnce(f32) -> Colour) -> Colour {
        let (height, light) = (self.at(x, y).0, self.light(x, y));
        let land = self.land(x, y);
        let base = SEA.at(height).lerp(tint(height), land);
        let strength = lerp(SEA_SHADING, 1.0, land);
        if light < 0.0 {
            base.lerp(SHADOW, strength * (-0.55 * light).min(0.7))
        } else {
            base.lerp(SUNLIGHT, strength * strength * 0.85 * light)
        }
    }

    pub fn paint(&self, view: &View) -> Canvas {
        Canvas::paint(view.size, |x, y| self.shade(x, y, |height| LAND.at(height)))
    }
}

pub fn legend(title: String) -> Legend {
    const MARKS: [f64; 7] = [-8000.0, -4000.0, 0.0, 500.0, 1500.0, 3000.0, 6000.0];
    let scale: Vec<_> = MARKS.iter().enumerate().map(|(i, &mark)| (i as f64 / 6.0, mark)).collect();
    let labels = MARKS.iter().map(|&mark| label(mark as f32)).collect();
    Legend::new(title)
        .with_bar(labels, move |share| colour::hypsometric(through(&scale, share.into()) as f32))
}
