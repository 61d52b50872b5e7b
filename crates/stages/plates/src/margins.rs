//! How a world's closing boundaries divide among collisions, active margins and island arcs.
//!
//! A few long boundaries make a world's ranges, so by chance alone one world would be all Tibet
//! and the next all Andes. On Earth each kind limits itself: an ocean that closes ends in a
//! collision, and a collision jams, and starts a new trench elsewhere.

use hexterra_grid::{DVec3, Grid, Surface};
use hexterra_stage::Speed;
use hexterra_tectonics::PlateTable;

use crate::partition::least_by;

/// Earth's island arcs, active margins and collisions: roughly 19,000, 24,000 and 10,000 km, here
/// in spacings of the atlas. They are indexed by how many of the two sides are continent.
const USUAL_LENGTHS: [f64; 3] = [120.0, 150.0, 62.0];
/// Each side's crust is read this many cells from the boundary.
const PROBE: f64 = 2.0;
const MOTIONS_TRIED: usize = 8;
const LAYOUTS_TRIED: usize = 8;

/// All the boundaries of a world.
pub struct Margins<'a> {
    surface: &'a Surface,
    pieces: Vec<Piece>,
    typical: Speed,
}

/// A boundary beside one cell.
struct Piece {
    point: DVec3,
    /// From the first plate to the second.
    across: DVec3,
    plates: [u32; 2],
    /// A cell on each side.
    probes: [usize; 2],
    /// In spacings.
    length: f64,
}

impl<'a> Margins<'a> {
    pub fn new(atlas: &'a Grid, plates: &[u32], typical: Speed) -> Self {
        let piece = |cell: usize| {
            let other = atlas
                .neighbours(cell)
                .map(|next| plates[next])
                .find(|&plate| plate > plates[cell])?;
            let point = atlas.position(cell);
            let beyond = || atlas.neighbours(cell).filter(|&next| plates[next] == other);
            let across = beyond()
                .map(|next| atlas.position(next) - point)
                .sum::<DVec3>()
                .normalize_or_zero();
            let probe = |side: f64| {
                atlas.locate(point + across * (0.5 + side * PROBE) * atlas.spacing()).nearest()
            };
            Some(Piece {
                point,
                across,
                plates: [plates[cell], other],
                probes: [-1.0, 1.0].map(probe),
                length: beyond().count() as f64 / 2.0,
            })
        };
        Self {
            surface: atlas.surface(),
            pieces: (0..atlas.cells()).filter_map(piece).collect(),
            typical,
        }
    }

    /// A flat map is only a part of its world, and need not have a share of everything.
    fn tries(&self, on_a_globe: usize) -> usize {
        if matches!(self.surface, Surface::Sphere { .. }) { on_a_globe } else { 1 }
    }

    /// How many layouts of the continents to choose among, by their [`Self::imbalance`].
    pub fn layouts_to_try(&self) -> usize {
        self.tries(LAYOUTS_TRIED)
    }

    /// Of several `motions`, the one under which about as much boundary closes as on Earth.
    pub fn usual_motion(&self, motions: impl Fn(usize) -> PlateTable) -> PlateTable {
        let excess = |attempt| {
            self.closing_lengths(&motions(attempt), |_| false)[0]
                - USUAL_LENGTHS.iter().sum::<f64>()
        };
        motions(
            least_by(0..self.tries(MOTIONS_TRIED), |attempt| excess(attempt).abs()).unwrap_or(0),
        )
    }

    /// 0 where the continents meet the closing boundaries as Earth's do, and more the less they do.
    pub fn imbalance(&self, table: &PlateTable, continental: impl Fn(usize) -> bool) -> f64 {
        let lengths = self.closing_lengths(table, continental);
        lengths
            .iter()
            .zip(USUAL_LENGTHS)
            .map(|(length, usual)| libm::log((length + 1.0) / usual))
            .map(|error| error * error)
            .sum()
    }

    /// A boundary that closes more slowly than a typical plate moves counts for less.
    fn closing_lengths(&self, table: &PlateTable, continental: impl Fn(usize) -> bool) -> [f64; 3] {
        let mut lengths = [0.0; 3];
        for &Piece { point, across, plates: [own, other], probes, length } in &self.pieces {
            let closing = table.relative_velocity(self.surface, own, other, point).dot(across);
            let kind = probes.into_iter().filter(|&cell| continental(cell)).count();
            lengths[kind] += length * (closing / self.typical.metres_per_year).clamp(0.0, 1.0);
        }
        lengths
    }
}
