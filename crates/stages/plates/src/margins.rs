//! How a world's closing boundaries divide among collisions, active margins and island arcs.
//!
//! A few long boundaries make a world's ranges, so by chance alone one world would be all Tibet
//! and the next all Andes. On Earth each kind limits itself: an ocean that closes ends in a
//! collision, and a collision jams, and starts a new trench elsewhere.

use hexterra_grid::Grid;
use hexterra_stage::{PlateTable, Speed};

/// How much crust each kind takes up, as the length in spacings of the atlas that would do so at
/// full drive. Earth has some 10,000 km of collision, and 25,000 km of trench beside continents.
const USUAL_COLLISIONS: f64 = 62.0;
const USUAL_MARGINS: f64 = 160.0;
/// Each side's crust is read this many cells from the boundary.
const PROBE: f64 = 2.0;

/// A short piece of a closing boundary.
pub struct Piece {
    /// A cell on each side.
    sides: [usize; 2],
    /// Its length in spacings, times how hard it closes.
    drive: f64,
}

pub fn closing_pieces(
    atlas: &Grid,
    plates: &[u32],
    table: &PlateTable,
    typical: Speed,
) -> Vec<Piece> {
    let surface = atlas.surface();
    let piece = |cell: usize| {
        let (point, other) = (
            atlas.position(cell),
            atlas
                .neighbours(cell)
                .map(|other| plates[other])
                .find(|&plate| plate > plates[cell])?,
        );
        let across = atlas
            .neighbours(cell)
            .filter(|&next| plates[next] == other)
            .map(|next| atlas.position(next) - point);
        let (sides, way) =
            across.fold((0.0, hexterra_grid::DVec3::ZERO), |sum, step| (sum.0 + 1.0, sum.1 + step));
        let way = way.normalize_or_zero();
        let closing = table.relative_velocity(surface, plates[cell], other, point).dot(way)
            / typical.metres_per_year;
        let probe = |cells: f64| atlas.locate(point + way * cells * atlas.spacing()).nearest();
        (closing > 0.0).then(|| Piece {
            sides: [probe(0.5 - PROBE), probe(0.5 + PROBE)],
            drive: sides / 2.0 * closing.min(1.0),
        })
    };
    (0..atlas.cells()).filter_map(piece).collect()
}

/// 0 where the continents meet the closing boundaries as Earth's do, and more the less they do.
pub fn imbalance(pieces: &[Piece], continental: impl Fn(usize) -> bool) -> f64 {
    let mut lengths = [1.0; 3];
    for piece in pieces {
        lengths[piece.sides.iter().filter(|&&cell| continental(cell)).count()] += piece.drive;
    }
    let [_, margins, collisions] = lengths;
    let [margins, collisions] =
        [margins / USUAL_MARGINS, collisions / USUAL_COLLISIONS].map(libm::log);
    if std::env::var_os("HXD").is_some() {
        eprintln!("layout {lengths:.0?}");
    }
    (margins - collisions).abs() + 0.5 * (margins + collisions).abs()
}
