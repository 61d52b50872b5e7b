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
/// Ink takes at least this share of the paper's light, and the second share of what the darkest takes.
const FAINTEST: f32 = 0.1;
const FADED: f32 = 0.4;
/// What has under this share of the brightest paper's light is a table, or paint.
const DARK: f32 = 0.4;
/// A pixel whose share of red or blue differs by this much from most is painted.
const TINT: f32 = 0.045;
/// At most these shares of a drawing are ink, dark and painted.
const MOST: [f32; 3] = [0.2, 0.45, 0.03];
/// More may be dark round a sheet, which fills this share of its box even if it lies askew.
const SHEET: f32 = 0.7;
/// At least this share is land.
const LEAST_LAND: f32 = 0.002;

/// 1 for each pixel of land, unless it is no such drawing.
pub fn land(pixels: &Pixels, size: [usize; 2]) -> Option<Vec<f32>> {
    let white = pixels.white?;
    let shrink = size[0].max(size[1]).div_ceil(WORKING_SIDE);
    let [width, height] = size.map(|side| side.div_ceil(shrink));
    let under = |pixel: usize, x: usize, y: usize| {
        (pixel / width * shrink + y).min(size[1] - 1) * size[0]
            + (pixel % width * shrink + x).min(size[0] - 1)
    };
    let light = parallel::tabulate(width * height, |pixel| {
        // What is transparent is paper.
        let values = (0..shrink * shrink)
            .map(|at| pixels.values[under(pixel, at % shrink, at / shrink)].min(white));
        values.sum::<f32>() / (shrink * shrink) as f32
    });
    let reach = |share: f32| ((share * width.max(height) as f32) as usize).max(1);
    let paper = spread(
        spread(light.clone(), width, reach(THICKEST), f32::max),
        width,
        reach(THICKEST),
        f32::min,
    );
    let darkness =
        parallel::tabulate(light.len(), |pixel| 1.0 - light[pixel] / paper[pixel].max(1e-6));
    let dark = DARK * quantile(&paper, 0.95);
    let least = (FADED * quantile(&darkness, 0.998)).max(FAINTEST);
    let is_ink = without_specks(
        &parallel::tabulate(light.len(), |pixel| darkness[pixel] > least && paper[pixel] > dark),
        width,
    );

    let all = 0..light.len();
    let share = |test: &dyn Fn(usize) -> bool| {
        all.clone().filter(|&pixel| test(pixel)).count() as f32 / light.len() as f32
    };
    let is_paper = |pixel: usize| darkness[pixel] < FAINTEST && paper[pixel] > dark;
    let is_clear = |pixel: usize| pixels.values[under(pixel, 0, 0)].is_nan();
    let hues = [0, 2].map(|channel| {
        let hue = |pixel: usize| match &pixels.colours {
            Some(colours) if !is_clear(pixel) => {
                let colour = colours[under(pixel, 0, 0)].map(f32::from);
                colour[channel] / colour.iter().sum::<f32>().max(1.0)
            }
            _ => 1.0 / 3.0,
        };
        let hues = parallel::tabulate(light.len(), hue);
        let on_paper = all.clone().filter(|&pixel| paper[pixel] > dark).map(|pixel| hues[pixel]);
        (quantile(&Vec::from_iter(on_paper), 0.5), hues)
    });
    let is_painted =
        |pixel: usize| hues.iter().any(|(usual, hues)| (hues[pixel] - usual).abs() > TINT);
    let is_lit = |pixel: usize| paper[pixel] > dark;
    let is_on_table = || fill_of_box(all.clone().filter(|&pixel| is_lit(pixel)), width) > SHEET;
    if share(&|pixel| is_ink[pixel]) > MOST[0] || (1.0 - share(&is_lit) > MOST[1] && !is_on_table())
    {
        return None;
    }

    // The table under a sheet is no face, and a line that runs off the sheet ends at it.
    let is_line =
        parallel::tabulate(light.len(), |pixel| f32::from(is_ink[pixel] || paper[pixel] <= dark));
    let near_line = spread(is_line.clone(), width, reach(GAP), f32::max);
    let faces = Faces::between(&is_line, &near_line, width);
    let (is_land, is_map) = faces.land();
    let face = |pixel: usize| {
        Some(faces.numbers[pixel]).filter(|&face| face != NONE).map(|face| face as usize)
    };
    let on_land = |pixel: usize| face(pixel).is_some_and(|face| is_land[face]);
    let on_map = |pixel: usize| face(pixel).is_some_and(|face| is_map[face]);
    let is_filled = |pixel: usize| on_land(pixel) && paper[pixel] <= dark;
    if share(&on_land) < LEAST_LAND
        || share(&|pixel| on_map(pixel) && is_paper(pixel) && is_painted(pixel)) > MOST[2]
        || share(&is_filled) > 0.2 * share(&on_land)
    {
        return None;
    }
    let shrunk = |pixel: usize| pixel / size[0] / shrink * width + pixel % size[0] / shrink;
    Some(parallel::tabulate(pixels.values.len(), |pixel| f32::from(on_land(shrunk(pixel)))))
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
