//! A user's DEM, picture or mesh, once it is decoded.

use hexterra_grid::Bounds;
use hexterra_stage::{choice, parameters};

use crate::Crs;

/// Pixels in rows from north to south.
#[derive(Clone, Debug, Default)]
pub struct Raster {
    /// Width and height.
    pub size: [usize; 2],
    /// Metres, or brightness. NaN where there is no data.
    pub values: Vec<f32>,
    /// The value of white, if the file does not say what its heights are.
    pub full_scale: Option<f32>,
    /// Red, green and blue, if the file has colours.
    pub colours: Option<Vec<[u8; 3]>>,
    /// Where it lies, if the file says.
    pub georeference: Option<Georeference>,
    /// The value by which the file marked missing data.
    pub nodata: Option<f64>,
    /// What the file left open and the reader assumed, for the user to hear.
    pub assumptions: Vec<String>,
}

impl Raster {
    /// Whether any pixel has no data.
    pub fn has_voids(&self) -> bool {
        self.values.iter().any(|value| value.is_nan())
    }
}

/// Where a raster lies.
#[derive(Clone, Debug)]
pub struct Georeference {
    /// Of the bounds.
    pub crs: Crs,
    /// The outer edges of the pixels.
    pub bounds: Bounds,
    /// The length of the system's unit. `None` if that is a degree.
    pub metres_per_unit: Option<f64>,
}

choice! {
    /// How a raw file stores a height.
    pub enum Sample { U16 = "u16", I16 = "i16", F32 = "f32", U16Be = "u16be", I16Be = "i16be", F32Be = "f32be" }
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
