//! A continent's edge: how ragged it is, and how wide its shelf. Lengths are in kilometres.

use crate::Params;
use crate::forces::Forces;
use crate::place::{Field, Noises, Patch, Values};
use crate::profile::{Between, Onset, Waves};

/// Which coasts are smooth, like Africa's, and which are drowned and shattered, like Europe's.
const STYLES: Waves = Waves { longest: 7000.0, gain: 0.4 };
const SHATTERED: Onset = Onset(0.1, 1.2);
/// What each unit of the user's `ragged` adds to that noise.
const SHATTERED_BY_RAGGED: f32 = 0.4;
/// The blocks and embayments of the edge, how far they move it on each kind of coast, and how near it they act.
const BLOCKS: Waves = Waves { longest: 1500.0, gain: 0.56 };
const BLOCK_DEPTH: Between = Between(12.0, 130.0);
const NEAR_THE_EDGE: Onset = Onset(1500.0, 500.0);

/// Where the continental slope has its foot, on a quiet margin and on an active one, and its top.
const SLOPE_FOOT: Between = Between(-150.0, -75.0);
const SLOPE_TOP: f32 = 25.0;
/// From Angola's shelf to Siberia's. Few are wide, and those are shattered more often than not.
const SHELVES: Waves = Waves { longest: 5200.0, gain: 0.5 };
const SHELF_WIDTH: Between = Between(45.0, 950.0);
const WIDE: Onset = Onset(-0.5, 1.9);
const WIDER_IF_SHATTERED: f32 = 0.7;
/// Of the sea floor's age beside it: where a margin is as young as the Red Sea's, and has yet to sink.
const YOUNG: Onset = Onset(90.0, 15.0);

/// A splinter such as Madagascar has steep sides, and loses this much of the shelves' noise.
const SPLINTER_NARROWING: f32 = 2.5;

pub struct Margins {
    ragged: f32,
    styles: Field,
    blocks: Field,
    shelves: Field,
}

/// The margin nearest to a place. All but the width run from 0 to 1.
pub struct Margin {
    pub shattered: f32,
    pub young: f32,
    pub wide: f32,
    pub shelf_width: f32,
}

impl Margins {
    pub fn new(noises: &Noises, params: &Params) -> Self {
        Self {
            ragged: params.ragged as f32,
            styles: noises.broad("coast style", STYLES),
            blocks: noises.detailed("edge", BLOCKS),
            shelves: noises.broad("shelves", SHELVES),
        }
    }

    #[inline(always)]
    fn shattered(&self, style: f32) -> f32 {
        SHATTERED.at(style + SHATTERED_BY_RAGGED * (self.ragged - 1.0))
    }

    /// `inland`, with the blocks and embayments that rifting leaves along a continent's edge.
    pub fn ragged_edge(&self, patch: &Patch, inland: Values) -> Values {
        if !patch.any(&inland, |inland| inland.abs() < NEAR_THE_EDGE.0) {
            return inland;
        }
        let [styles, blocks] = [&self.styles, &self.blocks].map(|field| field.over(patch));
        let [ragged] = patch.each(
            #[inline(always)]
            |i| {
                let near = NEAR_THE_EDGE.at(inland[i].abs());
                let depth = BLOCK_DEPTH.at(self.shattered(styles[i]));
                [inland[i] + near * self.ragged * depth * blocks[i]]
            },
        );
        ragged
    }

    /// Gives that of a place of `patch`, from its index and the forces on it.
    pub fn over(&self, patch: &Patch) -> impl Fn(usize, &Forces) -> Margin {
        let [styles, shelves] = [&self.styles, &self.shelves].map(|field| field.over(patch));
        #[inline(always)]
        move |i, forces| {
            let shattered = self.shattered(styles[i]);
            let young = YOUNG.at(forces.age);
            let narrow = SPLINTER_NARROWING * forces.splinter;
            let wide = WIDE.at(shelves[i] + WIDER_IF_SHATTERED * shattered - young - narrow);
            let shelf_width = SHELF_WIDTH.at((1.0 - forces.active) * wide * wide);
            Margin { shattered, young, wide, shelf_width }
        }
    }
}

/// From 0 at the foot of the continental slope to 1 at the shelf's edge.
#[inline(always)]
pub fn continental(forces: &Forces) -> f32 {
    Onset(SLOPE_FOOT.at(forces.active), SLOPE_TOP).at(forces.inland)
}
