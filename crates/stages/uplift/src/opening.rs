//! Cross-sections of opening boundaries: spreading ridges at sea, and rifts on land.

use hexterra_grid::DVec3;
use hexterra_kernels::hash;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::faults::{Contact, FaultBearing};
use crate::forces::Forces;
use crate::place::{Field, Noises, Place};

/// A ridge's crest stands this many metres above old sea floor.
const RIDGE_HEIGHT: f32 = 2900.0;
/// Sea floor sinks with the root of its age until it is this many million years old.
const SETTLED_AGE: f32 = 75.0;
/// The mean length of a ridge's straight segments, in kilometres.
const SEGMENT: f32 = 360.0;

/// Beyond this many kilometres the floor has settled, however fast the ridge and long its offsets.
const REACH: f32 = 2300.0;

pub struct Opening {
    key: u64,
    /// Over the ground: the wander of rifts and of fracture zones.
    wander: Field,
    /// Across the sea floor's age: the hills that run parallel to a ridge.
    hills: Noise,
}

impl Opening {
    pub fn new(noises: &Noises) -> Self {
        Self {
            key: noises.seed.key("segments"),

            wander: noises.broad("wander", 1100.0, 0.55),
            hills: noises.free("abyssal hills", 260.0, 0.7),
        }
    }

    /// `fault` is the fault's number and its pole.
    pub fn act(
        &self,
        place: Place<'_>,
        bearing: &FaultBearing,
        contact: &Contact,
        fault: (usize, DVec3),
        forces: &mut Forces,
    ) {
        let presence = bearing.beside * ramp(1.0, -1.0, contact.closing);
        if presence <= 0.0 || bearing.across.abs() > REACH {
            return;
        }
        let (heat, wander) = (contact.vigour, self.wander.at(place));
        self.ridge(
            place,
            bearing,
            contact,
            fault,
            (presence * (1.0 + 0.13 * heat), wander),
            forces,
        );

        let on_land = presence * contact.continental[0].min(contact.continental[1]);
        if on_land > 0.0 {
            let away = (bearing.across + 45.0 * wander).abs();
            let dome = (520.0 + 380.0 * heat).max(0.0);
            let shoulders = 1.1 * dome * bump(125.0, 150.0, away) + dome * bump(0.0, 750.0, away);
            forces.warping += on_land * (shoulders - (1.25 * dome + 330.0) * bump(0.0, 75.0, away));
            forces.ruggedness.add(0.4 * on_land * bump(110.0, 260.0, away));
        }
    }

    /// The ridge is a stair of segments square to the spreading. Transform faults join them, along
    /// circles about the plates' pole, and their scars run on across the older floor.
    fn ridge(
        &self,
        place: Place<'_>,
        bearing: &FaultBearing,
        contact: &Contact,
        (fault, pole): (usize, DVec3),
        (presence, wander): (f32, f32),
        forces: &mut Forces,
    ) {
        let from_pole = place.point - pole;
        let outward = from_pole.reject_from_normalized(place.up).normalize_or_zero();
        let slant = bearing.normal.dot(outward) as f32;
        // Where the plates mostly slide, the stair would be one long smear of treads.
        let stepped = ramp(0.97, 0.6, slant.abs());
        let flow_line = (from_pole.length() as f32 + 5.0 * wander) / SEGMENT;

        let key = hash::mix(self.key, fault as u64);
        let transform = |index: i64| index as f32 + 0.9 * (hash::unit(key, index as u64) - 0.5);
        // Each transform lies within half a segment of its number.
        let before = flow_line as i64;
        let nearest =
            before + i64::from(flow_line > transform(before).midpoint(transform(before + 1)));
        // Kilometres from the axis of the segment that begins at a transform.
        let from_axis = |index: i64| {
            let middle = (transform(index) + transform(index + 1)) / 2.0;
            bearing.across
                + stepped
                    * (slant * SEGMENT * (middle - flow_line)
                        + 50.0 * hash::normal(!key, index as u64))
        };
        let past_transform = (flow_line - transform(nearest)) * SEGMENT;
        let blend = ramp(-28.0, 28.0, past_transform);

        // In kilometres a million years, which is mm a year, on each side.
        let half_rate = (6.0 - 2.6 * contact.closing).clamp(9.0, 26.0);
        let swell =
            |away: f32| 1.0 - ((away.abs() + 12.0) / half_rate / SETTLED_AGE).min(1.0).sqrt();
        let (before, after) = (from_axis(nearest - 1), from_axis(nearest));
        let young = lerp(swell(before), swell(after), blend);
        forces.ridge_swell.add(presence * 1.25 * RIDGE_HEIGHT * young);

        let slow = ramp(24.0, 11.0, half_rate);
        let away = lerp(before, after, blend);
        let offset = ((before - after).abs() / 200.0).min(1.3);
        let fracture = 480.0
            * offset
            * bump(0.0, 48.0, past_transform)
            * ramp(1900.0, -200.0, bearing.across.abs());
        let grained = bearing.foot / 3.0 + place.up * f64::from(away);
        let hills = if young > 0.0 { self.hills.at(grained) * young.sqrt() } else { 0.0 };
        forces.scars += presence
            * ((90.0 + 130.0 * slow) * hills - fracture - 300.0 * slow * bump(0.0, 40.0, away));
    }
}
