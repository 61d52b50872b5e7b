//! A ridge's segments, which lie square to the spreading, and the transform faults that join them
//! along circles about the plates' pole. Lengths are in kilometres.

use hexterra_grid::DVec3;
use hexterra_kernels::hash;

use crate::faults::{Fault, FaultBearing};
use crate::place::Place;
use crate::profile::Onset;

/// A segment's mean length, the share of that by which its ends vary, and how far it lies from the
/// ridge's mean line, as between the Atlantic's fracture zones.
const SEGMENT: f32 = 420.0;
const IRREGULARITY: f32 = 0.9;
const STAGGER: f32 = 60.0;
/// Of the sine of a ridge's slant. Where the plates mostly slide, the stair would be one long smear.
const STEPPED: Onset = Onset(0.97, 0.6);
const TRANSFORM_WANDER: f32 = 5.0;

/// That of one fault.
pub struct Stair {
    key: u64,
    pole: DVec3,
    /// The next place is likely to lie by the same.
    last: Option<Transform>,
}

/// Where a place stands from the stair.
pub struct Tread {
    /// From the axes of the segments on each side of the nearest transform.
    pub from_axes: [f32; 2],
    pub past_transform: f32,
}

/// One of them, and the segments on each side.
#[derive(Clone, Copy)]
struct Transform {
    /// In mean segments from the pole.
    at: f32,
    middles: [f32; 2],
    /// From the ridge's mean line.
    staggers: [f32; 2],
}

impl Stair {
    pub fn new(key: u64, fault: &Fault) -> Self {
        let key = hash::mix(hash::mix(key, fault.plates[0].into()), fault.plates[1].into());
        Self { key, pole: fault.pole, last: None }
    }

    /// `wander` is noise.
    pub fn tread(&mut self, place: Place<'_>, bearing: &FaultBearing, wander: f32) -> Tread {
        let from_pole = place.point.as_dvec3() - self.pole;
        let outward = from_pole.reject_from_normalized(place.up.as_dvec3());
        let length = outward.length_squared().sqrt().max(f64::MIN_POSITIVE);
        let slant = (bearing.normal.as_dvec3().dot(outward) / length) as f32;
        let stepped = STEPPED.at(slant.abs());
        let flow_line =
            (from_pole.length_squared().sqrt() as f32 + TRANSFORM_WANDER * wander) / SEGMENT;

        let Transform { at, middles, staggers } = self.nearest(flow_line);
        let from_axis = |side: usize| {
            let squared_up = slant * SEGMENT * (middles[side] - flow_line);
            bearing.across + stepped * (squared_up + staggers[side])
        };
        Tread {
            from_axes: [from_axis(0), from_axis(1)],
            past_transform: (flow_line - at) * SEGMENT,
        }
    }

    fn nearest(&mut self, flow_line: f32) -> Transform {
        let holds = |last: &Transform| last.middles[0] < flow_line && flow_line <= last.middles[1];
        let key = self.key;
        *self.last.insert(self.last.filter(holds).unwrap_or_else(|| {
            // Each transform lies within half a segment of its number.
            let at =
                |index: i64| index as f32 + IRREGULARITY * (hash::unit(key, index as u64) - 0.5);
            let middle = |index: i64| at(index).midpoint(at(index + 1));
            let nearest = flow_line as i64 + i64::from(flow_line > middle(flow_line as i64));
            let sides = [nearest - 1, nearest];
            Transform {
                at: at(nearest),
                middles: sides.map(middle),
                staggers: sides.map(|index| STAGGER * hash::normal(!key, index as u64)),
            }
        }))
    }
}
