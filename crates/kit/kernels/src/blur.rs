//! Gaussian blur, as diffusion. Its cost does not grow with sigma: a wide blur runs on a coarser grid.

use std::array::from_fn;

use hexterra_grid::{Grid, GridSpec, Smooth, parallel};

/// The most variance that one pass adds, in spacings squared. Beyond 0.25 small hexes overshoot.
const VARIANCE_PER_PASS: f64 = 0.2;
/// Sigma in spacings of the coarser grid. With less than the first, the spread of a point errs by
/// over 2%. The second takes a third of the cells, and a third of the passes.
const COARSE_SIGMA: f64 = 2.6;
const ROUGH_SIGMA: f64 = 1.5;
/// Passes on the grid itself are quicker than changing to one whose spacing is less than this many of its own.
const LEAST_COARSENING: f64 = 1.2;
/// In spacings of the coarsest grid that a map has. A square map's widest blur is 6.
const WIDEST_ON_A_STRIP: f64 = 8.0;

/// Blurs `layer` with a standard deviation of `sigma` metres.
pub fn gaussian(grid: &Grid, layer: &[f32], sigma: f64) -> Vec<f32> {
    let [blurred] = gaussian_each(grid, [layer], sigma);
    blurred
}

/// As [`gaussian`], for several layers.
pub fn gaussian_each<const N: usize>(
    grid: &Grid,
    layers: [&[f32]; N],
    sigma: f64,
) -> [Vec<f32>; N] {
    blur(grid, layers, sigma, COARSE_SIGMA)
}

/// The same, and quicker, for whoever only needs to know how much there is round about.
pub fn roughly<const N: usize>(grid: &Grid, layers: [&[f32]; N], sigma: f64) -> [Vec<f32>; N] {
    blur(grid, layers, sigma, ROUGH_SIGMA)
}

fn blur<const N: usize>(
    grid: &Grid,
    layers: [&[f32]; N],
    sigma: f64,
    coarse_sigma: f64,
) -> [Vec<f32>; N] {
    // Any wider, and the result is level all the same.
    let sigma = sigma.min(2.0 * grid.surface().area().sqrt());
    let mut coarse = grid.spec().with_spacing(sigma / coarse_sigma);
    // A strip has no coarser grid of its own width. The blur levels it across, so a wider one will do.
    if let GridSpec::Flat { columns, rows, spacing, wrap } = grid.spec()
        && sigma > WIDEST_ON_A_STRIP * coarse.spacing()
    {
        if wrap {
            return blur(
                &Grid::new(GridSpec::flat(columns, rows, spacing)),
                layers,
                sigma,
                coarse_sigma,
            );
        }
        let wanted = sigma / coarse_sigma;
        let rows = (f64::from(rows) * spacing / wanted).ceil() as u32;
        coarse = GridSpec::flat(GridSpec::MIN_SIDE, rows.max(GridSpec::MIN_SIDE), wanted);
    }
    if sigma <= LEAST_COARSENING * coarse_sigma * grid.spacing()
        || coarse.cells() >= grid.spec().cells()
    {
        return layers.map(|layer| diffuse(grid, layer.to_vec(), sigma * sigma));
    }
    let coarse = Grid::new(coarse);
    let spent_on_sharing = coarse.spacing() * coarse.spacing() / 4.0;
    // Dividing only after the blur keeps the two lattices from beating against each other.
    let (amounts, covers) = share_out(grid, layers, &coarse);
    let spread = |layer: Vec<f32>| diffuse(&coarse, layer, sigma * sigma - spent_on_sharing);
    let covers = spread(covers);
    amounts.map(spread).map(|amounts| {
        interpolate(&coarse, &coarse.map(|cell| amounts[cell] / covers[cell].max(1e-6)), grid)
    })
}

/// Carries `layer` to a finer grid over the same ground.
pub fn interpolate(from: &Grid, layer: &[f32], to: &Grid) -> Vec<f32> {
    Smooth::new(from, layer).on(to)
}

/// Carries `layers` to a coarser grid over the same ground, averaging by area.
pub fn average<const N: usize>(from: &Grid, layers: [&[f32]; N], to: &Grid) -> [Vec<f32>; N] {
    let (amounts, covers) = share_out(from, layers, to);
    from_fn(|layer| {
        to.map(|cell| match covers[cell] > 1e-3 {
            true => amounts[layer][cell] / covers[cell],
            false => from.locate(to.position(cell)).blend(layers[layer]),
        })
    })
}

/// Shares each cell among the coarser cells round it. Returns what each of those received of
/// each of `layers`, and of area, all over its own area.
fn share_out<const N: usize>(
    from: &Grid,
    layers: [&[f32]; N],
    to: &Grid,
) -> ([Vec<f32>; N], Vec<f32>) {
    // Fixed parts, added up in order, so that the sums are the same on any number of threads.
    let parts = (from.cells() / to.cells() / 4).clamp(2, 16);
    let share_part = |part: usize| {
        let first = from.cells() * part / parts;
        let end = from.cells() * (part + 1) / parts;
        let mut sums = vec![([0.0; N], 0.0); to.cells()];
        to.locate_cells(from, first, &mut vec![(); end - first], |cell, triangle| {
            let own = from.area(cell);
            let values = layers.map(|layer| f64::from(layer[cell]));
            for corner in 0..3 {
                let area = f64::from(triangle.weights[corner] * own);
                let (amounts, cover) = &mut sums[triangle.cells[corner]];
                (0..N).for_each(|layer| amounts[layer] += area * values[layer]);
                *cover += area;
            }
        });
        sums
    };
    let parts: Vec<Vec<([f64; N], f64)>> = parallel::map(0..parts, share_part);
    let total = |layer: usize| {
        let of_part = |(amounts, cover): &([f64; N], f64)| *amounts.get(layer).unwrap_or(cover);
        to.map(|cell| {
            (parts.iter().map(|sums| of_part(&sums[cell])).sum::<f64>() / f64::from(to.area(cell)))
                as f32
        })
    };
    (from_fn(total), total(N))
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
    fn a_rough_blur_of_a_coast_is_near_the_true_one() {
        for (grid, heights) in crate::sample::hills(3e4, 100.0) {
            let sea = grid.map(|cell| f32::from(heights[cell] < 100.0));
            let sigma = 4.0 * grid.spacing();
            let [rough] = roughly(&grid, [&sea], sigma);
            let true_one = gaussian(&grid, &sea, sigma);
            let inner = (0..grid.cells())
                .filter(|&cell| grid.surface().distance_to_edge(grid.position(cell)) > sigma);
            let worst = inner.map(|cell| (rough[cell] - true_one[cell]).abs()).fold(0.0, f32::max);
            assert!(worst < 0.04, "{worst}");
        }
    }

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
