//! The pixels of a window.

use std::ops::Range;

use hexterra_grid::{Bounds, DVec2, DVec3, parallel};
use hexterra_ground::Chart;

/// North is up, and pixels are evenly spaced on the chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Of the bounds.
    pub chart: Chart,
    /// The outer edges of the pixels.
    pub bounds: Bounds,
    /// Width and height in pixels.
    pub size: [usize; 2],
}

impl Frame {
    /// A pixel's extent on the chart.
    pub fn step(&self) -> DVec2 {
        self.bounds.size() / DVec2::new(self.size[0] as f64, self.size[1] as f64)
    }

    /// The metres that a pixel is high, or a quarter of its greatest width if that is more.
    pub fn pixel(&self) -> f64 {
        let sides = self.step() * self.chart.scale(0.0);
        // Rounded, so that the parts of a window all choose the level that the whole does.
        f64::from(sides.y.max(sides.x / 4.0) as f32)
    }

    /// The ground that a pixel of `row` covers each way, in metres.
    pub fn ground(&self, row: usize) -> DVec2 {
        self.step() * self.chart.scale(self.place(DVec2::Y * (row as f64 + 0.5)).y)
    }

    /// The place on the chart at pixel coordinates, which count from the top left corner.
    pub fn place(&self, pixel: DVec2) -> DVec2 {
        DVec2::new(self.bounds.west, self.bounds.north)
            + pixel * self.step() * DVec2::new(1.0, -1.0)
    }

    /// The centre of a pixel, by its index, in the world's own map coordinates.
    pub fn on_map(&self, pixel: usize) -> DVec2 {
        let [x, y] = [pixel % self.size[0], pixel / self.size[0]].map(|index| index as f64 + 0.5);
        self.chart.surface().to_map(self.chart.point(self.place(DVec2::new(x, y))))
    }

    /// The pixel coordinates of `point`. Where the map wraps, those nearest to the column `near`.
    pub fn pixel_of(&self, point: DVec3, near: f64) -> DVec2 {
        let place = self.chart.place(point, self.place(DVec2::X * near).x);
        DVec2::new(place.x - self.bounds.west, self.bounds.north - place.y) / self.step()
    }

    /// Some of its columns and rows, which may go on past its own.
    pub fn part(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let corner = |x: usize, y: usize| self.place(DVec2::new(x as f64, y as f64));
        let DVec2 { x: west, y: north } = corner(columns.start, rows.start);
        let DVec2 { x: east, y: south } = corner(columns.end, rows.end);
        Self {
            bounds: Bounds { west, south, east, north },
            size: [columns.len(), rows.len()],
            ..*self
        }
    }

    /// The centres of its pixels and of one more all round, row by row.
    pub(crate) fn points_with_margin(&self) -> Vec<DVec3> {
        let [width, height] = self.size.map(|side| side + 2);
        let place = |x: usize, y: usize| self.place(DVec2::new(x as f64, y as f64) - 0.5);
        let eastings = Vec::from_iter((0..width).map(|x| place(x, 0).x));
        let surface = self.chart.surface();
        let meridians = Vec::from_iter(eastings.iter().map(|&x| surface.meridian(x)));
        parallel::from_parts(width * height, width, |indices| {
            let northing = place(0, indices.start / width).y;
            if self.chart.centre().is_some() {
                return self.chart.points(&eastings, |easting| DVec2::new(easting, northing));
            }
            let parallel = surface.parallel(northing);
            meridians.iter().map(|&meridian| surface.join(meridian, parallel)).collect()
        })
    }
}
