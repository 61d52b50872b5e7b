//! The grain of a range: ridges and long valleys that run along it, in echelons.

use hexterra_grid::DVec3;
use hexterra_kernels::noise::Noise;

use crate::place::{Field, Noises, Place};
use crate::profile::Waves;

/// From crest to crest: the three cordilleras of Colombia, and finer ones like those of the Zagros.
const RIDGES: Waves = Waves { longest: 280.0, gain: 0.72 };
/// A ridge is this many times as long as it is wide.
const ELONGATION: f64 = 8.5;
/// Ridges stray from the line of their range by so many kilometres, so they cross it at up to 20
/// degrees, as the Atlas's do.
const STRAYING: f32 = 35.0;
const STRAYS: Waves = Waves { longest: 1500.0, gain: 0.4 };
/// Far from its fault many places share one foot, so this much of their own position counts too.
const OWN_POSITION: f64 = 0.2;
/// Rivers wear a valley's soft beds faster, and a ridge's hard ones slower, by this for each deviation.
const HARDNESS: f32 = 0.7;

pub struct Grain {
    ridges: Noise,
    strays: Field,
}

/// Where a place lies in a belt, with lengths along the belt shortened.
#[derive(Clone, Copy)]
pub struct Strike {
    along: DVec3,
    across: DVec3,
}

impl Strike {
    /// A point at which noise makes shapes that are `elongation` times as long as they are wide.
    pub fn point(self, elongation: f64) -> DVec3 {
        self.along / elongation + self.across
    }
}

impl Grain {
    pub fn new(noises: &Noises) -> Self {
        Self { ridges: noises.free("ridges", RIDGES), strays: noises.broad("strays", STRAYS) }
    }

    /// For a `place` that lies `across` kilometres from its `foot` on a line.
    pub fn strike(&self, place: Place<'_>, foot: DVec3, across: f32) -> Strike {
        Strike {
            along: foot.lerp(place.point, OWN_POSITION),
            across: place.up * f64::from(across + STRAYING * self.strays.at(place)),
        }
    }

    /// Positive on ridges and negative in valleys, with a deviation of about 1.
    pub fn ridges(&self, strike: Strike) -> f32 {
        self.ridges.ridged(strike.point(ELONGATION))
    }
}

/// The logarithm of how much harder than usual the rock is, given [`Grain::ridges`].
pub fn hardness(ridges: f32) -> f32 {
    HARDNESS * ridges
}
