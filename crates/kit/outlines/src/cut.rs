//! Lays lines and rings from a sphere onto the rectangle of longitude and latitude.
//!
//! A ring is broken where it meets 180 degrees. The pieces are joined by walking anticlockwise
//! round the rectangle from each end to the next start, which also closes rings round a pole.

use hexterra_grid::DVec2;
use hexterra_kernels::sort;

/// A longitude this close to 180 degrees is on it. The lattice is symmetric about that meridian.
const ON_MERIDIAN: f64 = 1e-9;
/// The rectangle's corners, anticlockwise, and how far round it each lies.
const CORNERS: [(DVec2, f64); 4] = [
    (DVec2::new(180.0, -90.0), 0.0),
    (DVec2::new(180.0, 90.0), 180.0),
    (DVec2::new(-180.0, 90.0), 540.0),
    (DVec2::new(-180.0, -90.0), 720.0),
];
const PERIMETER: f64 = 1080.0;

type Line = Vec<DVec2>;

/// Whether a step of a line takes the short way across 180 degrees.
pub fn crosses(points: &[DVec2]) -> bool {
    let jumps = 180.0..360.0 - ON_MERIDIAN;
    points.windows(2).any(|pair| jumps.contains(&(pair[0].x - pair[1].x).abs()))
}

/// The pieces of a line between its crossings of 180 degrees.
pub fn lines(points: &[DVec2]) -> Vec<Line> {
    pieces(points, true)
}

/// A line keeps what runs along the meridian; a ring gets it back from the walk round the rectangle.
fn pieces(points: &[DVec2], keep_meridian: bool) -> Vec<Line> {
    let on_meridian = |point: DVec2| 180.0 - point.x.abs() < ON_MERIDIAN;
    let on_side = |point: DVec2, side: f64| DVec2::new(180.0_f64.copysign(side), point.y);
    let mut pieces: Vec<Line> = Vec::new();
    let mut add = |from: DVec2, to: DVec2| match pieces.last_mut() {
        Some(piece) if piece.last() == Some(&from) && (keep_meridian || continues(piece, to)) => {
            piece.push(to)
        }
        _ => pieces.push(vec![from, to]),
    };
    for pair in points.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        match (on_meridian(from), on_meridian(to)) {
            (true, true) if keep_meridian => add(on_side(from, 1.0), on_side(to, 1.0)),
            (true, true) => {}
            (true, false) => add(on_side(from, to.x), to),
            (false, true) => add(from, on_side(to, from.x)),
            _ if (from.x - to.x).abs() > 180.0 => {
                // From east to west whichever way it runs, so that both neighbours get the same bits.
                let (east, west) = if from.x > 0.0 { (from, to) } else { (to, from) };
                let crossing = east.lerp(west, (180.0 - east.x) / (west.x + 360.0 - east.x));
                add(from, on_side(crossing, from.x));
                add(on_side(crossing, to.x), to);
            }
            _ => add(from, to),
        }
    }
    pieces
}

/// Where a ring only touches the meridian, it goes on if it turns left, away from its inside.
fn continues(piece: &[DVec2], next: DVec2) -> bool {
    let (before, here) = (piece[piece.len() - 2], piece[piece.len() - 1]);
    here.x.abs() < 180.0 || (here - before).perp_dot(next - here) > 0.0
}

/// The polygons of one connected area, from its closed rings, which have its inside on their left.
pub fn polygons(rings: Vec<Line>, on_globe: bool) -> Vec<Vec<Line>> {
    let (mut closed, mut open) = (Vec::new(), Vec::new());
    for ring in rings {
        let mut pieces = if on_globe { pieces(&ring, false) } else { vec![ring] };
        let Some(last) = pieces.len().checked_sub(1) else { continue };
        if pieces[last].last() == pieces[0].first()
            && (!on_globe || continues(&pieces[last], pieces[0][1]))
        {
            let first = pieces.remove(0);
            match pieces.last_mut() {
                Some(last) => last.extend(&first[1..]),
                None => closed.push(first),
            }
        }
        open.extend(pieces);
    }
    closed.extend(join(open));

    let (mut shells, holes): (Vec<Line>, Vec<Line>) =
        closed.into_iter().partition(|ring| area(ring) > 0.0);
    if shells.is_empty() {
        shells.push([0, 1, 2, 3, 0].map(|corner| CORNERS[corner].0).into());
    }
    sort::by(&mut shells, |shell| area(shell));
    let mut polygons: Vec<Vec<Line>> = shells.into_iter().map(|shell| vec![shell]).collect();
    for hole in holes {
        let (point, largest) = (hole[0].midpoint(hole[1]), polygons.len() - 1);
        let owner = polygons[..largest].iter().position(|polygon| encloses(&polygon[0], point));
        polygons[owner.unwrap_or(largest)].push(hole);
    }
    polygons
}

fn join(pieces: Vec<Line>) -> Vec<Line> {
    let round = |point: DVec2| if point.x > 0.0 { 90.0 + point.y } else { 630.0 - point.y };
    // Always some way on: a piece that starts where another ends belongs to another ring.
    let ahead = |from: f64, to: f64| PERIMETER - (from - to).rem_euclid(PERIMETER);
    let (mut used, mut rings) = (vec![false; pieces.len()], Vec::new());
    for first in 0..pieces.len() {
        let (mut ring, mut piece) = (Line::new(), first);
        while !std::mem::replace(&mut used[piece], true) {
            ring.extend(&pieces[piece]);
            let end = round(ring[ring.len() - 1]);
            let way_to = |piece: usize| ahead(end, round(pieces[piece][0]));
            piece =
                (0..pieces.len()).min_by(|&a, &b| way_to(a).total_cmp(&way_to(b))).unwrap_or(first);
            let mut passed: Vec<_> =
                CORNERS.iter().filter(|corner| ahead(end, corner.1) < way_to(piece)).collect();
            sort::by(&mut passed, |corner| ahead(end, corner.1));
            ring.extend(passed.iter().map(|corner| corner.0));
        }
        if let Some(&start) = ring.first() {
            ring.push(start);
            rings.push(ring);
        }
    }
    rings
}

/// Positive if the ring runs anticlockwise.
pub fn area(ring: &[DVec2]) -> f64 {
    ring.windows(2).map(|pair| (pair[0] - ring[0]).perp_dot(pair[1] - ring[0])).sum::<f64>() / 2.0
}

fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |pair: &&[DVec2]| {
        let (a, b) = (pair[0], pair[1]);
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    ring.windows(2).filter(crosses).count() % 2 == 1
}
