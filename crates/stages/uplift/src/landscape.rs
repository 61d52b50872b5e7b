//! Puts the landforms together, cell by cell.

use hexterra_kernels::shape::{lerp, ramp};
use hexterra_stage::Seed;
use hexterra_tectonics::inland_at;

use crate::Params;
use crate::closing::Closing;
use crate::faults::{Contact, Fault, Tectonics};
use crate::forces::Forces;
use crate::hotspots::Hotspots;
use crate::interior::Interior;
use crate::opening::Opening;
use crate::place::{Noises, Patch, Place};
use crate::seafloor::Seafloor;

/// No fault shapes the ground farther off than this, in kilometres.
pub const FAULT_REACH: f32 = 2600.0;

/// Uplift, ruggedness and fault distance.
pub fn raise(
    tectonics: &Tectonics<'_>,
    faults: &[Fault],
    params: &Params,
    seed: Seed,
) -> [Vec<f32>; 3] {
    let (grid, kilometre) = (tectonics.grid, tectonics.kilometre);
    let noises = &Noises::new(seed, 2.0 * grid.spacing() / kilometre);
    let (closing, opening) = (Closing::new(noises, params), Opening::new(noises));
    let (interior, seafloor) = (Interior::new(tectonics, noises, params), Seafloor::new(noises));
    let hotspots = Hotspots::new(tectonics, seed, params.hotspots);

    let mut cells = vec![[0.0; 3]; grid.cells()];
    grid.by_cluster(&mut cells, |cluster, out| {
        let patch = Patch::new(grid, kilometre, cluster);
        let at_rest = |(place, &crust): (Place<'_>, &f32)| Forces {
            inland: interior.ragged_edge(place, inland_at(crust)),
            fault_distance: FAULT_REACH,
            ..Forces::default()
        };
        let mut forces: Vec<Forces> =
            patch.places().zip(&tectonics.crust[cluster.cells.clone()]).map(at_rest).collect();

        // A point's distance from the nearest bead differs a little from its distance from the foot.
        let reach = patch.radius + 1.03 * f64::from(FAULT_REACH);
        for (index, fault) in
            faults.iter().enumerate().filter(|(_, f)| f.line.comes_within(patch.centre, reach))
        {
            for ((place, forces), bearing) in
                patch.places().zip(&mut forces).zip(&mut fault.line.bearings(&patch))
            {
                bearing.beside *= ramp(
                    FAULT_REACH,
                    0.7 * FAULT_REACH,
                    (place.point.distance_squared(bearing.foot) as f32).sqrt(),
                );
                if bearing.beside > 0.0 {
                    let contact = Contact::from(&*bearing);
                    closing.act(place, bearing, &contact, forces);
                    opening.act(place, bearing, &contact, (index, fault.pole), forces);
                    let presence = ramp(0.0, 0.3, bearing.beside) * ramp(0.0, 0.8, contact.closing);
                    forces.fault_distance = forces.fault_distance.min(lerp(
                        FAULT_REACH,
                        bearing.across.abs(),
                        presence,
                    ));
                }
            }
        }
        if forces.iter().any(|forces| interior.share(forces) > 0.0) {
            interior.raise_old_ranges(&patch, &mut forces);
        }

        let shared = hotspots.shared_by(&patch);
        for ((place, forces), out) in patch.places().zip(&mut forces).zip(out) {
            let continental = interior.share(forces);
            let land = if continental > 0.0 { interior.ground(place, forces) } else { (0.0, 0.0) };
            let sea = if continental < 1.0 { seafloor.ground(place, forces) } else { (0.0, 0.0) };
            let height = lerp(sea.0, land.0, continental) + forces.ranges.height()
                - forces.trenches.height();
            forces.ruggedness.add(lerp(sea.1, land.1, continental));
            let own = if shared.is_some() { Vec::new() } else { hotspots.near(place.point, 0.0) };
            let volcanoes = shared.as_ref().unwrap_or(&own);
            *out = [
                volcanoes
                    .iter()
                    .fold(height, |ground, volcano| volcano.build_on(ground, place.point)),
                forces.ruggedness.height().min(1.0),
                forces.fault_distance * kilometre as f32 / 1000.0,
            ];
        }
    });
    [0, 1, 2].map(|layer| grid.map(|cell| cells[cell][layer]))
}
