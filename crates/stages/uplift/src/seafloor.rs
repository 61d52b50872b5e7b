//! The ocean floor away from faults: swells, plateaus, seamounts, and the apron of each continent.

use hexterra_kernels::shape::{lerp, ramp};

use crate::forces::Forces;
use crate::place::{Field, Noises, Place};

/// Old, cold sea floor, in metres.
const ABYSS: f32 = -5500.0;

pub struct Seafloor {
    swells: Field,
    plateaus: Field,
    seamount_fields: Field,
    seamounts: Field,
}

impl Seafloor {
    pub fn new(noises: &Noises) -> Self {
        Self {
            swells: noises.broad("swells", 6500.0, 0.55),
            plateaus: noises.detailed("plateaus", 3400.0, 0.56),
            seamount_fields: noises.broad("seamount fields", 4200.0, 0.5),
            seamounts: noises.detailed("seamounts", 210.0, 0.6),
        }
    }

    /// Height and ruggedness.
    pub fn ground(&self, place: Place<'_>, forces: &Forces) -> (f32, f32) {
        // Sediment buries the hills and scars near a quiet margin, and builds a rise against it.
        let buried = ramp(-1000.0, -80.0, forces.inland) * (1.0 - forces.active);
        let plateau = self.plateaus.at(place);
        let flood_basalt = 1500.0 * ramp(1.75, 2.6, plateau) + 800.0 * ramp(0.9, 2.6, plateau);
        let field = ramp(0.0, 1.6, self.seamount_fields.at(place));
        let cone = (self.seamounts.at(place) - lerp(2.6, 1.2, field)).max(0.0);

        let mut floor = ABYSS + 230.0 * self.swells.at(place) + flood_basalt;
        floor += forces.ridge_swell.height() * (1.0 - flood_basalt / 3500.0)
            + forces.scars * (1.0 - buried);
        floor = lerp(floor, floor.max(-3900.0), 0.8 * buried * buried);
        floor += 1500.0 * cone * (1.0 - buried);
        // The slab pulls a trench down to its own depth, however young the floor.
        floor = lerp(floor, ABYSS, 0.8 * ramp(0.0, 900.0, forces.trenches.height()));
        // An arc builds to its own height, whatever floor it stands on.
        let arcs = forces.arcs.height();
        floor = arcs + lerp(floor, ABYSS + 300.0, ramp(0.0, 4200.0, arcs));
        (floor, lerp(0.13, 0.03, buried))
    }
}
