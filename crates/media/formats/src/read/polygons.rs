//! Polygons, as a raster that holds each feature's number from 1, and 0 between them.

use hexterra_crs::System;
use hexterra_geo::Pixels;
use hexterra_grid::{Bounds, DVec2};
use hexterra_kernels::sort;
use hexterra_stage::Mistake;

use super::affine::Affine;
use super::claims::Claims;
use super::image::Image;
use super::source::Source;

/// Shapes that span this many degrees lie on a whole globe. Smaller ones get a flat map with sea all round.
const LEAST_ON_A_GLOBE: f64 = 30.0;
const GLOBE_PIXELS: [usize; 2] = [4096, 2048];
const MAP_SIDE: f64 = 1024.0;
const MARGIN: f64 = 0.1;
/// Of the pixels filled and the rows that sides cross, so that no file takes forever.
const MAX_WORK: usize = 1 << 28;

/// A feature's number, and the rings of one of its polygons.
pub type Shape = (f32, Vec<Vec<DVec2>>);

/// Reading them took `memory` bytes.
pub fn mask(shapes: Vec<Shape>, system: Option<System>, memory: u64) -> Result<Image, Mistake> {
    let points = || shapes.iter().flat_map(|shape| shape.1.iter().flatten().copied());
    let [least, most] =
        [DVec2::min, DVec2::max].map(|pick| points().reduce(pick).unwrap_or_default());
    let extent = most - least;
    if !(extent.is_finite() && extent.min_element() > 0.0) {
        return Err(Mistake::new(
            "it has no polygons",
            "draw the land as polygons, not as lines or points",
        ));
    }

    let is_globe = system.as_ref().is_some_and(System::is_geographic)
        && extent.max_element() >= LEAST_ON_A_GLOBE;
    let (bounds, size) = if is_globe {
        (Bounds { west: -180.0, south: -90.0, east: 180.0, north: 90.0 }, GLOBE_PIXELS)
    } else {
        let margin = MARGIN * extent.max_element();
        let [[west, south], [east, north]] = [least - margin, most + margin].map(Into::into);
        let pixels = (extent + 2.0 * margin) / (extent.max_element() + 2.0 * margin) * MAP_SIDE;
        (Bounds { west, south, east, north }, pixels.to_array().map(|side| side.round() as usize))
    };
    // Our own flat maps are the likeliest source of that system here.
    let claims = Claims {
        affine: Some(Affine::over(bounds, size)),
        system,
        is_ours: true,
        is_mask: true,
        ..Claims::default()
    };
    let decode = Box::new(move |_: &Source, _: &Claims| fill(&shapes, &bounds, size, is_globe));
    Ok(Image { size, claims, has_colours: false, memory, decode })
}

/// A pixel is inside if an odd number of sides lie west of its middle.
fn fill(
    shapes: &[Shape],
    bounds: &Bounds,
    [width, height]: [usize; 2],
    wraps: bool,
) -> Result<Pixels, Mistake> {
    let raster =
        Bounds { west: -0.5, east: width as f64 - 0.5, south: height as f64 - 0.5, north: -0.5 };
    let mut values = vec![0.0; width * height];
    let mut work = 0;
    let mut spend = |amount: usize| {
        work += amount;
        (work < MAX_WORK)
            .then_some(())
            .ok_or_else(|| Mistake::new("its shapes overlap too much", "merge or simplify them"))
    };
    let mut crossings = vec![Vec::new(); height];
    for (number, rings) in shapes {
        let mut crossed = Vec::new();
        for (from, to) in rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)))
        {
            let [from, to] = [from, to].map(|point| bounds.carry(*point, &raster));
            let rows =
                from.y.min(to.y).ceil() as usize..height.min(from.y.max(to.y).ceil() as usize);
            spend(8 * rows.len())?;
            for row in rows {
                crossed.extend(crossings[row].is_empty().then_some(row));
                crossings[row]
                    .push(from.x + (to.x - from.x) * (row as f64 - from.y) / (to.y - from.y));
            }
        }
        for row in crossed {
            let mut places = std::mem::take(&mut crossings[row]);
            sort::by(&mut places, |&x| x);
            for &[west, east] in places.as_chunks().0 {
                let limit = if wraps { 2.0 } else { 1.0 } * width as f64;
                let [west, east] =
                    [west, east].map(|x| x.ceil().clamp(width as f64 - limit, limit) as i64);
                spend((east - west) as usize)?;
                (west..east).for_each(|x| {
                    values[row * width + x.rem_euclid(width as i64) as usize] = *number
                });
            }
        }
    }
    Ok(Pixels { values, ..Pixels::default() })
}
