//! Lines, polygons and meshes from layers. They follow the hexes' own sides, so neighbours share
//! their vertices exactly, and on a globe they are cut at 180 degrees and closed at the poles.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod cut;
mod mesh;
mod outline;
mod themes;

use hexterra_grid::DVec2;
pub use mesh::Mesh;
pub use themes::{Theme, features};

/// A shell, and then its holes.
pub type Polygon = Vec<Vec<DVec2>>;

/// In map coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// At least two points.
    Line(Vec<DVec2>),
    /// Shells run anticlockwise and holes clockwise. A ring ends where it starts.
    Polygons(Vec<Polygon>),
}

/// One attribute of one feature.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "by type; `None` is null")]
pub enum Attribute {
    Whole(Option<u32>),
    Real(f32),
    Word(Option<&'static str>),
}

/// A shape and its attributes, in the order of the collection's columns.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see the types")]
pub struct Feature {
    pub geometry: Geometry,
    pub attributes: Vec<Attribute>,
}

/// Features of one kind, made as they are read.
pub struct Collection<'a> {
    /// What they are.
    pub name: &'static str,
    /// Whether they are polygons, or else lines.
    pub polygons: bool,
    /// Each attribute's name, with an example of its type.
    pub columns: Vec<(String, Attribute)>,
    /// In order of their ids.
    pub features: Box<dyn Iterator<Item = Feature> + 'a>,
}

impl Geometry {
    /// Moves every point.
    pub fn transform(&mut self, change: impl Fn(DVec2) -> DVec2) {
        match self {
            Self::Line(line) => line.iter_mut().for_each(|point| *point = change(*point)),
            Self::Polygons(parts) => {
                parts.iter_mut().flatten().flatten().for_each(|point| *point = change(*point))
            }
        }
    }
}
