//! Hillshade over a hypsometric tint.

use hexterra_closeup::Patch;
use hexterra_grid::{Grid, Vec3, widest};
use hexterra_kernels::shape::{lerp, through};
use hexterra_kernels::slope;

use crate::colour::{self, Colour, SEA, rgb};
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
/// A close-up has all its slopes, and so needs less: none up to pixels of this many metres.
const TRUE_CLOSEUP_SCALE: f64 = 110.0;
/// A map of plains is exaggerated further, until its mean slope is this, but only by so much.
const FAINTEST: f64 = 0.1;
const MAX_BOOST: f64 = 6.0;

/// Heights in metres under a view, with a margin of one pixel from which slopes are taken.
pub struct Terrain {
    heights: Vec<f32>,
    width: usize,
    /// For each row: from a rise over one pixel to the slope that is shaded.
    gains: Vec<[f32; 2]>,
    /// A close-up may hold nothing but a plain, so it shows gentle slopes more strongly still.
    is_close: bool,
}

/// One row of a [`Terrain`], as slices of one length, so that a loop along it vectorises.
#[derive(Clone, Copy)]
struct Row<'a> {
    own: &'a [f32],
    east: &'a [f32],
    west: &'a [f32],
    north: &'a [f32],
    south: &'a [f32],
    gain: [f32; 2],
    is_close: bool,
}

impl Row<'_> {
    #[inline(always)]
    fn at(self, x: usize) -> (f32, [f32; 2]) {
        (self.own[x], [(self.east[x] - self.west[x]) / 2.0, (self.north[x] - self.south[x]) / 2.0])
    }

    #[inline(always)]
    fn land(self, x: usize) -> f32 {
        let (height, [east, north]) = self.at(x);
        // A cliff is no reason to flood the high ground beside it.
        let across = (east * east + north * north).sqrt().clamp(1e-20, 300.0);
        if height == 0.0 { 0.0 } else { (0.5 + height / across).clamp(0.0, 1.0) }
    }

    #[inline(always)]
    fn light(self, x: usize) -> f32 {
        let rise = self.at(x).1;
        let east = rise[0] * self.gain[0];
        let north = rise[1] * self.gain[1];
        // Gentle slopes are exaggerated more than steep ones, so that lowland valleys show.
        let root = (east * east + north * north).max(1e-12).sqrt().sqrt();
        let up = if self.is_close { 1.1 * root + 0.01 } else { root.sqrt() };
        let normal = Vec3::new(-east, -north, up);
        normal.dot(LIGHT) / (normal.length_squared().sqrt() * LIGHT.z) - 1.0
    }
}

impl Terrain {
    pub fn new(view: &View, grid: &Grid, elevation: &[f32]) -> Self {
        let resolved = grid.spacing().max(view.ground(grid.surface(), 0).y);
        let exaggeration = libm::pow(resolved / TRUE_SCALE, EXAGGERATION).max(1.0);
        let slopes = slope::downhill(grid, elevation);
        let mean = grid.integrate(|cell| slopes[cell].into()) / grid.surface().area();
        let exaggeration = exaggeration * (FAINTEST / (mean * exaggeration)).clamp(1.0, MAX_BOOST);
        let gain = |row| (exaggeration / view.ground(grid.surface(), row)).as_vec2().to_array();
        Self {
            heights: view.with_margin().smooth(grid, elevation),
            width: view.size[0] + 2,
            gains: (0..view.size[1]).map(gain).collect(),
            is_close: false,
        }
    }

    /// Its light depends on the size of the pixels alone, so that neighbouring pictures join.
    pub fn of_patch(patch: &Patch<'_>) -> Self {
        let frame = &patch.frame;
        let exaggeration = libm::pow(frame.pixel() / TRUE_CLOSEUP_SCALE, EXAGGERATION).max(1.0);
        let gain = |row| (exaggeration / (frame.ground(row) + 1e-3)).as_vec2().to_array();
        Self {
            heights: patch.spots.iter().map(|spot| spot.height).collect(),
            width: frame.size[0] + 2,
            gains: (0..frame.size[1]).map(gain).collect(),
            is_close: true,
        }
    }

    /// The height at a pixel, and its rise over one pixel to the east and to the north.
    #[inline(always)]
    fn at(&self, x: usize, y: usize) -> (f32, [f32; 2]) {
        self.row(y).at(x)
    }

    #[inline(always)]
    fn row(&self, y: usize) -> Row<'_> {
        let run = |x: usize, y: usize| &self.heights[y * self.width + x..][..self.width - 2];
        Row {
            own: run(1, y + 1),
            east: run(2, y + 1),
            west: run(0, y + 1),
            north: run(1, y),
            south: run(1, y + 2),
            gain: self.gains[y],
            is_close: self.is_close,
        }
    }

    /// The share of a pixel that is land.
    #[inline(always)]
    pub fn land(&self, x: usize, y: usize) -> f32 {
        self.row(y).land(x)
    }

    /// How much more light a pixel gets than level ground does, from -1 up.
    #[inline(always)]
    pub fn light(&self, x: usize, y: usize) -> f32 {
        self.row(y).light(x)
    }

    /// The `colour` of a pixel's cover, under the light.
    #[inline(always)]
    pub fn lit(&self, x: usize, y: usize, colour: Colour) -> Colour {
        colour * (1.0 + 0.45 * self.land(x, y) * self.light(x, y))
    }

    /// As a line of ink about a pixel wide.
    pub fn draw_coast(&self, canvas: &mut Canvas) {
        canvas.wash(colour::INK, |x, y| {
            let (height, [east, north]) = self.at(x, y);
            let around = [(x, y + 1), (x + 2, y + 1), (x + 1, y), (x + 1, y + 2)];
            let is_by_coast = around
                .iter()
                .any(|&(x, y)| (self.heights[y * self.width + x] > 0.0) != (height > 0.0));
            let pixels_away = height.abs() / (east * east + north * north).sqrt().max(1e-20);
            if is_by_coast { 0.7 * (1.0 - pixels_away).max(0.0) } else { 0.0 }
        });
    }

    /// In the usual tints of height.
    pub fn tinted(&self) -> Canvas {
        let land = colour::LAND.tabulated();
        self.paint(|_, height| land.at(height))
    }

    /// The land in `tint`, given a pixel's index and height, and the sea in its own, under the light.
    pub fn paint(&self, tint: impl Fn(usize, f32) -> Colour + Sync) -> Canvas {
        let (width, sea) = (self.width - 2, SEA.tabulated());
        Canvas::paint_rows([width, self.gains.len()], |y, [red, green, blue]| {
            widest(
                #[inline(always)]
                || {
                    let (mut land, mut light) = (vec![0.0; width], vec![0.0; width]);
                    let row = self.row(y);
                    for (x, (land, light)) in
                        (0..row.own.len()).zip(land.iter_mut().zip(&mut light))
                    {
                        *land = row.land(x);
                        *light = row.light(x);
                    }
                    for (x, &height) in row.own.iter().enumerate() {
                        let colour = match land[x] {
                            0.0 => sea.at(height),
                            share => sea.at(height).lerp(tint(y * width + x, height), share),
                        };
                        (red[x], green[x], blue[x]) = colour.into();
                    }
                    for (channel, row) in [red, green, blue].into_iter().enumerate() {
                        for ((value, &land), &light) in row.iter_mut().zip(&land).zip(&light) {
                            let strength = lerp(SEA_SHADING, 1.0, land);
                            let shaded =
                                lerp(*value, SHADOW[channel], strength * (-0.55 * light).min(0.7));
                            let lit =
                                lerp(*value, SUNLIGHT[channel], strength * strength * 0.85 * light);
                            *value = if light < 0.0 { shaded } else { lit };
                        }
                    }
                },
            )
        })
    }
}

pub fn legend(title: String) -> Legend {
    const MARKS: [f64; 7] = [-8000.0, -4000.0, 0.0, 500.0, 1500.0, 3000.0, 6000.0];
    let scale: Vec<_> = MARKS.iter().enumerate().map(|(i, &mark)| (i as f64 / 6.0, mark)).collect();
    let labels = MARKS.iter().map(|&mark| label(mark as f32)).collect();
    Legend::new(title)
        .with_bar(labels, move |share| colour::hypsometric(through(&scale, share.into()) as f32))
}
