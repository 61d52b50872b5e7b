//! What the landforms add up at a cell, before it is given a height.

use hexterra_grid::Cluster;
use hexterra_kernels::shape::lerp;

use crate::place::Values;

/// The land or the sea floor of a patch, without the ranges and trenches.
#[derive(Default)]
pub struct Ground {
    pub heights: Values,
    pub ruggedness: Values,
}

/// Heights of which the greatest prevails, smoothly: two ranges that meet do not double.
#[derive(Clone, Copy, Default)]
pub struct Prevailing {
    fourth_powers: f32,
}

impl Prevailing {
    #[inline(always)]
    pub fn add(&mut self, height: f32) {
        let square = height.max(0.0) * height;
        self.fourth_powers += square * square;
    }

    pub fn scale(&mut self, factor: f32) {
        self.fourth_powers *= (factor * factor) * (factor * factor);
    }

    #[inline(always)]
    pub fn height(self) -> f32 {
        self.fourth_powers.sqrt().sqrt()
    }
}

/// Declares [`Forces`], and [`PatchForces`] with the same fields.
macro_rules! forces {
    ($(#[$about:meta])* pub struct Forces { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy)]
        pub struct Forces {
            $($(#[$doc])* pub $field: $type,)*
        }

        /// Those on each place of a patch, by field, so that the arithmetic on them vectorises.
        #[derive(Default)]
        pub struct PatchForces {
            $(pub $field: [$type; Cluster::MAX_CELLS],)*
        }

        impl PatchForces {
            #[inline(always)]
            pub fn get(&self, i: usize) -> Forces {
                Forces { $($field: self.$field[i],)* }
            }

            #[inline(always)]
            pub fn change(&mut self, i: usize, change: impl FnOnce(&mut Forces)) {
                let mut forces = self.get(i);
                change(&mut forces);
                $(self.$field[i] = forces.$field;)*
            }
        }
    };
}

forces! {
    /// What the faults near a cell do to it. Heights are in metres, and the rest is from 0 to 1.
    pub struct Forces {
        /// Kilometres inside the continent's edge, which an active margin redraws.
        pub inland: f32,
        /// How far it is part of a splinter, and not of a whole continent.
        pub splinter: f32,
        /// How far the margin here is an active one, with no room for a shelf.
        pub active: f32,
        pub ranges: Prevailing,
        /// Shoulders, tilted plains, rift floors and the like, which simply add up on a continent.
        pub warping: f32,
        pub trenches: Prevailing,
        /// In millions of years: the sea floor's age, or on a continent that of the nearest floor.
        pub age: f32,
        /// Arcs and the rises behind them.
        pub arcs: Prevailing,
        /// Fracture zones and axial valleys.
        pub scars: f32,
        pub ruggedness: Prevailing,
        /// The worn ranges of past collisions, and how rugged they are.
        pub old_ranges: Prevailing,
        pub folded: f32,
        /// Kilometres to the nearest closing boundary.
        pub fault_distance: f32,
        /// The logarithm of how much harder than usual the rock is.
        pub hardness: f32,
        /// How far the continent's own hills lie buried, in a basin or under a range.
        pub buried: f32,
        /// How far ranges keep the rain off it.
        pub sheltered: f32,
    }
}

impl Forces {
    /// Keeps only `share` of the new land that the faults have made at sea. `inland` is what it was before them.
    pub fn withhold_land(&mut self, inland: f32, share: f32) {
        if inland < 0.0 {
            self.founder(inland, 1.0 - share);
            self.arcs.scale(share);
            self.ranges.scale(share);
        }
    }

    pub fn bury(&mut self, share: f32) {
        self.buried = self.buried.max(share);
    }

    pub fn shelter(&mut self, share: f32) {
        self.sheltered = self.sheltered.max(share);
    }

    /// Sinks the continent by `share` of the way to lying `offshore`, which is negative.
    pub fn founder(&mut self, offshore: f32, share: f32) {
        self.inland = lerp(self.inland, self.inland.min(offshore), share);
    }
}
