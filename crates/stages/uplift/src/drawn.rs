//! Lowlands, hills and mountains where the user coloured them, in place of those of the plates.

use hexterra_grid::Grid;
use hexterra_kernels::blur;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_stage::Seed;
use hexterra_tectonics::landform_scale;
use hexterra_terrain::{LOWLAND, MOUNTAINS};

/// In metres on Earth's scale: the width of a mountain front, and the distance between massifs.
const FRONT: f64 = 45e3;
const MASSIFS: f64 = 1500e3;
/// The deviation of the logarithm of the height, in lowlands and in mountains.
const VARIETY: [f32; 2] = [0.4, 0.25];
/// Lowland takes its shapes from what the plates would have made: up to so many metres, and half
/// of that where they would have made the second.
const TRACE: [f32; 2] = [600.0, 700.0];

/// Changes `uplift` and `ruggedness` wherever `drawn` has a height.
pub fn impose(
    grid: &Grid,
    drawn: &[f32],
    seed: Seed,
    uplift: &mut Vec<f32>,
    ruggedness: &mut Vec<f32>,
) {
    if drawn.iter().all(|&height| height <= 0.0) {
        return;
    }
    let scale = landform_scale(grid.surface());
    let softened = blur::gaussian(grid, drawn, FRONT * scale);
    let massifs =
        Noise::new(seed.key("drawn"), MASSIFS * scale, 2.0 * grid.spacing(), 0.52).on_cells(grid);
    let mountainous = |cell: usize| ramp(LOWLAND, MOUNTAINS, softened[cell].max(0.6 * drawn[cell]));
    *uplift = grid.map(|cell| {
        let [plain, ridged] = massifs[cell];
        let share = mountainous(cell);
        let height = lerp(softened[cell], drawn[cell], 0.25)
            * libm::expf(lerp(VARIETY[0] * plain, VARIETY[1] * ridged, share));
        if drawn[cell] > 0.0 {
            let theirs = uplift[cell].max(0.0);
            height - 0.8 * height.min(LOWLAND) + TRACE[0] * theirs / (theirs + TRACE[1])
        } else {
            uplift[cell]
        }
    });
    *ruggedness = grid.map(|cell| {
        if drawn[cell] > 0.0 { 0.04 + 0.96 * mountainous(cell).sqrt() } else { ruggedness[cell] }
    });
}
