//! Ocean under ocean. The sinking slab rolls back in festoons, and opens a basin behind the arc.
//! Heights are above the abyss, which lies some 5,200 m below the sea.

use hexterra_kernels::shape::{bump, lerp};

use super::Section;
use crate::forces::Forces;
use crate::profile::{Band, Between, Onset, Swell};

/// The most that a festoon bulges from its fault, as the Lesser Antilles' does, and the rollback
/// that gives half of it.
const BULGE: f32 = 700.0;
const HALF_BULGE: f32 = 1.7;
/// Of the upper plate's share of ocean: where the trench is free to roll out.
const UNHINDERED: Onset = Onset(0.5, 1.0);
/// An arc within so many kilometres of a continent has slivers of it for a root, as Indonesia has.
const NEAR_A_CONTINENT: Onset = Onset(-1700.0, -650.0);
/// The share of its maturity that it owes to that. The rest is luck.
const INHERITED: f32 = 0.6;

/// From a string of cones like the Marianas to an island like Sumatra.
const CREST_MIDDLE: Between = Between(190.0, 250.0);
const CREST_REACH: Between = Between(135.0, 360.0);
const CREST_HEIGHT: Between = Between(3000.0, 5650.0);
/// From 0 for a rounded crest to 1 for a broad one with steep sides.
const SHOULDERS: f32 = 0.75;
/// What a fast fault, a volcano and a ridge add to it, and what a steeper slab takes.
const BY_DRIVE: f32 = 400.0;
const BY_VOLCANO: f32 = 620.0;
const BY_RIDGE: f32 = 330.0;
const BY_DEEPS: f32 = 700.0;
const RUGGEDNESS: f32 = 0.6;

/// Such slivers are caught behind it too, as Sulawesi and Borneo are: where, the blocks' noise at
/// which one has risen, and how much the volcanoes' noise frays it.
const SLIVERS: Band = Band { middle: 800.0, reach: 520.0 };
const HAS_RISEN: Onset = Onset(0.3, -0.75);
const SLIVER_SHORES: f32 = 0.35;
const SLIVER_FOOT: f32 = 1200.0;
const SLIVER_HEIGHT: f32 = 5750.0;

/// From the Mariana Trench, which is starved of sediment, to the Java Trench, which is half full.
const TRENCH_DEPTH: Between = Between(2500.0, 1450.0);
const TRENCH: Band = Band { middle: -10.0, reach: 80.0 };
/// What a steeper slab adds to it.
const TRENCH_BY_DEEPS: f32 = 120.0;
/// The plate arches before it dives, as off Japan.
const OUTER_RISE: Swell = Swell { middle: -210.0, reach: 190.0, height: 330.0 };
/// The hot floor behind the arc, as in the Lau Basin: where it begins and ends, and its height.
const BASIN: [Onset; 2] = [Onset(0.0, 160.0), Onset(1400.0, 500.0)];
const BASIN_HEIGHT: f32 = 900.0;
/// The dead arc that a bulge leaves behind, as the Kyushu-Palau Ridge. It needs so wide a bulge,
/// and lies that share of the bulge farther back.
const REMNANT: Swell = Swell { middle: 260.0, reach: 130.0, height: 2300.0 };
const LEAVES_A_REMNANT: Onset = Onset(200.0, 450.0);
const REMNANT_LAG: f32 = 0.85;
/// The share by which a volcano raises it.
const REMNANT_VOLCANOES: f32 = 0.22;
/// Of the section's presence: where the arc has its full height.
const BUILT: Onset = Onset(0.0, 0.85);

/// `oceanic` is the upper plate's share of ocean.
pub fn raise(section: &Section<'_>, oceanic: f32, forces: &mut Forces) {
    let Section { presence, contact, .. } = *section;
    let festoon = contact.rollback.abs();
    let bulge = BULGE * festoon / (festoon + HALF_BULGE) * UNHINDERED.at(oceanic);
    let behind = section.behind + bulge;
    let built = BUILT.at(presence);
    forces.arcs.add(built * BASIN_HEIGHT * BASIN[0].at(behind) * BASIN[1].at(behind));
    forces.arcs.add(built * OUTER_RISE.at(behind));
    let near_a_continent = NEAR_A_CONTINENT.at(forces.inland);
    let caught = built * near_a_continent * SLIVERS.at(behind).sqrt();
    if caught > 0.0 {
        let sliver = HAS_RISEN.at(section.blocks() + SLIVER_SHORES * section.volcanoes());
        let height = lerp(SLIVER_FOOT, SLIVER_HEIGHT + BY_RIDGE * section.ridges(), sliver);
        forces.arcs.add(BUILT.at(caught) * height);
        forces.ruggedness.add(RUGGEDNESS * caught * sliver * sliver);
    }
    if behind > REMNANT.middle + REMNANT.reach + BULGE {
        return;
    }

    let maturity = lerp(section.breadth, near_a_continent, INHERITED);
    let depth = TRENCH_DEPTH.at(maturity.max(near_a_continent))
        + TRENCH_BY_DEEPS * contact.deeps
        + section.sills();
    forces.trenches.add(presence * depth * TRENCH.at(behind));

    let volcanoes = section.volcanoes();
    let remnant = LEAVES_A_REMNANT.at(bulge) * REMNANT.at(behind - REMNANT_LAG * bulge);
    forces.arcs.add(built * remnant * (1.0 + REMNANT_VOLCANOES * volcanoes));

    let crest = bump(CREST_MIDDLE.at(maturity), CREST_REACH.at(maturity), behind);
    if crest > 0.0 {
        let height = CREST_HEIGHT.at(maturity)
            + BY_DRIVE * section.drive
            + BY_VOLCANO * volcanoes
            + BY_RIDGE * section.ridges()
            - BY_DEEPS * contact.deeps;
        forces.arcs.add(built * lerp(crest, crest.sqrt().sqrt(), SHOULDERS) * height);
        forces.ruggedness.add(presence * RUGGEDNESS * crest);
    }
}
