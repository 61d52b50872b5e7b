//! Gaussian blur, as diffusion. Its cost does not grow with sigma: a wide blur runs on a coarser grid.

use hexterra_grid::{Grid, Smooth, Triangle};
use rayon::prelude::*;

/// The most variance that one pass adds, in spacings squared. Beyond 0.25 small hexes overshoot.
const VARIANCE_PER_PASS: f64 = 0.2;
/// Sigma in spacings of the coarser grid.
const COARSE_SIGMA: f64 = 3.0;
/// Up to this sigma, in spacings, passes on the grid itself are quicker than changing grids.
const WIDEST_DIRECT: f64 = 6.0;

/// Blurs `layer` with a standard deviation of `sigma` metres.
pub fn gaussian(grid: &Grid, layer: &[f32], sigma: f64) -> Vec<f32> {
    // Any wider, and the result is level all the same.
    let sigma = sigma.min(2.0 * grid.surface().area().sqrt());
    let coarse = grid.spec().with_spacing(sigma / COARSE_SIGMA);
    if sigma <= WIDEST_DIRECT * grid.spacing() || coarse.cells() >= grid.spec().cells() {
        return diffuse(grid, layer.to_vec(), sigma * sigma);
    }
    let coarse = Grid::new(coarse);
    let spent_on_sharing = coarse.spacing() * coarse.spacing() / 4.0;
    // Dividing only after the blur keeps the two lattices from beating against each other.
    let [amounts, covers] = share_out(grid, layer, &coarse)
        .map(|shared| diffuse(&coarse, shared, sigma * sigma - spent_on_sharing));
    interpolate(&coarse, &coarse.map(|cell| amounts[cell] / covers[cell].max(1e-6)), grid)
}

/// Carries `layer` to a finer grid over the same ground.
pub fn interpolate(from: &Grid, layer: &[f32], to: &Grid) -> Vec<f32> {
    let smooth = Smooth::new(from, layer);
    let mut values = vec![0.0; to.cells()];
    to.stencil(&mut values, |span, out| {
        let mut read = smooth.reader();
        span.cells().zip(out).for_each(|(cell, value)| *value = read(to.position(cell)));
    });
    values
}

/// Carries `layer` to a coarser grid over the same ground, averaging by area.
pub fn average(from: &Grid, layer: &[f32], to: &Grid) -> Vec<f32> {
    let [amounts, covers] = share_out(from, layer, to);
    to.map(|cell| {
        if covers[cell] > 1e-3 {
            amounts[cell] / covers[cell]
        } else {
            from.locate(to.position(cell)).blend(layer)
        }
    })
}

/// Shares each cell among the coarser cells round it. Returns what each of those received of
/// `layer` and of area, both over its own area.
fn share_out(from: &Grid, layer: &[f32], to: &Grid) -> [Vec<f32>; 2] {
    const BATCH: usize = 1 << 16;
    let mut sums = vec![[0.0; 2]; to.cells()];
    for first in (0..from.cells()).step_by(BATCH) {
        let cells = first..from.cells().min(first + BATCH);
        let triangles: Vec<Triangle> =
            cells.clone().into_par_iter().map(|cell| to.locate(from.position(cell))).collect();
        for (cell, triangle) in cells.zip(triangles) {
            for (corner, weight) in triangle.cells.into_iter().zip(triangle.weights) {
                let area = f64::from(weight * from.area(cell));
                sums[corner][0] += area * f64::from(layer[cell]);
                sums[corner][1] += area;
            }
        }
    }
    [0, 1].map(|which| to.map(|cell| (sums[cell][which] / f64::from(to.area(cell))) as f32))
}

fn diffuse(grid: &Grid, mut layer: Vec<f32>, variance: f64) -> Vec<f32> {
    let passes = (variance / (VARIANCE_PER_PASS * grid.spacing() * grid.spacing())).ceil();
    let rate = (variance / passes / 2.0) as f32;
    let mut next = vec![0.0; grid.cells()];
    for _ in 0..passes as usize {
        grid.stencil(&mut next, |span, out| {
            let (own, around) = (span.own(&layer), span.around(&layer));
            let (areas, couplings) = (span.areas(), span.couplings());
            for i in 0..own.len() {
                let inflow: f32 = (0..6).map(|s| couplings[s][i] * (around[s][i] - own[i])).sum();
                out[i] = own[i] + rate * inflow / areas[i];
            }
        });
        std::mem::swap(&mut layer, &mut next);
    }
    layer
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{DVec2, GridSpec};

    use super::*;

    #[test]
    fn a_point_spreads_to_sigma_and_keeps_its_volume() {
        for spec in [GridSpec::globe(6e6, 6e4), GridSpec::flat(151, 151, 6e4)] {
            let grid = Grid::new(spec);
            // On the globe, this is on the seam between two rhombi.
            let centre = grid.locate(grid.surface().point_at(DVec2::new(0.0, 50.0))).nearest();
            let spike = grid.map(|cell| f32::from(cell == centre));
            for sigma in [1e5, 2.5e5, 6e5] {
                let blurred = gaussian(&grid, &spike, sigma);
                let volume = grid.integrate(|cell| blurred[cell].into());
                let moment = grid.integrate(|cell| {
                    f64::from(blurred[cell])
                        * grid.position(cell).distance_squared(grid.position(centre))
                });
                let kept = volume / f64::from(grid.area(centre));
                assert!((kept - 1.0).abs() < 0.02, "{kept} for {sigma} on {spec:?}");
                let spread = (moment / volume / 2.0).sqrt();
                assert!((spread / sigma - 1.0).abs() < 0.02, "{spread} for {sigma} on {spec:?}");
            }
        }
    }
}
