//! The snow line of the last ice age (after Broecker and Denton 1989), and where it makes ice.

use hexterra_grid::{Grid, Surface};
use hexterra_kernels::blur;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::through;
use hexterra_stage::Seed;

use crate::Params;

/// The latitude as a share of the limit, and the line's height there as a share of the tropics':
/// the Andes of Peru, the Atlas, the Alps, Scotland, and the Arctic, where even the shelves were buried.
const PROFILE: [(f64, f64); 5] = [(0.35, 1.0), (0.6, 0.68), (0.82, 0.3), (1.0, 0.0), (1.4, -0.3)];
/// Currents and storms carry the line this many degrees from its latitude: ice reached Ohio, and spared Siberia.
const WANDER: f64 = 4.5;
/// In metres: the longest of those bends, and the spacing at which the line is worked out.
const WANDER_LENGTH: f64 = 9e6;
const COARSE: f64 = 2.5e5;
const USUAL_LATITUDE: f64 = 45.0;
/// A flat map's latitudes are Earth's.
const METRES_PER_DEGREE: f64 = 111_195.0;

/// In metres. Ice gathers fully from so far above the line, and below it melts up to so many times as fast.
const FULL_SNOW: f32 = 500.0;
const FASTEST_MELT: f32 = 3.0;

/// Its height at each cell, in metres.
pub fn line(grid: &Grid, params: &Params, seed: Seed) -> Vec<f32> {
    let wander = Noise::broad(seed.key("snow line"), WANDER_LENGTH, 0.5);
    let on = |grid: &Grid| {
        grid.map(|cell| {
            let point = grid.position(cell);
            let latitude = match grid.surface() {
                sphere @ Surface::Sphere { .. } if params.follow_poles => sphere.to_map(point).y,
                Surface::Sphere { .. } => libm::asin(point.normalize().z).to_degrees(),
                flat => {
                    params.latitude.map_or(USUAL_LATITUDE, |middle| middle.degrees)
                        + flat.to_map(point).y / METRES_PER_DEGREE
                }
            };
            let felt = latitude.abs() + WANDER * f64::from(wander.at(point));
            (params.snow_line.metres * through(&PROFILE, felt / params.limit.degrees)) as f32
        })
    };
    let spacing = COARSE.min(grid.surface().area().sqrt() / 40.0);
    if spacing <= grid.spacing() {
        return on(grid);
    }
    let coarse = Grid::new(grid.spec().with_spacing(spacing));
    blur::interpolate(&coarse, &on(&coarse), grid)
}

/// The ice that ground at `height` gains, against the most; negative where it melts.
pub fn balance(height: f32, snow_line: f32) -> f32 {
    ((height - snow_line) / FULL_SNOW).clamp(-FASTEST_MELT, 1.0)
}
