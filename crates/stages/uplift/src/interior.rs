//! Continents away from faults: margins, shelves, shields, basins, tablelands and old ranges.

use std::f64::consts::TAU;

use hexterra_grid::{DVec2, DVec3};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{bump, lerp, ramp, soft_max};

use crate::Params;
use crate::faults::Tectonics;
use crate::forces::Forces;
use crate::line::{BEAD_GAP, Bead, Line};
use crate::place::{Field, Noises, Patch, Place};

/// No old range shapes the ground farther off than this, in kilometres.
const OLD_RANGE_REACH: f64 = 800.0;
/// The depth of a shelf's outer edge, in metres.
const SHELF_BREAK: f32 = -190.0;

pub struct Interior {
    ragged: f32,
    /// Their beads' traits are height and half-width.
    old_ranges: Vec<Line<2>>,
    /// Which coasts are shattered and which are smooth, and the shattering.
    coast_style: Field,
    edge: Field,
    shelves: Field,
    /// Shields are high in it and basins low.
    swells: Field,
    tablelands: Field,
    escarpments: Field,
    hills: Field,
    folds: Noise,
}

impl Interior {
    pub fn new(tectonics: &Tectonics<'_>, noises: &Noises, params: &Params) -> Self {
        let count = tectonics.as_dense_as_on_earth(params.old_ranges);
        Self {
            ragged: params.ragged as f32,
            old_ranges: (0..count)
                .filter_map(|index| old_range(tectonics, noises, index))
                .collect(),
            coast_style: noises.broad("coast style", 7000.0, 0.4),
            edge: noises.detailed("edge", 1500.0, 0.62),
            shelves: noises.broad("shelves", 5200.0, 0.5),
            swells: noises.detailed("shields", 6000.0, 0.47),
            tablelands: noises.detailed("tablelands", 7000.0, 0.5),
            escarpments: noises.broad("escarpments", 4200.0, 0.5),
            hills: noises.detailed("hills", 900.0, 0.7),
            folds: noises.free("old folds", 260.0, 0.6),
        }
    }

    /// Adds the old ranges to the forces on each place of `patch`.
    pub fn raise_old_ranges(&self, patch: &Patch, forces: &mut [Forces]) {
        for line in self
            .old_ranges
            .iter()
            .filter(|line| line.comes_within(patch.centre, patch.radius + OLD_RANGE_REACH))
        {
            for ((place, forces), bearing) in
                patch.places().zip(&mut *forces).zip(&line.bearings(patch))
            {
                let [height, half_width] = bearing.traits;
                if bearing.beside == 0.0 || bearing.across.abs() > 1.8 * half_width {
                    continue;
                }
                let across = bearing.across + 0.22 * half_width * self.hills.at(place);
                let body = bearing.beside * bump(0.0, half_width.max(1.0), across);
                if body > 0.0 {
                    let folds =
                        self.folds.ridged(bearing.foot / 3.5 + place.up * f64::from(across));
                    forces.old_ranges.add(height * body * (1.0 + 0.33 * folds));
                    forces.folded = forces.folded.max(body * height / 2600.0);
                }
            }
        }
    }

    /// From 0 where a coast is smooth, like Africa's, to 1 where it is drowned and shattered.
    fn shattered(&self, place: Place<'_>) -> f32 {
        ramp(-0.35, 0.8, self.coast_style.at(place))
    }

    /// `inland`, with the blocks and embayments that rifting leaves along a continent's edge.
    pub fn ragged_edge(&self, place: Place<'_>, inland: f32) -> f32 {
        let near = ramp(1500.0, 500.0, inland.abs());
        if near == 0.0 {
            return inland;
        }
        inland + near * self.ragged * lerp(20.0, 170.0, self.shattered(place)) * self.edge.at(place)
    }

    /// From 0 at the foot of the continental slope to 1 at the shelf's edge.
    pub fn share(&self, forces: &Forces) -> f32 {
        ramp(lerp(-150.0, -75.0, forces.active), 25.0, forces.inland)
    }

    /// Height and ruggedness.
    pub fn ground(&self, place: Place<'_>, forces: &Forces) -> (f32, f32) {
        let quiet = 1.0 - forces.active;
        let shattered = self.shattered(place);
        let wide = ramp(-0.3, 1.9, self.shelves.at(place) + 0.6 * shattered);
        let shelf = 35.0 + quiet * 760.0 * wide * wide;
        let ashore = forces.inland - shelf;
        let platform = lerp(SHELF_BREAK, 0.0, (forces.inland / shelf).clamp(0.0, 1.0))
            + 55.0 * ramp(-100.0, 250.0, ashore)
            + 66.0 * ramp(0.0, 900.0, ashore);

        let swell = self.swells.at(place);
        let shield = ramp(-0.3, 1.3, swell);
        let table = self.tablelands.at(place);
        let tableland = 330.0 * ramp(0.55, 0.8, table) + 520.0 * ramp(0.7, 1.7, table);
        // A rifted margin keeps a raised rim, with its steep side to the sea.
        let rim = quiet
            * ramp(0.1, 1.4, self.escarpments.at(place))
            * (1.0 - wide)
            * ramp(750.0, 130.0, ashore);
        let highlands = 175.0 * soft_max(swell + 0.75, 0.0, 1.3) + tableland + 1000.0 * rim;
        let onshore = ramp(-30.0 - 0.35 * shelf, 170.0 + 350.0 * wide, ashore);

        // Hills break a low coast into islands and inlets; far inland they dig no hole to the sea.
        let coastal = ramp(400.0, -20.0, ashore) * self.ragged * lerp(16.0, 150.0, shattered);
        let rolling = coastal + onshore * (6.0 + 0.13 * highlands);
        let on_the_shelf = ramp(-40.0, 110.0, forces.inland);
        let height = platform
            + onshore * highlands
            + on_the_shelf
                * (rolling * self.hills.at(place) + forces.old_ranges.height() + forces.warping);
        let ruggedness = 0.02
            + onshore * (0.045 * shield + 0.22 * rim + 0.00005 * tableland)
            + forces.folded
            + coastal / 1500.0;
        (height + 0.25 * (forces.arcs.height() - 2000.0).max(0.0), ruggedness)
    }
}

/// The scar of a past collision: a gentle curve that starts on a continent, and may run out to sea.
fn old_range(tectonics: &Tectonics<'_>, noises: &Noises, index: usize) -> Option<Line<2>> {
    let (surface, mut random) = (tectonics.grid.surface(), noises.seed.stream("old range", index));
    let mut anywhere = || surface.spread(random.unit(), random.unit()) / tectonics.kilometre;
    let mut point = (0..40).map(|_| anywhere()).find(|&point| tectonics.inland(point) > 150.0)?;
    let mut random = noises.seed.stream("old range's course", index);
    let ((x, y), bearing) =
        (surface.up(point).any_orthonormal_pair(), DVec2::from_angle(random.unit() * TAU));
    let mut way = x * bearing.x + y * bearing.y;
    // Oceans reopen along old sutures, so near a coast they run beside it.
    let inward = |way: DVec3| {
        f64::from(tectonics.inland(point + way * 300.0) - tectonics.inland(point - way * 300.0))
    };
    if tectonics.inland(point) < 700.0 {
        way = (x * inward(y) - y * inward(x)).normalize_or(way);
    }

    let count = (random.within(1300.0..3800.0) / BEAD_GAP) as usize;
    let (height, half_width) = (random.within(450.0..1500.0), random.within(150.0..420.0));
    let (mut bend, mut swelling) = (random.within(-0.05..0.05), 1.0);
    let bead = |step: usize| {
        let up = surface.up(point);
        way = (way + up.cross(way) * bend).reject_from_normalized(up).normalize_or_zero();
        bend = 0.85 * bend + random.within(-0.045..0.045);
        swelling = 0.8 * swelling + 0.2 * random.within(-0.1..2.1);
        let taper = f64::from(bump(0.5, 0.62, step as f32 / count as f32)).sqrt();
        let traits = [height * swelling * taper, half_width * (0.4 + 0.6 * swelling * taper)];
        let bead = Bead {
            point,
            normal: up.cross(way),
            length: BEAD_GAP,
            traits: traits.map(|value| value as f32),
        };
        point = tectonics.settle(point + way * BEAD_GAP);
        bead
    };
    Some(Line::new(&(0..count).map(bead).collect::<Vec<_>>()))
}
