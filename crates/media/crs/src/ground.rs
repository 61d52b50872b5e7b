//! Measures a projected map on the ground, with `proj4rs`.

use hexterra_grid::{Bounds, DVec2, DVec3};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

/// A system this near to true scale is made to be measured on, as UTM is, and is taken at its word.
const TRUE_ENOUGH: f64 = 0.01;
/// The length of the yardstick, in metres on the map.
const YARDSTICK: f64 = 100.0;
/// A shift of datum moves a map without changing its size, and may need files of its own.
const SHIFTS: [&str; 5] = ["+datum", "+towgs84", "+nadgrids", "+geoidgrids", "+pm"];

pub struct Projection {
    map: Proj,
    ellipsoid: Proj,
}

impl Projection {
    /// From a PROJ string. `None` if the library lacks the method.
    pub fn new(definition: &str) -> Option<Self> {
        let key = |term: &str| term.split('=').next().unwrap_or_default().to_owned();
        let mut terms: Vec<_> =
            definition.split_whitespace().filter(|term| !SHIFTS.contains(&&*key(term))).collect();
        if !terms.iter().any(|term| ["+ellps", "+a", "+R"].contains(&&*key(term))) {
            terms.push("+ellps=WGS84");
        }
        let map = Proj::from_proj_string(&terms.join(" ")).ok()?;
        let (major, minor) = map.ellipse_parameters();
        let ellipsoid = Proj::from_proj_string(&format!("+proj=longlat +a={major} +b={minor}"));
        Some(Self { map, ellipsoid: ellipsoid.ok()? })
    }

    /// The metres on the ground in one metre of the map, east and north, at `place` in those.
    pub fn scale(&self, place: DVec2) -> Option<DVec2> {
        let along = |way: DVec2| {
            let half = way * YARDSTICK / 2.0;
            Some(self.point(place - half)?.distance(self.point(place + half)?) / YARDSTICK)
        };
        let scale = steady(DVec2::new(along(DVec2::X)?, along(DVec2::Y)?));
        let is_true = (scale - 1.0).abs().max_element() < TRUE_ENOUGH;
        (scale.min_element() > 0.0).then_some(if is_true { DVec2::ONE } else { scale })
    }

    /// Of the middles of the south and north edges of `bounds`, which are in metres.
    pub fn latitudes(&self, bounds: &Bounds) -> Option<[f64; 2]> {
        let latitude = |y| Some(self.degrees(DVec2::new(bounds.west.midpoint(bounds.east), y))?.y);
        let middle = latitude(bounds.south.midpoint(bounds.north))?;
        Some([bounds.south, bounds.north].map(|y| latitude(y).unwrap_or(middle)))
    }

    /// The longitude and latitude in degrees of `place`, which is in metres.
    pub fn unproject(&self, place: DVec2) -> Option<DVec2> {
        Some(self.radians(place)?.map(f64::to_degrees))
    }

    /// The inverse of [`Self::unproject`].
    pub fn project(&self, degrees: DVec2) -> Option<DVec2> {
        let [lon, lat] = degrees.to_array().map(f64::to_radians);
        let place = DVec2::from(transform_xy(&self.ellipsoid, &self.map, lon, lat).ok()?);
        place.is_finite().then_some(place * self.map.to_meter())
    }

    fn degrees(&self, place: DVec2) -> Option<DVec2> {
        self.unproject(place).map(steady)
    }

    fn radians(&self, place: DVec2) -> Option<DVec2> {
        let [x, y] = (place / self.map.to_meter()).to_array();
        let angles = DVec2::from(transform_xy(&self.map, &self.ellipsoid, x, y).ok()?);
        angles.is_finite().then_some(angles)
    }

    /// From the planet's centre.
    fn point(&self, place: DVec2) -> Option<DVec3> {
        let [lon, lat] = self.radians(place)?.to_array().map(DVec2::from_angle);
        let (major, minor) = self.map.ellipse_parameters();
        let normal = DVec2::new(major * lat.x, minor * lat.y).length();
        Some((lon * major * major * lat.x).extend(minor * minor * lat.y) / normal)
    }
}

/// The library's last digits differ between platforms, and must not reach a grid.
fn steady(numbers: DVec2) -> DVec2 {
    (numbers * 1e5).round() / 1e5
}
