//! What one plot is made from, and the ground that it has so far.

use crate::anchor::Anchor;
use crate::character::Characters;
use crate::plot::{Field, Plot};
use crate::streams::Stream;

/// The ground of a plot, node by node.
pub struct Land {
    pub heights: Field,
    pub sediment: Field,
    /// How hard a river is cutting its floor wider here. The middle of an older plain is left alone.
    pub planing: Field,
    pub flow: Field,
    pub owed: Field,
    /// The level of the sea or lake that covers it if it is lower.
    pub water: Field,
    /// The height that a lake's bank needs.
    pub banks: Field,
}

/// All that shapes one plot.
pub struct Site<'a> {
    pub plot: &'a Plot,
    pub characters: &'a Characters,
    pub streams: &'a [Stream],
    /// Whether the coarser ground is the hexes', which has no valleys yet.
    pub is_first: bool,
    /// At the levels that are held to the hexes.
    pub anchor: Option<&'a Anchor>,
    pub ceiling: f32,
}
