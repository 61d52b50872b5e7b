//! Where plates part at sea. The ridge is a stair of segments square to the spreading. Transform faults
//! join them, along circles about the plates' pole, and their scars run on across the older floor.
//!
//! Lengths are in kilometres, heights in metres and ages in millions of years.

use hexterra_grid::DVec3;
use hexterra_kernels::hash;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{lerp, ramp};

use crate::faults::{Contact, Fault, FaultBearing};
use crate::forces::Forces;
use crate::place::{Field, Noises, Place};
use crate::profile::{Between, Onset, Swell, Waves};
use crate::rift;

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

/// A segment's mean length, the share of that by which its ends vary, and how far it lies from the
/// ridge's mean line, as between the Atlantic's fracture zones.
const SEGMENT: f32 = 420.0;
const IRREGULARITY: f32 = 0.9;
const STAGGER: f32 = 60.0;
/// Of the sine of a ridge's slant. Where the plates mostly slide, the stair would be one long smear.
const STEPPED: Onset = Onset(0.97, 0.6);
/// The half-width of the step between two segments' floors, and how far transforms wander.
const STEP: f32 = 28.0;
const TRANSFORM_WANDER: f32 = 5.0;
const WANDER: Waves = Waves { longest: 1100.0, gain: 0.55 };
/// The trough along a transform with an offset of 200 km, and the most times that depth: the Romanche.
const FRACTURE: Swell = Swell { middle: 0.0, reach: 48.0, height: -420.0 };
const USUAL_OFFSET: f32 = 200.0;
const DEEPEST_FRACTURE: f32 = 1.4;
const AXIAL_VALLEY: Swell = Swell { middle: 0.0, reach: 40.0, height: -300.0 };
/// The hills that run parallel to a ridge: how many times as long as wide they are, and how high
/// beside a fast ridge and a slow one.
const HILLS: Waves = Waves { longest: 260.0, gain: 0.7 };
const HILL_ELONGATION: f64 = 3.0;
const HILL_HEIGHT: Between = Between(70.0, 190.0);
/// What a deviation of the mantle's heat adds to the crest, as about the Azores.
const HOT_CREST: Swell = Swell { middle: 0.0, reach: 1100.0, height: 260.0 };

pub struct Opening {
    key: u64,
    dates: Onset,
    wander: Field,
    hills: Noise,
}

/// Where a place stands from the stair.
struct Tread {
    /// From the axes of the segments on each side of the nearest transform.
    from_axes: [f32; 2],
    past_transform: f32,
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

    pub fn act(
        &self,
        place: Place<'_>,
        bearing: &FaultBearing,
        contact: &Contact,
        fault: &Fault,
        forces: &mut Forces,
    ) {
        let presence = bearing.beside * PARTS.at(contact.closing);
        let distance = bearing.across.abs();
        if presence <= 0.0 || distance > DATES[0].0 {
            return;
        }
        rift::raise(bearing, contact, presence, self.wander.at(place), forces);

        let Tread { from_axes: [before, after], past_transform } =
            self.tread(place, bearing, fault);
        let blend = ramp(-STEP, STEP, past_transform);
        let from_axis = lerp(before.abs(), after.abs(), blend);
        let half_rate = (-HALF_RATE * contact.closing).clamp(HALF_RATES[0], HALF_RATES[1]);
        let scarred = presence * SCARRED.at(distance);
        let offset = forces.age + scarred * (from_axis - distance) / half_rate;
        forces.age =
            lerp(offset, offset.min(from_axis / half_rate), presence * self.dates.at(distance));
        if scarred <= 0.0 {
            return;
        }

        let slow = SLOW.at(half_rate);
        let across = lerp(before, after, blend);
        let fracture = ((before - after).abs() / USUAL_OFFSET).min(DEEPEST_FRACTURE)
            * FRACTURE.at(past_transform);
        let hills =
            SQUARELY.at(bearing.beside) * self.hills.at(hill_point(place, bearing.foot, across));
        forces.scars +=
            scarred * (HILL_HEIGHT.at(slow) * hills + fracture + slow * AXIAL_VALLEY.at(across));
        forces.scars += presence * contact.vigour * HOT_CREST.at(distance);
    }

    fn tread(&self, place: Place<'_>, bearing: &FaultBearing, fault: &Fault) -> Tread {
        let from_pole = place.point - fault.pole;
        let outward = from_pole.reject_from_normalized(place.up).normalize_or_zero();
        let slant = bearing.normal.dot(outward) as f32;
        let stepped = STEPPED.at(slant.abs());
        let flow_line =
            (from_pole.length() as f32 + TRANSFORM_WANDER * self.wander.at(place)) / SEGMENT;

        let key = hash::mix(hash::mix(self.key, fault.plates[0].into()), fault.plates[1].into());
        // Each transform lies within half a segment of its number.
        let transform =
            |index: i64| index as f32 + IRREGULARITY * (hash::unit(key, index as u64) - 0.5);
        let middle = |index: i64| transform(index).midpoint(transform(index + 1));
        let nearest = flow_line as i64 + i64::from(flow_line > middle(flow_line as i64));
        let from_axis = |index: i64| {
            let squared_up = slant * SEGMENT * (middle(index) - flow_line);
            bearing.across + stepped * (squared_up + STAGGER * hash::normal(!key, index as u64))
        };
        Tread {
            from_axes: [nearest - 1, nearest].map(from_axis),
            past_transform: (flow_line - transform(nearest)) * SEGMENT,
        }
    }
}

fn hill_point(place: Place<'_>, foot: DVec3, across: f32) -> DVec3 {
    foot / HILL_ELONGATION + place.up * f64::from(across)
}
