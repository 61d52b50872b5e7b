//! Both shapes of grid behind one type.

use glam::DVec3;
use rayon::prelude::*;

use crate::flat::Flat;
use crate::globe::Globe;
use crate::tables::Tables;
use crate::{GridSpec, MAX_CELLS, Surface};

/// Cells that one task takes. It is fixed, so that sums do not depend on the number of threads.
const CHUNK: usize = 4096;

/// A globe or a flat map of hexes. Lengths are in metres.
#[derive(Debug)]
pub struct Grid {
    spec: GridSpec,
    surface: Surface,
    layout: Layout,
    pub(crate) tables: Tables,
}

#[derive(Debug)]
enum Layout {
    Globe(Box<Globe>),
    Flat(Box<Flat>),
}

/// The three cells whose centres surround a point, and the point's weight on each.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// Beyond a flat map's outermost centres, a cell may appear twice.
    pub cells: [usize; 3],
    /// They add up to 1.
    pub weights: [f32; 3],
}

impl Triangle {
    /// The cell that holds the point.
    #[inline]
    pub fn nearest(&self) -> usize {
        let [a, b, c] = self.weights;
        self.cells[if a >= b && a >= c { 0 } else { 2 - usize::from(b >= c) }]
    }

    /// Interpolates `layer` linearly. [`crate::Smooth`] does so without creases.
    #[inline]
    pub fn blend(&self, layer: &[f32]) -> f32 {
        (0..3).map(|corner| self.weights[corner] * layer[self.cells[corner]]).sum()
    }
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
        Self { spec, surface, layout, tables }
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
    pub fn spacing(&self) -> f64 {
        self.spec.spacing()
    }

    /// The cells across each of the six sides, clockwise. Where there is none, at a pentagon or a
    /// map's edge, it is `cell` itself: no difference across that side, so nothing flows.
    #[inline]
    pub fn ring(&self, cell: usize) -> [usize; 6] {
        let (row, column) = self.tables.row_and_column(cell);
        self.tables.offsets(row, column).map(|offset| cell.wrapping_add_signed(offset as isize))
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
        std::array::from_fn(|side| self.tables.shapes.distances[side][shape])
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

    /// The centre of `cell`, as a point of [`Self::surface`].
    #[inline]
    pub fn position(&self, cell: usize) -> DVec3 {
        let (row, column) = self.tables.row_and_column(cell);
        match &self.layout {
            Layout::Globe(globe) => globe.position(self.tables.row_and_column(row).0, row, column),
            Layout::Flat(flat) => flat.position(row, column),
        }
    }

    /// The cells round a point. One off the ground or off the map counts as the closest on it.
    #[inline]
    pub fn locate(&self, point: DVec3) -> Triangle {
        match &self.layout {
            Layout::Globe(globe) => globe.locate(point),
            Layout::Flat(flat) => flat.locate(point),
        }
    }

    /// A layer made from each cell's id, in parallel.
    pub fn map<T: Send>(&self, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..self.cells()).into_par_iter().with_min_len(CHUNK / 4).map(value).collect()
    }

    /// The sum of `value` times area over all cells: the same on any number of threads.
    pub fn integrate(&self, value: impl Fn(usize) -> f64 + Sync) -> f64 {
        let chunk_sum = |chunk: usize| -> f64 {
            let cells = chunk * CHUNK..self.cells().min((chunk + 1) * CHUNK);
            cells.map(|cell| value(cell) * f64::from(self.area(cell))).sum()
        };
        let sums: Vec<f64> =
            (0..self.cells().div_ceil(CHUNK)).into_par_iter().map(chunk_sum).collect();
        sums.iter().sum()
    }

    /// The area of the cells that pass `test`, in square metres.
    pub fn area_where(&self, test: impl Fn(usize) -> bool + Sync) -> f64 {
        self.integrate(|cell| f64::from(test(cell)))
    }
}
