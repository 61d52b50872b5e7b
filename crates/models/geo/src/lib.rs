//! Where a grid or a raster lies, in coordinate systems that GIS tools know.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod crs;
mod drawing;
mod placement;
mod raster;

use hexterra_stage::{Look, layers};

pub use crs::{Crs, EARTH_RADIUS, GeoKeys};
pub use drawing::{Drawing, Mark, Projector};
pub use placement::Placement;
pub use raster::{Georeference, Graticule, Pixels, Raster, RawLayout, Sample};

layers! {
    /// Where an imported map or a region lies. Exports are placed by it.
    PLACEMENT: Placement = "placement", "", Look::Plain;
    /// A hex's place on the planet's lattice of sheets, as 1000 x its column + its row. Both start again at 1000.
    LATTICE_NUMBER: Vec<u32> = "lattice_number", "", Look::Plain;
}
