//! Lowlands, hills and mountains where the user coloured them, in place of those of the plates.

use hexterra_grid::Grid;
use hexterra_kernels::blur;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_stage::Seed;
use hexterra_tectonics::landform_scale;
use hexterra_terrain::{LOWLAND, MOUNTAINS};

use crate::Relief;

/// In metres on Earth's scale: the width of a mountain front, and the distance between massifs.
const FRONT: f64 = 45e3;
const MASSIFS: f64 = 1500e3;
/// The deviation of the logarithm of the height, in lowlands and in mountains.
const VARIETY: [f32; 2] = [0.4, 0.25];
/// Lowland takes its shapes from what the plates would have made: up to so many metres, and half
/// of that where they would have made the second.
const TRACE: [f32; 2] = [600.0, 700.0];
/// The share of a lowland's height that gives way to those shapes.
const TRACED: f32 = 0.8;
const MASSIF_GAIN: f32 = 0.52;
/// A range that is narrower than its front keeps the first share of its character, and the second of its height.
const THIN_RANGE: [f32; 2] = [0.6, 0.25];
const LOWLAND_RUGGEDNESS: f32 = 0.04;

/// Changes `relief` wherever `drawn` has a height.
pub fn impose(grid: &Grid, drawn: &[f32], seed: Seed, relief: &mut Relief) {
    let Relief { uplift, ruggedness, softness, .. } = relief;
    if drawn.iter().all(|&height| height <= 0.0) {
        return;
    }
    let scale = landform_scale(grid.surface());
    let softened = blur::gaussian(grid, drawn, FRONT * scale);
    let massifs = Noise::new(seed.key("drawn"), MASSIFS * scale, 2.0 * grid.spacing(), MASSIF_GAIN)
        .on_cells(grid);
    let mountainous =
        |cell: usize| ramp(LOWLAND, MOUNTAINS, softened[cell].max(THIN_RANGE[0] * drawn[cell]));
    *uplift = grid.map(|cell| {
        let [plain, ridged] = massifs[cell];
        let share = mountainous(cell);
        let height = lerp(softened[cell], drawn[cell], THIN_RANGE[1])
            * libm::expf(lerp(VARIETY[0] * plain, VARIETY[1] * ridged, share));
        if drawn[cell] > 0.0 {
            let theirs = uplift[cell].max(0.0);
            height - TRACED * height.min(LOWLAND) + TRACE[0] * theirs / (theirs + TRACE[1])
        } else {
            uplift[cell]
        }
    });
    *softness = grid.map(|cell| if drawn[cell] > 0.0 { 1.0 } else { softness[cell] });
    *ruggedness = grid.map(|cell| {
        if drawn[cell] > 0.0 {
            lerp(LOWLAND_RUGGEDNESS, 1.0, mountainous(cell).sqrt())
        } else {
            ruggedness[cell]
        }
    });
}
