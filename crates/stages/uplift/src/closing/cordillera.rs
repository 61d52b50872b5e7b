//! Ocean under continent. A steep slab raises a narrow range, and a gentle one a wide, lower one.
//! One that rolls back tears the margin away, and a sea opens behind a chain of islands.

use hexterra_kernels::shape::{bump, lerp, ramp};

use super::Section;
use crate::forces::Forces;
use crate::grain;
use crate::profile::{Band, Between, Onset, Swell};

#[derive(Clone, Copy)]
struct Cordillera {
    /// Where its inland front stands.
    back: f32,
    /// Of the ground between its crests.
    height: f32,
    /// Of the crest along that front, above that ground.
    inland_crest: f32,
    /// The deviation of its ridges and valleys.
    ridges: f32,
    /// The share of its height that a sunken block loses.
    basins: f32,
    /// The height to which it tilts the plains behind it.
    tilt: f32,
}

const SOUTHERN_ANDES: Cordillera = Cordillera {
    back: 440.0,
    height: 1450.0,
    inland_crest: 0.0,
    ridges: 470.0,
    basins: 0.0,
    tilt: 0.0,
};
const ALTIPLANO: Cordillera = Cordillera {
    back: 680.0,
    height: 2400.0,
    inland_crest: 900.0,
    ridges: 490.0,
    basins: 0.25,
    tilt: 0.0,
};
const AMERICAN_WEST: Cordillera = Cordillera {
    back: 1450.0,
    height: 1500.0,
    inland_crest: 1000.0,
    ridges: 390.0,
    basins: 0.55,
    tilt: 480.0,
};

/// The rise from Chile's coast to the Andes, and the volcanoes along its top.
const FRONT: Onset = Onset(110.0, 290.0);
const VOLCANIC_CREST: Swell = Swell { middle: 300.0, reach: 130.0, height: 800.0 };
/// California's Coast Ranges, before its Central Valley.
const COAST_RANGE: Swell = Swell { middle: 135.0, reach: 55.0, height: 520.0 };
/// From the foot of the inland front to its top, and the crest there, all measured from `back`.
const BACK_FRONT: Onset = Onset(90.0, -70.0);
const INLAND_CREST: Band = Band { middle: -90.0, reach: 140.0 };
/// The Chaco, which the range's weight bends down, and the Great Plains, which it tilts up.
const FORELAND: Band = Band { middle: 200.0, reach: 560.0 };
const TILTED: Band = Band { middle: 0.0, reach: 1000.0 };
/// Of the blocks' noise: where one has sunk, as the Colorado Plateau has among its ranges.
const SUNKEN: Onset = Onset(0.3, 1.1);
/// The ruggedness of its crests beside a slow fault and a fast one, and that between them as a share.
const RUGGEDNESS: Between = Between(0.3, 0.7);
const RUGGED_BETWEEN: f32 = 0.75;

/// The continent's sediment fills much of the trench, as off Peru. A fast one is deeper.
const TRENCH: Band = Band { middle: -25.0, reach: 80.0 };
const TRENCH_DEPTH: Between = Between(760.0, 920.0);
/// The trench planes the continent's edge to this distance from itself, within the band.
const EDGE: f32 = 60.0;
const PLANED: Band = Band { middle: 50.0, reach: 620.0 };
/// The arcs that it has swept up fill the bays behind it, to so far inside a continent.
const ACCRETED: [Onset; 2] = [Onset(200.0, 400.0), Onset(1150.0, 750.0)];
const ACCRETED_INLAND: f32 = 350.0;
/// Blocks of the fore-arc rise as capes or founder as gulfs, and move the edge by so much.
const CAPES: f32 = 22.0;
/// The margin has no room for a shelf.
const ACTIVE: Band = Band { middle: 100.0, reach: 900.0 };

/// Of the contact's rollback: where the margin tears.
const TEARS: Onset = Onset(0.65, 1.15);
/// The Sea of Japan, from its first opening. Its floor lies so far beyond the continent's edge, and
/// so far above the abyss.
const SEA_MIDDLE: Between = Between(450.0, 780.0);
const SEA_REACH: Between = Between(200.0, 520.0);
const SEA_OFFSHORE: f32 = -170.0;
const SEA_FLOOR: f32 = 2300.0;
/// Of the sea's band: where the range has foundered, and where the continent has.
const FOUNDERED: [Onset; 2] = [Onset(0.0, 0.4), Onset(0.0, 0.8)];
/// The kilometres by which the sea's shores wander, and the share by which its islands' heights do.
const SHORES: f32 = 55.0;
const ISLANDS: f32 = 0.35;
/// Honshu is this much lower than the Andes.
const ISLAND_HEIGHT: f32 = 0.45;
/// Of the contact's deeps: where a strait such as Tsugaru parts the islands, how far in it cuts,
/// and how far beyond the continent's edge it lies.
const STRAITS: Onset = Onset(0.3, 1.1);
const STRAIT_LENGTH: Onset = Onset(900.0, 500.0);
const STRAIT_OFFSHORE: f32 = -30.0;

impl Cordillera {
    fn of_breadth(breadth: f32) -> Self {
        match 2.0 * breadth {
            share if share < 1.0 => SOUTHERN_ANDES.towards(ALTIPLANO, share),
            share => ALTIPLANO.towards(AMERICAN_WEST, share - 1.0),
        }
    }

    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            back: lerp(self.back, other.back, share),
            height: lerp(self.height, other.height, share),
            inland_crest: lerp(self.inland_crest, other.inland_crest, share),
            ridges: lerp(self.ridges, other.ridges, share),
            basins: lerp(self.basins, other.basins, share),
            tilt: lerp(self.tilt, other.tilt, share),
        }
    }
}

pub fn raise(section: &Section<'_>, forces: &mut Forces) {
    let Section { within, presence, .. } = *section;
    let torn = TEARS.at(section.contact.rollback);
    let standing = redraw_margin(section, torn, forces);
    let range = Cordillera::of_breadth(section.breadth * (1.0 - torn));
    let drive = section.drive * lerp(1.0, ISLAND_HEIGHT, torn);
    let beyond = within - range.back;

    let inland = presence * FRONT.at(within) * (1.0 - torn);
    forces.warping += inland * drive * range.tilt * TILTED.at(beyond);
    forces.bury(inland * FORELAND.at(beyond));

    let body = FRONT.at(within) * BACK_FRONT.at(beyond);
    let coast_range = COAST_RANGE.at(within) * section.breadth;
    if body + coast_range <= 0.0 {
        return;
    }
    let ridges = section.ridges();
    let crests = VOLCANIC_CREST.at(within) + range.inland_crest * INLAND_CREST.at(beyond);
    let on_crest = (crests / VOLCANIC_CREST.height).min(1.0);
    let sunken = range.basins * SUNKEN.at(section.blocks()) * (1.0 - on_crest);
    let height =
        body * (range.height + range.ridges * ridges) * (1.0 - sunken) + crests + coast_range;
    forces
        .ranges
        .add(presence * drive * standing * height * (1.0 + ISLANDS * torn * section.volcanoes()));
    forces.ruggedness.add(
        presence * RUGGEDNESS.at(drive) * (RUGGED_BETWEEN * body * (1.0 - sunken)).max(on_crest),
    );
    forces.bury(presence * body);
    forces.hardness += presence * body * grain::hardness(ridges);
    forces.shelter(presence * body * section.breadth * (1.0 - on_crest));
}

/// Cuts the trench, the continent's edge and any sea behind it. Returns the share of the range that is left.
fn redraw_margin(section: &Section<'_>, torn: f32, forces: &mut Forces) -> f32 {
    let Section { behind, presence, .. } = *section;
    if behind > SEA_MIDDLE.1 + 2.0 * SEA_REACH.1 {
        return 1.0;
    }
    let blocks = section.volcanoes();
    let edge = behind - EDGE + CAPES * blocks * ramp(-EDGE, EDGE, behind);
    let accreted = presence * ACCRETED[0].at(behind) * ACCRETED[1].at(behind);
    forces.inland = lerp(forces.inland, forces.inland.max(ACCRETED_INLAND), accreted);
    forces.inland = lerp(forces.inland, edge, presence * PLANED.at(behind).sqrt());
    forces.active = forces.active.max(presence * ACTIVE.at(behind));
    forces
        .trenches
        .add(presence * (TRENCH_DEPTH.at(section.drive) + section.sills()) * TRENCH.at(behind));

    let sea = presence
        * torn
        * bump(SEA_MIDDLE.at(torn), SEA_REACH.at(torn), section.within + SHORES * blocks);
    let strait = presence * torn * STRAITS.at(section.contact.deeps) * STRAIT_LENGTH.at(behind);
    forces.founder(SEA_OFFSHORE, FOUNDERED[1].at(sea));
    forces.founder(STRAIT_OFFSHORE, strait);
    forces.arcs.add(SEA_FLOOR * FOUNDERED[0].at(sea));
    1.0 - FOUNDERED[0].at(sea).max(strait)
}
