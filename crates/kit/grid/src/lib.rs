//! Cells, neighbours, areas, positions and point-to-cell lookup, on a globe or a flat map.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A layer is one flat array indexed by cell id. Ids run row by row, so that away from a rim the
//! six neighbours lie at fixed offsets; see [`Span`].

mod crew;
mod faces;
mod flat;
mod globe;
mod grid;
mod interpolate;
mod locate;
mod lookup;
pub mod parallel;
mod simd;
mod sparse;
mod spec;
mod stencil;
mod surface;
mod tables;
mod triangle;

pub use glam::{DMat3, DQuat, DVec2, DVec3, Vec3};
pub use grid::Grid;
pub use interpolate::{Slopes, Smooth};
pub use simd::{ROUNDER_F32, ROUNDER_F64, greater, lesser, range, simd_level, widest};
pub use sparse::{indices_where, stretches};
pub use spec::{GridSpec, MAX_CELLS, Rotation};
pub use stencil::{Cluster, Span};
pub use surface::{Bounds, Surface};
pub use triangle::Triangle;

/// The distance between rows of hexes whose centres are one unit apart, and the area of one.
pub const ROW_PITCH: f64 = 0.866_025_403_784_438_6;

/// Stands for "no cell" or "no label" in a layer of ids.
pub const NONE: u32 = u32::MAX;
