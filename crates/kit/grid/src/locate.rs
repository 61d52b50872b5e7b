//! From points to the cells round them.

use glam::DVec3;

use crate::Grid;
use crate::grid::Layout;
use crate::lookup::KNOT_GAP;
use crate::parallel;
use crate::triangle::{BATCH, Triangle, Triangles};

/// The points that one task takes.
const TASK: usize = 32 * BATCH;

/// What is known of some points.
#[derive(Clone, Copy)]
pub(crate) enum Spread {
    Anyhow,
    AlongACurve,
}

impl Grid {
    /// The cells round a point. One off the ground or off the map counts as the closest on it.
    #[inline]
    pub fn locate(&self, point: DVec3) -> Triangle {
        match &self.layout {
            Layout::Globe(globe) => globe.locate(point),
            Layout::Flat(flat) => flat.locate(point),
        }
    }

    /// Sets each item of `out` from its index and the triangle round `point(index)`. Where the
    /// points lie along a line, this is several times as quick as [`Self::locate`].
    #[inline]
    pub fn locate_each<T>(
        &self,
        out: &mut [T],
        point: impl Fn(usize) -> DVec3,
        value: impl FnMut(usize, &Triangle) -> T,
    ) {
        self.points_in_batches(out, Spread::Anyhow, point, one_by_one(value));
    }

    /// As [`Self::locate_each`], and quicker still, for points at even steps along a smooth curve,
    /// such as a row of pixels. They are placed to within a thousandth of a step.
    #[inline]
    pub fn locate_along<T>(
        &self,
        out: &mut [T],
        point: impl Fn(usize) -> DVec3,
        value: impl FnMut(usize, &Triangle) -> T,
    ) {
        self.points_in_batches(out, Spread::AlongACurve, point, one_by_one(value));
    }

    /// As [`Self::locate_each`], for `count` points and in parallel.
    pub fn locate_all<T: Clone + Default + Send>(
        &self,
        count: usize,
        point: impl Fn(usize) -> DVec3 + Sync,
        value: impl Fn(usize, &Triangle) -> T + Sync,
    ) -> Vec<T> {
        parallel::from_blocks(count, &|first, out| {
            self.locate_each(out, |i| point(first + i), |i, triangle| value(first + i, triangle));
        })
    }

    /// As [`Self::locate_each`], and quicker still, for the cells of `other` from `first` on.
    /// `value` gets each one's id.
    #[inline]
    pub fn locate_cells<T>(
        &self,
        other: &Self,
        first: usize,
        out: &mut [T],
        value: impl FnMut(usize, &Triangle) -> T,
    ) {
        self.cells_in_batches(other, first, out, one_by_one(value));
    }

    /// A layer on `other`, from each of its cells and the triangle round that, in parallel.
    pub fn carry_to<T: Clone + Default + Send>(
        &self,
        other: &Self,
        value: impl Fn(usize, &Triangle) -> T + Sync,
    ) -> Vec<T> {
        parallel::from_blocks(other.cells(), &|first, out| {
            self.locate_cells(other, first, out, &value)
        })
    }

    /// The same for `N` layers.
    pub fn carry_each_to<T: Copy + Default + Send, const N: usize>(
        &self,
        other: &Self,
        values: impl Fn(usize, &Triangle) -> [T; N] + Sync,
    ) -> [Vec<T>; N] {
        parallel::columns(other.cells(), TASK, |first, out| {
            self.locate_cells(other, first, out, &values)
        })
    }

    /// `visit` gets each batch's first index, its triangles, and its part of `out`.
    #[inline]
    pub(crate) fn points_in_batches<T>(
        &self,
        out: &mut [T],
        spread: Spread,
        point: impl Fn(usize) -> DVec3,
        mut visit: impl FnMut(usize, &Triangles, &mut [T]),
    ) {
        let mut triangles = Triangles::EMPTY;
        for (first, out) in (0..).step_by(BATCH).zip(out.chunks_mut(BATCH)) {
            let knots = || std::array::from_fn(|knot| point(first + knot * KNOT_GAP));
            let is_done = match (&self.layout, spread, out.len()) {
                (Layout::Globe(globe), Spread::AlongACurve, BATCH) => {
                    globe.locate_between(&knots(), &mut triangles)
                }
                _ => false,
            };
            if !is_done {
                self.locate_batch(out.len(), |i| point(first + i), &mut triangles);
            }
            visit(first, &triangles, out);
        }
    }

    /// The same for the cells of `other` from `first` on. `visit` gets each batch's first cell.
    #[inline]
    pub(crate) fn cells_in_batches<T>(
        &self,
        other: &Self,
        first: usize,
        out: &mut [T],
        mut visit: impl FnMut(usize, &Triangles, &mut [T]),
    ) {
        let mut triangles = Triangles::EMPTY;
        let mut done = 0;
        while done < out.len() {
            let count = self.locate_run(other, first + done, out.len() - done, &mut triangles);
            visit(first + done, &triangles, &mut out[done..][..count]);
            done += count;
        }
    }

    #[inline]
    fn locate_batch(&self, count: usize, point: impl Fn(usize) -> DVec3, out: &mut Triangles) {
        let mut points = [[1.0; BATCH]; 3];
        for i in 0..count.min(BATCH) {
            (points[0][i], points[1][i], points[2][i]) = point(i).into();
        }
        match &self.layout {
            Layout::Globe(globe) => globe.locate_batch(&points, count, out),
            Layout::Flat(flat) => flat.locate_batch(&points, count, out),
        }
    }

    /// Locates at `most` so many cells of one row of `other`, and returns how many.
    fn locate_run(&self, other: &Self, first: usize, most: usize, out: &mut Triangles) -> usize {
        let column = other.tables.row_and_column(first).1;
        let count = most.min(BATCH).min(other.tables.width - column);
        match (&self.layout, &other.layout) {
            (Layout::Globe(globe), Layout::Globe(theirs)) if first < theirs.north_pole() => {
                globe.locate_cells_of(theirs, first, count, out);
            }
            _ => self.locate_batch(count, |i| other.position(first + i), out),
        }
        count
    }
}

#[inline(always)]
fn one_by_one<T>(
    mut value: impl FnMut(usize, &Triangle) -> T,
) -> impl FnMut(usize, &Triangles, &mut [T]) {
    #[inline(always)]
    move |first, triangles, out| {
        for i in 0..out.len().min(BATCH) {
            out[i] = value(first + i, &triangles.get(i));
        }
    }
}
