//! Where plates part on land: a valley between raised shoulders, on a dome, as in East Africa.

use crate::faults::{Contact, FaultBearing};
use crate::profile::{Band, Between, Swell};

/// The dome's usual height in metres, and that over mantle as hot as Ethiopia's.
const DOME_HEIGHT: Between = Between(520.0, 900.0);
/// By kilometres from the axis, with heights as shares of the dome's.
const DOME: Swell = Swell { middle: 0.0, reach: 750.0, height: 1.0 };
const SHOULDERS: Swell = Swell { middle: 125.0, reach: 150.0, height: 1.1 };
const VALLEY: Swell = Swell { middle: 0.0, reach: 75.0, height: -1.25 };
/// In metres: how much deeper the valley is, even with no dome. Tanganyika fills such a one.
const GRABEN: f32 = -330.0;
/// The kilometres by which the axis wanders.
const WANDER: f32 = 45.0;
const SCARPS: Band = Band { middle: 110.0, reach: 260.0 };
const RUGGEDNESS: f32 = 0.4;

/// What it adds to the [forces](crate::forces::Forces) on one place.
pub struct Rift {
    pub warping: f32,
    pub ruggedness: f32,
}

impl Rift {
    /// `wander` is noise, and `presence` how fully the plates part.
    #[inline(always)]
    pub fn at(bearing: &FaultBearing, presence: f32, wander: f32) -> Self {
        let contact = Contact::from(bearing);
        let on_land = presence * contact.continental[0].min(contact.continental[1]);
        let away = (bearing.across + WANDER * wander).abs();
        let dome = DOME_HEIGHT.at(contact.vigour).max(0.0);
        let shape = DOME.at(away) + SHOULDERS.at(away) + VALLEY.at(away);
        Self {
            warping: on_land * (dome * shape + GRABEN * VALLEY.shape(away)),
            ruggedness: on_land * RUGGEDNESS * SCARPS.at(away),
        }
    }
}
