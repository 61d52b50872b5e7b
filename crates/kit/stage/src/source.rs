//! A user's file, as a stage sees it: already read, hashed and decoded.

use std::fmt;
use std::sync::Arc;

use hexterra_grid::{Bounds, GridSpec};

use crate::{Crs, Kind, LayerInfo, Placement, Settable, Setting, Value};

/// What a file holds.
pub enum Source {
    /// A DEM, a picture, or a mesh seen from above.
    Raster(Raster),
    /// A hypsometric curve.
    Curve(HeightCurve),
    /// A `.hexworld`.
    World(SavedWorld),
}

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

/// As [`hexterra_kernels::rank::Target`]'s curves. A file may leave out the depths.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "see `Target`")]
pub struct HeightCurve {
    pub heights: Vec<(f64, f64)>,
    pub depths: Option<Vec<(f64, f64)>>,
}

/// The final layers of a world, with all that is needed to use them.
#[derive(Clone, Debug)]
pub struct SavedWorld {
    /// Of every layer.
    pub grid: GridSpec,
    /// Where the grid lies.
    pub placement: Placement,
    /// The seed that it grew from.
    pub seed: u64,
    /// The pipeline that made it, as a record.
    pub pipeline: String,
    /// At least one.
    pub layers: Vec<(LayerInfo, Value)>,
}

/// The value of a parameter that names a file. It is known by its content, not by its path.
#[derive(Clone)]
pub struct File {
    /// Of the file's bytes.
    pub hash: blake3::Hash,
    /// What they decode to.
    pub source: Arc<Source>,
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "blake3:{}", self.hash)
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Settable for File {
    const KIND: Kind = Kind::File(&[]);
    fn from_setting(setting: Option<&Setting>) -> Option<Self> {
        if let Setting::File(file) = setting? { Some(file.clone()) } else { None }
    }
}

/// The value of a parameter that is one of some words, or else names a file.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see the type")]
pub enum WordOrFile<T> {
    Word(T),
    File(File),
}

impl<T: Settable> Settable for WordOrFile<T> {
    const KIND: Kind =
        if let Kind::Choice(words) = T::KIND { Kind::File(words) } else { File::KIND };
    fn from_setting(setting: Option<&Setting>) -> Option<Self> {
        T::from_setting(setting)
            .map(Self::Word)
            .or_else(|| File::from_setting(setting).map(Self::File))
    }
}
