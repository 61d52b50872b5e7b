//! The drawings in a hex. Each is an SVG path about its centre and below its number, in hundredths of a hex.

use hexterra_geography::{PlaceKind, RoadKind};
use hexterra_grid::{DVec2, ROW_PITCH};
use hexterra_page::{Figure, channels};
use svgtypes::{SimplePathSegment, SimplifyingPathParser};

use crate::Tops;
use crate::sheet::HEX;

pub const PAPER: u32 = 0xffffff;
pub const INK: u32 = 0x3a3228;
pub const WATER: u32 = 0x3f7fb8;
const ROAD: u32 = 0x9c3516;
const ROOF: u32 = 0xc2452a;
const FOLIAGE: u32 = 0x6f9860;
/// The straight pieces of a curve.
const PIECES: u32 = 5;

const TREE: &str = "v-8h-10l10-22 10 22h-10";
const HILL: &str = "q16-30 34 0";
const TUFT: &str = "m-6-9 6 9v-12 12l6-9";
const PALM: &str =
    "q4-14 0-28q-10-8-16 4q8-6 16-4q10-8 16 4q-8-6-16-4q-2-12-12-11q9 3 12 11q2-12 12-11";
const HOUSE: &str = "v-15l11-11 11 11v15z";

/// A path, where it starts, and its fill.
type Part = (&'static str, &'static [[i8; 2]], Option<u32>);

fn of_terrain(terrain: &str) -> &'static [Part] {
    match terrain {
        "mountains" => &[
            ("l18-30 20 30", &[[-2, 24]], Some(0xe9e3dc)),
            ("l25-46 27 46", &[[-36, 30]], Some(0xf4f0ea)),
            ("l-3 20 8 9-2 17h24z", &[[-11, -16]], Some(0x988b7f)),
        ],
        "hills" => &[(HILL, &[[-2, 12], [-32, 26]], None)],
        "wooded hills" => &[(HILL, &[[-34, 28]], None), (TREE, &[[17, 24]], Some(FOLIAGE))],
        "forest" => &[(TREE, &[[-21, 20], [21, 20], [0, 36]], Some(FOLIAGE))],
        "clearing" => &[(TREE, &[[-22, 20]], Some(FOLIAGE)), (TUFT, &[[14, 22]], None)],
        "jungle" => &[(PALM, &[[-17, 28], [18, 24]], None)],
        "marsh" => {
            &[(TUFT, &[[-17, 10], [15, 22]], None), ("h27", &[[-31, 14], [1, 26], [-22, 32]], None)]
        }
        "moor" => &[
            ("q28-16 56 0", &[[-28, 28]], None),
            ("m-4-6 4 6 4-6", &[[-20, 8], [0, 4], [20, 8]], None),
        ],
        "farmland" => &[
            ("l8-18", &[[-30, 14], [-21, 14], [-12, 14]], None),
            ("h24", &[[4, 10], [2, 18], [0, 26]], None),
        ],
        "plains" => &[(TUFT, &[[-16, 12], [16, 26]], None)],
        "scrub" => &[(
            "a6 6 0 0 1 6-8a7 7 0 0 1 12 0a6 6 0 0 1 6 8z",
            &[[-30, 12], [6, 26]],
            Some(0xb3b676),
        )],
        "desert" => &[("q12-2 19-13q5 11 17 13", &[[-32, 10], [-4, 27]], None)],
        "tundra" => &[("h6m6 0h8", &[[-28, 6], [8, 12], [-12, 28]], None)],
        "glacier" => &[("m-15 0h30m-22.5-13 15 26m0-26-15 26", &[[0, 14]], None)],
        _ => &[],
    }
}

fn of_place(kind: PlaceKind) -> &'static [Part] {
    match kind {
        PlaceKind::City => &[(
            "v-34h6v6h6v-6h6v16h6v-16l8-10 8 10v16h6v-16h6v6h6v-6h6v34z",
            &[[-32, 27]],
            Some(ROOF),
        )],
        PlaceKind::Town => &[
            ("v-24l7-14 7 14v24z", &[[-7, 24]], Some(ROOF)),
            (HOUSE, &[[-29, 24], [7, 24]], Some(ROOF)),
        ],
        PlaceKind::Village => &[("v-17l13-13 13 13v17z", &[[-13, 18]], Some(ROOF))],
        PlaceKind::Hamlet => &[(HOUSE, &[[-11, 16]], Some(PAPER))],
    }
}

/// A hex about the origin, with the drawing of its `terrain`.
pub fn hex(tops: Tops, terrain: &str, colour: u32) -> Vec<Figure> {
    let mut outline =
        Figure::regular(DVec2::ZERO, 0.5 * HEX / ROW_PITCH, 6, [inked(colour, 0.4), colour]);
    if tops == Tops::Flat {
        outline.points.iter_mut().for_each(|corner| *corner = corner.perp());
    }
    let drawing = drawn(of_terrain(terrain), DVec2::ZERO, inked(colour, 0.55));
    [Figure { width: 0.3, ..outline }].into_iter().chain(drawing).collect()
}

pub fn place(kind: PlaceKind, at: DVec2) -> Vec<Figure> {
    drawn(of_place(kind), at, INK)
}

pub fn road(kind: RoadKind, points: Vec<DVec2>) -> Figure {
    match kind {
        RoadKind::Highway => Figure::line(points, ROAD, 1.9),
        RoadKind::Road => Figure::line(points, ROAD, 1.2),
        RoadKind::Track => Figure { dash: Some(1.9), ..Figure::line(points, ROAD, 0.8) },
        RoadKind::SeaLane => Figure { dash: Some(3.0), ..Figure::line(points, WATER, 0.7) },
    }
}

/// `colour` under that `share` of ink.
fn inked(colour: u32, share: f32) -> u32 {
    let mixed =
        |(own, ink): (u8, u8)| (f32::from(own) * (1.0 - share) + f32::from(ink) * share) as u32;
    channels(colour).into_iter().zip(channels(INK)).map(mixed).fold(0, |all, one| all << 8 | one)
}

fn drawn(parts: &[Part], at: DVec2, ink: u32) -> Vec<Figure> {
    let mut figures = Vec::new();
    for &(path, starts, fill) in parts {
        for line in starts.iter().flat_map(|[x, y]| flattened(&format!("M{x} {y}{path}"))) {
            let points = line.into_iter().map(|point| at + point * HEX / 100.0).collect();
            figures.push(Figure { fill, ..Figure::line(points, ink, 0.55) });
        }
    }
    figures
}

fn flattened(path: &str) -> Vec<Vec<DVec2>> {
    let mut lines: Vec<Vec<DVec2>> = Vec::new();
    for segment in
        SimplifyingPathParser::from(path).map(|segment| segment.expect("the drawings are valid"))
    {
        let controls = match segment {
            SimplePathSegment::MoveTo { x, y } => {
                lines.push(vec![DVec2::new(x, y)]);
                continue;
            }
            SimplePathSegment::LineTo { x, y } => vec![[x, y]],
            SimplePathSegment::Quadratic { x1, y1, x, y } => vec![[x1, y1], [x, y]],
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => vec![[x1, y1], [x2, y2], [x, y]],
            SimplePathSegment::ClosePath => continue,
        };
        let Some(line) = lines.last_mut() else { continue };
        let pieces = if controls.len() == 1 { 1 } else { PIECES };
        let controls = Vec::from_iter(
            line.last().copied().into_iter().chain(controls.into_iter().map(DVec2::from)),
        );
        line.extend(
            (1..=pieces).map(|piece| on_curve(&controls, f64::from(piece) / f64::from(pieces))),
        );
    }
    lines.retain(|line| line.len() > 1);
    lines
}

/// De Casteljau's point at that `share` of a Bézier curve.
fn on_curve(controls: &[DVec2], share: f64) -> DVec2 {
    match controls {
        [only] => *only,
        _ => on_curve(&controls[..controls.len() - 1], share)
            .lerp(on_curve(&controls[1..], share), share),
    }
}
