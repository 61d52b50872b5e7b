//! Coordinate systems.

use hexterra_grid::DVec2;

/// In metres.
pub const EARTH_RADIUS: f64 = 6_371_000.0;

const DOUBLES_TAG: u16 = 34736;

/// What map coordinates mean.
#[derive(Clone, Debug, PartialEq)]
pub enum Crs {
    /// EPSG:4326.
    Degrees,
    /// Degrees on a sphere of this radius in metres.
    Sphere(f64),
    /// EPSG:4087, in metres.
    Metres,
    /// Azimuthal equidistant, in metres.
    Azimuthal {
        /// Longitude and latitude in degrees.
        centre: DVec2,
        /// Of the sphere, in metres.
        radius: f64,
    },
    /// An imported file's own, kept as it came. With no keys, it is unknown.
    Imported(GeoKeys),
}

/// The three tags in which a GeoTIFF gives its coordinate system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// Each is an id, the tag that holds its value, a count, and the value or its index.
    pub keys: Vec<[u16; 4]>,
    /// The values of tag 34736.
    pub doubles: Vec<f64>,
    /// The value of tag 34737.
    pub text: String,
}

impl GeoKeys {
    /// The value of a key that holds a code.
    pub fn code(&self, id: u16) -> Option<u16> {
        self.keys.iter().find(|key| key[0] == id && key[1] == 0).map(|key| key[3])
    }

    /// The value of a key that holds a real number.
    pub fn double(&self, id: u16) -> Option<f64> {
        let key = self.keys.iter().find(|key| key[0] == id && key[1] == DOUBLES_TAG)?;
        self.doubles.get(usize::from(key[3])).copied().filter(|number| number.is_finite())
    }
}
