//! Continent into continent. The crust that the collision has swallowed piles up to a limit and
//! spreads inland as a plateau, between a steep front and a country of ranges and sunken blocks.

use hexterra_kernels::shape::{lerp, ramp};

use super::Section;
use crate::forces::Forces;
use crate::grain;
use crate::profile::{Band, Between, Onset, Swell};

/// The kilometres of shortening over which the Alps become Iran, and Iran becomes Tibet.
const MATURES: Onset = Onset(100.0, 800.0);
/// The narrowest range's width, and how much wider each kilometre of shortening makes it.
const NARROWEST: f32 = 190.0;
const SPREADING: f32 = 1.15;
/// The kilometres by which a sunken block bites into its back, as the Qaidam does.
const BACK_BY_BLOCKS: f32 = 110.0;
const PLATEAU_HEIGHT: Between = Between(1700.0, 5100.0);
/// The deviation of the ridges and valleys: in the Alps, and on Tibet.
const RIDGES: Between = Between(560.0, 210.0);
/// The rise from the Ganges to the Himalaya, and their crest above the plateau.
const FRONT: Onset = Onset(-70.0, 90.0);
const HIMALAYA: Swell = Swell { middle: 85.0, reach: 120.0, height: 1000.0 };
/// The fall to the Tarim, and the Kunlun along its top, both measured from the plateau's back.
const BACK_FRONT: Onset = Onset(90.0, -70.0);
const KUNLUN: Swell = Swell { middle: -80.0, reach: 120.0, height: 600.0 };
/// The share by which the ridges change those rims' heights.
const RIM_RIDGES: f32 = 0.4;
/// The plain of the Ganges, which the range's weight bends down.
const FORELAND: Band = Band { middle: -200.0, reach: 620.0 };
/// The kilometres of shortening over which the last of the sea between the two is squeezed out,
/// within the band, and how far inside a continent that leaves it.
const WELDS: Onset = Onset(80.0, 350.0);
const WELDED: Band = Band { middle: 150.0, reach: 600.0 };
const WELDED_INLAND: f32 = 500.0;

/// How far behind the plateau blocks are jostled: from the Carpathians to the Altai.
const HINTERLAND: Between = Between(1000.0, 2000.0);
/// The share of that over which they die away.
const HINTERLAND_FADES: Onset = Onset(1.0, 0.3);
/// Its usual height, from Hungary to Mongolia, and that of a risen block: the Carpathians, the Tien Shan.
const HINTERLAND_HEIGHT: Between = Between(80.0, 1200.0);
const RISEN_HEIGHT: Between = Between(1300.0, 1950.0);
/// The share by which the ridges change a risen block's height.
const RISEN_RIDGES: f32 = 0.33;
/// Of the blocks' noise: where one has risen, where it has sunk to a plain, and where, behind a
/// young collision, it has foundered as the Tyrrhenian and the Black Sea have.
const RISEN: Onset = Onset(0.0, -0.9);
const SUNKEN: Onset = Onset(0.0, 0.6);
const FOUNDERED: Onset = Onset(0.35, 1.0);
/// The maturity at which none does, and how far beyond the continent's edge such a sea lies.
const TOO_THICK_TO_FOUNDER: Onset = Onset(0.55, 0.2);
const SEA_OFFSHORE: f32 = -170.0;
/// Above the abyss.
const SEA_FLOOR: f32 = 2600.0;

/// That of the rims beside a slow fault and a fast one, and the share of it that Tibet's surface has.
const RUGGEDNESS: Between = Between(0.4, 0.9);
const RUGGED_PLATEAU: f32 = 0.25;
/// A collision's height owes more to its past than to its present speed.
const MOMENTUM: Between = Between(0.7, 1.05);

pub fn raise(section: &Section<'_>, forces: &mut Forces) {
    let Section { behind, within, presence, .. } = *section;
    let shortening = section.contact.shortening;
    let maturity = MATURES.at(shortening);
    let strength = presence * MOMENTUM.at(section.drive);
    let rugged = presence * RUGGEDNESS.at(section.drive);
    let blocks = section.blocks();
    let beyond = within - (NARROWEST + SPREADING * shortening) + BACK_BY_BLOCKS * maturity * blocks;
    let welded = presence * WELDS.at(shortening) * WELDED.at(behind);
    forces.inland = lerp(forces.inland, forces.inland.max(WELDED_INLAND), welded);
    forces.bury(presence * FORELAND.at(within));

    let plateau = FRONT.at(within) * BACK_FRONT.at(beyond);
    let hinterland = ramp(BACK_FRONT.1, BACK_FRONT.0, beyond)
        * HINTERLAND_FADES.at(beyond / HINTERLAND.at(maturity));
    if plateau + hinterland <= 0.0 {
        return;
    }
    let ridges = section.ridges();
    let rims = HIMALAYA.at(within) + KUNLUN.at(beyond);
    let on_rim = HIMALAYA.shape(within).max(KUNLUN.shape(beyond));
    let height = plateau * (PLATEAU_HEIGHT.at(maturity) + RIDGES.at(maturity) * ridges)
        + rims * (1.0 + RIM_RIDGES * ridges);
    forces.ranges.add(strength * height);
    forces.ruggedness.add(rugged * on_rim.max(plateau * lerp(1.0, RUGGED_PLATEAU, maturity)));
    forces.bury(presence * plateau);
    forces.hardness += presence * plateau * grain::hardness(ridges);
    forces.shelter(presence * plateau * maturity.sqrt());

    if hinterland > 0.0 {
        let risen = hinterland * RISEN.at(blocks);
        let jostled = HINTERLAND_HEIGHT.at(maturity) * hinterland
            + RISEN_HEIGHT.at(maturity) * risen * (1.0 + RISEN_RIDGES * ridges);
        let sea = presence * hinterland * FOUNDERED.at(blocks) * TOO_THICK_TO_FOUNDER.at(maturity);
        forces.ranges.add(strength * jostled * (1.0 - sea));
        forces.ruggedness.add(rugged * risen);
        forces.hardness += presence * risen * grain::hardness(ridges);
        forces.bury(presence * hinterland * SUNKEN.at(blocks));
        forces.founder(SEA_OFFSHORE, sea);
        forces.arcs.add(SEA_FLOOR * sea.sqrt());
    }
}
