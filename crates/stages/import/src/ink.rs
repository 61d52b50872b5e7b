//! Finds the land in an outline drawing: ink on paper, or a photograph of that.
//!
//! Ink is what is thin, and darker than the paper beside it, so uneven light does no harm. The faces
//! between the lines are sea and land by turns, from the edge of the picture inwards.

use hexterra_geo::Pixels;
use hexterra_grid::{NONE, parallel};

use crate::faces::Faces;

/// A larger picture is shrunk to at most this many pixels a side.
const WORKING_SIDE: usize = 2048;
/// As shares of the longer side: half of the thickest line, and half of the widest gap that is closed.
const THICKEST: f32 = 0.012;
const GAP: f32 = 0.006;
/// Ink takes at least this share of the paper's light, and one of these shares of what the darkest
/// takes: the first at which the paper's own ruling drops out.
const FAINTEST: f32 = 0.1;
const FADED: [f32; 4] = [0.4, 0.5, 0.6, 0.7];
/// A colour is pale if its darkest channel has this share of its brightest.
const PALE: f32 = 0.45;
/// What has under this share of the brightest paper's light is a table, or paint.
const DARK: f32 = 0.4;
/// A pixel whose share of red or blue differs by this much from most is painted.
const TINT: f32 = 0.045;
/// As shares of a drawing.
const MOST_INK: f32 = 0.2;
const MOST_PAINT: f32 = 0.03;
const MOST_DARK: f32 = 0.45;
/// More may be dark round a sheet, which fills this share of its box even if it lies askew.
const SHEET: f32 = 0.7;
/// At least this share is land.
const LEAST_LAND: f32 = 0.002;
/// With more faces, the ruling may be among the lines.
const FEW_FACES: usize = 40;

/// 1 for each pixel of land, unless it is no such drawing.
pub fn land(pixels: &Pixels, size: [usize; 2]) -> Option<Vec<f32>> {
    let shrink = size[0].max(size[1]).div_ceil(WORKING_SIDE);
    let page = Page::of(pixels, size, shrink).filter(Page::is_mostly_paper)?;
    let darkest = quantile(&page.darkness, 0.998);
    let read = |faded: f32| page.land((faded * darkest).max(FAINTEST));
    let (mut land, mut faces) = read(FADED[0])?;
    for &faded in &FADED[1..] {
        if faces > FEW_FACES
            && let Some(plainer) = read(faded).filter(|other| 2 * other.1 < faces)
        {
            (land, faces) = plainer;
        }
    }
    let shrunk = |pixel: usize| pixel / size[0] / shrink * page.width + pixel % size[0] / shrink;
    Some(parallel::tabulate(pixels.values.len(), |pixel| f32::from(land[shrunk(pixel)])))
}

/// The picture at its working size. Each vector has a value for each pixel.
struct Page {
    width: usize,
    /// The share of the light that a pixel lacks against the paper beside it.
    darkness: Vec<f32>,
    /// Whether it is paper, and no table or dark paint.
    is_lit: Vec<bool>,
    /// Whether its hue is not the paper's.
    is_painted: Vec<bool>,
}

impl Page {
    fn of(pixels: &Pixels, size: [usize; 2], shrink: usize) -> Option<Self> {
        let white = pixels.white?;
        let [width, height] = size.map(|side| side.div_ceil(shrink));
        let colour = |pixel: usize, within: usize| {
            let x = (pixel % width * shrink + within % shrink).min(size[0] - 1);
            let y = (pixel / width * shrink + within / shrink).min(size[1] - 1);
            match (&pixels.colours, pixels.values[y * size[0] + x]) {
                // What is transparent is paper.
                (_, value) if value.is_nan() => [1.0; 3],
                (Some(colours), _) => {
                    colours[y * size[0] + x].map(|level| f32::from(level) / 255.0)
                }
                (None, value) => [value / white; 3],
            }
        };
        let light = parallel::tabulate(width * height, |pixel| {
            let parts = (0..shrink * shrink).map(|within| without_ruling(colour(pixel, within)));
            parts.sum::<f32>() / (shrink * shrink) as f32
        });
        let thickest = reach(THICKEST, [width, height]);
        let paper =
            spread(spread(light.clone(), width, thickest, f32::max), width, thickest, f32::min);
        let dark = DARK * quantile(&paper, 0.95);
        let is_lit = Vec::from_iter(paper.iter().map(|&paper| paper > dark));

        let mut is_painted = vec![false; light.len()];
        for channel in [0, 2] {
            let hue = |pixel: usize| {
                let colour = colour(pixel, 0);
                colour[channel] / colour.iter().sum::<f32>().max(1e-3)
            };
            let usual = quantile(
                &Vec::from_iter((0..light.len()).filter(|&pixel| is_lit[pixel]).map(hue)),
                0.5,
            );
            (0..light.len())
                .for_each(|pixel| is_painted[pixel] |= (hue(pixel) - usual).abs() > TINT);
        }
        let darkness =
            parallel::tabulate(light.len(), |pixel| 1.0 - light[pixel] / paper[pixel].max(1e-6));
        Some(Self { width, darkness, is_lit, is_painted })
    }

    fn share(&self, test: impl Fn(usize) -> bool) -> f32 {
        (0..self.darkness.len()).filter(|&pixel| test(pixel)).count() as f32
            / self.darkness.len() as f32
    }

    fn is_mostly_paper(&self) -> bool {
        let lit = (0..self.is_lit.len()).filter(|&pixel| self.is_lit[pixel]);
        self.share(|pixel| !self.is_lit[pixel]) <= MOST_DARK || fill_of_box(lit, self.width) > SHEET
    }

    /// What the lines darker than `least` enclose and how many faces they make, unless it is no drawing.
    fn land(&self, least: f32) -> Option<(Vec<bool>, usize)> {
        let Self { width, ref darkness, ref is_lit, ref is_painted } = *self;
        let count = darkness.len();
        let is_ink = without_specks(
            &parallel::tabulate(count, |pixel| darkness[pixel] > least && is_lit[pixel]),
            width,
        );
        if self.share(|pixel| is_ink[pixel]) > MOST_INK {
            return None;
        }
        // The table under a sheet is no face, and a line that runs off the sheet ends at it.
        let is_line = parallel::tabulate(count, |pixel| f32::from(is_ink[pixel] || !is_lit[pixel]));
        let near_line =
            spread(is_line.clone(), width, reach(GAP, [width, count / width]), f32::max);
        let faces = Faces::between(&is_line, &near_line, width);
        let (is_land, is_map) = faces.land(&is_line);
        let lies_in = |marked: &[bool], pixel: usize| {
            faces.numbers[pixel] != NONE && marked[faces.numbers[pixel] as usize]
        };
        let land = Vec::from_iter((0..count).map(|pixel| lies_in(&is_land, pixel)));
        // The ruling of paper is tinted too, but thin.
        let is_wash = |pixel: usize| {
            [0, 3, 3 * width].iter().all(|step| is_painted.get(pixel + step) == Some(&true))
        };
        let is_paint = |pixel: usize| {
            lies_in(&is_map, pixel) && is_lit[pixel] && darkness[pixel] < FAINTEST && is_wash(pixel)
        };
        let amount = self.share(|pixel| land[pixel]);
        let is_hollow = self.share(|pixel| land[pixel] && !is_lit[pixel]) <= 0.2 * amount;
        (amount >= LEAST_LAND && is_hollow && self.share(is_paint) <= MOST_PAINT)
            .then_some((land, faces.count))
    }
}

/// In pixels.
fn reach(share: f32, [width, height]: [usize; 2]) -> usize {
    ((share * width.max(height) as f32) as usize).max(1)
}

/// From 0 to 1. A pale tint, such as paper is ruled in, is as light as its brightest channel.
fn without_ruling([red, green, blue]: [f32; 3]) -> f32 {
    red.max(green).max(blue).min(red.min(green).min(blue) / PALE)
}

/// The share of the box round `pixels` that they fill.
fn fill_of_box(pixels: impl Iterator<Item = usize> + Clone, width: usize) -> f32 {
    let span = |place: &dyn Fn(usize) -> usize| {
        let places = pixels.clone().map(place);
        places.clone().max().unwrap_or(0) + 1 - places.min().unwrap_or(0)
    };
    pixels.clone().count() as f32
        / (span(&|pixel| pixel % width) * span(&|pixel| pixel / width)) as f32
}

/// Of a sample of `values`.
fn quantile(values: &[f32], share: f32) -> f32 {
    let mut sample = Vec::from_iter(values.iter().copied().step_by(7));
    let Some(last) = sample.len().checked_sub(1) else { return 0.0 };
    *sample.select_nth_unstable_by((share * last as f32) as usize, f32::total_cmp).1
}

/// Gives each pixel what `pick` keeps of those within `reach` of it, each way.
fn spread(mut values: Vec<f32>, width: usize, reach: usize, pick: fn(f32, f32) -> f32) -> Vec<f32> {
    let height = values.len() / width;
    let mut covered = 0;
    while covered < reach {
        // Three spans that meet make one that is three times as long.
        let step = (2 * covered + 1).min(reach - covered);
        for is_along in [true, false] {
            values = parallel::tabulate(values.len(), |pixel| {
                let (at, count, stride) = if is_along {
                    (pixel % width, width, 1)
                } else {
                    (pixel / width, height, width)
                };
                let [before, after] =
                    [pixel - step.min(at) * stride, pixel + step.min(count - 1 - at) * stride];
                pick(pick(values[before], values[after]), values[pixel])
            });
        }
        covered += step;
    }
    values
}

/// The grain of paper and of a camera makes dots, where a pen makes lines.
fn without_specks(is_ink: &[bool], width: usize) -> Vec<bool> {
    let offsets = [1, width - 1, width, width + 1];
    parallel::tabulate(is_ink.len(), |pixel| {
        let around =
            offsets.iter().flat_map(|&offset| [pixel.wrapping_sub(offset), pixel + offset]);
        is_ink[pixel] && around.filter(|&other| is_ink.get(other) == Some(&true)).count() >= 2
    })
}
