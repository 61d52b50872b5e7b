//! Stencils over contiguous rows.
//!
//! A [`Span`] is a run of cells whose neighbours lie at the same offsets, so a kernel sees seven
//! plain slices and the compiler can vectorise it. A rim cell is a span of one: kernels need no
//! special case for seams, poles or edges.

use std::ops::Range;

use glam::DVec3;

use crate::parallel;
use crate::tables::{Offsets, Tables, six};
use crate::{Grid, stretches, widest};

/// Consecutive cells of one row, whose neighbours across each side are consecutive too.
#[derive(Clone, Copy, Debug)]
pub struct Span<'grid> {
    tables: &'grid Tables,
    ring: usize,
    offsets: &'grid Offsets,
    first: usize,
    first_shape: usize,
    len: usize,
}

impl<'grid> Span<'grid> {
    /// The ids of the span's cells.
    #[inline(always)]
    pub fn cells(&self) -> Range<usize> {
        self.first..self.first + self.len
    }

    /// Some of its cells, counted from its first.
    #[inline(always)]
    pub fn part(&self, Range { start, end }: Range<usize>) -> Self {
        assert!(start <= end && end <= self.len);
        let len = end - start;
        Self { first: self.first + start, first_shape: self.first_shape + start, len, ..*self }
    }

    /// The span's own values in `layer`.
    #[inline(always)]
    pub fn own<'a, T>(&self, layer: &'a [T]) -> &'a [T] {
        &layer[self.first..][..self.len]
    }

    /// The values across each side, as in [`Grid::ring`].
    #[inline(always)]
    pub fn around<'a, T>(&self, layer: &'a [T]) -> [&'a [T]; 6] {
        six(|side| {
            &layer[self.first.wrapping_add_signed(self.offsets[side] as isize)..][..self.len]
        })
    }

    /// What is added to a cell's id to get its neighbour's across each side.
    #[inline(always)]
    pub fn offsets(&self) -> [i32; 6] {
        *self.offsets
    }

    /// Where [`Self::offsets`] stands in [`Grid::rings`].
    #[inline(always)]
    pub fn ring_index(&self) -> usize {
        self.ring
    }

    /// In square metres.
    #[inline(always)]
    pub fn areas(&self) -> &'grid [f32] {
        self.shape(&self.tables.shapes.areas)
    }

    /// To the centre across each side, in metres.
    #[inline(always)]
    pub fn distances(&self) -> [&'grid [f32]; 6] {
        six(|side| self.shape(&self.tables.shapes.distances[side]))
    }

    /// Each side's length over the distance across it. Differences weighted by these and divided
    /// by the area give the Laplacian, without bias where hexes are stretched.
    #[inline(always)]
    pub fn couplings(&self) -> [&'grid [f32]; 6] {
        six(|side| self.shape(&self.tables.shapes.couplings[side]))
    }

    /// The x and y of the way to each neighbour, in a frame and a unit of the cell's own.
    #[inline(always)]
    pub(crate) fn steps(&self) -> [[&'grid [f32]; 6]; 2] {
        let [xs, ys] = &self.tables.shapes.steps;
        [six(|side| self.shape(&xs[side])), six(|side| self.shape(&ys[side]))]
    }

    /// 1 for each side that has a neighbour, and otherwise 0.
    #[inline(always)]
    pub(crate) fn present(&self) -> [f32; 6] {
        six(|side| f32::from(self.offsets[side] != 0))
    }

    #[inline(always)]
    fn shape(&self, table: &'grid [f32]) -> &'grid [f32] {
        &table[self.first_shape..][..self.len]
    }
}

impl Grid {
    /// Fills `out` in parallel. The kernel gets each span and its part of `out`, and runs within
    /// [`widest`].
    pub fn stencil<T: Send>(&self, out: &mut [T], kernel: impl Fn(Span<'_>, &mut [T]) + Sync) {
        let mut nothing = vec![(); out.len()];
        self.stencil_pair(
            out,
            &mut nothing,
            #[inline(always)]
            |span, out, _| kernel(span, out),
        );
    }

    /// As [`Self::stencil`], for a kernel that fills two layers.
    pub fn stencil_pair<A: Send, B: Send>(
        &self,
        first: &mut [A],
        second: &mut [B],
        kernel: impl Fn(Span<'_>, &mut [A], &mut [B]) + Sync,
    ) {
        assert!(first.len() == self.cells() && second.len() == self.cells());
        let tables = &self.tables;
        self.each_row(first, second, &|row, first, second| {
            widest(
                #[inline(always)]
                || {
                    let interior = !tables.rows[row].on_rim;
                    let mut column = 0;
                    while column < first.len() {
                        let len = if interior && column == 1 { tables.width - 2 } else { 1 };
                        let span = Span {
                            tables,
                            ring: tables.ring_index(row, column),
                            offsets: tables.offsets(row, column),
                            first: row * tables.width + column,
                            first_shape: tables.rows[row].first_shape + column,
                            len,
                        };
                        kernel(span, &mut first[column..][..len], &mut second[column..][..len]);
                        column += len;
                    }
                },
            )
        });
    }

    /// As [`Self::stencil`], for a kernel that has work only where `layer` passes `test`, as on land.
    /// It gets some cells beside those too, and the rest of `out` is left alone.
    pub fn stencil_where<T: Send, V: Copy + Sync>(
        &self,
        (layer, test): (&[V], impl Fn(V) -> bool + Sync),
        out: &mut [T],
        kernel: impl Fn(Span<'_>, &mut [T]) + Sync,
    ) {
        self.stencil(
            out,
            #[inline(always)]
            |span, out| {
                for stretch in stretches(span.own(layer), &test) {
                    kernel(span.part(stretch.clone()), &mut out[stretch]);
                }
            },
        );
    }

    fn each_row<A: Send, B: Send>(
        &self,
        first: &mut [A],
        second: &mut [B],
        work: &RowWork<'_, A, B>,
    ) {
        let width = self.tables.width;
        let rows = self.tables.least_rows();
        let bands = first.chunks_mut(rows * width).zip(second.chunks_mut(rows * width));
        parallel::for_each(bands.enumerate(), |(band, (first, second))| {
            let within = first.chunks_mut(width).zip(second.chunks_mut(width));
            (band * rows..).zip(within).for_each(|(row, (first, second))| work(row, first, second));
        });
    }
}

type RowWork<'a, A, B> = dyn Fn(usize, &mut [A], &mut [B]) + Sync + 'a;

/// A few neighbouring cells and a ball that holds them, against which far things are ruled out once.
#[derive(Clone, Debug)]
pub struct Cluster {
    /// Consecutive ids.
    pub cells: Range<usize>,
    /// Of the ball.
    pub centre: DVec3,
    /// Of the ball, in metres.
    pub radius: f64,
}

impl Cluster {
    /// The most that one has.
    pub const MAX_CELLS: usize = 32;
}

impl Grid {
    /// `N` layers, made in parallel. The kernel gets each cluster, and sets its cells' values.
    pub fn by_cluster<T: Copy + Default + Send, const N: usize>(
        &self,
        kernel: impl Fn(&Cluster, &mut [[T; N]]) + Sync,
    ) -> [Vec<T>; N] {
        let width = self.tables.width;
        // On a coarse grid, a long cluster would come near to everything.
        let size = (width / 48 * 8).clamp(8, Cluster::MAX_CELLS);
        parallel::columns(self.cells(), width, |start, out| {
            for (index, out) in out.chunks_mut(size).enumerate() {
                let first = start + index * size;
                let cells = first..first + out.len();
                let centre = self.position(first + out.len() / 2);
                let reach = |cell: usize| self.position(cell).distance(centre);
                let radius = reach(first).max(reach(cells.end - 1));
                kernel(&Cluster { cells, centre, radius }, out);
            }
        })
    }
}
