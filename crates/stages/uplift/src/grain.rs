//! The grain of a range: ridges and long valleys that run along it, in echelons.

use std::cell::OnceCell;

use hexterra_kernels::noise::Noise;

use crate::place::{Field, Noises, Patch, Place, Values, vector};
use crate::profile::Waves;

/// From crest to crest: the three cordilleras of Colombia, and finer ones like those of the Zagros.
const RIDGES: Waves = Waves { longest: 280.0, gain: 0.72 };
/// A ridge is this many times as long as it is wide.
const ELONGATION: f32 = 8.5;
/// Ridges stray from the line of their range by so many kilometres, so they cross it at up to 20
/// degrees, as the Atlas's do.
const STRAYING: f32 = 35.0;
const STRAYS: Waves = Waves { longest: 1500.0, gain: 0.4 };
/// Far from its fault many places share one foot, so this much of their own position counts too.
const OWN_POSITION: f32 = 0.2;
/// Rivers wear a valley's soft beds faster, and a ridge's hard ones slower, by this for each deviation.
const HARDNESS: f32 = 0.7;

pub struct Grain {
    ridges: Noise,
    strays: Field,
}

/// The grain beside one line, over one patch. The first place to need its ridges reads them for all.
pub struct Belt<'a> {
    grain: &'a Grain,
    patch: &'a Patch,
    /// Each place's foot on the line, and the kilometres that it lies across from that.
    feet: &'a [Values; 3],
    across: &'a Values,
    ridges: OnceCell<Values>,
}

impl Grain {
    pub fn new(noises: &Noises) -> Self {
        Self { ridges: noises.free("ridges", RIDGES), strays: noises.broad("strays", STRAYS) }
    }

    pub fn belt<'a>(
        &'a self,
        patch: &'a Patch,
        feet: &'a [Values; 3],
        across: &'a Values,
    ) -> Belt<'a> {
        Belt { grain: self, patch, feet, across, ridges: OnceCell::new() }
    }
}

impl Belt<'_> {
    /// Positive on ridges and negative in valleys, with a deviation of about 1.
    pub fn ridges(&self, place: Place<'_>) -> f32 {
        let read = || self.grain.ridges.ridged_at_each(&self.points(ELONGATION), self.patch.len);
        self.ridges.get_or_init(read)[place.index]
    }

    /// `noise` at each place, in shapes that are `elongation` times as long as they are wide.
    pub fn stretched(&self, noise: &Noise, elongation: f32) -> Values {
        noise.at_each(&self.points(elongation), self.patch.len)
    }

    fn points(&self, elongation: f32) -> [Values; 3] {
        let Self { patch, feet, across, .. } = *self;
        let strays = self.grain.strays.over(patch);
        patch.each(
            #[inline(always)]
            |i| {
                let along = vector(feet, i).lerp(vector(&patch.points, i), OWN_POSITION);
                let aside = vector(&patch.ups, i) * (across[i] + STRAYING * strays[i]);
                (along / elongation + aside).into()
            },
        )
    }
}

/// The logarithm of how much harder than usual the rock is, given [`Grain::ridges`].
pub fn hardness(ridges: f32) -> f32 {
    HARDNESS * ridges
}
