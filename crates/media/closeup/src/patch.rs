//! The ground and the water under one block of pixels.

use std::sync::{Arc, OnceLock};

use hexterra_grid::{DVec2, DVec3, Triangle, parallel};
use hexterra_ground::{Least, Reach, Spot, Survey, USUAL_RUNOFF};

use crate::frame::Frame;
use crate::landscape::Landscape;
use crate::line::Line;

/// A stream is shown if it carries the usual runoff of this many pixels.
const PIXELS_DRAINED: f32 = 1500.0;

const DRAWN_COARSER: f64 = 1.35;

/// A frame that is small enough to hold. Its vectors have a margin of one pixel, from which slopes are taken.
pub struct Patch<'a> {
    /// That it looks at.
    pub landscape: &'a Landscape,
    /// Without the margin.
    pub frame: Frame,
    /// With the margin.
    pub spots: Vec<Spot>,
    pub(crate) points: Arc<Vec<DVec3>>,
    survey: Survey<'a>,
    lakes: OnceLock<Vec<Option<f32>>>,
}

/// A reach, in pixel coordinates.
pub struct River {
    /// As it lies on the world.
    pub reach: Reach,
    /// Its upper and its lower end.
    pub ends: [DVec2; 2],
}

impl<'a> Patch<'a> {
    /// Makes the tiles that it needs.
    pub fn new(landscape: &'a Landscape, frame: &Frame) -> Self {
        Self::as_fine_as(frame.pixel(), landscape, frame)
    }

    /// The same for a picture, in which ground a little coarser than the pixels looks no worse, and takes half the time.
    pub fn to_draw(landscape: &'a Landscape, frame: &Frame) -> Self {
        Self::as_fine_as(DRAWN_COARSER * frame.pixel(), landscape, frame)
    }

    fn as_fine_as(fineness: f64, landscape: &'a Landscape, frame: &Frame) -> Self {
        let points = Arc::new(frame.points_with_margin());
        let survey = landscape.ground.survey(fineness, points.clone());
        Self {
            landscape,
            frame: *frame,
            spots: survey.spots(),
            points,
            survey,
            lakes: OnceLock::new(),
        }
    }

    /// The index of a pixel among those with the margin.
    #[inline(always)]
    pub fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * (self.frame.size[0] + 2) + x + 1
    }

    /// A value for each pixel without the margin, from its [index](Self::index), in parallel.
    pub fn map<T: Clone + Default + Send>(&self, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
        self.rows(|first, row| (first..).zip(row).for_each(|(index, out)| *out = value(index)))
    }

    /// As [`Self::map`], a row at a time, from the index of its first pixel.
    pub(crate) fn rows<T: Clone + Default + Send>(
        &self,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Vec<T> {
        let [width, height] = self.frame.size;
        let mut values = vec![T::default(); width * height];
        parallel::in_parts(&mut values, width, |first, row| {
            fill(self.index(0, first / width), row)
        });
        values
    }

    /// As [`Self::map`], from the hexes round each pixel.
    pub fn of_hexes<T: Clone + Default + Send>(
        &self,
        value: impl Fn(&Triangle) -> T + Sync,
    ) -> Vec<T> {
        let grid = &self.landscape.grid;
        self.rows(|first, row| {
            grid.locate_each(row, |x| self.points[first + x], |_, hexes| value(hexes))
        })
    }

    /// The steepness of each pixel, as rise over run.
    pub fn slopes(&self) -> Vec<f32> {
        let width = self.frame.size[0] + 2;
        self.rows(|first, row| {
            // A row at a pole has no length to speak of.
            let run = 2.0 * self.frame.ground(first / width - 1).as_vec2() + 1e-6;
            for (index, slope) in (first..).zip(row) {
                let rise =
                    |by: usize| self.spots[index + by].height - self.spots[index - by].height;
                let [east, south] = [rise(1) / run.x, rise(width) / run.y];
                *slope = (east * east + south * south).sqrt();
            }
        })
    }

    /// With the margin: the level of the lake that covers each pixel if the ground there is lower.
    pub fn lakes(&self) -> &[Option<f32>] {
        parallel::once(&self.lakes, || self.survey.lake_levels()).as_slice()
    }

    /// The metres of lake over the pixel at `index`.
    pub(crate) fn lake_depth(&self, lakes: &[Option<f32>], index: usize) -> f32 {
        let height = self.spots[index].height;
        lakes[index].filter(|_| height > 0.0).map_or(0.0, |level| (level - height).max(0.0))
    }

    /// The discharge of the smallest stream that is shown at this scale.
    pub fn least_discharge(&self) -> f32 {
        let pixel = self.frame.pixel().max(20.0) as f32;
        PIXELS_DRAINED * pixel * pixel * USUAL_RUNOFF
    }

    /// Those that carry at least `discharge`, and come near it. Where the map wraps, one may come twice.
    pub fn rivers(&self, discharge: f32) -> Vec<River> {
        let frame = &self.frame;
        let size = DVec2::new(frame.size[0] as f64, frame.size[1] as f64);
        let mut rivers = Vec::new();
        for reach in self.survey.reaches(Least { area: 0.0, discharge }) {
            let starts = [0.0, size.x].map(|near| frame.pixel_of(reach.from.point, near));
            let count = if (starts[0].x - starts[1].x).abs() > 1.0 { 2 } else { 1 };
            for from in starts.into_iter().take(count) {
                let to = frame.pixel_of(reach.to.point, from.x);
                let room =
                    3.0 + f64::from(reach.width()) / frame.ground(from.y as usize).min_element();
                if (from.max(to) + room).min_element() > 0.0
                    && (from.min(to) - room).cmplt(size).all()
                {
                    rivers.push(River { reach, ends: [from, to] });
                }
            }
        }
        rivers
    }

    /// Whether a line between pixel coordinates has its middle in the frame, and starts above the sea and the lakes.
    pub fn is_on_land(&self, [from, to]: [DVec2; 2]) -> bool {
        let size = DVec2::new(self.frame.size[0] as f64, self.frame.size[1] as f64);
        let middle = from.midpoint(to);
        let pixel = from.clamp(DVec2::ZERO, size - 1.0);
        let index = self.index(pixel.x as usize, pixel.y as usize);
        let is_dry =
            self.spots[index].height > self.lakes()[index].map_or(0.0, |level| level - 0.5);
        middle.min_element() >= 0.0 && middle.cmple(size).all() && is_dry
    }

    /// Visits the pixels under `river`, drawn at least `thinnest` pixels wide, with the share of each that it covers.
    pub fn stroke(&self, river: &River, thinnest: f64, mut visit: impl FnMut(usize, f32)) {
        let [from, to] = river.ends;
        let ground = self.frame.ground(from.y as usize);
        let width = f64::from(river.reach.width()) / ground.y;
        // Towards a pole, a wide river covers more pixels from west to east than from north to south.
        let squash =
            DVec2::new(if width > thinnest { (ground.x / ground.y).max(0.1) } else { 1.0 }, 1.0);
        let line = Line { from, to, width: width.max(thinnest), squash };
        line.cover(self.frame.size, |x, y, share| visit(y * self.frame.size[0] + x, share));
    }

    /// The share of each pixel that lakes cover, and rivers drawn as wide as `thinnest` gives for
    /// their discharge over the least.
    pub fn fresh_water(&self, thinnest: impl Fn(f32) -> f64) -> Vec<f32> {
        let lakes = self.lakes();
        let width = self.frame.size[0] + 2;
        let mut cover = self.map(|index| {
            let Some(level) = lakes[index] else { return 0.0 };
            let rise =
                |by: usize| (self.spots[index + by].height - self.spots[index - by].height).abs();
            let across = (0.5 * (rise(1) + rise(width))).max(1e-6);
            (0.5 + (level - self.spots[index].height) / across).clamp(0.0, 1.0)
        });
        let least = self.least_discharge();
        for river in self.rivers(least) {
            let thinnest = thinnest(river.reach.discharge / least);
            self.stroke(&river, thinnest, |pixel, share| cover[pixel] = cover[pixel].max(share));
        }
        cover
    }
}
