//! Where a raster passes through zero, by marching squares.

use std::collections::BTreeMap;

use hexterra_grid::DVec2;

/// Runs with the values above zero on its right, in pixel coordinates that count down from the top.
pub struct Contour {
    /// The last is the first, unless it leaves the raster.
    pub points: Vec<DVec2>,
    /// A pixel above zero that it passes.
    pub inside: usize,
}

/// Two pixels that lie side by side: the one above zero, and the other.
type Crossing = (usize, usize);

/// Pixels above zero that touch only at a corner are apart.
pub fn contours([width, height]: [usize; 2], value: impl Fn(usize) -> f32) -> Vec<Contour> {
    let mut onward: BTreeMap<Crossing, Crossing> = BTreeMap::new();
    for first in (0..height - 1).flat_map(|y| y * width..(y + 1) * width - 1) {
        let clockwise = [first, first + 1, first + width + 1, first + width];
        let inside = clockwise.map(|pixel| value(pixel) > 0.0);
        for side in (0..4).filter(|&side| inside[side] && !inside[(side + 1) % 4]) {
            let run = (0..4).take_while(|back| inside[(side + 4 - back) % 4]).count();
            let [within, before] =
                [side + 5 - run, side + 4 - run].map(|corner| clockwise[corner % 4]);
            onward.insert((clockwise[side], clockwise[(side + 1) % 4]), (within, before));
        }
    }
    let centre = |pixel: usize| DVec2::new((pixel % width) as f64, (pixel / width) as f64) + 0.5;
    let point = |(inside, outside): Crossing| {
        let share = value(inside) / (value(inside) - value(outside));
        // Short of the centres, so that no ring touches another.
        centre(inside).lerp(centre(outside), f64::from(share).clamp(0.01, 0.99))
    };
    let mut reached = onward.clone();
    onward.values().for_each(|crossing| _ = reached.remove(crossing));
    let starts = Vec::from_iter(reached.into_keys().chain(onward.keys().copied()));
    let follow = |start: Crossing| {
        let crossings = std::iter::successors(Some(start), |crossing| onward.remove(crossing));
        let points = Vec::from_iter(crossings.map(point));
        (points.len() > 1).then_some(Contour { points, inside: start.0 })
    };
    starts.into_iter().filter_map(follow).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use hexterra_outlines::cut::area;

    #[test]
    fn a_ring_has_two_circles_that_run_opposite_ways() {
        let ring = |pixel: usize| {
            let place = DVec2::new((pixel % 80) as f64, (pixel / 80) as f64);
            10.0 - (place.distance(DVec2::splat(40.0)) as f32 - 20.0).abs()
        };
        let areas = Vec::from_iter(contours([80, 80], ring).iter().map(|one| area(&one.points)));
        let radii =
            Vec::from_iter(areas.iter().map(|area| (area.abs() / std::f64::consts::PI).sqrt()));
        assert!((radii[0] - 30.0).abs() < 0.05 && (radii[1] - 10.0).abs() < 0.05, "{radii:?}");
        assert!(areas.len() == 2 && areas[0] > 0.0 && areas[1] < 0.0);
    }
}
