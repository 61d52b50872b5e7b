//! Distance to the nearest of some cells.
//!
//! Each cell inherits its neighbours' nearest source and measures straight to it, so contours are
//! round; summing steps from cell to cell would draw hexagons.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use hexterra_grid::{Grid, NONE, parallel, simd_level};

use crate::Mesh;

/// For each cell, the nearest source ([`NONE`] if there is none) and the way to it.
pub struct Nearest {
    /// The source's cell.
    pub source: Vec<u32>,
    /// The straight line to it, in metres: on Earth, 1% short of the ground at 3,000 km.
    pub distance: Vec<f32>,
}

/// Finds the nearest cell that passes `is_source`. Without one, distances are infinite.
pub fn nearest(grid: &impl Mesh, is_source: impl Fn(usize) -> bool + Sync) -> Nearest {
    let mut source = (0..grid.cells())
        .map(|cell| if is_source(cell) { cell as u32 } else { NONE })
        .collect::<Vec<_>>();
    let mut distance = source
        .iter()
        .map(|&from| if from == NONE { f32::INFINITY } else { 0.0 })
        .collect::<Vec<_>>();
    let rim = |&cell: &usize| {
        source[cell] != NONE && grid.neighbours(cell).any(|other| source[other] == NONE)
    };
    // Bands of distance serve as the priority queue.
    let band_width = grid.spacing() as f32 / 2.0;
    let mut bands: Vec<Vec<usize>> = vec![(0..grid.cells()).filter(rim).collect()];
    let mut band = 0;
    while band < bands.len() {
        let cells = std::mem::take(&mut bands[band]);
        band += usize::from(cells.is_empty());
        for cell in cells {
            let origin = grid.position(source[cell] as usize);
            for other in grid.neighbours(cell) {
                if source[other] == source[cell] || distance[other] == 0.0 {
                    continue;
                }
                let way = origin.distance(grid.position(other)) as f32;
                if way < distance[other] {
                    (distance[other], source[other]) = (way, source[cell]);
                    let later = band.max((way / band_width) as usize);
                    bands.resize(bands.len().max(later + 1), Vec::new());
                    bands[later].push(other);
                }
            }
        }
    }
    Nearest { source, distance }
}

/// From each of `cells` straight to the nearest of `sources`. It tries them all, on vectors, which
/// beats [`nearest`] while they are no more than some hundreds.
pub fn to_few(grid: &Grid, cells: &[usize], sources: &[usize]) -> Vec<f32> {
    const ABREAST: usize = 16;
    let point = |cell: usize| grid.position(cell).as_vec3();
    let sources = Vec::from_iter(sources.iter().map(|&cell| point(cell)));
    let mut distances = vec![0.0; cells.len()];
    parallel::in_parts(&mut distances, 64 * ABREAST, |first, out| {
        dispatch!(simd_level(), simd => {
            for (out, cells) in out.chunks_mut(ABREAST).zip(cells[first..].chunks(ABREAST)) {
                let mut axes = [[0.0; ABREAST]; 3];
                for (i, &cell) in cells.iter().enumerate() {
                    (axes[0][i], axes[1][i], axes[2][i]) = point(cell).into();
                }
                let load = |axis: usize| f32x16::load_array(simd, axes[axis]);
                let mut least = f32x16::splat(simd, f32::INFINITY);
                for source in &sources {
                    let [x, y, z] = [load(0) - source.x, load(1) - source.y, load(2) - source.z];
                    least = least.min(x * x + y * y + z * z);
                }
                out.copy_from_slice(&least.sqrt().to_array()[..cells.len()]);
            }
        });
    });
    distances
}

/// Metres inside the outline of `mask`, negative outside, and at most `limit` either way.
pub fn signed(grid: &Grid, mask: &[bool], limit: f32) -> Vec<f32> {
    let (inward, outward) =
        parallel::join(|| nearest(grid, |cell| !mask[cell]), || nearest(grid, |cell| mask[cell]));
    let half_cell = grid.spacing() as f32 / 2.0;
    grid.map(|cell| match mask[cell] {
        true => (inward.distance[cell] - half_cell).min(limit),
        false => (half_cell - outward.distance[cell]).max(-limit),
    })
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn agrees_with_trying_every_source() {
        for spec in [GridSpec::globe(6e6, 3e5), GridSpec::flat(60, 50, 10.0)] {
            let grid = Grid::new(spec);
            let sources: Vec<usize> = (0..grid.cells()).step_by(397).collect();
            let found = nearest(&grid, |cell| sources.contains(&cell));
            for cell in 0..grid.cells() {
                let ways = sources.iter().map(|&s| grid.position(s).distance(grid.position(cell)));
                let error = f64::from(found.distance[cell]) - ways.fold(f64::MAX, f64::min);
                assert!(error.abs() < 0.1 * grid.spacing());
            }
        }
    }
}
