//! Cross-sections of closing boundaries: cordilleras, collisions and island arcs.
//!
//! Distances are kilometres from the fault into the overriding plate, and heights are metres. Each
//! section varies along its length by its `Contact`, so that no range is a uniform tube.

mod arc;
mod collision;
mod cordillera;

use std::array::from_fn;
use std::cell::OnceCell;

use hexterra_kernels::noise::Noise;

use crate::Params;
use crate::faults::{Contact, FaultBearings};
use crate::forces::{Forces, PatchForces};
use crate::grain::{Belt, Grain};
use crate::place::{Field, Noises, Patch, Place, Values};
use crate::profile::{Onset, Waves};

/// In cm a year: where a boundary begins to close, and where it goes from slow to as fast as Chile's.
const CLOSES: Onset = Onset(-0.7, 1.0);
const DRIVE: Onset = Onset(-5.0, 6.0);
/// How much the noise along a fault changes its drive, and where that noise makes it broad.
const VIGOUR: f32 = 0.16;
const BREADTH: Onset = Onset(-1.7, 1.3);
/// Of a contact's polarity: where a side begins to override.
const OVERRIDES: Onset = Onset(-0.5, 0.7);
/// Of a kind's share of a contact: where its landform begins to show.
const SHOWS: Onset = Onset(0.01, 0.8);
/// No section reaches farther into the plate that goes under.
const FARTHEST_AHEAD: f32 = -900.0;

/// Salients and recesses, such as the Sulaiman lobe. They move a front by the first of these, and
/// by the second for each kilometre from the fault.
const SALIENTS: Waves = Waves { longest: 1500.0, gain: 0.42 };
const SALIENT_DEPTH: [f32; 2] = [22.0, 0.09];
/// Rigid blocks within a belt, such as the Tarim, and how many times as long as wide they are.
const BLOCKS: Waves = Waves { longest: 950.0, gain: 0.38 };
const BLOCK_ELONGATION: f32 = 3.4;
const VOLCANOES: Waves = Waves { longest: 620.0, gain: 0.7 };
/// The deeps and sills along a trench, where hollows and seamounts of the sea floor go under.
const SILLS: Waves = Waves { longest: 330.0, gain: 0.5 };
const SILL_HEIGHT: f32 = 600.0;

pub struct Closing<'a> {
    width: f32,
    /// How much the volcanoes and blocks fray a shore.
    fraying: f32,
    grain: &'a Grain,
    salients: Field,
    blocks: Noise,
    volcanoes: Field,
    sills: Field,
}

/// One side's view of a closing fault, from one place.
#[derive(Clone, Copy)]
struct Section<'a> {
    noises: &'a Closing<'a>,
    place: Place<'a>,
    contact: &'a Contact,
    behind: f32,
    /// `behind` with salients and recesses, and scaled to the user's width.
    within: f32,
    belt: &'a Belt<'a>,
    blocks: &'a OnceCell<Values>,
    /// How fully the landform is there at all.
    presence: f32,
    /// From 0 for a slow boundary to 1 for a fast one.
    drive: f32,
    /// From 0 to 1.
    breadth: f32,
}

impl<'a> Closing<'a> {
    pub fn new(noises: &Noises, grain: &'a Grain, params: &Params) -> Self {
        Self {
            width: params.range_width as f32,
            fraying: params.ragged.min(1.0) as f32,
            grain,
            salients: noises.detailed("salients", SALIENTS),
            blocks: noises.free("blocks", BLOCKS),
            volcanoes: noises.detailed("volcanoes", VOLCANOES),
            sills: noises.detailed("sills", SILLS),
        }
    }

    /// Adds what one fault does to the forces on each place of `patch`.
    pub fn act(&self, patch: &Patch, bearings: &FaultBearings, forces: &mut PatchForces) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let [presence] = patch.each(
                #[inline(always)]
                |i| {
                    let bearing = bearings.get(i);
                    let Contact { closing, polarity, .. } = Contact::from(&bearing);
                    let presence =
                        bearing.beside * CLOSES.at(closing) * OVERRIDES.at(sign * polarity);
                    [if sign * bearing.across < FARTHEST_AHEAD { 0.0 } else { presence }]
                },
            );
            if !patch.any(&presence, |presence| presence > 0.0) {
                continue;
            }
            let salients = self.salients.over(patch);
            let bent: Values = from_fn(|i| bent(sign * bearings.across[i], salients[i]));
            let belt = &self.grain.belt(patch, &bearings.foot, &bent);
            let blocks = &OnceCell::new();
            for place in patch.places().filter(|place| presence[place.index] > 0.0) {
                let i = place.index;
                let contact = &Contact::from(&bearings.get(i));
                let section = Section {
                    noises: self,
                    place,
                    contact,
                    behind: sign * bearings.across[i],
                    within: bent[i] / self.width,
                    belt,
                    blocks,
                    presence: presence[i],
                    drive: (DRIVE.at(contact.closing) * (1.0 + VIGOUR * contact.vigour)).max(0.0),
                    breadth: BREADTH.at(contact.breadth),
                };
                let [over, under] = [side, 1 - side].map(|side| contact.continental[side]);
                forces.change(i, |forces| section.raise(over, under, forces));
            }
        }
    }
}

/// The kilometres `behind` a fault, with salients and recesses.
fn bent(behind: f32, salients: f32) -> f32 {
    behind + salients * (SALIENT_DEPTH[0] + SALIENT_DEPTH[1] * behind.abs())
}

impl Section<'_> {
    /// Each kind of landform has its share, by how continental the plates `over` and `under` are.
    fn raise(&self, over: f32, under: f32, forces: &mut Forces) {
        if let Some(section) = self.shown(over * (1.0 - under)) {
            cordillera::raise(&section, forces);
        }
        if let Some(section) = self.shown(over * under) {
            collision::raise(&section, forces);
        }
        if let Some(section) = self.shown(1.0 - over) {
            arc::raise(&section, 1.0 - over, forces);
        }
    }

    /// The same for a kind of landform that has this `share` of the contact.
    fn shown(&self, share: f32) -> Option<Self> {
        (share > SHOWS.0).then(|| Self { presence: self.presence * SHOWS.at(share), ..*self })
    }

    fn ridges(&self) -> f32 {
        self.belt.ridges(self.place)
    }

    /// Noise that is high on a block that has sunk, and low on one that has risen.
    fn blocks(&self) -> f32 {
        let read = || self.belt.stretched(&self.noises.blocks, BLOCK_ELONGATION);
        self.blocks.get_or_init(read)[self.place.index]
    }

    fn volcanoes(&self) -> f32 {
        self.noises.fraying * self.noises.volcanoes.at(self.place)
    }

    /// The metres by which the trench is deeper here.
    fn sills(&self) -> f32 {
        SILL_HEIGHT * self.noises.sills.at(self.place)
    }
}
