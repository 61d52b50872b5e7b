//! Where plates part at sea. The ridge is a [stair](crate::stair), and the scars of its transforms run
//! on across the older floor.
//!
//! Lengths are in kilometres, heights in metres and ages in millions of years.

use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{lerp, ramp};

use crate::faults::{Contact, Fault, FaultBearing, FaultBearings};
use crate::forces::PatchForces;
use crate::place::{Field, Noises, Patch, Values, vector};
use crate::profile::{Between, Onset, Swell, Waves};
use crate::rift::Rift;
use crate::stair::{Stair, Tread};

/// In cm a year of closing: where the plates part.
const PARTS: Onset = Onset(1.0, -1.0);
/// The kilometres that each side moves in a million years, for each cm a year at which they part.
const HALF_RATE: f32 = 5.0;
/// From the Southwest Indian Ridge to the East Pacific Rise.
const HALF_RATES: [f32; 2] = [9.0, 75.0];
/// Of the half rate: where a ridge is as slow and rough as the Atlantic's.
const SLOW: Onset = Onset(35.0, 11.0);
/// How far from a ridge its present speed tells the floor's age: without a history, and with one.
const DATES: [Onset; 2] = [Onset(2500.0, 1900.0), Onset(900.0, 250.0)];
/// How far its segments' offsets and scars last.
const SCARRED: Onset = Onset(2300.0, 200.0);
/// Of a bearing: where it lies so squarely beside the ridge that hills run parallel, and do not ring its end.
const SQUARELY: Onset = Onset(0.8, 1.0);

/// The half-width of the step between two segments' floors.
const STEP: f32 = 28.0;
/// Of rifts and transforms.
const WANDER: Waves = Waves { longest: 1100.0, gain: 0.55 };
/// The trough along a transform with an offset of 200 km, and the most times that depth: the Romanche.
const FRACTURE: Swell = Swell { middle: 0.0, reach: 48.0, height: -420.0 };
const USUAL_OFFSET: f32 = 200.0;
const DEEPEST_FRACTURE: f32 = 1.4;
const AXIAL_VALLEY: Swell = Swell { middle: 0.0, reach: 40.0, height: -300.0 };
/// The hills that run parallel to a ridge: how many times as long as wide they are, and how high
/// beside a fast ridge and a slow one.
const HILLS: Waves = Waves { longest: 260.0, gain: 0.7 };
const HILL_ELONGATION: f32 = 3.0;
const HILL_HEIGHT: Between = Between(70.0, 190.0);
/// What a deviation of the mantle's heat adds to the crest, as about the Azores.
const HOT_CREST: Swell = Swell { middle: 0.0, reach: 1100.0, height: 260.0 };

pub struct Opening {
    key: u64,
    dates: Onset,
    wander: Field,
    hills: Noise,
}

/// What a ridge makes of one place.
struct Floor {
    age: f32,
    scars: f32,
    /// The height of its hills, whose noise is read for the whole patch.
    hills: f32,
    /// From the axis that those run beside.
    across: f32,
}

impl Opening {
    pub fn new(noises: &Noises, has_history: bool) -> Self {
        Self {
            key: noises.seed.key("segments"),
            dates: DATES[usize::from(has_history)],
            wander: noises.broad("wander", WANDER),
            hills: noises.free("abyssal hills", HILLS),
        }
    }

    /// Adds what `fault` does to the forces on each place of `patch`.
    pub fn act(
        &self,
        patch: &Patch,
        bearings: &FaultBearings,
        fault: &Fault,
        forces: &mut PatchForces,
    ) {
        let [presence] = patch.each(
            #[inline(always)]
            |i| {
                let bearing = bearings.get(i);
                let presence = bearing.beside * PARTS.at(Contact::from(&bearing).closing);
                [if bearing.across.abs() > DATES[0].0 { 0.0 } else { presence }]
            },
        );
        if !patch.any(&presence, |presence| presence > 0.0) {
            return;
        }
        let wander = self.wander.over(patch);
        let stair = Stair::new(self.key, fault, patch, bearings, wander);
        let [ages, scars, warping, rifted, hills, points @ ..] = patch.each(
            #[inline(always)]
            |i| {
                let bearing = &bearings.get(i);
                let tread = stair.tread(i, bearing.across);
                let floor = self.floor(bearing, presence[i], tread, forces.age[i]);
                let rift = Rift::at(bearing, presence[i], wander[i]);
                let hill = bearing.foot / HILL_ELONGATION + vector(&patch.ups, i) * floor.across;
                [
                    floor.age,
                    floor.scars,
                    rift.warping,
                    rift.ruggedness,
                    floor.hills,
                    hill.x,
                    hill.y,
                    hill.z,
                ]
            },
        );
        let has_hills = patch.any(&hills, |height| height > 0.0);
        let noise =
            if has_hills { self.hills.at_each(&points, patch.len) } else { Values::default() };
        forces.age = ages;
        for i in 0..noise.len() {
            forces.scars[i] += scars[i] + hills[i] * noise[i];
            forces.warping[i] += warping[i];
            forces.ruggedness[i].add(rifted[i]);
        }
    }

    /// `age` is what it was taken to be so far.
    #[inline(always)]
    fn floor(&self, bearing: &FaultBearing, presence: f32, tread: Tread, age: f32) -> Floor {
        let contact = Contact::from(bearing);
        let distance = bearing.across.abs();
        let Tread { from_axes: [before, after], past_transform } = tread;
        let blend = ramp(-STEP, STEP, past_transform);
        let from_axis = lerp(before.abs(), after.abs(), blend);
        let half_rate = (-HALF_RATE * contact.closing).clamp(HALF_RATES[0], HALF_RATES[1]);
        let scarred = presence * SCARRED.at(distance);
        let offset = age + scarred * (from_axis - distance) / half_rate;
        let slow = SLOW.at(half_rate);
        let across = lerp(before, after, blend);
        let fracture = ((before - after).abs() / USUAL_OFFSET).min(DEEPEST_FRACTURE)
            * FRACTURE.at(past_transform);
        Floor {
            age: lerp(
                offset,
                offset.min(from_axis / half_rate),
                presence * self.dates.at(distance),
            ),
            scars: scarred * (fracture + slow * AXIAL_VALLEY.at(across))
                + presence * contact.vigour * HOT_CREST.at(distance),
            hills: scarred * HILL_HEIGHT.at(slow) * SQUARELY.at(bearing.beside),
            across,
        }
    }
}
