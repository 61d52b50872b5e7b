//! What is to be written.

use std::ops::Range;

use hexterra_geo::Crs;
use hexterra_grid::Bounds;

/// Gives any run of rows, from north to south. A large image is never whole in memory.
pub type Rows<'a, T> = &'a dyn Fn(Range<usize>) -> Vec<T>;

/// The pixels of one band.
#[derive(Clone, Copy)]
pub enum Band<'a> {
    /// Stored as float32. Overviews average.
    Reals(Rows<'a, f32>),
    /// Stored as uint32, with [`hexterra_grid::NONE`] as nodata. Overviews pick.
    Labels(Rows<'a, u32>),
}

/// All that a GeoTIFF says beside its pixels.
#[derive(Clone, Debug)]
pub struct Header<'a> {
    /// Width and height in pixels.
    pub size: [usize; 2],
    /// The outer edges of the pixels.
    pub bounds: Bounds,
    /// Of the bounds.
    pub crs: &'a Crs,
    /// What a NaN is stored as, if there may be any.
    pub nodata: Option<f64>,
    /// The band's name.
    pub name: &'a str,
    /// The band's unit, or nothing.
    pub unit: &'a str,
    /// Further metadata, by name.
    pub items: &'a [(&'a str, String)],
}
