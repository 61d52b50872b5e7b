//! Holds a window to its parent: each parent hex keeps its mean height, and the land stays land.

use std::collections::BTreeMap;

use hexterra_grid::{DVec3, Grid};
use hexterra_kernels::blur;

/// A parent hex counts as wholly inside the window from this share of its area.
const WHOLLY: f64 = 0.85;
/// The width of the blur that hides the corrections' creases, in parent hexes.
const SOFTENING: f64 = 0.22;
/// Ground on the wrong side of sea level is folded back to within this many metres of it.
const SHORE: f32 = 2.0;

pub struct Anchor<'a> {
    grid: &'a Grid,
    softening: f64,
    land: Vec<bool>,
    /// For each cell: the three parent hexes round it and their weights, its own first.
    parents: Vec<[(u32, f32); 3]>,
    /// For each of those: its mean height, and how many cells it holds.
    targets: Vec<(f64, f64)>,
}

impl<'a> Anchor<'a> {
    /// `points` are the cells' places on the parent, and `smooth` the parent's heights there.
    pub fn new(
        grid: &'a Grid,
        parent: &Grid,
        points: &[DVec3],
        parent_heights: &[f32],
        smooth: &[f32],
        land: Vec<bool>,
    ) -> Self {
        let mut numbers: BTreeMap<usize, u32> = BTreeMap::new();
        let mut numbered = |triangle: hexterra_grid::Triangle| {
            let mut corners = [0, 1, 2].map(|corner| {
                let next = numbers.len() as u32;
                (*numbers.entry(triangle.cells[corner]).or_insert(next), triangle.weights[corner])
            });
            corners.sort_by(|a, b| b.1.total_cmp(&a.1));
            corners
        };
        let parents: Vec<_> =
            grid.map(|cell| parent.locate(points[cell])).into_iter().map(&mut numbered).collect();
        let mut targets = vec![(0.0, 0.0); numbers.len()];
        for (corners, &height) in parents.iter().zip(smooth) {
            let (sum, count) = &mut targets[corners[0].0 as usize];
            (*sum, *count) = (*sum + f64::from(height), *count + 1.0);
        }
        for (hex, number) in numbers {
            let (mean, count) = &mut targets[number as usize];
            let whole = *count * f64::from(grid.area(0)) >= WHOLLY * f64::from(parent.area(hex));
            // The part of a hex that the window's edge leaves need not have the mean of the whole.
            *mean = if whole { parent_heights[hex].into() } else { *mean / count.max(1.0) };
        }
        Self { grid, softening: SOFTENING * parent.spacing(), land, parents, targets }
    }

    /// Makes good most of each parent hex's drift. Calling it again makes good most of the rest.
    pub fn restore(&self, heights: &mut Vec<f32>) {
        let mut shortfalls: Vec<f64> =
            self.targets.iter().map(|target| if target.1 > 0.0 { target.0 } else { 0.0 }).collect();
        for (corners, &height) in self.parents.iter().zip(heights.iter()) {
            let own = corners[0].0 as usize;
            shortfalls[own] -= f64::from(height) / self.targets[own].1;
        }
        let blended = self.grid.map(|cell| {
            self.parents[cell]
                .iter()
                .map(|&(hex, weight)| weight * shortfalls[hex as usize] as f32)
                .sum()
        });
        let lift = blur::gaussian(self.grid, &blended, self.softening);
        *heights = self.grid.map(|cell| {
            let side = if self.land[cell] { 1.0 } else { -1.0 };
            let height = side * (heights[cell] + lift[cell]);
            side * if height >= SHORE { height } else { SHORE * SHORE / (2.0 * SHORE - height) }
        });
    }
}
