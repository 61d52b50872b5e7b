//! Interpolation between cell centres that shows no facets.
//!
//! Each triangle of centres carries a cubic patch whose slope is continuous across its sides
//! (the hybrid patch of Foley and Opitz 1992). Slopes are limited so that a peak stays the peak,
//! and a shelf beside a trench throws up no false island.

use std::borrow::Cow;

use glam::DVec3;

use crate::locate::Spread;
use crate::triangle::{BATCH, Triangles};
use crate::{Grid, Span, Triangle, greater, lesser, parallel, widest};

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
        let mut controls = parallel::repeat([0.0; 6], grid.cells());
        let range = crate::range(values);
        // The lowest cells are level, and in a mask they are nearly all.
        grid.stencil_where(
            (values, |value| value > range.0),
            &mut controls,
            #[inline(always)]
            |span, out| limited_controls(span, values, out),
        );
        Self { controls, range }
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
struct Corner {
    weight: f32,
    value: f32,
    /// Its controls towards the next corner, and towards the one before.
    ahead: f32,
    behind: f32,
}

impl<'a> Smooth<'a> {
    /// Prepares `values`, a layer on `grid`.
    pub fn new(grid: &'a Grid, values: &'a [f32]) -> Self {
        Self { grid, values, slopes: Cow::Owned(Slopes::new(grid, values)) }
    }

    /// The value at `point`.
    pub fn at(&self, point: DVec3) -> f32 {
        self.within(&self.grid.locate(point))
    }

    /// The value at a point that has been located.
    #[inline]
    pub fn within(&self, triangle: &Triangle) -> f32 {
        let patches = self.patches();
        patches.patch(patches.corners(triangle))
    }

    /// Sets each item of `out` to the value at `point(index)`. See [`Grid::locate_each`].
    #[inline]
    pub fn fill(&self, out: &mut [f32], point: impl Fn(usize) -> DVec3) {
        self.fill_spread(out, Spread::Anyhow, point);
    }

    /// The same for points at even steps along a smooth curve. See [`Grid::locate_along`].
    #[inline]
    pub fn fill_along(&self, out: &mut [f32], point: impl Fn(usize) -> DVec3) {
        self.fill_spread(out, Spread::AlongACurve, point);
    }

    /// As [`Self::fill`], for `count` points and in parallel.
    pub fn at_all(&self, count: usize, point: impl Fn(usize) -> DVec3 + Sync) -> Vec<f32> {
        parallel::from_blocks(count, &|first, out| self.fill(out, |i| point(first + i)))
    }

    /// The layer on `other`, a grid over the same ground.
    pub fn on(&self, other: &Grid) -> Vec<f32> {
        parallel::from_blocks(other.cells(), &|first, out| {
            self.grid.cells_in_batches(other, first, out, |_, triangles, out| {
                self.patches().read(triangles, out)
            })
        })
    }

    #[inline]
    fn fill_spread(&self, out: &mut [f32], spread: Spread, point: impl Fn(usize) -> DVec3) {
        let read = |_, triangles: &Triangles, out: &mut [f32]| self.patches().read(triangles, out);
        self.grid.points_in_batches(out, spread, point, read);
    }

    #[inline]
    fn patches(&self) -> Patches<'_> {
        let Slopes { controls, range } = &*self.slopes;
        Patches { grid: self.grid, values: self.values, controls, range: *range }
    }
}

impl Patches<'_> {
    fn read(self, triangles: &Triangles, out: &mut [f32]) {
        widest(
            #[inline(always)]
            move || {
                let count = out.len().min(BATCH);
                let [mut values, mut aheads, mut behinds] = [[[0.0; BATCH]; 3]; 3];
                // Short loops without a branch keep many reads from memory under way at once.
                let mut gather = |corner: usize| {
                    for i in 0..count {
                        let cell = triangles.cells[corner][i] as usize;
                        values[corner][i] = self.values[cell];
                        [aheads[corner][i], behinds[corner][i]] =
                            self.regular_controls(cell, corner, triangles.first_sides[i]);
                    }
                };
                gather(0);
                gather(1);
                gather(2);
                for i in (0..count).filter(|&i| triangles.first_sides[i] == Triangle::ON_A_RIM) {
                    let controls = self.controls_on_a_rim(triangles.get(i).cells);
                    for corner in 0..3 {
                        [aheads[corner][i], behinds[corner][i]] = controls[corner];
                    }
                }
                let mut patches = [0.0; BATCH];
                for i in 0..count.next_multiple_of(8).min(BATCH) {
                    let of = |corner: usize| Corner {
                        weight: triangles.weights[corner][i],
                        value: values[corner][i],
                        ahead: aheads[corner][i],
                        behind: behinds[corner][i],
                    };
                    patches[i] = self.patch([of(0), of(1), of(2)]);
                }
                out.copy_from_slice(&patches[..count]);
            },
        );
    }

    #[inline(always)]
    fn corners(&self, triangle: &Triangle) -> [Corner; 3] {
        let controls = match triangle.first_side {
            Triangle::ON_A_RIM => self.controls_on_a_rim(triangle.cells),
            side => {
                [0, 1, 2].map(|corner| self.regular_controls(triangle.cells[corner], corner, side))
            }
        };
        let of = |corner: usize| Corner {
            weight: triangle.weights[corner],
            value: self.values[triangle.cells[corner]],
            ahead: controls[corner][0],
            behind: controls[corner][1],
        };
        [of(0), of(1), of(2)]
    }

    /// Those of `cell` towards the next corner, and towards the one before.
    #[inline(always)]
    fn regular_controls(&self, cell: usize, corner: usize, first_side: u32) -> [f32; 2] {
        let turn = first_side as usize & 1;
        let side = 2 * corner + turn;
        let controls = &self.controls[cell];
        [controls[side], controls[if corner == 2 { 5 - 5 * turn } else { side + 1 }]]
    }

    #[cold]
    fn controls_on_a_rim(&self, [a, b, c]: [usize; 3]) -> [[f32; 2]; 3] {
        [(a, [b, c]), (b, [c, a]), (c, [a, b])].map(|(cell, others)| {
            let ring = self.grid.ring(cell);
            let side = |other: usize| ring.iter().position(|&across| across == other);
            others.map(|other| side(other).map_or(0.0, |side| self.controls[cell][side]))
        })
    }

    #[inline(always)]
    fn patch(&self, [a, b, c]: [Corner; 3]) -> f32 {
        // Relative to one corner, so that level ground stays exactly level.
        let base = a.value;
        let mut rim = 0.0;
        let mut middle = 0.0;
        let mut total = f32::MIN_POSITIVE;
        let mut add = |own: Corner, next: Corner, last: Corner| {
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
        lesser(greater(value, self.range.0), self.range.1)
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
            (fall, rise) = (greater(-z, fall), greater(z, rise));
        }
        let third = 1.0 / (3.0 * (xx * yy - xy * xy));
        let (along_x, along_y) = ((xz * yy - yz * xy) * third, (yz * xx - xz * xy) * third);
        let mut controls = [0.0; 6];
        let mut reach = f32::MIN_POSITIVE;
        for side in 0..6 {
            controls[side] = (along_x * xs[side][i] + along_y * ys[side][i]) * present[side];
            reach = greater(controls[side].abs(), reach);
        }
        let kept = (lesser(rise, fall) / reach).min(1.0);
        for side in 0..6 {
            out[i][side] = controls[side] * kept;
        }
    }
}
