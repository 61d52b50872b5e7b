//! Where a grid lies in a coordinate system that GIS tools know.

use hexterra_grid::{Bounds, DVec2, Surface};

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
}

/// Stretches a grid's whole map over a rectangle of some coordinate system.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Of the bounds.
    pub crs: Crs,
    /// Where the map's edges lie.
    pub bounds: Bounds,
    /// The size of the raster that the map came from.
    pub pixels: Option<[usize; 2]>,
    /// That raster's nodata value.
    pub nodata: Option<f64>,
    /// For each of its pixels, whether it had no data. Empty if all had.
    pub voids: Vec<bool>,
}

impl Placement {
    /// A map that came from no raster.
    pub fn new(crs: Crs, bounds: Bounds) -> Self {
        Self { crs, bounds, pixels: None, nodata: None, voids: Vec::new() }
    }

    /// Where a grid lies unless a stage says otherwise.
    pub fn usual(surface: &Surface) -> Self {
        let crs = if let Surface::Sphere { radius, .. } = surface {
            Crs::Sphere(*radius)
        } else {
            Crs::Metres
        };
        Self::new(crs, surface.bounds())
    }

    /// The same as it is claimed to GIS tools, which refuse to reproject between planets.
    pub fn on_earth(&self) -> Self {
        const EARTH_RADIUS: f64 = 6_371_000.0;
        match self.crs {
            Crs::Sphere(_) => Self { crs: Crs::Degrees, ..self.clone() },
            Crs::Azimuthal { centre, radius } => {
                let bounds = self.bounds.map(|corner| corner * (EARTH_RADIUS / radius));
                Self::new(Crs::Azimuthal { centre, radius: EARTH_RADIUS }, bounds)
            }
            _ => self.clone(),
        }
    }

    /// From the map coordinates of `surface` to this system's.
    pub fn place(&self, surface: &Surface, map: DVec2) -> DVec2 {
        surface.bounds().carry(map, &self.bounds)
    }

    /// Whether the raster had no data at these map coordinates of `surface`.
    pub fn is_void(&self, surface: &Surface, map: DVec2) -> bool {
        let Some([width, height]) = self.pixels.filter(|_| !self.voids.is_empty()) else {
            return false;
        };
        let raster = Bounds { west: 0.0, east: width as f64, south: height as f64, north: 0.0 };
        let pixel = surface.bounds().carry(map, &raster);
        self.voids[(pixel.y as usize).min(height - 1) * width + (pixel.x as usize).min(width - 1)]
    }
}
