//! The layers that stages hand to one another. A stage may declare further ones of its own.

use hexterra_kernels::rank::Target;

use crate::{Climate, Look, PlateTable, Port, Sites};

macro_rules! layers {
    ($(#[doc = $doc:literal] $constant:ident: $type:ty = $name:literal, $unit:literal, $look:ident;)*) => {$(
        #[doc = $doc]
        pub const $constant: Port<$type> = Port::new($name, $unit, Look::$look, $doc.trim_ascii());
    )*
        /// All of them.
        pub const ALL: &[crate::LayerInfo] = &[$($constant.info),*];
    };
}

layers! {
    /// How much of a cell the user drew as land. Above 0.5, every rescale keeps it land.
    LAND_MASK: Vec<f32> = "land_mask", "", Amount;
    /// The user's plates, numbered from 0 by falling size.
    PAINTED_PLATES: Vec<u32> = "painted_plates", "", Ids;
    /// 1 where an imported file has no data, and the heights only continue those beside it.
    NODATA: Vec<u32> = "nodata", "", Rank;
    /// The land beyond a region that drains into a cell of it.
    INFLOW_AREA: Vec<f32> = "inflow_area", "km2", Flow;
    /// The water that enters a region at a cell.
    INFLOW: Vec<f32> = "inflow", "m3/s", Flow;
    /// Evenly scattered points, from which plates grow.
    SITES: Sites = "sites", "", Sites;
    /// The plate that a cell belongs to, numbered from 0 by falling size.
    PLATE: Vec<u32> = "plate", "", Plates;
    /// Each plate's motion and buoyancy.
    PLATE_TABLE: PlateTable = "plate_table", "", Motions;
    /// From 0, old ocean floor, to 1, the heart of a continent. Above 0.5 the crust is continental.
    CRUST: Vec<f32> = "crust", "", Amount;
    /// The height that tectonics alone would give.
    UPLIFT: Vec<f32> = "uplift", "m", Relief;
    /// Distance to the nearest closing boundary.
    FAULT_DISTANCE: Vec<f32> = "fault_distance", "km", Amount;
    /// From 0, level sediments, to 1, a young range.
    RUGGEDNESS: Vec<f32> = "ruggedness", "", Amount;
    /// Height above sea level. Every cell above 0 is land, and every other is sea.
    ELEVATION: Vec<f32> = "elevation", "m", Relief;
    /// The land share, peak and curve that every later rescale restores.
    TARGET: Target = "target", "", Curve;
    /// Depth of the water that an erosion model leaves on the ground.
    WATER: Vec<f32> = "water", "m", Amount;
    /// The yearly mean at the ground.
    TEMPERATURE: Vec<f32> = "temperature", "C", Temperature;
    /// Rain and snow in a year.
    PRECIPITATION: Vec<f32> = "precipitation", "mm", Amount;
    /// What would evaporate in a year if the ground stayed wet.
    EVAPORATION: Vec<f32> = "evaporation", "mm", Amount;
    /// Each month's temperature at sea level, precipitation and wind, on a coarse grid.
    CLIMATE: Climate = "climate", "", Winds;
    /// The parent's `climate` over a region, for the region's own `climate` step to refine.
    PARENT_CLIMATE: Climate = "parent_climate", "", Winds;
    /// The neighbour that takes most of a cell's water. There is none where water stops.
    RECEIVER: Vec<u32> = "receiver", "", Direction;
    /// The land that drains through a cell, itself included.
    DRAINAGE_AREA: Vec<f32> = "drainage_area", "km2", Flow;
    /// The mean flow of water through a cell.
    DISCHARGE: Vec<f32> = "discharge", "m3/s", Flow;
    /// Depth of standing water above `elevation`.
    LAKE_DEPTH: Vec<f32> = "lake_depth", "m", Amount;
}
