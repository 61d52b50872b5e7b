//! The graticule, rivers and roads, and the symbols of places.

use hexterra_geography::{FeatureKind, PlaceKind, RoadKind};
use hexterra_grid::{DVec2, Surface};
use hexterra_page::{Face, Figure, Group, Pen};
use hexterra_stage::{Geometry, Table};

use crate::backdrop::Backdrop;
use crate::design::{Design, Inks};
use crate::lens::Lens;

/// In degrees. The closest are drawn that lie so many points apart.
const INTERVALS: [f64; 10] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0];
const GRATICULE_GAP: f64 = 85.0;
/// In points: the shortest river that is drawn, and the pieces in which one widens.
const SHORTEST_RIVER: f64 = 16.0;
const RIVER_PIECES: usize = 5;
/// The least points that a stretch of road must usually have to be drawn: of a world's greatest kind, and of the next two.
const SHORTEST_ROADS: [f64; 3] = [10.0, 28.0, 38.0];

pub fn place_symbol(kind: PlaceKind, at: DVec2, inks: &Inks) -> Figure {
    match kind {
        PlaceKind::City => Figure::regular(at, 2.0, 16, [inks.text, inks.road]),
        PlaceKind::Town => Figure::regular(at, 1.5, 12, [inks.text, inks.paper]),
        PlaceKind::Village => Figure::regular(at, 1.0, 8, [inks.text; 2]),
        PlaceKind::Hamlet => Figure::regular(at, 0.5, 6, [inks.text; 2]),
    }
}

pub fn road(kind: RoadKind, points: Vec<DVec2>, inks: &Inks) -> Figure {
    match kind {
        RoadKind::Highway => Figure::line(points, inks.road, 0.75),
        RoadKind::Road => Figure::line(points, inks.road, 0.4),
        RoadKind::Track => Figure { dash: Some(1.6), ..Figure::line(points, inks.road, 0.4) },
        RoadKind::SeaLane => Figure { dash: Some(2.4), ..Figure::line(points, inks.water, 0.35) },
    }
}

/// Of a peak, a hill or a pass.
pub fn summit_symbol(kind: FeatureKind, at: DVec2, inks: &Inks) -> Option<Figure> {
    match kind {
        FeatureKind::Peak => Some(Figure::regular(at, 2.0, 3, [inks.upland; 2])),
        FeatureKind::Hill => Some(Figure::regular(at, 1.2, 3, [inks.upland; 2])),
        FeatureKind::Pass => Some(Figure::regular(at, 1.6, 4, [inks.upland, inks.paper])),
        _ => None,
    }
}

/// The stretches of a river or a road that are on the map.
pub fn courses(lens: &Lens, line: &[DVec2]) -> Vec<Vec<DVec2>> {
    lens.stretches(line.iter().map(|&point| lens.place(point)), 2)
}

fn lines_of<'a>(table: &'a Table, kind: &'a str) -> impl Iterator<Item = (usize, &'a [DVec2])> {
    table.rows.iter().enumerate().filter_map(move |(id, row)| match &row.geometry {
        Some(Geometry::Line(line)) if table.text(id, "kind") == Some(kind) => Some((id, &line[..])),
        _ => None,
    })
}

/// In points.
fn length(table: &Table, id: usize, lens: &Lens) -> f64 {
    1e3 * f64::from(table.real(id, "length").unwrap_or(0.0)) / lens.scale()
}

/// Those of `features`, unless the backdrop has its own.
pub fn rivers(features: &Table, backdrop: &Backdrop<'_>, design: &Design) -> Group {
    let mut group = Group::named("rivers");
    let is_drawn =
        |id: usize| !backdrop.has_rivers && length(features, id, backdrop.lens) > SHORTEST_RIVER;
    for (id, line) in
        lines_of(features, FeatureKind::River.word()).filter(|river| is_drawn(river.0))
    {
        let widest =
            0.25 + 0.04 * f64::from(features.real(id, "discharge").unwrap_or(0.0)).sqrt().sqrt();
        for course in courses(backdrop.lens, line) {
            for piece in 0..RIVER_PIECES {
                let [first, last] =
                    [piece, piece + 1].map(|piece| (course.len() - 1) * piece / RIVER_PIECES);
                let width = 0.15 + (widest - 0.15) * (piece + 1) as f64 / RIVER_PIECES as f64;
                group.figures.push(Figure::line(
                    course[first..=last].into(),
                    design.inks().water,
                    width,
                ));
            }
        }
    }
    group
}

/// With the kinds that are drawn.
pub fn roads(table: &Table, lens: &Lens, design: &Design) -> (Group, Vec<RoadKind>) {
    let mut group = Group::named("roads");
    let mut kinds = Vec::new();
    for &kind in RoadKind::ALL.iter().rev() {
        let roads = Vec::from_iter(lines_of(table, kind.word()));
        let is_greater =
            |other: &&RoadKind| **other < kind && lines_of(table, other.word()).next().is_some();
        let rank = if kind == RoadKind::SeaLane {
            0
        } else {
            RoadKind::ALL.iter().filter(is_greater).count()
        };
        let total: f64 = roads.iter().map(|road| length(table, road.0, lens)).sum();
        let drawn = roads.iter().filter(|_| total >= SHORTEST_ROADS[rank] * roads.len() as f64);
        let before = group.figures.len();
        group.figures.extend(
            drawn
                .flat_map(|one| courses(lens, one.1))
                .map(|points| road(kind, points, design.inks())),
        );
        if group.figures.len() > before {
            kinds.insert(0, kind);
        }
    }
    (group, kinds)
}

/// Meridians and parallels, each with its degrees where it meets the bottom or the left of the frame.
pub fn graticule(lens: &Lens, design: &Design) -> Group {
    let mut group = Group::named("graticule");
    let Surface::Sphere { .. } = lens.surface() else { return group };
    let degree = lens.surface().map_scale(0.0).y / lens.scale();
    let interval =
        INTERVALS.into_iter().find(|interval| interval * degree >= GRATICULE_GAP).unwrap_or(30.0);
    let middle =
        lens.point(lens.map.centre()).map_or(DVec2::ZERO, |point| lens.surface().to_map(point));
    let first = (middle / interval).round() * interval;
    let across = lens.map.size().max_element() / degree;
    let is_polar = middle.y.abs() + across > 85.0;
    let reach = [
        if is_polar { 180.0 } else { across / libm::cos((middle.y.abs() + across).to_radians()) },
        across,
    ]
    .map(|reach| reach.min(180.0));
    // Near a pole, meridians are drawn no closer than this.
    let intervals = [if is_polar { interval.max(15.0) } else { interval }, interval];
    let pen = Pen::new(Face::Roman, 6.0, design.inks().text);
    for (axis, signs) in [["W", "E"], ["S", "N"]].into_iter().enumerate() {
        let count = (reach[axis] / intervals[axis]) as i32;
        let base = (middle[axis] / intervals[axis]).round() as i32;
        for degrees in (base - count..base + count).map(|index| f64::from(index) * intervals[axis])
        {
            let point = |step: i32| {
                let mut map = DVec2::splat(
                    first[1 - axis] + reach[1 - axis] * f64::from(step) / 180.0 * 0.9999,
                );
                map[axis] = degrees;
                lens.place(map).filter(|_| map.y.abs() < 90.0)
            };
            for points in lens.stretches((-180..=180).map(point), 0) {
                let signed = ((degrees + 540.0).rem_euclid(360.0) - 180.0) as f32;
                let words = format!(
                    "{}°{}",
                    signed.abs(),
                    if signed % 180.0 == 0.0 { "" } else { signs[usize::from(signed > 0.0)] }
                );
                let margin = |end: DVec2| match axis {
                    0 if lens.map.most.y - end.y < 4.0 => Some(end.with_y(lens.map.most.y + 7.0)),
                    1 if end.x - lens.map.least.x < 4.0 => {
                        Some(end.with_x(lens.map.least.x - 3.0 - pen.width(&words) / 2.0))
                    }
                    _ => None,
                };
                let at = [points[0], points[points.len() - 1]].into_iter().find_map(margin);
                group.texts.extend(
                    at.filter(|_| lens.projection.is_none()).map(|at| pen.level(&words, at)),
                );
                group.figures.push(Figure::line(points, design.inks().graticule, 0.25));
            }
        }
    }
    group
}
