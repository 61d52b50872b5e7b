//! Finds the boundary between each two plates, and what happens along it.

use std::collections::BTreeMap;

use hexterra_grid::{DVec3, Grid, NONE, parallel};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{bump, ramp};
use hexterra_stage::Seed;
use hexterra_tectonics::{PlateTable, inland_at, landform_scale};

use crate::line::{self, BEAD_GAP, Bearing, Line};

/// The numbers in a [`Contact`].
const TRAITS: usize = 8;
type Bead = line::Bead<TRAITS>;
pub type FaultBearing = Bearing<TRAITS>;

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
const CRUST_PROBE: f64 = 330.0;

/// The world that `plates` and `jagged` made.
pub struct Tectonics<'a> {
    pub grid: &'a Grid,
    pub plates: &'a [u32],
    pub crust: &'a [f32],
    pub table: &'a PlateTable,
    /// The metres in one kilometre of a landform.
    pub kilometre: f64,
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
}

impl From<&FaultBearing> for Contact {
    fn from(bearing: &FaultBearing) -> Self {
        let [closing, first, second, polarity, vigour, breadth, rollback, deeps] = bearing.traits;
        Self { closing, continental: [first, second], polarity, vigour, breadth, rollback, deeps }
    }
}

impl<'a> Tectonics<'a> {
    pub fn new(grid: &'a Grid, plates: &'a [u32], crust: &'a [f32], table: &'a PlateTable) -> Self {
        Self { grid, plates, crust, table, kilometre: 1000.0 * landform_scale(grid.surface()) }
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
        let earths = self.grid.surface().area() / (self.kilometre * self.kilometre) / 5.1e8;
        ((f64::from(count) * earths).round() as usize).min(self.grid.cells())
    }

    fn on_boundary(&self, cell: usize) -> bool {
        self.grid.ring(cell).iter().any(|&other| self.plates[other] != self.plates[cell])
    }

    /// In order of their plates.
    pub fn faults(&self, seed: Seed) -> Vec<Fault> {
        let grid = self.grid;
        let sides_of = |cell: usize| {
            let later =
                grid.neighbours(cell).filter(move |&other| self.plates[other] > self.plates[cell]);
            later.map(move |other| (cell, other))
        };
        let sides = grid.cells_where(|cell| self.on_boundary(cell)).into_iter().flat_map(sides_of);

        // The sides within one box of space make a bead. Their normals add up to the line's own.
        type Sums = (DVec3, DVec3, f64);
        let mut boxes: BTreeMap<[u32; 2], BTreeMap<[i64; 3], Sums>> = BTreeMap::new();
        for (cell, other) in sides {
            let (middle, across) = (
                self.point(cell).midpoint(self.point(other)),
                self.point(cell) - self.point(other),
            );
            let place = (middle / (1.3 * BEAD_GAP)).floor().to_array().map(|axis| axis as i64);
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
            Noise::broad(seed.key("vigour"), 3600.0, 0.6),
            Noise::broad(seed.key("breadth"), 5200.0, 0.42),
            Noise::new(seed.key("rollback"), 4600.0, 4600.0, 0.0),
            Noise::new(seed.key("deeps"), 1100.0, 500.0, 0.8),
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
            let [a, b] = [1.0, -1.0].map(|side| {
                ramp(-120.0, 80.0, self.inland(bead.point + bead.normal * side * CRUST_PROBE))
            });
            // Continental crust is too light to go under; between like crusts the plates decide.
            let polarity = (4.0 * (a - b) + 1.5 * lighter).clamp(-1.0, 1.0);
            let [vigour, breadth, rollback, deeps] =
                along.each_ref().map(|noise| noise.at(bead.point));
            bead.traits = [closing as f32, a, b, polarity, vigour, breadth, rollback, deeps];
        }
        let broad = smoothed(&beads, TRAIT_SMOOTHING);
        for (bead, broad) in beads.iter_mut().zip(broad) {
            bead.traits[0] = broad.traits[0];
        }
        let middle = beads[beads.len() / 2].point * self.kilometre;
        let pole = first.motion.pole_against(&second.motion, surface, middle) / self.kilometre;
        Fault { plates, line: Line::new(&beads), pole }
    }

    /// The `boundary` layer: an index into [`BOUNDARY_KINDS`].
    pub fn boundary_kinds(&self, faults: &[Fault]) -> Vec<u32> {
        self.grid.map(|cell| {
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

/// Each bead averaged with those within `reach` kilometres.
fn smoothed(beads: &[Bead], reach: f32) -> Vec<Bead> {
    let average = |own: &Bead| {
        let mut sum =
            Bead { point: DVec3::ZERO, normal: DVec3::ZERO, length: 0.0, traits: [0.0; TRAITS] };
        for bead in beads {
            let away = bead.point.distance_squared(own.point) as f32;
            if away >= reach * reach {
                continue;
            }
            let weight = bead.length * f64::from(bump(0.0, reach, away.sqrt()));
            sum.point += bead.point * weight;
            sum.normal += bead.normal * weight;
            sum.length += weight;
            sum.traits
                .iter_mut()
                .zip(bead.traits)
                .for_each(|(sum, value)| *sum += weight as f32 * value);
        }
        let traits = sum.traits.map(|total| total / sum.length as f32);
        Bead {
            point: sum.point / sum.length,
            normal: sum.normal / sum.length,
            length: own.length,
            traits,
        }
    };
    beads.iter().map(average).collect()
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
            let tectonics = Tectonics::new(&grid, &plates, &crust, &table);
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
