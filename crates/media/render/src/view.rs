//! A window on the map, cut into pixels, and the sampling of layers into it.

use std::ops::Range;

use hexterra_grid::{Bounds, DVec2, DVec3, Grid, GridSpec, Smooth, Surface, Triangle, parallel};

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

    /// A whole globe in pixels that resolve every hex: a degree, a half, a quarter, an eighth, or whole seconds of arc.
    pub fn in_even_degrees(grid: &GridSpec) -> Self {
        let per_degree = PIXELS_PER_HEX * grid.surface().map_scale(0.0).x / grid.spacing();
        let mut even = [1, 2, 4, 8]
            .into_iter()
            .chain((9..).filter(|count| 3600 % count == 0 || count % 3600 == 0));
        let height = 180 * even.find(|&count| count as f64 >= per_degree.min(1e7)).unwrap_or(1);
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
    pub fn pixels_per_hex(&self, grid: &GridSpec) -> f64 {
        grid.spacing() / self.ground(&grid.surface(), 0).y
    }

    /// Some of its columns and rows.
    pub fn part(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let ([west, east], [north, south]) = (
            [columns.start, columns.end].map(|x| self.easting(x as f64)),
            [rows.start, rows.end].map(|y| self.northing(y as f64)),
        );
        Self { size: [columns.len(), rows.len()], bounds: Bounds { west, south, east, north } }
    }

    /// Boxes of columns and rows that hold every pixel within `reach` metres of `point`.
    pub(crate) fn pixels_near(
        &self,
        surface: &Surface,
        point: DVec3,
        reach: f64,
    ) -> impl Iterator<Item = [Range<usize>; 2]> {
        let (middle, across) = (self.place(surface, point), surface.bounds().size().x);
        let poleward = (self.northing(middle.y).abs() + reach / surface.map_scale(0.0).y)
            .min(surface.bounds().north);
        let half =
            (reach / surface.map_scale(poleward)).min(DVec2::new(across, f64::MAX)) / self.step();
        let turn = if surface.wraps() { across / self.step().x } else { 0.0 };
        let within = move |axis: usize, middle: f64| {
            let [start, end] = [middle - half[axis], middle + half[axis] + 1.0]
                .map(|edge| (edge as usize).min(self.size[axis]));
            start..end
        };
        let boxes =
            [-turn, 0.0, turn].map(|shift| [within(0, middle.x + shift), within(1, middle.y)]);
        boxes.into_iter().filter(|[columns, rows]| !columns.is_empty() && !rows.is_empty())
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
        self.smooth_rows(grid, &Smooth::new(grid, layer), 0..self.size[1])
    }

    /// Some rows of [`Self::smooth`].
    pub fn smooth_rows(&self, grid: &Grid, smooth: &Smooth<'_>, rows: Range<usize>) -> Vec<f32> {
        let (surface, width) = (grid.surface(), self.size[0]);
        let samples =
            ((0.7 / self.pixels_per_hex(&grid.spec())).ceil() as usize).clamp(1, MAX_SAMPLES);
        let within = |index: usize| (index as f64 + 0.5) / samples as f64;
        let meridians: Vec<DVec2> =
            (0..width * samples).map(|x| surface.meridian(self.easting(within(x)))).collect();
        let read = |y: usize, out: &mut [f32]| {
            let parallel = surface.parallel(self.northing(within(y)));
            smooth.fill_along(out, |x| surface.join(meridians[x], parallel));
        };
        let mut pixels = vec![0.0; width * rows.len()];
        parallel::for_each(pixels.chunks_mut(width).zip(rows), |(pixels, row)| {
            if samples == 1 {
                return read(row, pixels);
            }
            let mut line = vec![0.0; width * samples];
            for y in row * samples..(row + 1) * samples {
                read(y, &mut line);
                for (pixel, part) in pixels.iter_mut().zip(line.chunks_exact(samples)) {
                    *pixel += part.iter().sum::<f32>() / (samples * samples) as f32;
                }
            }
        });
        pixels
    }

    /// For each pixel, the value of the cell under its centre.
    pub fn nearest<T: Copy + Default + Send + Sync>(&self, grid: &Grid, layer: &[T]) -> Vec<T> {
        self.nearest_rows(grid, layer, 0..self.size[1])
    }

    /// Some rows of [`Self::nearest`].
    pub fn nearest_rows<T: Copy + Default + Send + Sync>(
        &self,
        grid: &Grid,
        layer: &[T],
        rows: Range<usize>,
    ) -> Vec<T> {
        self.located_rows(grid, rows, |triangle| layer[triangle.nearest()])
    }

    /// For each pixel of `rows`, the `value` of the triangle under its centre.
    pub(crate) fn located_rows<T: Clone + Default + Send>(
        &self,
        grid: &Grid,
        rows: Range<usize>,
        value: impl Fn(&Triangle) -> T + Sync,
    ) -> Vec<T> {
        let surface = grid.surface();
        let meridians: Vec<DVec2> =
            (0..self.size[0]).map(|x| surface.meridian(self.easting(x as f64 + 0.5))).collect();
        let mut pixels = vec![T::default(); self.size[0] * rows.len()];
        parallel::for_each(pixels.chunks_mut(self.size[0]).zip(rows), |(pixels, row)| {
            let parallel = surface.parallel(self.northing(row as f64 + 0.5));
            grid.locate_along(
                pixels,
                |x| surface.join(meridians[x], parallel),
                |_, triangle| value(triangle),
            );
        });
        pixels
    }
}
