//! Both shapes of grid behind one type.

use glam::DVec3;

use crate::flat::Flat;
use crate::globe::Globe;
use crate::parallel;
use crate::tables::{LEAST_TASK, Tables, six};
use crate::{GridSpec, MAX_CELLS, Surface};

/// The positions of so many cells fit in the processor's own cache, and are quicker to read than to work out.
const MOST_POSITIONS: usize = 1 << 15;

/// A globe or a flat map of hexes. Lengths are in metres.
#[derive(Debug)]
pub struct Grid {
    spec: GridSpec,
    surface: Surface,
    spacing: f64,
    pub(crate) layout: Layout,
    pub(crate) tables: Tables,
    /// Each cell's, unless there are too many to keep.
    positions: Vec<DVec3>,
}

#[derive(Debug)]
pub(crate) enum Layout {
    Globe(Box<Globe>),
    Flat(Box<Flat>),
}

impl Grid {
    /// # Panics
    /// If `spec` has more than [`MAX_CELLS`], or a side under [`GridSpec::MIN_SIDE`].
    pub fn new(spec: GridSpec) -> Self {
        assert!(spec.cells() <= MAX_CELLS);
        let surface = spec.surface();
        let (tables, layout) = match spec {
            GridSpec::Globe { radius, divisions, .. } => {
                assert!(divisions >= GridSpec::MIN_SIDE);
                let globe = Globe::new(divisions as usize, radius);
                (globe.tables(), Layout::Globe(Box::new(globe)))
            }
            GridSpec::Flat { columns, rows, spacing, .. } => {
                assert!(columns.min(rows) >= GridSpec::MIN_SIDE);
                let flat = Flat::new(columns, rows, spacing, surface);
                (flat.tables(), Layout::Flat(Box::new(flat)))
            }
        };
        let spacing = spec.spacing();
        let grid = Self { spec, surface, spacing, layout, tables, positions: Vec::new() };
        let kept = if grid.cells() <= MOST_POSITIONS { grid.cells() } else { 0 };
        Self { positions: parallel::tabulate(kept, |cell| grid.position(cell)), ..grid }
    }

    /// What the grid was built from.
    pub fn spec(&self) -> GridSpec {
        self.spec
    }

    /// The ground that the cells cover.
    #[inline]
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// Number of cells.
    #[inline]
    pub fn cells(&self) -> usize {
        self.tables.cells
    }

    /// Mean distance between neighbouring centres.
    #[inline]
    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// The cells across each of the six sides, clockwise. Where there is none, at a pentagon or a
    /// map's edge, it is `cell` itself: no difference across that side, so nothing flows.
    #[inline]
    pub fn ring(&self, cell: usize) -> [usize; 6] {
        let (row, column) = self.tables.row_and_column(cell);
        let offsets = self.tables.offsets(row, column);
        six(|side| cell.wrapping_add_signed(offsets[side] as isize))
    }

    /// Every set of [offsets](crate::Span::offsets) that a cell has. There are far fewer than cells.
    #[inline]
    pub fn rings(&self) -> &[[i32; 6]] {
        &self.tables.rings
    }

    /// One cell of [`Self::ring`].
    #[inline(always)]
    pub fn across(&self, cell: usize, side: usize) -> usize {
        let (row, column) = self.tables.row_and_column(cell);
        cell.wrapping_add_signed(self.tables.offsets(row, column)[side] as isize)
    }

    /// The cells that touch `cell`, clockwise.
    #[inline]
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.ring(cell).into_iter().filter(move |&other| other != cell)
    }

    /// Distances to the centres in [`Self::ring`]. They are positive across missing sides too.
    #[inline]
    pub fn distances(&self, cell: usize) -> [f32; 6] {
        let shape = self.tables.shape(cell);
        six(|side| self.tables.shapes.distances[side][shape])
    }

    /// The one of [`Self::distances`] that leads to `neighbour`.
    #[inline]
    pub fn distance(&self, cell: usize, neighbour: usize) -> f32 {
        let (row, column) = self.tables.row_and_column(cell);
        let offsets = self.tables.offsets(row, column);
        let offset = neighbour as i32 - cell as i32;
        let side: usize = (1..6).map(|side| side * usize::from(offsets[side] == offset)).sum();
        self.tables.shapes.distances[side][self.tables.rows[row].first_shape + column]
    }

    /// In square metres.
    #[inline]
    pub fn area(&self, cell: usize) -> f32 {
        self.tables.shapes.areas[self.tables.shape(cell)]
    }

    /// Whether `cell` lies on an open edge of a flat map.
    #[inline]
    pub fn on_edge(&self, cell: usize) -> bool {
        matches!(self.layout, Layout::Flat(_)) && self.ring(cell).contains(&cell)
    }

    /// The cells that are [on an edge](Self::on_edge), in order.
    pub fn edge(&self) -> impl Iterator<Item = usize> {
        let width = self.tables.width;
        let flat = matches!(self.layout, Layout::Flat(_));
        let rims = self.tables.rows.iter().enumerate().filter(move |_| flat).flat_map(
            move |(index, row)| {
                let step = if row.on_rim { 1 } else { width - 1 };
                (index * width..(index + 1) * width).step_by(step)
            },
        );
        rims.filter(|&cell| self.on_edge(cell))
    }

    /// The cells that pass `test`, in order, found in parallel.
    pub fn cells_where(&self, test: impl Fn(usize) -> bool + Sync) -> Vec<usize> {
        let part = |first: usize| -> Vec<usize> {
            (first..self.cells().min(first + LEAST_TASK)).filter(|&cell| test(cell)).collect()
        };
        parallel::map((0..self.cells()).step_by(LEAST_TASK), part).concat()
    }

    /// The centre of `cell`, as a point of [`Self::surface`].
    #[inline(always)]
    pub fn position(&self, cell: usize) -> DVec3 {
        if let Some(&position) = self.positions.get(cell) {
            return position;
        }
        let (row, column) = self.tables.row_and_column(cell);
        match &self.layout {
            Layout::Globe(globe) => globe.position(self.tables.row_and_column(row).0, row, column),
            Layout::Flat(flat) => flat.position(row, column),
        }
    }

    /// A layer made from each cell's id, in parallel.
    pub fn map<T: Clone + Default + Send>(&self, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
        parallel::tabulate(self.cells(), value)
    }

    /// The sum of `value` times area over all cells: the same on any number of threads.
    pub fn integrate(&self, value: impl Fn(usize) -> f64 + Sync) -> f64 {
        let tables = &self.tables;
        let row_sum = |row: usize| -> f64 {
            let cells = row * tables.width..self.cells().min((row + 1) * tables.width);
            let areas = &tables.shapes.areas[tables.rows[row].first_shape..];
            cells.zip(areas).map(|(cell, &area)| value(cell) * f64::from(area)).sum()
        };
        let mut sums = vec![0.0; tables.rows.len()];
        parallel::in_parts(&mut sums, tables.least_rows(), |first, sums| {
            (first..).zip(sums).for_each(|(row, sum)| *sum = row_sum(row));
        });
        sums.iter().sum()
    }

    /// The area of the cells that pass `test`, in square metres.
    pub fn area_where(&self, test: impl Fn(usize) -> bool + Sync) -> f64 {
        self.integrate(|cell| f64::from(test(cell)))
    }
}
