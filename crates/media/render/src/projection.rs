//! Pictures of a globe in other projections than longitude and latitude.

use std::f64::consts::{FRAC_PI_2, PI};

use hexterra_grid::{Bounds, DVec2};
use hexterra_kernels::bilinear;

use crate::colour::{Colour, PAPER};
use crate::{Canvas, View};

/// The polynomial of Equal Earth (Šavrič, Patterson and Jenny 2018), for powers 1, 3, 7 and 9.
const EQUAL_EARTH: [f64; 4] = [1.340_264, -0.081_106, 0.000_893, 0.003_796];
const ROOT_THREE_HALVES: f64 = 0.866_025_403_784_438_6;

/// A projection about a centre, given as longitude and latitude in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Keeps areas. Only the centre's longitude counts.
    EqualEarth(DVec2),
    /// Keeps angles, up to 85 degrees of latitude. Only the centre's longitude counts.
    Mercator(DVec2),
    /// The globe as seen from far away.
    Orthographic(DVec2),
}

impl Projection {
    /// Half the map's width and height, in the projection's own units.
    pub fn reach(self) -> DVec2 {
        match self {
            Self::EqualEarth(_) => {
                DVec2::new(PI / ROOT_THREE_HALVES / EQUAL_EARTH[0], equal_earth(PI / 3.0).0)
            }
            Self::Mercator(_) => DVec2::splat(PI),
            Self::Orthographic(_) => DVec2::ONE,
        }
    }

    /// The view of the whole globe that is fine enough to be projected into `view`'s pixels.
    pub fn source(self, view: &View) -> View {
        let share_of_equator = if let Self::Orthographic(_) = self { 1.0 / PI } else { 0.8 };
        let height =
            (view.size[0].max(view.size[1]) as f64 / share_of_equator / 2.0).ceil() as usize;
        View {
            size: [2 * height, height],
            bounds: Bounds { west: -180.0, south: -90.0, east: 180.0, north: 90.0 },
        }
    }

    /// Projects a picture of the whole globe.
    pub fn apply(self, whole: &Canvas, size: [usize; 2]) -> Canvas {
        let (pixels, [width, height]) = (DVec2::new(size[0] as f64, size[1] as f64), whole.size);
        let scale = (2.0 * self.reach() / pixels).max_element();
        let sample = |at: DVec2| {
            let Some(place) = self.inverse((at - pixels / 2.0) * DVec2::new(scale, -scale)) else {
                return PAPER;
            };
            let x = ((place.x / (2.0 * PI) + 0.5) * width as f64 - 0.5).rem_euclid(width as f64);
            let y = (0.5 - place.y / PI) * height as f64 - 0.5;
            bilinear::wrapping(whole.size, DVec2::new(x, y), |x, y| whole.pixel(x, y), Colour::lerp)
        };
        Canvas::paint(size, |x, y| {
            let corner = DVec2::new(x as f64, y as f64);
            sample(corner + 0.25).midpoint(sample(corner + 0.75))
        })
    }

    /// The inverse of [`Self::inverse`]. `None` for a place that the map does not show.
    pub fn forward(self, place: DVec2) -> Option<DVec2> {
        let (Self::EqualEarth(centre) | Self::Mercator(centre) | Self::Orthographic(centre)) = self;
        let longitude = (place.x - centre.x.to_radians() + PI).rem_euclid(2.0 * PI) - PI;
        let (sin, cos) = libm::sincos(place.y);
        match self {
            Self::EqualEarth(_) => {
                let angle = libm::asin(ROOT_THREE_HALVES * sin);
                let (y, slope) = equal_earth(angle);
                Some(DVec2::new(longitude * libm::cos(angle) / ROOT_THREE_HALVES / slope, y))
            }
            Self::Mercator(_) => {
                Some(DVec2::new(longitude, libm::atanh(sin))).filter(|at| at.y.abs() <= PI)
            }
            Self::Orthographic(_) => {
                let facing = DVec2::from_angle(-centre.y.to_radians())
                    .rotate(DVec2::new(cos * libm::cos(longitude), sin));
                (facing.x > 0.0).then(|| DVec2::new(cos * libm::sin(longitude), facing.y))
            }
        }
    }

    /// Longitude and latitude in radians, if `at` is on the map.
    pub fn inverse(self, at: DVec2) -> Option<DVec2> {
        let (place, centre) = match self {
            Self::EqualEarth(centre) => {
                let angle = (0..5).fold(at.y / EQUAL_EARTH[0], |angle, _| {
                    let (y, slope) = equal_earth(angle);
                    angle - (y - at.y) / slope
                });
                let longitude = ROOT_THREE_HALVES * at.x * equal_earth(angle).1 / libm::cos(angle);
                (DVec2::new(longitude, libm::asin(libm::sin(angle) / ROOT_THREE_HALVES)), centre)
            }
            Self::Mercator(centre) => {
                (DVec2::new(at.x, 2.0 * libm::atan(libm::exp(at.y)) - FRAC_PI_2), centre)
            }
            Self::Orthographic(centre) => {
                let tilted = DVec2::from_angle(centre.y.to_radians())
                    .rotate(DVec2::new((1.0 - at.length_squared()).sqrt(), at.y));
                (DVec2::new(libm::atan2(at.x, tilted.x), libm::asin(tilted.y)), centre)
            }
        };
        let on_map = place.is_finite() && place.x.abs() <= PI && at.abs().cmple(self.reach()).all();
        on_map.then(|| place + DVec2::X * centre.x.to_radians())
    }
}

/// The northing at a parametric latitude, and its derivative.
fn equal_earth(angle: f64) -> (f64, f64) {
    let ([a, b, c, d], square) = (EQUAL_EARTH, angle * angle);
    let sixth = square * square * square;
    (
        angle * (a + b * square + sixth * (c + d * square)),
        a + 3.0 * b * square + sixth * (7.0 * c + 9.0 * d * square),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_places_come_back() {
        // The first is what PROJ gives for 100 E, 40 N on a unit sphere.
        for (projection, at, place) in [
            (Projection::EqualEarth(DVec2::ZERO), [1.33272, 0.77462], [100.0, 40.0]),
            (Projection::Mercator(DVec2::X * 10.0), [FRAC_PI_2, 0.881_373_6], [100.0, 45.0]),
            (Projection::Orthographic(DVec2::new(20.0, 30.0)), [0.0, 0.5], [20.0, 60.0]),
        ] {
            let found = projection.inverse(DVec2::from_array(at)).unwrap() * (180.0 / PI);
            assert!(found.distance(DVec2::from_array(place)) < 1e-3, "{projection:?}: {found}");
            let back = projection.forward(found * (PI / 180.0)).unwrap();
            assert!(back.distance(DVec2::from_array(at)) < 1e-6, "{projection:?}: {back}");
        }
        assert_eq!(Projection::Orthographic(DVec2::ZERO).inverse(DVec2::splat(0.8)), None);
    }
}
