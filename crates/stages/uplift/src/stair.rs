//! A ridge's segments, which lie square to the spreading, and the transform faults that join them
//! along circles about the plates' pole. Lengths are in kilometres.

use hexterra_grid::Cluster;
use hexterra_kernels::hash;

use crate::faults::{Fault, FaultBearings};
use crate::place::{Patch, Values, vector};
use crate::profile::Onset;

/// A segment's mean length, the share of that by which its ends vary, and how far it lies from the
/// ridge's mean line, as between the Atlantic's fracture zones.
const SEGMENT: f32 = 420.0;
const IRREGULARITY: f32 = 0.9;
const STAGGER: f32 = 60.0;
/// Of the sine of a ridge's slant. Where the plates mostly slide, the stair would be one long smear.
const STEPPED: Onset = Onset(0.97, 0.6);
const TRANSFORM_WANDER: f32 = 5.0;

/// That of one fault, as each place of a patch sees it.
pub struct Stair {
    /// In mean segments from the pole.
    flow_lines: Values,
    slants: Values,
    /// The fields of the nearest [`Transform`].
    ats: Values,
    middles: [Values; 2],
    staggers: [Values; 2],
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
    /// `wander` is noise.
    pub fn new(
        key: u64,
        fault: &Fault,
        patch: &Patch,
        bearings: &FaultBearings,
        wander: &Values,
    ) -> Self {
        let key = hash::mix(hash::mix(key, fault.plates[0].into()), fault.plates[1].into());
        let [flow_lines, slants] = patch.each(
            #[inline(always)]
            |i| {
                let from_pole = vector(&patch.points, i).as_dvec3() - fault.pole;
                let outward = from_pole.reject_from_normalized(vector(&patch.ups, i).as_dvec3());
                let length = outward.length_squared().sqrt().max(f64::MIN_POSITIVE);
                let away = from_pole.length_squared().sqrt() as f32;
                [
                    (away + TRANSFORM_WANDER * wander[i]) / SEGMENT,
                    (vector(&bearings.normal, i).as_dvec3().dot(outward) / length) as f32,
                ]
            },
        );
        let empty = [0.0; Cluster::MAX_CELLS];
        let mut stair =
            Self { flow_lines, slants, ats: empty, middles: [empty; 2], staggers: [empty; 2] };
        let mut transform = Transform::nearest(key, flow_lines[0]);
        for (i, &flow_line) in flow_lines[..patch.len].iter().enumerate() {
            // A place is likely to lie by the same as the last.
            if flow_line <= transform.middles[0] || flow_line > transform.middles[1] {
                transform = Transform::nearest(key, flow_line);
            }
            stair.ats[i] = transform.at;
            [stair.middles[0][i], stair.middles[1][i]] = transform.middles;
            [stair.staggers[0][i], stair.staggers[1][i]] = transform.staggers;
        }
        stair
    }

    /// Of a place that lies so far `across` the ridge's mean line.
    #[inline(always)]
    pub fn tread(&self, i: usize, across: f32) -> Tread {
        let stepped = STEPPED.at(self.slants[i].abs());
        let from_axis = |side: usize| {
            let squared_up =
                self.slants[i] * SEGMENT * (self.middles[side][i] - self.flow_lines[i]);
            across + stepped * (squared_up + self.staggers[side][i])
        };
        Tread {
            from_axes: [from_axis(0), from_axis(1)],
            past_transform: (self.flow_lines[i] - self.ats[i]) * SEGMENT,
        }
    }
}

impl Transform {
    fn nearest(key: u64, flow_line: f32) -> Self {
        // Each transform lies within half a segment of its number.
        let at = |index: i64| index as f32 + IRREGULARITY * (hash::unit(key, index as u64) - 0.5);
        let middle = |index: i64| at(index).midpoint(at(index + 1));
        let nearest = flow_line as i64 + i64::from(flow_line > middle(flow_line as i64));
        let sides = [nearest - 1, nearest];
        Self {
            at: at(nearest),
            middles: sides.map(middle),
            staggers: sides.map(|index| STAGGER * hash::normal(!key, index as u64)),
        }
    }
}
