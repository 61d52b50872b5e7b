//! Reads what a person painted: land against sea, and a colour for each plate.

use hexterra_geo::Raster;
use hexterra_grid::{Grid, NONE, range};
use hexterra_kernels::sort;
use hexterra_kernels::{distance, regions};
use hexterra_stage::{Mistake, Result};

use crate::frame::Frame;

/// A patch under this share of the map is an outline, a label or a blend of two plates' colours.
const SMALLEST_PLATE: f64 = 0.002;
/// Blue exceeds red by this much in water.
const BLUENESS: u8 = 20;

type Rule<'a> = Box<dyn Fn(usize) -> bool + 'a>;

/// What counts as land, in words and as a test of a pixel. A transparent pixel never does.
pub fn land_rule(raster: &Raster) -> (&'static str, Rule<'_>) {
    let blue = |&[red, green, blue]: &[u8; 3]| {
        blue >= red.saturating_add(BLUENESS) && blue.saturating_add(8) >= green
    };
    let (least, most) = range(&raster.values);
    let values = &raster.values;
    match &raster.colours {
        Some(colours)
            if colours.iter().filter(|colour| blue(colour)).count() > colours.len() / 50 =>
        {
            (
                "all that is not blue",
                Box::new(move |pixel| !blue(&colours[pixel]) && !values[pixel].is_nan()),
            )
        }
        _ if raster.full_scale.is_none() => ("all above 0", Box::new(|pixel| values[pixel] > 0.0)),
        _ if values.iter().filter(|value| value.is_nan()).count() > values.len() / 50 => {
            ("all that is not transparent", Box::new(|pixel| !values[pixel].is_nan()))
        }
        _ => ("the lighter part", Box::new(move |pixel| values[pixel] > least.midpoint(most))),
    }
}

/// 1 for each pixel of land, and otherwise 0.
pub fn land(raster: &Raster) -> Vec<f32> {
    (0..raster.values.len()).map(land_rule(raster).1).map(f32::from).collect()
}

/// Each sizeable patch of one colour is a plate, numbered by falling size.
pub fn plates(grid: &Grid, frame: &Frame<'_>) -> Result<Vec<u32>> {
    let (raster, surface) = (frame.raster, grid.surface());
    let colours = grid.map(|cell| {
        let (at, _) = frame.footprint(surface, surface.to_map(grid.position(cell)), 0.0);
        let pixel = (at.y as usize).min(raster.size[1] - 1) * raster.size[0]
            + (at.x as usize).min(raster.size[0] - 1);
        raster.colours.as_ref().map_or(raster.values[pixel].to_bits(), |all| {
            let [red, green, blue] = all[pixel];
            u32::from_be_bytes([0, red, green, blue])
        })
    });
    // An outline is a large patch too, but has no inside.
    let inside = grid.map(|cell| {
        grid.neighbours(cell).all(|other| colours[other] == colours[cell]).then_some(colours[cell])
    });
    let patches = regions::connected(grid, &inside);
    let sizeable = |&patch: &usize| {
        inside[patches.first_cell[patch]].is_some()
            && patches.area[patch] >= SMALLEST_PLATE * surface.area()
    };
    let mut kept: Vec<usize> = (0..patches.area.len()).filter(sizeable).collect();
    if kept.is_empty() {
        return Err(Mistake::new(
            "the file has no patch of one colour",
            "paint each plate in one flat colour",
        )
        .into());
    }
    sort::by(&mut kept, |&patch| -patches.area[patch]);
    let mut number = vec![NONE; patches.area.len()];
    kept.iter().zip(0..).for_each(|(&patch, rank)| number[patch] = rank);
    let plate = |cell: usize| number[patches.piece[cell] as usize];
    Ok(distance::nearest(grid, |cell| plate(cell) != NONE)
        .source
        .iter()
        .map(|&source| plate(source as usize))
        .collect())
}
