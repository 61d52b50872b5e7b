//! Where a point lies among the cells, as both shapes of grid give it.

/// Points that are located together.
pub(crate) const BATCH: usize = 64;
/// By axis.
pub(crate) type Points = [[f64; BATCH]; 3];

/// The three cells whose centres surround a point, and the point's weight on each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle {
    /// Beyond a flat map's outermost centres, a cell may appear twice.
    pub cells: [usize; 3],
    /// They add up to 1.
    pub weights: [f32; 3],
    /// The side of the first cell that the second lies across, where the lattice is regular. The
    /// cells go clockwise, so the other sides follow.
    pub(crate) first_side: Option<u8>,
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
        let [a, b, c] = self.cells;
        let [u, v, w] = self.weights;
        u * layer[a] + v * layer[b] + w * layer[c]
    }
}
