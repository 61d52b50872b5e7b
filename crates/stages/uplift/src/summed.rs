//! The classic model: a cell's uplift is the effect of the faults on it, plus its crust's buoyancy.

use hexterra_kernels::distance;
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_tectonics::USUAL_FLOOR_AGE;

use crate::faults::{OVERRIDING, Tectonics};
use crate::{Params, Relief};

/// Against closing: opening sinks less than closing lifts, and sliding crumples a little.
const OPENING_EFFECT: f64 = 0.3;
const SLIDING_EFFECT: f64 = 0.15;
/// With no faults on it, continental crust stands this share of its buoyancy above sea level.
const FREEBOARD: f64 = 0.15;
/// Ruggedness falls to that of a plain within this many kilometres of a closing fault.
const BELT: f32 = 800.0;
const PLAIN: f32 = 0.2;

pub fn raise(tectonics: &Tectonics<'_>, boundary: &[u32], params: &Params) -> Relief {
    let Tectonics { grid, plates, crust, table, .. } = *tectonics;
    let uplift = grid.map(|cell| {
        let point = grid.position(cell);
        let effect = |other: usize| {
            let velocity =
                100.0 * table.relative_velocity(grid.surface(), plates[cell], plates[other], point);
            let across = (grid.position(other) - point).normalize();
            let closing = velocity.dot(across);
            closing.max(OPENING_EFFECT * closing)
                + SLIDING_EFFECT * velocity.reject_from_normalized(across).length()
        };
        // A straight fault touches a cell on two sides.
        let faults = grid
            .neighbours(cell)
            .filter(|&other| plates[other] != plates[cell])
            .map(effect)
            .sum::<f64>()
            / 2.0;
        let floating = f64::from(crust[cell].clamp(0.0, 1.0)) - 1.0 + FREEBOARD;
        (params.fault_uplift.metres * faults + params.buoyancy.metres * floating) as f32
    });
    let closing = |cell: usize| (OVERRIDING..=OVERRIDING + 1).contains(&boundary[cell]);
    let farthest = grid.surface().area().sqrt() as f32;
    let distances = distance::nearest(grid, closing).distance;
    let rugged = |cell: usize| {
        lerp(1.0, PLAIN, ramp(0.0, BELT, distances[cell] / tectonics.kilometre as f32))
    };
    Relief {
        uplift,
        ruggedness: grid.map(rugged),
        softness: vec![1.0; grid.cells()],
        // This model makes no sea floor.
        crust_age: grid.map(|cell| if crust[cell] > 0.5 { 0.0 } else { USUAL_FLOOR_AGE }),
        fault_distance: grid.map(|cell| distances[cell].min(farthest) / 1000.0),
    }
}
