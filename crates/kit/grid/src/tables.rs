//! Who is next to whom, and how large and far apart they are, in the form that both grids share.

use crate::parallel;
use std::array::from_fn;

use glam::Vec2;

/// Cells in the smallest task worth sending to another thread.
pub(crate) const LEAST_TASK: usize = 4096;
const SHAPES_PER_TASK: usize = 256;

/// From a cell's id to its neighbours', clockwise. A missing neighbour is the cell itself.
pub(crate) type Offsets = [i32; 6];

/// A value for each side. Unlike `array::from_fn`, it is sure to be inlined, as [`crate::widest`] needs.
#[inline(always)]
pub(crate) fn six<T>(value: impl Fn(usize) -> T) -> [T; 6] {
    [value(0), value(1), value(2), value(3), value(4), value(5)]
}

/// A run of consecutive ids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// Whether the whole row is on a rim. Otherwise all cells but the first and last share a ring.
    pub on_rim: bool,
    /// Where the row starts in [`Tables::rings`]: one for each cell, or first, middle and last.
    pub first_ring: usize,
    /// Where the row starts in [`Tables::shapes`].
    pub first_shape: usize,
}

/// The size of one cell. See [`crate::Span`] for the fields.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub area: f32,
    pub distances: [f32; 6],
    pub couplings: [f32; 6],
    pub steps: [Vec2; 6],
}

/// Sizes of cells. A globe's ten rhombi are congruent, and so are a flat map's rows, so one of
/// them is tabulated for all.
#[derive(Debug, Default)]
pub(crate) struct Shapes {
    pub areas: Vec<f32>,
    pub distances: [Vec<f32>; 6],
    pub couplings: [Vec<f32>; 6],
    pub steps: [[Vec<f32>; 6]; 2],
}

impl Shapes {
    pub fn new(count: usize, shape: impl Fn(usize) -> Shape + Sync) -> Self {
        /// An area, and four numbers for each side.
        const FIELDS: usize = 1 + 4 * 6;
        let fill = |first: usize, rows: &mut [[f32; FIELDS]]| {
            for (index, [own, sides @ ..]) in (first..).zip(rows) {
                let Shape { area, distances, couplings, steps } = shape(index);
                *own = area;
                sides.copy_from_slice(
                    [distances, couplings, steps.map(|step| step.x), steps.map(|step| step.y)]
                        .as_flattened(),
                );
            }
        };
        let [areas, sides @ ..] = parallel::columns(count, SHAPES_PER_TASK, fill);
        let mut sides = sides.into_iter();
        let [distances, couplings, xs, ys] =
            from_fn(|_| from_fn(|_| sides.next().unwrap_or_default()));
        Self { areas, distances, couplings, steps: [xs, ys] }
    }
}

#[derive(Debug)]
pub(crate) struct Tables {
    pub cells: usize,
    /// Cells in a row. The last row may be shorter.
    pub width: usize,
    /// `2^64 / width`, rounded up: a multiplication then divides (Lemire, Kaser and Kurz 2019).
    reciprocal: u64,
    pub rows: Vec<Row>,
    pub rings: Vec<Offsets>,
    pub shapes: Shapes,
}

impl Tables {
    pub fn new(cells: usize, width: usize) -> Self {
        let reciprocal = u64::MAX / width as u64 + 1;
        Self { cells, width, reciprocal, rows: vec![], rings: vec![], shapes: Shapes::default() }
    }

    /// Appends a row, asking `neighbours` about its rim cells and about one interior cell.
    pub fn push_row(
        &mut self,
        on_rim: bool,
        first_shape: usize,
        neighbours: impl Fn(usize) -> [usize; 6],
    ) {
        let first = self.rows.len() * self.width;
        let last = (first + self.width).min(self.cells) - 1;
        let offsets = |cell: usize| neighbours(cell).map(|other| other as i32 - cell as i32);
        let mut first_ring = self.rings.len();
        if on_rim {
            self.rings.extend((first..=last).map(offsets));
        } else {
            // A flat map's rows repeat by twos.
            let rings = [first, first + 1, last].map(offsets);
            match self
                .rows
                .iter()
                .nth_back(1)
                .filter(|row| !row.on_rim && self.rings[row.first_ring..][..3] == rings)
            {
                Some(row) => first_ring = row.first_ring,
                None => self.rings.extend(rings),
            }
        }
        self.rows.push(Row { on_rim, first_ring, first_shape });
    }

    /// Rows in the smallest task.
    pub fn least_rows(&self) -> usize {
        LEAST_TASK.div_ceil(self.width)
    }

    #[inline(always)]
    pub fn row_and_column(&self, cell: usize) -> (usize, usize) {
        let row = ((cell as u128 * u128::from(self.reciprocal)) >> 64) as usize;
        (row, cell - row * self.width)
    }

    #[inline(always)]
    pub fn ring_index(&self, row: usize, column: usize) -> usize {
        let Row { on_rim, first_ring, .. } = self.rows[row];
        first_ring
            + if on_rim {
                column
            } else {
                usize::from(column > 0) + usize::from(column == self.width - 1)
            }
    }

    #[inline(always)]
    pub fn offsets(&self, row: usize, column: usize) -> &Offsets {
        &self.rings[self.ring_index(row, column)]
    }

    #[inline(always)]
    pub fn shape(&self, cell: usize) -> usize {
        let (row, column) = self.row_and_column(cell);
        self.rows[row].first_shape + column
    }
}
