//! Puts the landforms together, cell by cell.

use hexterra_grid::DVec3;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_stage::{Seed, inland_at};

use crate::Params;
use crate::closing::Closing;
use crate::faults::{Contact, Fault, Tectonics};
use crate::hotspots::Hotspots;
use crate::interior::Interior;
use crate::opening::Opening;
use crate::seafloor::Seafloor;

/// No fault shapes the ground farther off than this, in kilometres.
pub const FAULT_REACH: f32 = 2600.0;

/// A cell, as the landforms see it.
#[derive(Clone, Copy)]
pub struct Place {
    /// In kilometres.
    pub point: DVec3,
    pub up: DVec3,
}

/// Makes noise whose wavelengths are in kilometres.
#[derive(Clone, Copy)]
pub struct Noises {
    pub seed: Seed,
    /// The shortest wave that the grid resolves.
    finest: f64,
}

impl Noises {
    /// From `longest` down to the grid's limit.
    pub fn detailed(&self, name: &str, longest: f64, gain: f32) -> Noise {
        Noise::new(self.seed.key(name), longest, self.finest, gain)
    }

    /// The same on any grid.
    pub fn broad(&self, name: &str, longest: f64, gain: f32) -> Noise {
        Noise::broad(self.seed.key(name), longest, gain)
    }
}

/// Heights of which the greatest prevails, smoothly: two ranges that meet do not double.
#[derive(Clone, Copy, Default)]
pub struct Prevailing {
    fourth_powers: f32,
}

impl Prevailing {
    pub fn add(&mut self, height: f32) {
        let square = height.max(0.0) * height;
        self.fourth_powers += square * square;
    }

    pub fn height(self) -> f32 {
        self.fourth_powers.sqrt().sqrt()
    }
}

/// What the faults near a cell do to it. Heights are in metres, and the rest is from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Forces {
    /// Kilometres inside the continent's edge, which an active margin redraws.
    pub inland: f32,
    /// How far the margin here is an active one, with no room for a shelf.
    pub active: f32,
    pub ranges: Prevailing,
    /// Shoulders, foreland basins, rift floors and the like, which simply add up on a continent.
    pub warping: f32,
    pub trenches: Prevailing,
    /// The height of young, hot sea floor above old.
    pub ridge_swell: Prevailing,
    /// Arcs and the rises behind them.
    pub arcs: Prevailing,
    /// Fracture zones and axial valleys.
    pub scars: f32,
    pub ruggedness: Prevailing,
}

/// Uplift, ruggedness and fault distance.
pub fn raise(
    tectonics: &Tectonics<'_>,
    faults: &[Fault],
    params: &Params,
    seed: Seed,
) -> [Vec<f32>; 3] {
    let (grid, kilometre) = (tectonics.grid, tectonics.kilometre);
    let noises = Noises { seed, finest: 2.0 * grid.spacing() / kilometre };
    let (closing, opening) = (Closing::new(noises, params), Opening::new(noises));
    let (interior, seafloor) = (Interior::new(tectonics, noises, params), Seafloor::new(noises));
    let hotspots = Hotspots::new(tectonics, seed, params.hotspots);

    let mut cells = vec![[0.0; 3]; grid.cells()];
    grid.by_cluster(&mut cells, |cluster, out| {
        let (centre, radius) = (cluster.centre / kilometre, cluster.radius / kilometre);
        // A point's distance from the nearest bead differs a little from its distance across.
        let reach = radius + 1.15 * f64::from(FAULT_REACH);
        let near: Vec<_> =
            faults.iter().enumerate().filter(|(_, f)| f.line.comes_within(centre, reach)).collect();
        let (old_ranges, volcanoes) =
            (interior.old_ranges_near(centre, radius), hotspots.near(centre, radius));

        for (cell, out) in cluster.cells.clone().zip(out) {
            let point = tectonics.point(cell);
            let place = Place { point, up: grid.surface().up(point) };
            let mut forces = Forces {
                inland: interior.ragged_edge(place, inland_at(tectonics.crust[cell])),
                ..Forces::default()
            };
            let mut fault_distance = FAULT_REACH;
            for &(index, fault) in &near {
                let mut bearing = fault.line.bearing(point, place.up);
                bearing.beside *=
                    ramp(FAULT_REACH, 0.7 * FAULT_REACH, point.distance(bearing.foot) as f32);
                if bearing.beside > 0.0 {
                    let contact = Contact::from(&bearing);
                    closing.act(place, &bearing, &contact, &mut forces);
                    opening.act(place, &bearing, &contact, (index, fault.pole), &mut forces);
                    let presence = ramp(0.0, 0.3, bearing.beside) * ramp(0.0, 0.8, contact.closing);
                    fault_distance =
                        fault_distance.min(lerp(FAULT_REACH, bearing.across.abs(), presence));
                }
            }

            let continental = interior.share(&forces);
            let land = if continental > 0.0 {
                interior.ground(place, &forces, &old_ranges)
            } else {
                (0.0, 0.0)
            };
            let sea = if continental < 1.0 { seafloor.ground(place, &forces) } else { (0.0, 0.0) };
            let height = lerp(sea.0, land.0, continental) + forces.ranges.height()
                - forces.trenches.height();
            forces.ruggedness.add(lerp(sea.1, land.1, continental));
            *out = [
                volcanoes.iter().fold(height, |ground, volcano| volcano.build_on(ground, point)),
                forces.ruggedness.height().min(1.0),
                fault_distance * kilometre as f32 / 1000.0,
            ];
        }
    });
    [0, 1, 2].map(|layer| grid.map(|cell| cells[cell][layer]))
}
