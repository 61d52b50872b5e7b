//! Where a point lies among the cells, as both shapes of grid give it.

/// Points that are located together.
pub(crate) const BATCH: usize = 64;
/// Those of them that the widest vectors take at once.
pub(crate) const ABREAST: usize = 8;
/// By axis.
pub(crate) type Points = [[f64; BATCH]; 3];

/// The three cells whose centres surround a point, and the point's weight on each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle {
    /// Beyond a flat map's outermost centres, a cell may appear twice.
    pub cells: [usize; 3],
    /// They add up to 1.
    pub weights: [f32; 3],
    /// The side of the first cell that the second lies across: 0, 1 or [`Self::ON_A_RIM`]. The
    /// cells go clockwise, so the other sides follow.
    pub(crate) first_side: u32,
}

/// A batch of [`Triangle`]s by field, so that the arithmetic on them vectorises.
pub(crate) struct Triangles {
    pub cells: [[u32; BATCH]; 3],
    pub weights: [[f32; BATCH]; 3],
    pub first_sides: [u32; BATCH],
}

impl Triangles {
    pub const EMPTY: Self =
        Self { cells: [[0; BATCH]; 3], weights: [[0.0; BATCH]; 3], first_sides: [0; BATCH] };

    #[inline(always)]
    pub fn get(&self, i: usize) -> Triangle {
        let [a, b, c] = &self.cells;
        let [u, v, w] = &self.weights;
        Triangle {
            cells: [a[i] as usize, b[i] as usize, c[i] as usize],
            weights: [u[i], v[i], w[i]],
            first_side: self.first_sides[i],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, triangle: Triangle) {
        for corner in 0..3 {
            self.cells[corner][i] = triangle.cells[corner] as u32;
            self.weights[corner][i] = triangle.weights[corner];
        }
        self.first_sides[i] = triangle.first_side;
    }
}

impl Triangle {
    /// Stands for the first side where the lattice is not regular.
    pub(crate) const ON_A_RIM: u32 = 2;

    /// The cell that holds the point.
    #[inline]
    pub fn nearest(&self) -> usize {
        let [a, b, c] = self.weights;
        self.cells[if a >= b && a >= c { 0 } else { 2 - usize::from(b >= c) }]
    }

    /// Interpolates `layer` linearly. [`crate::Smooth`] does so without creases.
    #[inline]
    pub fn blend(&self, layer: &[f32]) -> f32 {
        let [a, b, c] = self.cells;
        let [u, v, w] = self.weights;
        u * layer[a] + v * layer[b] + w * layer[c]
    }
}
