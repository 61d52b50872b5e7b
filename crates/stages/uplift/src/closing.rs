//! Cross-sections of closing boundaries: cordilleras, collisions and island arcs.
//!
//! `behind` is always kilometres from the fault into the overriding plate. Each section varies
//! along its length by its `Contact`, so that no range is a uniform tube.

use hexterra_grid::DVec3;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::Params;
use crate::faults::{Contact, FaultBearing};
use crate::forces::Forces;
use crate::place::{Field, Noises, Place};

/// Ridges within a belt are this many times longer than they are wide.
const GRAIN: f64 = 3.6;

/// The metres by which a trench's floor rises and falls along it.
const SILLS: f32 = 600.0;

pub struct Closing {
    width: f32,
    /// Over the ground: salients and recesses, parallel ridges, sunken blocks, and volcanoes.
    wobble: Field,
    ridges: Noise,
    blocks: Noise,
    volcanoes: Field,
    /// The deeps and sills along a trench, where hollows and seamounts of the sea floor go under.
    floor: Field,
}

/// One side's view of a closing fault.
struct Section {
    behind: f32,
    /// How fully the landform is there at all.
    presence: f32,
    /// From 0 for a slow boundary to 1 for a fast one.
    drive: f32,
    /// From 0 to 1.
    breadth: f32,
    /// Where the slab steepens, the trench is deeper and the arc lower.
    deeps: f32,
    rollback: f32,
    /// `behind` with salients and recesses, and scaled to the user's width.
    within: f32,
    /// A point in which lengths along the fault are shortened.
    grained: DVec3,
}

impl Closing {
    pub fn new(noises: &Noises, params: &Params) -> Self {
        Self {
            width: params.range_width as f32,
            wobble: noises.detailed("wobble", 1300.0, 0.52),
            ridges: noises.free("ridges", 330.0, 0.6),
            blocks: noises.free("blocks", 800.0, 0.5),
            volcanoes: noises.detailed("volcanoes", 520.0, 0.8),
            floor: noises.detailed("trench floor", 330.0, 0.5),
        }
    }

    pub fn act(
        &self,
        place: Place<'_>,
        bearing: &FaultBearing,
        contact: &Contact,
        forces: &mut Forces,
    ) {
        let closes = bearing.beside * ramp(-0.7, 1.0, contact.closing);
        if closes <= 0.0 {
            return;
        }
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let presence = closes * ramp(-0.5, 0.7, sign * contact.polarity);
            let behind = sign * bearing.across;
            if presence <= 0.0 || behind < -900.0 {
                continue;
            }
            let wobble = self.wobble.at(place) * (16.0 + 0.11 * behind.abs());
            let section = Section {
                behind,
                presence,
                drive: (ramp(-5.0, 6.0, contact.closing) * (1.0 + 0.2 * contact.vigour)).max(0.0),
                breadth: ramp(-1.0, 1.7, contact.breadth),
                deeps: contact.deeps,
                rollback: contact.rollback,
                within: (behind + wobble) / self.width,
                grained: (0.85 * bearing.foot + 0.15 * place.point) / GRAIN
                    + place.up * f64::from(behind + wobble),
            };
            let (over, under) = (contact.continental[side], contact.continental[1 - side]);
            let kinds = [over * (1.0 - under), over * under, 1.0 - over];
            if kinds[0] > 0.01 {
                self.cordillera(place, &section, kinds[0], forces);
            }
            if kinds[1] > 0.01 {
                self.collision(&section, kinds[1], forces);
            }
            if kinds[2] > 0.01 {
                self.island_arc(place, &section, kinds[2], forces);
            }
        }
    }

    /// Ocean under continent. Where the slab dips gently the range is wide and lower, like the
    /// American West; where steeply, narrow and high, like the Andes. Where it rolls back it tears
    /// the margin away, and a sea opens behind a chain of islands, as behind Japan.
    fn cordillera(&self, place: Place<'_>, section: &Section, share: f32, forces: &mut Forces) {
        let Section { behind, drive, within, grained, .. } = *section;
        let presence = section.presence * ramp(0.01, 0.8, share);
        let torn = ramp(0.4, 0.95, section.rollback);
        let (drive, breadth) = (drive * (1.0 - 0.62 * torn), section.breadth * (1.0 - torn));
        // Blocks of the fore-arc rise as capes and islands, or founder as gulfs.
        let blocks = self.volcanoes.at(place);
        let margin = presence * bump(50.0, 620.0, behind).sqrt();
        forces.inland =
            lerp(forces.inland, behind - 60.0 + 26.0 * blocks * ramp(-60.0, 60.0, behind), margin);
        let basin = presence
            * torn
            * bump(400.0 + 300.0 * torn, 200.0 + 330.0 * torn, within + 55.0 * blocks);
        forces.inland = lerp(forces.inland, forces.inland.min(-170.0), ramp(0.0, 0.8, basin));
        let strait = presence * torn * ramp(0.1, 1.0, section.deeps) * ramp(900.0, 500.0, behind);
        forces.inland = lerp(forces.inland, forces.inland.min(-30.0), strait);
        forces.arcs.add(2300.0 * ramp(0.0, 0.4, basin));
        forces.active = forces.active.max(presence * bump(100.0, 900.0, behind));
        // The continent's sediment fills much of the trench.
        forces.trenches.add(
            presence
                * (1220.0 + 150.0 * section.drive + SILLS * self.floor.at(place))
                * bump(-25.0, 80.0, behind),
        );

        let back = 420.0 - 190.0 * torn + 950.0 * breadth * breadth;
        let body = ramp(60.0, 290.0, within) * ramp(back + 240.0, back - 110.0, within);
        let crests = bump(280.0, 160.0, within) + 0.8 * breadth * bump(back - 70.0, 170.0, within);
        let relief = 1.0 + lerp(0.1, 0.26, breadth) * self.ridges.ridged(grained)
            - 0.5 * breadth * ramp(0.2, 1.3, self.blocks.at(grained));
        let height = drive
            * (lerp(3700.0, 1850.0, breadth) * body + 800.0 * crests)
            * relief
            * (1.0 - ramp(0.0, 0.4, basin).max(0.8 * strait))
            * (1.0 + 0.45 * torn * blocks);
        forces.ranges.add(presence * height);
        forces.ruggedness.add(presence * (0.3 + 0.4 * drive) * (0.75 * body).max(crests));

        // A narrow load bends a basin into the plate behind it; a wide one tilts the plains up to it.
        let tilt = 520.0 * breadth * bump(back, 1100.0, within) * ramp(100.0, 400.0, within);
        forces.warping +=
            presence * drive * (tilt - 50.0 * (1.0 - breadth) * bump(back + 450.0, 480.0, within));
    }

    /// Continent into continent: a steep front, a plateau, and ranges and basins far behind it.
    fn collision(&self, section: &Section, share: f32, forces: &mut Forces) {
        let Section { behind, drive, breadth, within, grained, .. } = *section;
        let presence = section.presence * ramp(0.01, 0.8, share);
        forces.inland =
            lerp(forces.inland, forces.inland.max(500.0), presence * bump(150.0, 600.0, behind));

        let back = 200.0 + 930.0 * drive.min(1.1) * (0.3 + 0.55 * breadth);
        let plateau = ramp(-90.0, 130.0, within) * ramp(back + 200.0, back - 90.0, within);
        let rims = bump(80.0, 130.0, within) + 0.5 * bump(back - 50.0, 120.0, within);
        let (ridges, blocks) = (self.ridges.ridged(grained), self.blocks.at(grained));
        let sunken = 0.55 * ramp(0.9, 1.5, blocks) * ramp(150.0, 400.0, within);
        let main = lerp(3400.0, 4900.0, breadth) * plateau * (1.0 + 0.04 * ridges - sunken)
            + 800.0 * rims * (1.0 + 0.4 * ridges);
        forces.ranges.add(presence * drive * main);

        let hinterland = ramp(0.0, back, within) * ramp(back + 1200.0, back + 200.0, within);
        let raised = ramp(0.15, -1.3, blocks);
        forces
            .ranges
            .add(presence * drive * hinterland * (520.0 + 2500.0 * raised * (1.0 + 0.3 * ridges)));
        forces
            .ruggedness
            .add(presence * (0.4 + 0.5 * drive) * rims.max(0.3 * plateau).max(hinterland * raised));
        forces.warping -= presence * drive * 70.0 * bump(-240.0, 300.0, within);
    }

    /// Ocean under ocean. The sinking slab rolls back in festoons, and opens a basin behind the arc.
    fn island_arc(&self, place: Place<'_>, section: &Section, share: f32, forces: &mut Forces) {
        let presence = section.presence * ramp(0.01, 0.8, share);
        let festoon = section.rollback.abs();
        let bulge = 620.0 * festoon / (1.0 + 0.6 * festoon) * ramp(0.5, 1.0, share);
        let behind = section.behind + bulge;
        // Sediment from a mature arc half fills its trench; a young arc's is starved, and deepest.
        let depth = (2000.0 + 300.0 * section.drive) * lerp(1.0, 0.75, section.breadth)
            + 120.0 * section.deeps
            + SILLS * self.floor.at(place);
        forces.trenches.add(presence * depth * bump(-10.0, 80.0, behind));

        // An old arc has grown a wide crust of its own, like Japan's; a young one is a string of cones.
        let maturity = section.breadth;
        let crest = bump(190.0 + 30.0 * maturity, 135.0 + 150.0 * maturity, behind);
        let volcanoes = self.volcanoes.at(place);
        let arc = lerp(crest, crest.sqrt(), 0.6)
            * (3400.0 + 1750.0 * maturity + 400.0 * section.drive + 800.0 * volcanoes
                - 300.0 * section.deeps);
        let remnant = ramp(200.0, 450.0, bulge)
            * bump(260.0 + 0.85 * bulge, 130.0, behind)
            * (2300.0 + 500.0 * volcanoes);
        let basin = 1300.0 * ramp(0.0, 160.0, behind) * ramp(1400.0, 500.0, behind);
        let outer_rise = 330.0 * bump(-210.0, 190.0, behind);
        [arc, remnant, basin, outer_rise]
            .into_iter()
            .for_each(|height| forces.arcs.add(ramp(0.0, 0.85, presence) * height));
        forces.ruggedness.add(presence * 0.6 * crest);
    }
}
