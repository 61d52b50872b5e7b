//! The yearly means on the world's own grid, with what its finer heights add.

use hexterra_grid::{DVec3, Grid};
use hexterra_kernels::blur;
use hexterra_stage::{Climate, MONTHS};

/// Degrees for each metre of height.
pub const LAPSE_RATE: f32 = 0.0054;
/// Ground is compared with that this many hexes upwind.
const FETCH_HEXES: f64 = 2.0;
/// A rise of this many metres over that fetch multiplies the rain by e, within these bounds.
const RISE_SCALE: f32 = 1500.0;
const SHADOW_AND_SOAK: (f32, f32) = (0.45, 2.2);
/// A month's potential evaporation in millimetres for each degree above freezing (Holdridge 1959).
const EVAPORATION_PER_DEGREE: f32 = 4.9;

/// Temperature, precipitation and potential evaporation.
pub fn yearly(grid: &Grid, elevation: &[f32], climate: &Climate) -> [Vec<f32>; 3] {
    let (coarse, surface) = (climate.grid(), grid.surface());
    let of_years = |value: &(dyn Fn(&hexterra_stage::Weather) -> f32 + Sync)| {
        coarse.map(|cell| climate.years[cell].iter().map(value).sum::<f32>())
    };
    let [temperature, precipitation] = [
        of_years(&|month| month.temperature / MONTHS as f32),
        of_years(&|month| month.precipitation),
    ]
    .map(|layer| blur::interpolate(&coarse, &layer, grid));
    // The wind that brings the rain.
    let wet_wind = [0, 1].map(|axis| of_years(&|month| month.wind[axis] * month.precipitation));
    let ground =
        blur::gaussian(grid, &grid.map(|cell| elevation[cell].max(0.0)), 0.7 * grid.spacing());

    let refined = grid.map(|cell| {
        let (point, cooling) = (grid.position(cell), LAPSE_RATE * elevation[cell].max(0.0));
        let (triangle, (east, north)) = (coarse.locate(point), surface.compass(point));
        let wind: DVec3 = east * f64::from(triangle.blend(&wet_wind[0]))
            + north * f64::from(triangle.blend(&wet_wind[1]));
        // A faint wind has no direction to speak of.
        let way = (wind / f64::from(2.0 * precipitation[cell]).max(1.0)).clamp_length_max(1.0);
        let rise =
            ground[cell] - grid.locate(point - way * FETCH_HEXES * grid.spacing()).blend(&ground);
        let soak = libm::expf(rise / RISE_SCALE).clamp(SHADOW_AND_SOAK.0, SHADOW_AND_SOAK.1);
        let warm_degrees = |month: usize| {
            let warmth: f32 = (0..3)
                .map(|i| triangle.weights[i] * climate.years[triangle.cells[i]][month].temperature)
                .sum();
            (warmth - cooling).clamp(0.0, 30.0)
        };
        [
            temperature[cell] - cooling,
            precipitation[cell].max(0.0) * soak,
            EVAPORATION_PER_DEGREE * (0..MONTHS).map(warm_degrees).sum::<f32>(),
        ]
    });
    [0, 1, 2].map(|layer| grid.map(|cell| refined[cell][layer]))
}
