//! Interpolation between cell centres that shows no facets.
//!
//! Each triangle of centres carries a cubic patch whose slope is continuous across its sides
//! (the hybrid patch of Foley and Opitz 1992). Slopes are limited so that a peak stays the peak,
//! and a shelf beside a trench throws up no false island.

use std::borrow::Cow;

use glam::DVec3;

use crate::locate::in_tasks;
use crate::triangle::BATCH;
use crate::{Grid, Span, Triangle, widest};

/// A layer that can be read at any point. It passes through every cell's value.
pub struct Smooth<'a> {
    grid: &'a Grid,
    values: &'a [f32],
    slopes: Cow<'a, Slopes>,
}

/// What [`Smooth`] works out about a layer, for whoever reads it again and again.
#[derive(Clone, Debug)]
pub struct Slopes {
    /// For each cell, the rise over a third of the way to each neighbour.
    controls: Vec<[f32; 6]>,
    range: (f32, f32),
}

impl Slopes {
    /// Of `values`, a layer on `grid`.
    pub fn new(grid: &Grid, values: &[f32]) -> Self {
        let mut controls = vec![[0.0; 6]; grid.cells()];
        grid.stencil(
            &mut controls,
            #[inline(always)]
            |span, out| limited_controls(span, values, out),
        );
        Self { controls, range: crate::range(values) }
    }

    /// The layer whose slopes these are.
    pub fn smooth<'a>(&'a self, grid: &'a Grid, values: &'a [f32]) -> Smooth<'a> {
        Smooth { grid, values, slopes: Cow::Borrowed(self) }
    }
}

/// A [`Smooth`] as plain slices, which a loop can keep in registers.
#[derive(Clone, Copy)]
struct Patches<'a> {
    grid: &'a Grid,
    values: &'a [f32],
    controls: &'a [[f32; 6]],
    range: (f32, f32),
}

/// What one corner of a triangle brings to its patch.
#[derive(Clone, Copy)]
struct Corner<T> {
    weight: T,
    value: T,
    /// Its controls towards the next corner, and towards the one before.
    ahead: T,
    behind: T,
}

impl<'a> Smooth<'a> {
    /// Prepares `values`, a layer on `grid`.
    pub fn new(grid: &'a Grid, values: &'a [f32]) -> Self {
        Self { grid, values, slopes: Cow::Owned(Slopes::new(grid, values)) }
    }

    /// The value at `point`.
    pub fn at(&self, point: DVec3) -> f32 {
        let (triangle, patches) = (self.grid.locate(point), self.patches());
        patches.patch([0, 1, 2].map(|corner| patches.corner(&triangle, corner)))
    }

    /// Sets each item of `out` to the value at `point(index)`. See [`Grid::locate_each`].
    #[inline]
    pub fn fill(&self, out: &mut [f32], point: impl Fn(usize) -> DVec3) {
        self.grid
            .locate_in_batches(out, point, |_, triangles, out| self.patches().read(triangles, out));
    }

    /// As [`Self::fill`], for `count` points and in parallel.
    pub fn at_all(&self, count: usize, point: impl Fn(usize) -> DVec3 + Sync) -> Vec<f32> {
        in_tasks(count, |first, out| self.fill(out, |i| point(first + i)))
    }

    #[inline]
    fn patches(&self) -> Patches<'_> {
        let Slopes { controls, range } = &*self.slopes;
        Patches { grid: self.grid, values: self.values, controls, range: *range }
    }
}

impl Patches<'_> {
    fn read(self, triangles: &[Triangle], out: &mut [f32]) {
        widest(
            #[inline(always)]
            move || {
                let zeros = [0.0; BATCH];
                let mut lanes =
                    [Corner { weight: zeros, value: zeros, ahead: zeros, behind: zeros }; 3];
                for (i, triangle) in triangles.iter().enumerate().take(BATCH) {
                    for (corner, lane) in lanes.iter_mut().enumerate() {
                        Corner {
                            weight: lane.weight[i],
                            value: lane.value[i],
                            ahead: lane.ahead[i],
                            behind: lane.behind[i],
                        } = self.corner(triangle, corner);
                    }
                }
                for (i, out) in out.iter_mut().enumerate().take(BATCH) {
                    let of = |lane: &Corner<[f32; BATCH]>| Corner {
                        weight: lane.weight[i],
                        value: lane.value[i],
                        ahead: lane.ahead[i],
                        behind: lane.behind[i],
                    };
                    *out = self.patch([of(&lanes[0]), of(&lanes[1]), of(&lanes[2])]);
                }
            },
        );
    }

    #[inline(always)]
    fn corner(&self, triangle: &Triangle, corner: usize) -> Corner<f32> {
        let cell = triangle.cells[corner];
        let weight = triangle.weights[corner];
        let controls = &self.controls[cell];
        let [ahead, behind] = match triangle.first_side {
            Some(first) => {
                let side = 2 * corner + usize::from(first & 1);
                [
                    controls[side],
                    controls[if corner == 2 { 5 * usize::from(!first & 1) } else { side + 1 }],
                ]
            }
            None => self.controls_on_a_rim(triangle, corner),
        };
        Corner { weight, value: self.values[cell], ahead, behind }
    }

    #[cold]
    fn controls_on_a_rim(&self, triangle: &Triangle, corner: usize) -> [f32; 2] {
        let cell = triangle.cells[corner];
        [1, 2].map(|turn| {
            let other = triangle.cells[(corner + turn) % 3];
            let side = self.grid.ring(cell).iter().position(|&across| across == other);
            side.map_or(0.0, |side| self.controls[cell][side])
        })
    }

    #[inline(always)]
    fn patch(&self, [a, b, c]: [Corner<f32>; 3]) -> f32 {
        // Relative to one corner, so that level ground stays exactly level.
        let base = a.value;
        let mut rim = 0.0;
        let mut middle = 0.0;
        let mut total = f32::MIN_POSITIVE;
        let mut add = |own: Corner<f32>, next: Corner<f32>, last: Corner<f32>| {
            let rise = own.value - base;
            let sides = next.weight * (rise + own.ahead) + last.weight * (rise + own.behind);
            rim += own.weight * own.weight * (own.weight * rise + 3.0 * sides);
            // This makes the slope across the far side vary linearly, so that both triangles agree on it.
            let inner = 0.5
                * ((next.value - base) + (last.value - base) + next.behind + last.ahead)
                + 0.25 * (next.ahead + last.behind);
            middle += next.weight * last.weight * inner;
            total += next.weight * last.weight;
        };
        add(a, b, c);
        add(b, c, a);
        add(c, a, b);
        let value = base + rim + 6.0 * a.weight * b.weight * c.weight * middle / total;
        value.max(self.range.0).min(self.range.1)
    }
}

/// From the least-squares gradient, shortened until no control value leaves the neighbours' range.
#[inline(always)]
fn limited_controls(span: Span<'_>, values: &[f32], out: &mut [[f32; 6]]) {
    let own = span.own(values);
    let around = span.around(values);
    let [xs, ys] = span.steps();
    let present = span.present();
    let out = &mut out[..own.len()];
    for i in 0..own.len() {
        let [mut xx, mut xy, mut yy, mut xz, mut yz, mut fall, mut rise] = [0.0_f32; 7];
        for side in 0..6 {
            let (x, y, z) = (
                xs[side][i] * present[side],
                ys[side][i] * present[side],
                around[side][i] - own[i],
            );
            (xx, xy, yy, xz, yz) = (xx + x * x, xy + x * y, yy + y * y, xz + x * z, yz + y * z);
            (fall, rise) = (fall.max(-z), rise.max(z));
        }
        let third = 1.0 / (3.0 * (xx * yy - xy * xy));
        let (along_x, along_y) = ((xz * yy - yz * xy) * third, (yz * xx - xz * xy) * third);
        let mut controls = [0.0; 6];
        let mut reach = f32::MIN_POSITIVE;
        for side in 0..6 {
            controls[side] = (along_x * xs[side][i] + along_y * ys[side][i]) * present[side];
            reach = reach.max(controls[side].abs());
        }
        let kept = (rise.min(fall) / reach).min(1.0);
        for side in 0..6 {
            out[i][side] = controls[side] * kept;
        }
    }
}
