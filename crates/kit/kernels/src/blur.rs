//! Gaussian blur, as diffusion. Its cost does not grow with sigma: a wide blur runs on a coarser grid.

use std::array::from_fn;

use hexterra_grid::{Grid, GridSpec, Smooth, parallel};

/// The most variance that one pass adds, in spacings squared. Beyond 0.25 small hexes overshoot.
const VARIANCE_PER_PASS: f64 = 0.2;
/// Sigma in spacings of the coarser grid. With less, the spread of a point errs by over 2%.
const COARSE_SIGMA: f64 = 2.6;
/// Up to this sigma, in spacings, passes on the grid itself are quicker than changing grids.
const WIDEST_DIRECT: f64 = 3.1;
/// In spacings of the coarsest grid that a map has. A square map's widest blur is 6.
const WIDEST_ON_A_STRIP: f64 = 8.0;

/// Blurs `layer` with a standard deviation of `sigma` metres.
pub fn gaussian(grid: &Grid, layer: &[f32], sigma: f64) -> Vec<f32> {
    gaussian_each(grid, &[layer], sigma).swap_remove(0)
}

/// As [`gaussian`], for several layers.
pub fn gaussian_each(grid: &Grid, layers: &[&[f32]], sigma: f64) -> Vec<Vec<f32>> {
    // Any wider, and the result is level all the same.
    let sigma = sigma.min(2.0 * grid.surface().area().sqrt());
    let mut coarse = grid.spec().with_spacing(sigma / COARSE_SIGMA);
    // A strip has no coarser grid of its own width. The blur levels it across, so a wider one will do.
    if let GridSpec::Flat { columns, rows, spacing, wrap } = grid.spec()
        && sigma > WIDEST_ON_A_STRIP * coarse.spacing()
    {
        if wrap {
            return gaussian_each(
                &Grid::new(GridSpec::flat(columns, rows, spacing)),
                layers,
                sigma,
            );
        }
        let wanted = sigma / COARSE_SIGMA;
        let rows = (f64::from(rows) * spacing / wanted).ceil() as u32;
        coarse = GridSpec::flat(GridSpec::MIN_SIDE, rows.max(GridSpec::MIN_SIDE), wanted);
    }
    if sigma <= WIDEST_DIRECT * grid.spacing() || coarse.cells() >= grid.spec().cells() {
        return parallel::map(layers, |layer| diffuse(grid, layer.to_vec(), sigma * sigma));
    }
    let coarse = Grid::new(coarse);
    let spent_on_sharing = coarse.spacing() * coarse.spacing() / 4.0;
    // Dividing only after the blur keeps the two lattices from beating against each other.
    let shared = share_out(grid, layers, &coarse);
    let blurred =
        parallel::map(shared, |shared| diffuse(&coarse, shared, sigma * sigma - spent_on_sharing));
    let amounts = &blurred[..layers.len()];
    let covers = &blurred[layers.len()];
    let restored = |amounts: &Vec<f32>| {
        interpolate(&coarse, &coarse.map(|cell| amounts[cell] / covers[cell].max(1e-6)), grid)
    };
    parallel::map(amounts, restored)
}

/// Carries `layer` to a finer grid over the same ground.
pub fn interpolate(from: &Grid, layer: &[f32], to: &Grid) -> Vec<f32> {
    Smooth::new(from, layer).at_all(to.cells(), |cell| to.position(cell))
}

/// Carries `layers` to a coarser grid over the same ground, averaging by area.
pub fn average<const N: usize>(from: &Grid, layers: [&[f32]; N], to: &Grid) -> [Vec<f32>; N] {
    let amounts = share_out(from, &layers, to);
    let covers = &amounts[N];
    from_fn(|layer| {
        to.map(|cell| match covers[cell] > 1e-3 {
            true => amounts[layer][cell] / covers[cell],
            false => from.locate(to.position(cell)).blend(layers[layer]),
        })
    })
}

/// Shares each cell among the coarser cells round it. Returns what each of those received of
/// each of `layers` and lastly of area, all over its own area.
fn share_out(from: &Grid, layers: &[&[f32]], to: &Grid) -> Vec<Vec<f32>> {
    // Fixed parts, added up in order, so that the sums are the same on any number of threads.
    let parts = (from.cells() / to.cells() / 2).clamp(2, 16);
    let count = layers.len() + 1;
    let share_part = |part: usize| {
        let (first, end) = (from.cells() * part / parts, from.cells() * (part + 1) / parts);
        let mut sums = vec![0.0; count * to.cells()];
        to.locate_each(
            &mut vec![(); end - first],
            |i| from.position(first + i),
            |i, triangle| {
                let own = from.area(first + i);
                for (corner, weight) in triangle.cells.into_iter().zip(triangle.weights) {
                    let area = f64::from(weight * own);
                    let sums = &mut sums[count * corner..][..count];
                    sums.iter_mut()
                        .zip(layers)
                        .for_each(|(sum, layer)| *sum += area * f64::from(layer[first + i]));
                    sums[count - 1] += area;
                }
            },
        );
        sums
    };
    let parts: Vec<Vec<f64>> = parallel::map(0..parts, share_part);
    let total = |layer: usize| {
        to.map(|cell| {
            (parts.iter().map(|sums| sums[count * cell + layer]).sum::<f64>()
                / f64::from(to.area(cell))) as f32
        })
    };
    (0..count).map(total).collect()
}

fn diffuse(grid: &Grid, mut layer: Vec<f32>, variance: f64) -> Vec<f32> {
    let passes = (variance / (VARIANCE_PER_PASS * grid.spacing() * grid.spacing())).ceil();
    let rate = (variance / passes / 2.0) as f32;
    let mut next = vec![0.0; grid.cells()];
    for _ in 0..passes as usize {
        grid.stencil(
            &mut next,
            #[inline(always)]
            |span, out| {
                let own = span.own(&layer);
                let around = span.around(&layer);
                let areas = span.areas();
                let couplings = span.couplings();
                let out = &mut out[..own.len()];
                for i in 0..own.len() {
                    let mut inflow = 0.0;
                    for side in 0..6 {
                        inflow += couplings[side][i] * (around[side][i] - own[i]);
                    }
                    out[i] = own[i] + rate * inflow / areas[i];
                }
            },
        );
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
