//! Who is next to whom, and how large and far apart they are, in the form that both grids share.

/// From a cell's id to its neighbours', clockwise. A missing neighbour is the cell itself.
pub(crate) type Offsets = [i32; 6];

/// A run of consecutive ids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// Shared by all cells but the first and last. `None` where the whole row is on a rim.
    pub interior: Option<Offsets>,
    /// Where the row's other cells start in [`Tables::rim`].
    pub first_rim: usize,
    /// Where the row starts in [`Tables::shapes`].
    pub first_shape: usize,
}

/// Sizes of cells. A globe's ten rhombi are congruent, and so are a flat map's rows, so one of
/// them is tabulated for all.
#[derive(Debug, Default)]
pub(crate) struct Shapes {
    pub areas: Vec<f32>,
    pub distances: [Vec<f32>; 6],
    pub couplings: [Vec<f32>; 6],
}

impl Shapes {
    pub fn push(&mut self, area: f64, distances: [f64; 6], couplings: [f64; 6]) {
        self.areas.push(area as f32);
        for side in 0..6 {
            self.distances[side].push(distances[side] as f32);
            self.couplings[side].push(couplings[side] as f32);
        }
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
    pub rim: Vec<Offsets>,
    pub shapes: Shapes,
}

impl Tables {
    pub fn new(cells: usize, width: usize) -> Self {
        let reciprocal = u64::MAX / width as u64 + 1;
        Self { cells, width, reciprocal, rows: vec![], rim: vec![], shapes: Shapes::default() }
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
        let interior = (!on_rim).then(|| offsets(first + 1));
        self.rows.push(Row { interior, first_rim: self.rim.len(), first_shape });
        if on_rim {
            self.rim.extend((first..=last).map(offsets));
        } else {
            self.rim.extend([first, last].map(offsets));
        }
    }

    #[inline]
    pub fn row_and_column(&self, cell: usize) -> (usize, usize) {
        let row = ((cell as u128 * u128::from(self.reciprocal)) >> 64) as usize;
        (row, cell - row * self.width)
    }

    #[inline]
    pub fn offsets(&self, row: usize, column: usize) -> &Offsets {
        let row = &self.rows[row];
        match &row.interior {
            Some(offsets) if column != 0 && column != self.width - 1 => offsets,
            Some(_) => &self.rim[row.first_rim + column.min(1)],
            None => &self.rim[row.first_rim + column],
        }
    }

    #[inline]
    pub fn shape(&self, cell: usize) -> usize {
        let (row, column) = self.row_and_column(cell);
        self.rows[row].first_shape + column
    }
}
