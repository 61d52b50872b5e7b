//! From points to the cells round them.

use glam::DVec3;

use crate::Grid;
use crate::grid::Layout;
use crate::parallel;
use crate::triangle::{BATCH, Triangle};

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
        mut value: impl FnMut(usize, &Triangle) -> T,
    ) {
        self.locate_in_batches(out, point, |first, triangles, out| {
            for (i, (triangle, out)) in triangles.iter().zip(out).enumerate() {
                *out = value(first + i, triangle);
            }
        });
    }

    /// As [`Self::locate_each`], for `count` points and in parallel.
    pub fn locate_all<T: Clone + Default + Send>(
        &self,
        count: usize,
        point: impl Fn(usize) -> DVec3 + Sync,
        value: impl Fn(usize, &Triangle) -> T + Sync,
    ) -> Vec<T> {
        in_tasks(count, |first, out| {
            self.locate_each(out, |i| point(first + i), |i, triangle| value(first + i, triangle));
        })
    }

    /// `visit` gets each batch's first index, its triangles, and its part of `out`.
    #[inline]
    pub(crate) fn locate_in_batches<T>(
        &self,
        out: &mut [T],
        point: impl Fn(usize) -> DVec3,
        mut visit: impl FnMut(usize, &[Triangle], &mut [T]),
    ) {
        let mut points = [[0.0; BATCH]; 3];
        let mut triangles = [Triangle::default(); BATCH];
        for (first, out) in (0..).step_by(BATCH).zip(out.chunks_mut(BATCH)) {
            let triangles = &mut triangles[..out.len()];
            for i in 0..out.len() {
                (points[0][i], points[1][i], points[2][i]) = point(first + i).into();
            }
            match &self.layout {
                Layout::Globe(globe) => globe.locate_batch(&points, triangles),
                Layout::Flat(flat) => {
                    for (i, out) in triangles.iter_mut().enumerate() {
                        *out = flat.locate(DVec3::new(points[0][i], points[1][i], points[2][i]));
                    }
                }
            }
            visit(first, triangles, out);
        }
    }
}

/// `count` items, which `fill` sets in parallel, given the first index of each part.
pub(crate) fn in_tasks<T: Clone + Default + Send>(
    count: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Vec<T> {
    const TASK: usize = 16 * BATCH;
    let mut items = vec![T::default(); count];
    parallel::in_parts(&mut items, TASK, fill);
    items
}
