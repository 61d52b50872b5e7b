//! A window on the map, cut into pixels, and the sampling of layers into it.

use hexterra_grid::{Bounds, DVec2, DVec3, Grid, GridSpec, Smooth, Surface};
use rayon::prelude::*;

/// Enough that a peak or a strait of one hex is not lost between pixels.
const PIXELS_PER_HEX: f64 = 1.5;
/// The most samples that are averaged along a pixel's side, where it spans several hexes.
const MAX_SAMPLES: usize = 4;

/// North is up, and pixels are evenly spaced in map coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Width and height in pixels.
    pub size: [usize; 2],
    /// The outer edges of the pixels.
    pub bounds: Bounds,
}

impl View {
    /// A side that is not given makes the pixels square. With neither, every hex is resolved, and
    /// the longer side has at least `least` pixels.
    pub fn new(grid: &GridSpec, bounds: Bounds, sides: [Option<usize>; 2], least: usize) -> Self {
        let extent = bounds.size();
        let pixels = |count: f64| (count.round() as usize).max(1);
        let from_width = |width: usize| [width, pixels(width as f64 * extent.y / extent.x)];
        let from_height = |height: usize| [pixels(height as f64 * extent.x / extent.y), height];
        let size = match sides {
            [Some(width), Some(height)] => [width, height],
            [Some(width), None] => from_width(width),
            [None, Some(height)] => from_height(height),
            [None, None] => {
                let hexes = extent.max_element() * grid.surface().map_scale(0.0).x / grid.spacing();
                let longer = pixels(hexes * PIXELS_PER_HEX).max(least).next_multiple_of(256);
                if extent.x >= extent.y { from_width(longer) } else { from_height(longer) }
            }
        };
        Self { size, bounds }
    }

    /// A whole globe in pixels of a degree, or a half, a quarter and so on, that resolve every hex.
    pub fn in_even_degrees(grid: &GridSpec) -> Self {
        let per_degree = PIXELS_PER_HEX * grid.surface().map_scale(0.0).x / grid.spacing();
        let height = 180 * (per_degree.ceil() as usize).next_power_of_two();
        Self { size: [2 * height, height], bounds: grid.surface().bounds() }
    }

    /// The map coordinates of a pixel's centre, by its index.
    pub fn centre(&self, pixel: usize) -> DVec2 {
        let [x, y] = [pixel % self.size[0], pixel / self.size[0]].map(|index| index as f64 + 0.5);
        DVec2::new(self.easting(x), self.northing(y))
    }

    /// A pixel's extent in map coordinates.
    fn step(&self) -> DVec2 {
        self.bounds.size() / DVec2::new(self.size[0] as f64, self.size[1] as f64)
    }

    fn easting(&self, x: f64) -> f64 {
        self.bounds.west + x * self.step().x
    }

    fn northing(&self, y: f64) -> f64 {
        self.bounds.north - y * self.step().y
    }

    /// The point at pixel coordinates, which count from the top left corner.
    pub(crate) fn point(&self, surface: &Surface, pixel: DVec2) -> DVec3 {
        surface.point_at(DVec2::new(self.easting(pixel.x), self.northing(pixel.y)))
    }

    /// The pixel coordinates of `point`. Where the map wraps, those closest to column `near`.
    pub(crate) fn pixel(&self, surface: &Surface, point: DVec3, near: f64) -> DVec2 {
        let mut map = surface.to_map(point);
        if surface.wraps() {
            let turn = surface.bounds().size().x;
            map.x -= turn * ((map.x - self.easting(near)) / turn).round();
        }
        DVec2::new(map.x - self.bounds.west, self.bounds.north - map.y) / self.step()
    }

    /// As [`Self::pixel`], closest to the middle of the view.
    pub(crate) fn place(&self, surface: &Surface, point: DVec3) -> DVec2 {
        self.pixel(surface, point, self.size[0] as f64 / 2.0)
    }

    /// The ground that a pixel of `row` covers each way, in metres.
    pub(crate) fn ground(&self, surface: &Surface, row: usize) -> DVec2 {
        surface.map_scale(self.northing(row as f64 + 0.5)) * self.step()
    }

    /// How many pixels a hex is high.
    pub(crate) fn pixels_per_hex(&self, grid: &Grid) -> f64 {
        grid.spacing() / self.ground(grid.surface(), 0).y
    }

    /// The same with one more pixel all round.
    pub(crate) fn with_margin(&self) -> Self {
        let (step, b) = (self.step(), self.bounds);
        let (west, east) = (b.west - step.x, b.east + step.x);
        let bounds = Bounds { west, east, south: b.south - step.y, north: b.north + step.y };
        Self { size: self.size.map(|side| side + 2), bounds }
    }

    /// Each pixel's value: interpolated where hexes are larger than pixels, averaged where smaller.
    pub fn smooth(&self, grid: &Grid, layer: &[f32]) -> Vec<f32> {
        let (surface, smooth) = (grid.surface(), Smooth::new(grid, layer));
        let samples = ((0.7 / self.pixels_per_hex(grid)).ceil() as usize).clamp(1, MAX_SAMPLES);
        let within = |index: usize| (index as f64 + 0.5) / samples as f64;
        let meridians: Vec<DVec2> = (0..self.size[0] * samples)
            .map(|x| surface.meridian(self.easting(within(x))))
            .collect();
        let mut pixels = vec![0.0; self.size[0] * self.size[1]];
        pixels.par_chunks_mut(self.size[0]).enumerate().for_each(|(row, pixels)| {
            let mut read = smooth.reader();
            for y in row * samples..(row + 1) * samples {
                let parallel = surface.parallel(self.northing(within(y)));
                for (pixel, meridians) in pixels.iter_mut().zip(meridians.chunks_exact(samples)) {
                    let sum: f32 = meridians.iter().map(|&m| read(surface.join(m, parallel))).sum();
                    *pixel += sum / (samples * samples) as f32;
                }
            }
        });
        pixels
    }

    /// For each pixel, the value of the cell under its centre.
    pub fn nearest<T: Copy + Send + Sync>(&self, grid: &Grid, layer: &[T]) -> Vec<T> {
        let surface = grid.surface();
        let meridians: Vec<DVec2> =
            (0..self.size[0]).map(|x| surface.meridian(self.easting(x as f64 + 0.5))).collect();
        let mut pixels = vec![layer[0]; self.size[0] * self.size[1]];
        pixels.par_chunks_mut(self.size[0]).enumerate().for_each(|(row, pixels)| {
            let parallel = surface.parallel(self.northing(row as f64 + 0.5));
            for (pixel, &meridian) in pixels.iter_mut().zip(&meridians) {
                *pixel = layer[grid.locate(surface.join(meridian, parallel)).nearest()];
            }
        });
        pixels
    }
}
