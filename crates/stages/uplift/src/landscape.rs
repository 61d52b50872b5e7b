//! Puts the landforms together, cell by cell.

use hexterra_grid::{Cluster, Grid, Surface, lesser, parallel};
use hexterra_kernels::blur;
use hexterra_kernels::shape::lerp;
use hexterra_stage::Seed;
use hexterra_tectonics::inland_at;

use crate::closing::Closing;
use crate::faults::{Contact, Fault, Tectonics};
use crate::forces::{Forces, Ground, PatchForces};
use crate::grain::Grain;
use crate::hotspots::Hotspots;
use crate::interior::Interior;
use crate::margin::{Margins, continental};
use crate::old_ranges::OldRanges;
use crate::place::{Noises, Patch, Values, length, vector};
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
            let patch = &Patch::new(grid, kilometre, cluster);
            let of_cells = |layer: &[f32]| {
                let mut values = Values::default();
                values[..patch.len].copy_from_slice(&layer[cluster.cells.clone()]);
                values
            };
            let inland =
                landforms.margins.ragged_edge(patch, of_cells(tectonics.crust).map(inland_at));
            let mut forces = PatchForces {
                inland,
                age: ages.as_deref().map_or([UNDATED; Cluster::MAX_CELLS], of_cells),
                splinter: of_cells(&bulk).map(|bulk| SPLINTER.at(bulk)),
                fault_distance: [FAULT_REACH.0; Cluster::MAX_CELLS],
                ..PatchForces::default()
            };
            for fault in faults {
                landforms.feel(fault, patch, &mut forces);
            }
            if !matches!(grid.surface(), Surface::Sphere { .. }) {
                for (i, cell) in cluster.cells.clone().enumerate() {
                    let from_edge =
                        grid.surface().distance_to_edge(grid.position(cell)) / kilometre;
                    let share = WITHIN_THE_MAP.at(from_edge as f32);
                    forces.change(i, |forces| forces.withhold_land(inland[i], share));
                }
            }
            let [continental] = patch.each(
                #[inline(always)]
                |i| [continental(&forces.get(i))],
            );
            if patch.any(&continental, |share| share > 0.0) {
                old_ranges.raise(patch, grain, &mut forces);
            }
            let [mut heights, ruggedness, ages] = landforms.settle(patch, &continental, &forces);
            hotspots.build_on(patch, &mut heights);
            for (i, out) in out.iter_mut().enumerate() {
                let fault_distance = forces.fault_distance[i] * kilometre as f32 / 1000.0;
                *out =
                    [heights[i], ruggedness[i], softness(&forces.get(i)), ages[i], fault_distance];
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
    fn feel(&self, fault: &Fault, patch: &Patch, forces: &mut PatchForces) {
        let reach = BEAD_SLACK * f64::from(FAULT_REACH.0);
        let Some(bearings) = &mut fault.line.bearings(patch, reach) else { return };
        [bearings.beside, forces.fault_distance] = patch.each(
            #[inline(always)]
            |i| {
                let bearing = bearings.get(i);
                let away = length(vector(&patch.points, i) - bearing.foot);
                let beside = bearing.beside * FAULT_REACH.at(away);
                let counts = COUNTS[0].at(beside) * COUNTS[1].at(Contact::from(&bearing).closing);
                let distance = lerp(FAULT_REACH.0, bearing.across.abs(), counts);
                [beside, lesser(forces.fault_distance[i], distance)]
            },
        );
        if patch.any(&bearings.beside, |beside| beside > 0.0) {
            self.closing.act(patch, bearings, forces);
            self.opening.act(patch, bearings, fault, forces);
        }
    }

    /// Each place's height, its ruggedness, and the age of its floor.
    fn settle(&self, patch: &Patch, continental: &Values, forces: &PatchForces) -> [Values; 3] {
        let land = patch
            .any(continental, |share| share > 0.0)
            .then(|| self.interior.ground(patch, &self.margins, forces));
        let sea = patch
            .any(continental, |share| share < 1.0)
            .then(|| self.seafloor.ground(patch, forces));
        let [land, sea]: [Ground; 2] = [land, sea].map(Option::unwrap_or_default);
        patch.each(
            #[inline(always)]
            |i| {
                let mut forces = forces.get(i);
                // Unlike `lerp`, it owes nothing at either end to ground that may not have been made.
                let mixed =
                    |sea: f32, land: f32| sea * (1.0 - continental[i]) + land * continental[i];
                forces.ruggedness.add(mixed(sea.ruggedness[i], land.ruggedness[i]));
                let is_continent =
                    (continental[i] > 0.5) | (forces.arcs.height() > CONTINENTAL_ARC);
                [
                    mixed(sea.heights[i], land.heights[i]) + forces.ranges.height()
                        - forces.trenches.height(),
                    forces.ruggedness.height().min(1.0),
                    if is_continent { 0.0 } else { forces.age.max(YOUNGEST) },
                ]
            },
        )
    }
}

fn softness(forces: &Forces) -> f32 {
    let of_rock = if forces.hardness == 0.0 { 1.0 } else { libm::expf(-forces.hardness) };
    of_rock * SHELTER.at(forces.sheltered)
}
