//! The ocean floor away from faults. It sinks with its age, and bears swells, plateaus, seamounts,
//! and the apron of each continent. Lengths are in kilometres and heights in metres.

use hexterra_kernels::shape::{lerp, soft_max};
use hexterra_tectonics::depth_at_age;

use crate::forces::{Ground, PatchForces};
use crate::place::{Field, Noises, Patch};
use crate::profile::{Between, Onset, Waves, steps};

/// What trenches are cut into, and what arcs are built on.
const ABYSS: f32 = -5500.0;
const ARC_FOOTING: f32 = -5200.0;
/// Of a trench's depth: where it owes nothing to the floor's age.
const TRENCH_PREVAILS: Onset = Onset(0.0, 900.0);
/// The height over which an arc's flank merges with the floor.
const ARC_FOOT: f32 = 700.0;

/// The mantle's currents lift the floor, as under Polynesia.
const SWELLS: Waves = Waves { longest: 6500.0, gain: 0.55 };
const SWELL_HEIGHT: f32 = 190.0;
/// Of the plateaus' noise, each with its height: a rise like Shatsky, and a plateau like Kerguelen on it.
const PLATEAUS: Waves = Waves { longest: 3400.0, gain: 0.56 };
const FLOOD_BASALTS: [(Onset, f32); 2] = [(Onset(0.9, 2.6), 800.0), (Onset(1.75, 2.6), 1500.0)];
/// The thickest of them stands this high on floor of any age.
const HIGHEST_PLATEAU: f32 = -900.0;
/// Seamounts crowd in fields, as in the western Pacific. One stands where its noise exceeds a
/// threshold, which is lower within a field.
const SEAMOUNT_FIELDS: Waves = Waves { longest: 4200.0, gain: 0.5 };
const WITHIN_A_FIELD: Onset = Onset(0.0, 1.6);
const SEAMOUNTS: Waves = Waves { longest: 210.0, gain: 0.6 };
const SEAMOUNT_THRESHOLD: Between = Between(2.6, 1.2);
const SEAMOUNT_HEIGHT: f32 = 1500.0;

/// Sediment buries the hills near a quiet margin, and builds a rise against it, as off Argentina.
const BURIED: Onset = Onset(-900.0, -80.0);
const CONTINENTAL_RISE: f32 = -4100.0;
/// From bare floor to buried.
const RUGGEDNESS: Between = Between(0.13, 0.03);

pub struct Seafloor {
    swells: Field,
    plateaus: Field,
    seamount_fields: Field,
    seamounts: Field,
}

impl Seafloor {
    pub fn new(noises: &Noises) -> Self {
        Self {
            swells: noises.broad("swells", SWELLS),
            plateaus: noises.detailed("plateaus", PLATEAUS),
            seamount_fields: noises.broad("seamount fields", SEAMOUNT_FIELDS),
            seamounts: noises.detailed("seamounts", SEAMOUNTS),
        }
    }

    pub fn ground(&self, patch: &Patch, forces: &PatchForces) -> Ground {
        let [swells, plateaus, seamount_fields, seamounts] =
            [&self.swells, &self.plateaus, &self.seamount_fields, &self.seamounts]
                .map(|field| field.over(patch));
        let [heights, ruggedness] = patch.each(
            #[inline(always)]
            |i| {
                let forces = forces.get(i);
                let buried = BURIED.at(forces.inland) * (1.0 - forces.active);
                let basalt = steps(FLOOD_BASALTS, plateaus[i]);
                let field = WITHIN_A_FIELD.at(seamount_fields[i]);
                let cone = (seamounts[i] - SEAMOUNT_THRESHOLD.at(field)).max(0.0);

                let mut floor = depth_at_age(forces.age) + SWELL_HEIGHT * swells[i];
                floor += basalt * (HIGHEST_PLATEAU - floor) / (HIGHEST_PLATEAU - ARC_FOOTING);
                floor += (forces.scars + SEAMOUNT_HEIGHT * cone) * (1.0 - buried);
                floor = lerp(floor, floor.max(CONTINENTAL_RISE), buried * buried);
                floor = lerp(floor, ABYSS, TRENCH_PREVAILS.at(forces.trenches.height()));
                // An arc builds to its own height, whatever floor it stands on.
                let arcs = forces.arcs.height();
                let height = lerp(
                    floor,
                    soft_max(floor, ARC_FOOTING + arcs, ARC_FOOT),
                    (arcs / ARC_FOOT).min(1.0),
                );
                [height, RUGGEDNESS.at(buried)]
            },
        );
        Ground { heights, ruggedness }
    }
}
