//! How a file's pixels lie on its map, and how they are set north up.

use hexterra_geo::Pixels;
use hexterra_grid::{Bounds, DVec2, parallel};
use hexterra_stage::Mistake;

use super::pixels::checked_size;
use crate::text::number;

/// A turn that moves no corner by this share of a pixel is a rounding error.
const NO_TURN: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Affine {
    /// The outer corner of the first pixel.
    pub corner: DVec2,
    /// The step to the next pixel in a row, and to the next row.
    pub across: DVec2,
    pub down: DVec2,
}

impl Affine {
    /// Rows from north to south.
    pub fn over(bounds: Bounds, size: [usize; 2]) -> Self {
        let pixel = bounds.size() / counts(size);
        let corner = DVec2::new(bounds.west, bounds.north);
        Self { corner, across: pixel.with_y(0.0), down: -pixel.with_x(0.0) }
    }

    /// The lengths of a pixel's sides.
    pub fn pixel(&self) -> DVec2 {
        DVec2::new(self.across.length(), self.down.length())
    }

    /// The same ground with the last row first.
    pub fn upside_down(self, size: [usize; 2]) -> Self {
        Self { corner: self.corner + self.down * size[1] as f64, down: -self.down, ..self }
    }

    /// For one whose `corner` was given as the middle of the first pixel.
    pub fn moved_to_the_corner(self) -> Self {
        Self { corner: self.corner - (self.across + self.down) / 2.0, ..self }
    }

    /// Six lines with a number on each. A line without a digit first is a title or a comment.
    pub fn of_world_file(text: &str) -> Result<Self, Mistake> {
        let words = text.lines().map(|line| line.trim_matches([' ', '\t', '"', ';', ',']));
        let numeric = words.filter(|line| {
            line.trim_start_matches(['-', '−', '+', '.', ',']).starts_with(char::is_numeric)
        });
        let words = numeric
            .flat_map(|line| line.split(['#', '!', '/']).take(1))
            .flat_map(str::split_whitespace);
        let [a, d, b, e, x, y] = six(words)?;
        let affine = Self { corner: (x, y).into(), across: (a, d).into(), down: (b, e).into() };
        Ok(affine.moved_to_the_corner())
    }

    /// GDAL's `GeoTransform`.
    pub fn of_gdal(text: &str) -> Result<Self, Mistake> {
        let [x, a, b, y, d, e] = six(text.split(',').map(str::trim))?;
        Ok(Self { corner: (x, y).into(), across: (a, d).into(), down: (b, e).into() })
    }
}

fn six<'a>(words: impl Iterator<Item = &'a str>) -> Result<[f64; 6], Mistake> {
    let remedy = "give six plain numbers, without thousands separators";
    let read = |word| {
        number(word).ok_or_else(|| Mistake::new(format!("`{word}` is not a number"), remedy))
    };
    let numbers: Vec<f64> = words.map(read).collect::<Result<_, _>>()?;
    let count = numbers.len();
    numbers.try_into().map_err(|_| Mistake::new(format!("it has {count} numbers"), remedy))
}

fn counts(size: [usize; 2]) -> DVec2 {
    DVec2::new(size[0] as f64, size[1] as f64)
}

/// The north-up raster that holds a file's pixels.
#[derive(Clone, Copy, Debug)]
pub struct Upright {
    pub size: [usize; 2],
    pub bounds: Bounds,
    /// Whether the file's rows run neither along an axis nor against it.
    pub is_turned: bool,
    own: Affine,
    own_size: [usize; 2],
}

impl Upright {
    pub fn new(mut own: Affine, own_size: [usize; 2]) -> Result<Self, Mistake> {
        let drift =
            DVec2::new(own.across.y / own.down.y, own.down.x / own.across.x) * counts(own_size);
        let is_turned = !drift.abs().cmplt(DVec2::splat(NO_TURN)).all();
        if !is_turned {
            own = Affine { across: own.across.with_y(0.0), down: own.down.with_x(0.0), ..own };
        }
        let across = own.across * own_size[0] as f64;
        let down = own.down * own_size[1] as f64;
        let least = own.corner + across.min(DVec2::ZERO) + down.min(DVec2::ZERO);
        let most = own.corner + across.max(DVec2::ZERO) + down.max(DVec2::ZERO);
        let bounds = Bounds { west: least.x, south: least.y, east: most.x, north: most.y };
        let area = own.across.perp_dot(own.down).abs();
        if !(area.is_normal() && bounds.size().is_finite() && bounds.size().min_element() > 0.0) {
            return Err(Mistake::damaged("its pixels have no size"));
        }
        let [columns, rows] = (bounds.size() / area.sqrt()).round().to_array();
        let size = if is_turned { checked_size(columns as u64, rows as u64)? } else { own_size };
        Ok(Self { size, bounds, is_turned, own, own_size })
    }

    /// Whether the pixels must be moved.
    pub fn rearranges(&self) -> bool {
        self.is_turned || self.own.across.x < 0.0 || self.own.down.y > 0.0
    }

    /// Pixels beyond a turned file's edge have no data.
    pub fn apply(&self, pixels: &mut Pixels) {
        if !self.rearranges() {
            return;
        }
        let [width, height] = self.size;
        let new = Affine::over(self.bounds, self.size);
        let Affine { corner, across, down } = self.own;
        let place = |pixel: usize| {
            let middle = counts([pixel % width, pixel / width]) + 0.5;
            let offset = new.corner - corner + new.across * middle.x + new.down * middle.y;
            DVec2::new(offset.perp_dot(down), across.perp_dot(offset)) / across.perp_dot(down)
        };
        let index = |place: DVec2| {
            let is_within = place.min_element() >= 0.0 && place.cmplt(counts(self.own_size)).all();
            is_within.then(|| place.y as usize * self.own_size[0] + place.x as usize)
        };
        let nearest = |place: DVec2| index(place).map_or(f32::NAN, |index| pixels.values[index]);
        let blended = |place: DVec2| {
            let share = (place - 0.5).fract_gl().as_vec2();
            let row = |y: f64| {
                let [west, east] = [-0.5, 0.5].map(|x| nearest(place + DVec2::new(x, y)));
                west + (east - west) * share.x
            };
            row(-0.5) + (row(0.5) - row(-0.5)) * share.y
        };
        pixels.values = parallel::tabulate(width * height, |pixel| {
            let smooth = if self.is_turned { blended(place(pixel)) } else { f32::NAN };
            if smooth.is_nan() { nearest(place(pixel)) } else { smooth }
        });
        pixels.colours = pixels.colours.take().map(|colours| {
            let colour = |pixel| index(place(pixel)).map_or([0; 3], |index| colours[index]);
            (0..width * height).map(colour).collect()
        });
    }
}
