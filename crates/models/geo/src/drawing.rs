//! Lines and points that a user drew in a GIS.

use std::sync::Arc;

use hexterra_grid::DVec2;

use crate::Crs;

/// Brings points into a coordinate system, if that can be done.
pub type Projector = Box<dyn Fn(&Crs, &[DVec2]) -> Option<Vec<DVec2>> + Send + Sync>;

/// All the shapes of one file.
pub struct Drawing {
    /// In order.
    pub marks: Vec<Mark>,
    /// From the file's coordinates, unless it gives no sign of what they are.
    pub project: Option<Projector>,
}

/// One part of a feature.
pub struct Mark {
    /// The index of that.
    pub feature: usize,
    /// Of a line, or one alone.
    pub points: Vec<DVec2>,
    /// Whether it is a polygon. Then it has no points.
    pub is_area: bool,
    /// Those of the feature that have a value, with their names in lower case.
    pub fields: Arc<[(String, String)]>,
}
