//! Finds the boundary between each two plates, and what happens along it.

use std::collections::BTreeMap;

use hexterra_grid::{DVec3, Grid, NONE, parallel};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::regions;
use hexterra_kernels::shape::bump;
use hexterra_stage::Seed;
use hexterra_tectonics::{History, PlateTable, inland_at, landform_scale};

use crate::bearing::{Bearing, Bearings};
use crate::line::{self, BEAD_GAP, Line, smoothed};
use crate::profile::{Between, Onset, Waves};

/// The numbers in a [`Contact`].
const TRAITS: usize = 9;
type Bead = line::Bead<TRAITS>;
pub type FaultBearing = Bearing<TRAITS>;
pub type FaultBearings = Bearings<TRAITS>;

pub const BOUNDARY_KINDS: &[(&str, u32)] = &[
    ("opening", 0x123f9e),
    ("sliding", 0x2e7d32),
    ("overriding", 0xc62828),
    ("going under", 0xef9a3c),
];
pub const OVERRIDING: u32 = 2;

/// Slower than this, in cm a year, a boundary only slides.
pub const SLIDING: f32 = 0.8;
/// Over these many kilometres a fault's course is smoothed, and what happens along it.
const COURSE_SMOOTHING: f32 = 400.0;
const TRAIT_SMOOTHING: f32 = 1300.0;
/// Each side's crust is read this many kilometres from the fault.
const CRUST_PROBE: f64 = 380.0;
/// A continent within this distance has swept up the arcs before it, as British Columbia has.
const TERRANE_PROBE: f64 = 800.0;
/// Of the kilometres inside a continent's edge there: where a side counts as continent.
const CONTINENTAL: Onset = Onset(-120.0, 80.0);
/// Continental crust is too light to go under. Only between like crusts does the plates' own buoyancy decide.
const POLARITY_BY_CRUST: f32 = 4.0;
const POLARITY_BY_PLATE: f32 = 1.5;
/// A bead stands for the sides in a cube of this many kilometres.
const BEAD_BOX: f64 = 1.3 * BEAD_GAP;
/// Along a fault. The Andes change their width every few thousand kilometres, and arcs are as long.
const VIGOUR: Waves = Waves { longest: 3600.0, gain: 0.6 };
const BREADTH: Waves = Waves { longest: 7000.0, gain: 0.42 };
const ROLLBACK: Waves = Waves { longest: 4600.0, gain: 0.0 };
const DEEPS: Waves = Waves { longest: 1100.0, gain: 0.8 };
/// The millions of years for which a collision is taken to have gone on, from a narrow one to a
/// broad one. Where a history has none, it has only just begun.
const COLLISION_AGE: Between = Between(6.0, 22.0);
const NEW_COLLISION_AGE: f32 = 3.0;
const BROAD: Onset = Onset(-1.0, 1.7);
/// In kilometres. India's is about the most that a collision swallows before it jams.
const MOST_SHORTENING: f32 = 1500.0;
/// A suture's stitches within so many kilometres tell a fault's shortening.
const STITCH_REACH: f32 = 450.0;
const EARTH_AREA: f64 = 5.1e8;

/// The world that `plates` and `jagged` made.
pub struct Tectonics<'a> {
    pub grid: &'a Grid,
    pub plates: &'a [u32],
    pub crust: &'a [f32],
    pub table: &'a PlateTable,
    pub history: Option<&'a History>,
    /// The metres in one kilometre of a landform.
    pub kilometre: f64,
    /// Whether each cell touches another plate.
    on_boundary: Vec<bool>,
}

/// The boundary between two plates. The first lies on the line's positive side.
pub struct Fault {
    pub plates: [u32; 2],
    pub line: Line<TRAITS>,
    /// The point that the plates turn about, one against the other, in kilometres.
    pub pole: DVec3,
}

/// What happens at one place on a fault.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// In cm a year; negative where the plates part.
    pub closing: f32,
    /// How continental each plate is there, from 0 to 1.
    pub continental: [f32; 2],
    /// 1 where the first plate overrides, and -1 where the second does.
    pub polarity: f32,
    /// Noise along the fault: how hot or high it is, how wide, how far an arc has rolled out, and
    /// how deep a trench is.
    pub vigour: f32,
    pub breadth: f32,
    pub rollback: f32,
    pub deeps: f32,
    /// The kilometres of crust that a collision here has swallowed.
    pub shortening: f32,
}

impl From<&FaultBearing> for Contact {
    #[inline(always)]
    fn from(bearing: &FaultBearing) -> Self {
        let [closing, first, second, polarity, vigour, breadth, rollback, deeps, shortening] =
            bearing.traits;
        Self {
            closing,
            continental: [first, second],
            polarity,
            vigour,
            breadth,
            rollback,
            deeps,
            shortening,
        }
    }
}

impl<'a> Tectonics<'a> {
    pub fn new(
        grid: &'a Grid,
        plates: &'a [u32],
        crust: &'a [f32],
        table: &'a PlateTable,
        history: Option<&'a History>,
    ) -> Self {
        Self {
            grid,
            plates,
            crust,
            table,
            history,
            kilometre: 1000.0 * landform_scale(grid.surface()),
            on_boundary: regions::rims(grid, plates),
        }
    }

    /// A cell's position in kilometres.
    pub fn point(&self, cell: usize) -> DVec3 {
        self.grid.position(cell) * (1.0 / self.kilometre)
    }

    /// The point of the ground closest to `point`, both in kilometres.
    pub fn settle(&self, point: DVec3) -> DVec3 {
        self.grid.surface().settle(point * self.kilometre) / self.kilometre
    }

    /// Kilometres inside a continent's edge at `point`; negative at sea.
    pub fn inland(&self, point: DVec3) -> f32 {
        inland_at(self.grid.locate(point * self.kilometre).blend(self.crust))
    }

    /// How many this world has of something that Earth has `count` of, but no more than its cells could show.
    pub fn as_dense_as_on_earth(&self, count: u32) -> usize {
        let earths = self.grid.surface().area() / (self.kilometre * self.kilometre) / EARTH_AREA;
        ((f64::from(count) * earths).round() as usize).min(self.grid.cells())
    }

    /// In order of their plates.
    pub fn faults(&self, seed: Seed) -> Vec<Fault> {
        let grid = self.grid;
        let sides_of = |cell: usize| {
            let later =
                grid.neighbours(cell).filter(move |&other| self.plates[other] > self.plates[cell]);
            later.map(move |other| (cell, other))
        };
        let sides = grid.cells_where(|cell| self.on_boundary[cell]).into_iter().flat_map(sides_of);

        // The sides within one box of space make a bead. Their normals add up to the line's own.
        type Sums = (DVec3, DVec3, f64);
        let mut boxes: BTreeMap<[u32; 2], BTreeMap<[i64; 3], Sums>> = BTreeMap::new();
        for (cell, other) in sides {
            let middle = self.point(cell).midpoint(self.point(other));
            let across = self.point(cell) - self.point(other);
            let place = (middle / BEAD_BOX).floor().to_array().map(|axis| axis as i64);
            let sums = boxes
                .entry([self.plates[cell], self.plates[other]])
                .or_default()
                .entry(place)
                .or_default();
            *sums = (sums.0 + middle, sums.1 + across, sums.2 + 1.0);
        }
        let side_length = grid.spacing() / self.kilometre / 2.0;
        let bead = |(points, normals, count): Sums| Bead {
            point: points / count,
            normal: normals.normalize_or_zero(),
            length: count * side_length,
            traits: [0.0; TRAITS],
        };
        let along = [
            Noise::broad(seed.key("vigour"), VIGOUR.longest, VIGOUR.gain),
            Noise::broad(seed.key("breadth"), BREADTH.longest, BREADTH.gain),
            Noise::new(seed.key("rollback"), ROLLBACK.longest, ROLLBACK.longest, ROLLBACK.gain),
            Noise::new(seed.key("deeps"), DEEPS.longest, DEEPS.longest / 2.2, DEEPS.gain),
        ];
        parallel::map(boxes, |(plates, boxes)| {
            self.fault(plates, boxes.into_values().map(bead).collect(), &along)
        })
    }

    fn fault(&self, plates: [u32; 2], rough: Vec<Bead>, along: &[Noise; 4]) -> Fault {
        let surface = self.grid.surface();
        let [first, second] = plates.map(|plate| self.table.0[plate as usize]);
        let lighter = if first.buoyancy >= second.buoyancy { 1.0 } else { -1.0 };
        let mut beads = smoothed(&rough, COURSE_SMOOTHING);
        for bead in &mut beads {
            bead.point = self.settle(bead.point);
            let place = bead.point * self.kilometre;
            bead.normal = surface.level(place, bead.normal).normalize_or_zero();
            let closing = -100.0
                * self
                    .table
                    .relative_velocity(surface, plates[0], plates[1], place)
                    .dot(bead.normal);
            let [a, b] = self.continental(bead);
            let polarity =
                (POLARITY_BY_CRUST * (a - b) + POLARITY_BY_PLATE * lighter).clamp(-1.0, 1.0);
            let [vigour, breadth, rollback, deeps] =
                along.each_ref().map(|noise| noise.at(bead.point));
            let shortening = self.shortening(bead.point, closing as f32, breadth);
            bead.traits =
                [closing as f32, a, b, polarity, vigour, breadth, rollback, deeps, shortening];
        }
        let broad = smoothed(&beads, TRAIT_SMOOTHING);
        for (bead, broad) in beads.iter_mut().zip(broad) {
            bead.traits[0] = broad.traits[0];
        }
        let middle = beads[beads.len() / 2].point * self.kilometre;
        let pole = first.motion.pole_against(&second.motion, surface, middle) / self.kilometre;
        Fault { plates, line: Line::new(&beads), pole }
    }

    /// See [`Contact::continental`].
    fn continental(&self, bead: &Bead) -> [f32; 2] {
        let [near, far] = [CRUST_PROBE, TERRANE_PROBE].map(|probe| {
            [probe, -probe].map(|away| CONTINENTAL.at(self.inland(bead.point + bead.normal * away)))
        });
        [0, 1].map(|side| near[side].max(far[side] * (1.0 - near[1 - side].max(far[1 - side]))))
    }

    /// See [`Contact::shortening`].
    fn shortening(&self, point: DVec3, closing: f32, breadth: f32) -> f32 {
        // A centimetre a year is ten kilometres in a million years.
        let in_time = |age: f32| (10.0 * closing * age).clamp(0.0, MOST_SHORTENING);
        let Some(history) = self.history else {
            return in_time(COLLISION_AGE.at(BROAD.at(breadth)));
        };
        let mut sum = 0.0;
        let mut weights = f32::EPSILON;
        for stitch in history
            .sutures
            .iter()
            .filter(|suture| suture.age == 0.0)
            .flat_map(|suture| &suture.stitches)
        {
            let weight = bump(
                0.0,
                STITCH_REACH,
                (stitch.up.as_dvec3() * point.length()).distance(point) as f32,
            );
            sum += weight * stitch.shortening;
            weights += weight;
        }
        (sum / weights).clamp(in_time(NEW_COLLISION_AGE), MOST_SHORTENING)
    }

    /// The `boundary` layer: an index into [`BOUNDARY_KINDS`].
    pub fn boundary_kinds(&self, faults: &[Fault]) -> Vec<u32> {
        self.grid.map(|cell| {
            if !self.on_boundary[cell] {
                return NONE;
            }
            let own = self.plates[cell];
            let other = self
                .grid
                .neighbours(cell)
                .map(|other| self.plates[other])
                .find(|&plate| plate != own);
            let found = other.and_then(|o| {
                faults.binary_search_by_key(&[own.min(o), own.max(o)], |f| f.plates).ok()
            });
            let Some(fault) = found.map(|index| &faults[index]) else { return NONE };
            let point = self.point(cell);
            match Contact::from(&fault.line.bearing(point, self.grid.surface().up(point))) {
                Contact { closing, .. } if closing < -SLIDING => 0,
                Contact { closing, .. } if closing <= SLIDING => 1,
                Contact { polarity, .. } if (polarity > 0.0) == (own == fault.plates[0]) => {
                    OVERRIDING
                }
                _ => OVERRIDING + 1,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{DVec2, GridSpec};
    use hexterra_tectonics::{Motion, Plate};

    use super::*;

    /// A western plate that moves east at 3 cm a year in the middle of the map, under an eastern
    /// continent that moves west at 2. On a globe both turn about the polar axis.
    #[test]
    fn a_known_pair_of_motions_gives_the_known_closing_speed() {
        for spec in [GridSpec::globe(6.371e6, 1e5), GridSpec::flat(120, 120, 1e5)] {
            let grid = Grid::new(spec);
            let surface = grid.surface();
            let middle = surface.point_at(DVec2::ZERO);
            let plate = |speed: f64| Plate {
                motion: Motion::new(surface, middle, surface.compass(middle).0 * speed, 0.0),
                buoyancy: speed as f32,
            };
            let table = PlateTable(vec![plate(0.03), plate(-0.02)]);
            let plates = grid.map(|cell| u32::from(surface.to_map(grid.position(cell)).x > 0.0));
            let crust = grid.map(|cell| plates[cell] as f32);
            let tectonics = Tectonics::new(&grid, &plates, &crust, &table, None);
            let faults = tectonics.faults(Seed::default());

            for share in [0.0, 1.0 / 3.0, -0.5] {
                let northing = share * surface.bounds().north;
                let point = surface.point_at(DVec2::new(0.0, northing));
                let contact = Contact::from(
                    &faults[0].line.bearing(point / tectonics.kilometre, surface.up(point)),
                );
                let expected = 5.0 * surface.map_scale(northing).x / surface.map_scale(0.0).x;
                assert!((f64::from(contact.closing) / expected - 1.0).abs() < 0.02, "{contact:?}");
                assert!(contact.polarity < -0.99, "the continent overrides");
            }
        }
    }
}
