//! Finds the plates that a person painted, or drew as outlines.

use hexterra_geo::Pixels;
use hexterra_grid::{Grid, NONE};
use hexterra_kernels::{distance, sort};
use hexterra_stage::{Mistake, Result};

use crate::frame::Frame;

/// A patch under this share of the map is a label, or a blend of two plates' colours.
const SMALLEST_PLATE: f64 = 0.002;
/// An outline is thinner than this share of the picture's longer side, and this many times as long as thick.
const THICKEST_LINE: f64 = 0.025;
const SHORTEST_LINE: f64 = 15.0;
/// Where flat colours cover under half of the map, as in a scan, shades this close in 255 are one colour.
const GRAIN: f32 = 32.0;

/// Each sizeable patch of one colour is a plate, numbered by falling size.
pub fn painted(grid: &Grid, frame: &Frame<'_>, pixels: &Pixels) -> Result<Vec<u32>> {
    let overlay = frame.over(&grid.spec());
    let under = grid.map(|cell| frame.nearest(overlay.footprint(grid.position(cell)).0));
    let plates_within = |tolerance: f32| {
        let (faces, count) = faces(pixels, frame.raster.size, overlay.period.is_some(), tolerance);
        numbered(grid, grid.map(|cell| faces[under[cell]]), count)
    };
    let mut plates = plates_within(0.0);
    if pixels.white.is_some()
        && grid.area_where(|cell| plates[cell] != NONE) < grid.surface().area() / 2.0
    {
        plates = plates_within(GRAIN);
    }
    if plates.iter().all(|&plate| plate == NONE) {
        let remedy = "paint each plate in one flat colour, or draw closed outlines";
        return Err(Mistake::new("the file has no patch of one colour", remedy).into());
    }
    let nearest = distance::nearest(grid, |cell| plates[cell] != NONE).source;
    Ok(grid.map(|cell| plates[nearest[cell] as usize]))
}

/// For each pixel, the number of its patch, or [`NONE`] on a line; and the number of patches.
/// They are found among the pixels, since a line may be too thin for any hex to lie on it.
fn faces(
    pixels: &Pixels,
    [width, height]: [usize; 2],
    wraps: bool,
    tolerance: f32,
) -> (Vec<u32>, usize) {
    let step = pixels.white.unwrap_or(0.0) / 255.0;
    let is_alike = |a: usize, b: usize| match (&pixels.colours, pixels.values[a], pixels.values[b])
    {
        (_, a, b) if a.is_nan() || b.is_nan() => a.is_nan() && b.is_nan(),
        (Some(all), ..) => {
            all[a].iter().zip(all[b]).all(|(a, b)| f32::from(a.abs_diff(b)) <= tolerance)
        }
        (None, a, b) => (a - b).abs() <= tolerance * step,
    };
    let neighbours = |pixel: usize| {
        let x = pixel % width;
        let west = (x > 0 || wraps).then(|| pixel - x + (x + width - 1) % width);
        let east = (x + 1 < width || wraps).then(|| pixel - x + (x + 1) % width);
        [
            west,
            east,
            pixel.checked_sub(width),
            Some(pixel + width).filter(|&below| below < width * height),
        ]
    };
    let mut faces = vec![NONE; width * height];
    let mut is_line = Vec::new();
    let mut pending = std::collections::VecDeque::new();
    for first in 0..faces.len() {
        if faces[first] != NONE {
            continue;
        }
        faces[first] = is_line.len() as u32;
        pending.push_back(first);
        let mut area = 0.0;
        let mut rim = 0.0_f64;
        while let Some(pixel) = pending.pop_front() {
            area += 1.0;
            for other in neighbours(pixel).into_iter().flatten() {
                if !is_alike(first, other) {
                    rim += 1.0;
                } else if faces[other] == NONE {
                    faces[other] = faces[first];
                    pending.push_back(other);
                }
            }
        }
        let thickness = 2.0 * area / rim;
        let is_thin = thickness < THICKEST_LINE * width.max(height) as f64;
        is_line.push(is_thin && rim / 2.0 > SHORTEST_LINE * thickness);
    }
    faces.iter_mut().filter(|face| is_line[**face as usize]).for_each(|face| *face = NONE);
    (faces, is_line.len())
}

/// The sizeable ones among the `count` faces, by falling size.
fn numbered(grid: &Grid, faces: Vec<u32>, count: usize) -> Vec<u32> {
    let mut areas = vec![0.0; count];
    for (cell, &face) in faces.iter().enumerate().filter(|(_, face)| **face != NONE) {
        areas[face as usize] += f64::from(grid.area(cell));
    }
    let least = SMALLEST_PLATE * grid.surface().area();
    let mut kept = Vec::from_iter((0..count).filter(|&face| areas[face] >= least));
    sort::by(&mut kept, |&face| -areas[face]);
    let mut numbers = vec![NONE; count];
    kept.into_iter().zip(0..).for_each(|(face, rank)| numbers[face] = rank);
    grid.map(|cell| numbers.get(faces[cell] as usize).copied().unwrap_or(NONE))
}
