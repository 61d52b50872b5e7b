//! Puts the landforms together, cell by cell.

use hexterra_grid::{Grid, Surface, lesser, parallel};
use hexterra_kernels::blur;
use hexterra_kernels::shape::lerp;
use hexterra_stage::Seed;
use hexterra_tectonics::inland_at;

use crate::closing::Closing;
use crate::faults::{Contact, Fault, Tectonics};
use crate::forces::{Forces, Ground};
use crate::grain::Grain;
use crate::hotspots::{Hotspots, Volcano};
use crate::interior::Interior;
use crate::margin::{Margins, continental};
use crate::old_ranges::OldRanges;
use crate::place::{Noises, Patch, Place};
use crate::profile::{Between, Onset};
use crate::ridge::Opening;
use crate::seafloor::Seafloor;
use crate::{Params, Relief};

/// By kilometres from a fault: where it shapes the ground.
const FAULT_REACH: Onset = Onset(3300.0, 2500.0);
/// A point's distance from the nearest bead differs a little from its distance from the foot.
const BEAD_SLACK: f64 = 1.03;
/// Of a bearing's presence, and of the closing speed in cm a year: where a fault counts for `fault_distance`.
const COUNTS: [Onset; 2] = [Onset(0.0, 0.3), Onset(0.0, 0.8)];
/// In millions of years: floor far from any ridge in a world with no history, and the youngest,
/// since 0 stands for a continent.
const UNDATED: f32 = 110.0;
const YOUNGEST: f32 = 0.1;
/// In metres above the abyss. An arc that has grown so high is a sliver of continent, as Japan is.
const CONTINENTAL_ARC: f32 = 4200.0;
/// The softness of ground that gets the usual rain, and of Tibet's.
const SHELTER: Between = Between(1.0, 0.04);

/// A block is a splinter where `crust`, blurred over so many kilometres, is still that of the sea.
const BULK: f64 = 600.0;
const SPLINTER: Onset = Onset(0.46, 0.38);

/// By kilometres from a flat map's edge: where arcs may rise, and not run an island off the map.
const WITHIN_THE_MAP: Onset = Onset(0.0, 600.0);

/// All that shapes the ground.
struct Landforms<'a> {
    closing: Closing<'a>,
    opening: Opening,
    margins: Margins,
    interior: Interior,
    seafloor: Seafloor,
}

/// What the landforms make of one cell.
struct Cell {
    ground: Ground,
    softness: f32,
    age: f32,
}

pub fn raise(tectonics: &Tectonics<'_>, faults: &[Fault], params: &Params, seed: Seed) -> Relief {
    let Tectonics { grid, kilometre, .. } = *tectonics;
    let noises = &Noises::new(seed, 2.0 * grid.spacing() / kilometre);
    let grain = &Grain::new(noises);
    let landforms = Landforms {
        closing: Closing::new(noises, grain, params),
        opening: Opening::new(noises, tectonics.history.is_some()),
        margins: Margins::new(noises, params),
        interior: Interior::new(noises, params),
        seafloor: Seafloor::new(noises),
    };
    let old_ranges = OldRanges::new(tectonics, noises, params.old_ranges);
    let ((hotspots, ages), [bulk]) = parallel::join(
        || (Hotspots::new(tectonics, seed, params.hotspots), inherited_ages(tectonics)),
        || blur::roughly(grid, [tectonics.crust], BULK * kilometre),
    );

    let [uplift, ruggedness, softness, crust_age, fault_distance] =
        grid.by_cluster(|cluster, out| {
            let patch = Patch::new(grid, kilometre, cluster);
            let at_rest = |(place, cell): (Place<'_>, usize)| Forces {
                inland: landforms.margins.ragged_edge(place, inland_at(tectonics.crust[cell])),
                age: ages.as_ref().map_or(UNDATED, |ages| ages[cell]),
                splinter: SPLINTER.at(bulk[cell]),
                fault_distance: FAULT_REACH.0,
                ..Forces::default()
            };
            let mut forces = Vec::from_iter(patch.places().zip(cluster.cells.clone()).map(at_rest));
            let reach = patch.radius + BEAD_SLACK * f64::from(FAULT_REACH.0);
            for fault in faults.iter().filter(|fault| fault.line.comes_within(patch.centre, reach))
            {
                landforms.feel(fault, &patch, &mut forces);
            }
            if !matches!(grid.surface(), Surface::Sphere { .. }) {
                for ((place, cell), forces) in
                    patch.places().zip(cluster.cells.clone()).zip(&mut forces)
                {
                    let from_edge =
                        grid.surface().distance_to_edge(grid.position(cell)) / kilometre;
                    forces.withhold_land(
                        at_rest((place, cell)).inland,
                        WITHIN_THE_MAP.at(from_edge as f32),
                    );
                }
            }
            if forces.iter().any(|forces| continental(forces) > 0.0) {
                old_ranges.raise(&patch, grain, &mut forces);
            }
            let shared = hotspots.shared_by(&patch);
            for ((place, forces), out) in patch.places().zip(forces).zip(out) {
                let own = if shared.is_some() {
                    Vec::new()
                } else {
                    hotspots.near(place.point.as_dvec3(), 0.0)
                };
                let Cell { ground, softness, age } =
                    landforms.settle(place, forces, shared.as_ref().unwrap_or(&own));
                let fault_distance = forces.fault_distance * kilometre as f32 / 1000.0;
                *out = [ground.height, ground.ruggedness, softness, age, fault_distance];
            }
        });
    Relief { uplift, ruggedness, softness, crust_age, fault_distance }
}

/// The ages that the history gives the cells.
fn inherited_ages(tectonics: &Tectonics<'_>) -> Option<Vec<f32>> {
    let history = tectonics.history?;
    let atlas = Grid::new(history.grid(tectonics.grid.surface())?);
    Some(blur::interpolate(&atlas, &history.floor_ages, tectonics.grid))
}

impl Landforms<'_> {
    /// Adds what `fault` does to the forces on each place of `patch`.
    fn feel(&self, fault: &Fault, patch: &Patch, forces: &mut [Forces]) {
        let bearings = &mut fault.line.bearings(patch)[..patch.len];
        for ((place, forces), bearing) in patch.places().zip(&mut *forces).zip(&mut *bearings) {
            bearing.beside *= FAULT_REACH.at(place.point.distance_squared(bearing.foot).sqrt());
            let counts =
                COUNTS[0].at(bearing.beside) * COUNTS[1].at(Contact::from(&*bearing).closing);
            forces.fault_distance =
                lesser(forces.fault_distance, lerp(FAULT_REACH.0, bearing.across.abs(), counts));
        }
        if bearings.iter().any(|bearing| bearing.beside > 0.0) {
            self.closing.act(patch, bearings, forces);
            self.opening.act(patch, bearings, fault, forces);
        }
    }

    fn settle(&self, place: Place<'_>, mut forces: Forces, volcanoes: &[Volcano]) -> Cell {
        let continental = continental(&forces);
        let land = (continental > 0.0)
            .then(|| self.interior.ground(place, &self.margins.at(place, &forces), &forces));
        let sea = (continental < 1.0).then(|| self.seafloor.ground(place, &forces));
        let [land, sea] = [land, sea].map(Option::unwrap_or_default);
        let height = lerp(sea.height, land.height, continental) + forces.ranges.height()
            - forces.trenches.height();
        forces.ruggedness.add(lerp(sea.ruggedness, land.ruggedness, continental));
        let is_continent = continental > 0.5 || forces.arcs.height() > CONTINENTAL_ARC;
        Cell {
            ground: Ground {
                height: volcanoes
                    .iter()
                    .fold(height, |ground, volcano| volcano.build_on(ground, place.point)),
                ruggedness: forces.ruggedness.height().min(1.0),
            },
            softness: match forces.hardness {
                0.0 => 1.0,
                hardness => libm::expf(-hardness),
            } * SHELTER.at(forces.sheltered),
            age: if is_continent { 0.0 } else { forces.age.max(YOUNGEST) },
        }
    }
}
