//! A user's DEM, picture or mesh.

use hexterra_grid::{Bounds, DVec2};
use hexterra_stage::{Deferred, choice, parameters};

use crate::Crs;

/// As its header gives it.
pub struct Raster {
    /// Width and height.
    pub size: [usize; 2],
    /// Where it lies, if the file says.
    pub georeference: Option<Georeference>,
    /// Whether its values only number some shapes, and are no heights.
    pub is_mask: bool,
    /// What the header left open and the reader assumed, for the user to hear.
    pub assumptions: Vec<String>,
    /// The rest.
    pub pixels: Deferred<Pixels>,
}

/// In rows from north to south.
#[derive(Clone, Debug, Default)]
pub struct Pixels {
    /// Metres, or else brightness. NaN where there is no data.
    pub values: Vec<f32>,
    /// The value of white, if they are brightness.
    pub white: Option<f32>,
    /// The heights of black and of white, if the file implies them.
    pub range: Option<[f64; 2]>,
    /// Red, green and blue, if the file has colours.
    pub colours: Option<Vec<[u8; 3]>>,
    /// The value by which the file marked missing data.
    pub nodata: Option<f64>,
    /// What the reader had to assume of them.
    pub assumptions: Vec<String>,
}

/// Where a raster lies.
#[derive(Clone, Debug)]
pub struct Georeference {
    /// Of the bounds.
    pub crs: Crs,
    /// The outer edges of the pixels.
    pub bounds: Bounds,
    /// The metres on the ground through its middle, from west to east and from south to north.
    pub extent: DVec2,
    /// Of its south and north edges, if it lies on a planet.
    pub latitudes: Option<[f64; 2]>,
    /// If its rows are parallels and its columns meridians.
    pub graticule: Option<Graticule>,
}

/// A rectangle of longitude and latitude.
#[derive(Clone, Copy, Debug)]
pub struct Graticule {
    /// In degrees.
    pub bounds: Bounds,
    /// Of the planet, in metres.
    pub radius: f64,
}

impl Georeference {
    /// For coordinates that are metres on the ground, and on no planet.
    pub fn plain(crs: Crs, bounds: Bounds) -> Self {
        Self { crs, bounds, extent: bounds.size(), latitudes: None, graticule: None }
    }
}

choice! {
    /// How a raw file stores a height.
    pub enum Sample { U16 = "u16", I16 = "i16", F32 = "f32", U16Be = "u16be", I16Be = "i16be", F32Be = "f32be", U8 = "u8" }
}

parameters! {
    /// What a file without a header cannot say. A stage that reads rasters has these parameters too.
    #[derive(Default)]
    pub struct RawLayout {
        /// Its width in pixels.
        columns: Option<u32>;
        /// How it stores a height.
        sample: Option<Sample>;
    }
}
