//! Where a grid lies in a coordinate system that GIS tools know.

use hexterra_grid::{Bounds, DVec2, DVec3, Surface};
use hexterra_stage::{Mistake, Packed, Points, Record};
use serde::{Deserialize, Serialize};

use crate::{Crs, EARTH_RADIUS, GeoKeys};

/// Stretches a grid's whole map over a rectangle of some coordinate system.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Of the bounds.
    pub crs: Crs,
    /// Where the map's edges lie.
    pub bounds: Bounds,
    /// On a flat map that lies on a planet: those of its south and north edges, in degrees.
    pub latitudes: Option<[f64; 2]>,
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
        Self { crs, bounds, latitudes: None, pixels: None, nodata: None, voids: Vec::new() }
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
        match self.crs {
            Crs::Sphere(_) => Self { crs: Crs::Degrees, ..self.clone() },
            Crs::Azimuthal { centre, radius } => {
                let bounds = self.bounds.map(|corner| corner * (EARTH_RADIUS / radius));
                Self::new(Crs::Azimuthal { centre, radius: EARTH_RADIUS }, bounds)
            }
            _ => self.clone(),
        }
    }

    /// The whole map, in the coordinates in which a user names a part of it: an imported map's own,
    /// and a region's true metres.
    pub fn asked_bounds(&self, surface: &Surface) -> Bounds {
        if let Crs::Azimuthal { .. } = self.crs { surface.bounds() } else { self.bounds }
    }

    /// The one place that a user has given, in those coordinates.
    pub fn point_given(&self, surface: &Surface, given: &Points) -> Result<DVec3, Mistake> {
        let mut bounds = self.asked_bounds(surface);
        let Bounds { west, south, east, north } = bounds;
        let remedy = format!("give one place, from [{west}, {south}] to [{east}, {north}]");
        let &[place] = &given.0[..] else {
            return Err(Mistake::new("these are several places", remedy));
        };
        let map = bounds.carry(place, &surface.bounds());
        if surface.wraps() {
            bounds.east += east - west;
        }
        match bounds.holds(place) {
            true => Ok(surface.point_at(map)),
            false => {
                Err(Mistake::new(format!("[{}, {}] is off the map", place.x, place.y), remedy))
            }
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

/// A [`Placement`] as saved worlds state it. Its block has a byte for each of the voids.
#[derive(Serialize, Deserialize)]
struct SavedPlacement {
    crs: SavedCrs,
    bounds: [f64; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    latitudes: Option<[f64; 2]>,
    pixels: Option<[u32; 2]>,
    /// As text, since it may be NaN.
    nodata: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum SavedCrs {
    Epsg4326,
    Epsg4087,
    Sphere { radius_m: f64 },
    Azimuthal { lon: f64, lat: f64, radius_m: f64 },
    Geokeys { keys: Vec<[u16; 4]>, doubles: Vec<f64>, text: String },
}

impl Record for Placement {
    const KIND: &str = "placement";

    fn pack(&self) -> Packed {
        let crs = match self.crs.clone() {
            Crs::Degrees => SavedCrs::Epsg4326,
            Crs::Metres => SavedCrs::Epsg4087,
            Crs::Sphere(radius_m) => SavedCrs::Sphere { radius_m },
            Crs::Azimuthal { centre, radius } => {
                SavedCrs::Azimuthal { lon: centre.x, lat: centre.y, radius_m: radius }
            }
            Crs::Imported(GeoKeys { keys, doubles, text }) => {
                SavedCrs::Geokeys { keys, doubles, text }
            }
        };
        let Bounds { west, south, east, north } = self.bounds;
        let saved = SavedPlacement {
            crs,
            bounds: [west, south, east, north],
            latitudes: self.latitudes,
            pixels: self.pixels.map(|size| size.map(|side| side as u32)),
            nodata: self.nodata.map(|value| format!("{value:?}")),
        };
        Packed::new(Self::KIND, &saved, self.voids.iter().map(|&void| void.into()).collect())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let saved: SavedPlacement = packed.fields()?;
        let block = &packed.block;
        let crs = match saved.crs {
            SavedCrs::Epsg4326 => Crs::Degrees,
            SavedCrs::Epsg4087 => Crs::Metres,
            SavedCrs::Sphere { radius_m } => Crs::Sphere(radius_m),
            SavedCrs::Azimuthal { lon, lat, radius_m } => {
                Crs::Azimuthal { centre: DVec2::new(lon, lat), radius: radius_m }
            }
            SavedCrs::Geokeys { keys, doubles, text } => {
                Crs::Imported(GeoKeys { keys, doubles, text })
            }
        };
        let [west, south, east, north] = saved.bounds;
        let pixels = saved.pixels.map(|size| size.map(|side| side.max(1) as usize));
        let voids_fit = block.is_empty()
            || pixels.is_some_and(|[width, height]| width.checked_mul(height) == Some(block.len()));
        (west < east && south < north && voids_fit).then_some(Self {
            crs,
            bounds: Bounds { west, south, east, north },
            latitudes: saved.latitudes,
            pixels,
            nodata: saved.nodata.map(|text| text.parse()).transpose().ok()?,
            voids: block.iter().map(|&void| void != 0).collect(),
        })
    }
}
