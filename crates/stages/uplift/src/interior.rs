//! Continents away from faults: shelves, platforms, shields, basins and tablelands.
//! Lengths are in kilometres and heights in metres.

use hexterra_kernels::shape::{lerp, soft_max};

use crate::Params;
use crate::forces::{Ground, PatchForces};
use crate::margin::Margins;
use crate::place::{Field, Noises, Patch};
use crate::profile::{Between, Onset, Waves, steps};

/// The depth of a shelf's outer edge.
const SHELF_BREAK: f32 = -190.0;
/// By distance from the shore, each with its height: a coastal plain like Carolina's, and a platform like Russia's.
const PLATFORM: [(Onset, f32); 2] = [(Onset(-100.0, 250.0), 55.0), (Onset(0.0, 1100.0), 125.0)];
/// Highlands begin this share of the shelf's width offshore, and have their height so far inland
/// behind a narrow shelf and a wide one.
const HIGHLANDS_OFFSHORE: f32 = 0.35;
const HIGHLANDS_INLAND: Between = Between(120.0, 520.0);
/// By distance from the continent's edge: where hills and ranges stand on it.
const ON_THE_SHELF: Onset = Onset(-40.0, 110.0);

/// Shields such as Brazil's are high in this noise, and basins such as West Siberia's low.
const SWELLS: Waves = Waves { longest: 6500.0, gain: 0.47 };
/// The noise at a basin's floor, the rounding of its edge, and the height for each deviation above it.
const BASIN_FLOOR: f32 = -0.35;
const BASIN_EDGE: f32 = 1.1;
const SWELL_HEIGHT: f32 = 230.0;
/// Of that noise: where old rock is bare.
const SHIELD: Onset = Onset(-0.3, 1.3);
/// Of their noise, each with its height: a scarp like the Deccan's, and a highveld above it.
const TABLELANDS: Waves = Waves { longest: 7000.0, gain: 0.5 };
const TABLES: [(Onset, f32); 2] = [(Onset(0.65, 0.85), 280.0), (Onset(0.75, 1.6), 680.0)];
/// A rifted margin keeps a raised rim with its steep side to the sea, like the Western Ghats: where
/// its noise allows, how far inland it reaches, and its height.
const ESCARPMENTS: Waves = Waves { longest: 4200.0, gain: 0.5 };
const HAS_A_RIM: Onset = Onset(0.1, 1.4);
const RIM: Onset = Onset(620.0, 130.0);
const RIM_HEIGHT: f32 = 1100.0;

/// The hills' deviation on a plain, and what each metre of highland adds.
const HILLS: Waves = Waves { longest: 1000.0, gain: 0.66 };
const PLAIN_HILLS: f32 = 7.0;
const HIGHLAND_HILLS: f32 = 0.2;
/// The share of them on an old level surface like the Kalahari's, and in country as worn as Brazil's.
const DISSECTED: Between = Between(0.25, 1.0);
/// Hills break a low coast into islands and inlets, more so a shattered one. Far inland they dig no hole to the sea.
const COASTAL_HILLS: Between = Between(8.0, 100.0);
const COASTAL: Onset = Onset(400.0, -20.0);
/// Of a basin's burial: where the highlands and their hills have gone. It keeps a share of their
/// height, and is filled to so far above the platform.
const BURIED: Onset = Onset(0.05, 0.75);
const BASIN_HEIGHT: f32 = 0.15;
const BASIN_FILL: f32 = 45.0;
/// An arc that runs ashore raises the land by a share of what it has above this height.
const ARC_ASHORE: f32 = 2600.0;
const ARC_SHARE: f32 = 0.25;

/// The ruggedness of a plain, and what a shield, a rim and a metre of tableland or of coastal hills add.
const PLAIN_RUGGEDNESS: f32 = 0.02;
const BY_SHIELD: f32 = 0.07;
const BY_RIM: f32 = 0.25;
const BY_TABLELAND: f32 = 5e-5;
const BY_COASTAL_HILLS: f32 = 7e-4;

pub struct Interior {
    ragged: f32,
    swells: Field,
    tablelands: Field,
    escarpments: Field,
    hills: Field,
}

impl Interior {
    pub fn new(noises: &Noises, params: &Params) -> Self {
        Self {
            ragged: params.ragged as f32,
            swells: noises.detailed("shields", SWELLS),
            tablelands: noises.detailed("tablelands", TABLELANDS),
            escarpments: noises.broad("escarpments", ESCARPMENTS),
            hills: noises.detailed("hills", HILLS),
        }
    }

    pub fn ground(&self, patch: &Patch, margins: &Margins, forces: &PatchForces) -> Ground {
        let margin = margins.over(patch);
        let [swells, tablelands, escarpments, hills] =
            [&self.swells, &self.tablelands, &self.escarpments, &self.hills]
                .map(|field| field.over(patch));
        let [heights, ruggedness] = patch.each(
            #[inline(always)]
            |i| {
                let forces = forces.get(i);
                let margin = margin(i, &forces);
                let ashore = forces.inland - margin.shelf_width;
                let shelf =
                    lerp(SHELF_BREAK, 0.0, (forces.inland / margin.shelf_width).clamp(0.0, 1.0));
                let bare = 1.0 - BURIED.at(forces.buried);

                let swell = swells[i];
                let tableland = steps(TABLES, tablelands[i]);
                let has_rim = HAS_A_RIM.at(escarpments[i] + margin.young + forces.splinter);
                let rim = has_rim * (1.0 - forces.active) * (1.0 - margin.wide) * RIM.at(ashore);
                let highlands = SWELL_HEIGHT * soft_max(swell - BASIN_FLOOR, 0.0, BASIN_EDGE)
                    + tableland
                    + RIM_HEIGHT * rim;
                let onshore = Onset(
                    -HIGHLANDS_OFFSHORE * margin.shelf_width,
                    HIGHLANDS_INLAND.at(margin.wide),
                )
                .at(ashore);

                let dissected = DISSECTED.at(SHIELD.at(escarpments[i]).max(rim));
                let coastal = COASTAL.at(ashore) * self.ragged * COASTAL_HILLS.at(margin.shattered);
                let hills = (coastal
                    + onshore * (PLAIN_HILLS + HIGHLAND_HILLS * dissected * highlands))
                    * hills[i];
                let height = shelf
                    + steps(PLATFORM, ashore)
                    + onshore * lerp(BASIN_FILL + BASIN_HEIGHT * highlands, highlands, bare)
                    + ON_THE_SHELF.at(forces.inland)
                        * (bare * (hills + forces.old_ranges.height()) + forces.warping)
                    + ARC_SHARE * (forces.arcs.height() - ARC_ASHORE).max(0.0);
                let rugged = onshore
                    * (BY_SHIELD * SHIELD.at(swell) + BY_RIM * rim + BY_TABLELAND * tableland)
                    + forces.folded
                    + BY_COASTAL_HILLS * coastal;
                [height, PLAIN_RUGGEDNESS + bare * rugged]
            },
        );
        Ground { heights, ruggedness }
    }
}
