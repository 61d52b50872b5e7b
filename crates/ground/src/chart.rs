//! Flat coordinates for a part of a world.

use glam::{DVec2, DVec3};
use hexterra_grid::{Surface, widest};

/// A world's own map, or metres east and north of one place. On a globe those are azimuthal
/// equidistant, which has no trouble at the poles or at 180 degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chart {
    surface: Surface,
    /// In the world's map coordinates.
    centre: Option<DVec2>,
    /// On a globe: up, east and north at the centre.
    axes: [DVec3; 3],
}

impl Chart {
    /// The world's own map.
    pub fn of(surface: &Surface) -> Self {
        Self { surface: *surface, centre: None, axes: [DVec3::ZERO; 3] }
    }

    /// `centre` is in the world's map coordinates.
    pub fn about(surface: &Surface, mut centre: DVec2) -> Self {
        if let Surface::Sphere { .. } = surface {
            centre.x = (centre.x + 180.0).rem_euclid(360.0) - 180.0;
        }
        // From longitude and latitude, since at a pole the compass alone says nothing.
        let axes = [centre, DVec2::new(centre.x + 90.0, 0.0), centre + DVec2::Y * 90.0]
            .map(|map| surface.up(surface.point_at(map)));
        Self { surface: *surface, centre: Some(centre), axes }
    }

    /// That of the world.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// In the world's map coordinates, unless it is that map.
    pub fn centre(&self) -> Option<DVec2> {
        self.centre
    }

    /// The metres in one unit of each coordinate, at northing `y`.
    pub fn scale(&self, y: f64) -> DVec2 {
        if self.centre.is_some() { DVec2::ONE } else { self.surface.map_scale(y) }
    }

    /// The point of the surface at `place`.
    #[inline]
    pub fn point(&self, place: DVec2) -> DVec3 {
        let (Surface::Sphere { radius, .. }, Some(_)) = (self.surface, self.centre) else {
            return self.surface.point_at(self.centre.unwrap_or_default() + place);
        };
        self.on_globe(radius, place)
    }

    /// The same for the `place` of each of `items`, on vectors.
    pub fn points<T: Copy>(&self, items: &[T], place: impl Fn(T) -> DVec2) -> Vec<DVec3> {
        let mut points = vec![DVec3::ZERO; items.len()];
        let row = points.iter_mut().zip(items.iter().map(move |&item| place(item)));
        let chart = *self;
        match (self.surface, self.centre) {
            (Surface::Sphere { radius, .. }, Some(_)) => widest(
                #[inline(always)]
                || {
                    for (out, place) in row {
                        *out = chart.on_globe(radius, place);
                    }
                },
            ),
            _ => row.for_each(|(out, place)| *out = self.point(place)),
        }
        points
    }

    #[inline(always)]
    fn on_globe(&self, radius: f64, place: DVec2) -> DVec3 {
        let [up, east, north] = self.axes;
        // Series in the arc's square need no root, and are right to a millimetre up to two radians.
        let square = place.length_squared() / (radius * radius);
        let [mut cosine, mut sine_over_arc] = [1.0; 2];
        for term in [18.0, 16.0, 14.0, 12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
            cosine = 1.0 - cosine * square * (1.0 / (term * (term - 1.0)));
            sine_over_arc = 1.0 - sine_over_arc * square * (1.0 / (term * (term + 1.0)));
        }
        up * (radius * cosine) + (east * place.x + north * place.y) * sine_over_arc
    }

    /// The inverse of [`Self::point`]. Where the map wraps, it is the place nearest to the easting `near`.
    pub fn place(&self, point: DVec3, near: f64) -> DVec2 {
        let (Surface::Sphere { radius, .. }, Some(_)) = (self.surface, self.centre) else {
            let place = self.surface.to_map(point) - self.centre.unwrap_or_default();
            let turn = self.surface.bounds().size().x;
            let turns = if self.surface.wraps() { ((place.x - near) / turn).round() } else { 0.0 };
            return place - DVec2::X * turn * turns;
        };
        let [up, east, north] = self.axes.map(|axis| axis.dot(point));
        let aside = DVec2::new(east, north);
        aside.normalize_or(DVec2::X) * radius * libm::atan2(aside.length(), up)
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn a_place_is_as_far_from_the_centre_as_its_point() {
        let surface = GridSpec::globe(6e6, 1e6).surface();
        for centre in [DVec2::new(180.0, 10.0), DVec2::new(30.0, 90.0)] {
            let chart = Chart::about(&surface, centre);
            for place in [DVec2::new(3.0, -4.0), DVec2::new(-7e6, 8e6)] {
                let point = chart.point(place);
                let distance = surface.distance(point, surface.point_at(centre));
                assert!((distance - place.length()).abs() < 1e-3);
                assert!(chart.place(point, 0.0).distance(place) < 1e-3);
            }
        }
    }
}
