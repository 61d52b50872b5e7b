//! What one plot is made from, and the ground that it has so far.

use glam::Vec4;
use hexterra_kernels::shape::ramp;

use crate::anchor::Anchor;
use crate::character::Characters;
use crate::plot::{Field, MARGIN, NEIGHBOURHOOD, NODES, Plot, SIDE, blur, field};
use crate::streams::Stream;
use crate::tile::{APRON, KEPT, Spot};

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

impl Land {
    /// From the `spots` of the level above, with the `floors` that this one adds.
    pub fn new(
        plot: &Plot,
        spots: &[Vec4; NODES],
        floors: &Field,
        [water, banks]: [Field; 2],
    ) -> Self {
        let spot = |node: usize| Spot::of(spots[node]);
        let plains = blur(field(|node| spot(node).sediment), NEIGHBOURHOOD);
        let ragged = plot.ripples(5);
        Self {
            heights: field(|node| spot(node).height),
            // Each level sharpens a plain's edge again, and frays it.
            sediment: field(|node| {
                let sediment = spot(node).sediment.max(floors[node]);
                ramp(0.2, 0.8, sediment + 0.4 * ragged[node] * sediment * (1.0 - sediment))
            }),
            planing: field(|node| ramp(0.9, 0.6, plains[node])),
            flow: field(|node| spot(node).flow),
            owed: field(|node| spot(node).owed),
            water,
            banks,
        }
    }

    /// The spots that its tile keeps.
    pub fn kept(&self) -> Vec<Vec4> {
        let Self { heights, sediment, flow, owed, .. } = self;
        let spot = |node: usize| Spot {
            height: heights[node],
            sediment: sediment[node],
            flow: flow[node],
            owed: owed[node],
        };
        let first = MARGIN - APRON;
        let mut spots = Vec::with_capacity(KEPT * KEPT);
        for start in (first..first + KEPT).map(|row| row * SIDE + first) {
            spots.extend((start..start + KEPT).map(|node| spot(node).lanes()));
        }
        spots
    }
}

/// All that shapes one plot.
pub struct Site<'a> {
    pub plot: &'a Plot,
    pub characters: &'a Characters,
    pub streams: &'a [Stream<'a>],
    /// Whether the coarser ground is the hexes', which has no valleys yet.
    pub is_first: bool,
    /// At the levels that are held to the hexes.
    pub anchor: Option<&'a Anchor>,
    pub ceiling: f32,
}
