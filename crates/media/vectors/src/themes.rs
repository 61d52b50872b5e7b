//! The kinds of feature that a world has.

use std::collections::BTreeMap;

use hexterra_grid::{DVec2, Grid, NONE};
use hexterra_kernels::regions;
use hexterra_stage::layers::{DISCHARGE, DRAINAGE_AREA, ELEVATION, LAKE_DEPTH, PLATE, RECEIVER};
use hexterra_stage::{Inputs, LayerInfo, Look, Result, Value};

use crate::Attribute::{self, Real, Whole, Word};
use crate::outline::{Hexes, Side};
use crate::{Collection, Feature, Geometry, Polygon, cut};

/// A stream is a river from this many hexes drained.
const SMALLEST_RIVER: f32 = 12.0;

/// What `--layer` can name for a vector file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "see `ALL`")]
pub enum Theme {
    Hexes,
    Rivers,
    Lakes,
    Coast,
    Plates,
    Boundaries,
}

impl Theme {
    /// Each with its name and the layers that it needs. Hexes take every layer there is.
    pub const ALL: [(Self, &str, &[&str]); 6] = [
        (Self::Hexes, "hexes", &[]),
        (Self::Rivers, "rivers", &["receiver", "drainage_area", "discharge"]),
        (Self::Lakes, "lakes", &["lake_depth", "elevation"]),
        (Self::Coast, "coast", &["elevation"]),
        (Self::Plates, "plates", &["plate"]),
        (Self::Boundaries, "boundaries", &["plate", "boundary"]),
    ];
}

/// The features of `theme`, from `layers` on `grid`.
pub fn features<'a>(
    theme: Theme,
    grid: &'a Grid,
    layers: &'a [(LayerInfo, Value)],
) -> Result<Collection<'a>> {
    let (hexes, named) = (
        Hexes(grid),
        Inputs(layers.iter().map(|(info, value)| (info.name.into(), value.clone())).collect()),
    );
    let (real, whole) = (Real(0.0), Whole(None));
    let (columns, features) = match theme {
        Theme::Hexes => return Ok(cells(hexes, layers)),
        Theme::Rivers => (
            vec![("drainage_area_km2", real), ("discharge_m3_s", real)],
            rivers(
                hexes,
                named.get(&RECEIVER)?,
                named.get(&DRAINAGE_AREA)?,
                named.get(&DISCHARGE)?,
            ),
        ),
        Theme::Lakes => (
            vec![("area_km2", real), ("level_m", real), ("depth_m", real)],
            lakes(hexes, named.get(&ELEVATION)?, named.get(&LAKE_DEPTH)?),
        ),
        Theme::Coast => {
            let heights = named.get(&ELEVATION)?;
            (
                vec![],
                borders(hexes, |cell| (heights[cell] > 0.0).then_some(()), |_, _| Some(vec![])),
            )
        }
        Theme::Plates => {
            (vec![("plate", whole), ("area_km2", real)], plates(hexes, named.get(&PLATE)?))
        }
        Theme::Boundaries => {
            let (plates, (info, kinds)) = (named.get(&PLATE)?, &layers[1]);
            // The plate named first is the one that `kind` speaks of.
            let describe = |cell: usize, other: usize| {
                (plates[cell] < plates[other]).then(|| {
                    vec![
                        Whole(Some(plates[cell])),
                        Whole(Some(plates[other])),
                        attribute(info, kinds, cell),
                    ]
                })
            };
            (
                vec![("plate", whole), ("other_plate", whole), ("kind", Word(None))],
                borders(hexes, |cell| Some(plates[cell]), describe),
            )
        }
    };
    let numbered = features.into_iter().zip(0..).map(|(mut feature, id): (Feature, u32)| {
        feature.attributes.insert(0, Whole(Some(id)));
        feature
    });
    Ok(Collection {
        name: Theme::ALL[theme as usize].1,
        polygons: matches!(theme, Theme::Lakes | Theme::Plates),
        columns: [("id", whole)]
            .into_iter()
            .chain(columns)
            .map(|(name, kind)| (name.into(), kind))
            .collect(),
        features: Box::new(numbered),
    })
}

fn attribute(info: &LayerInfo, value: &Value, cell: usize) -> Attribute {
    match (value, info.look) {
        (Value::Reals(reals), _) => Real(reals[cell]),
        (Value::Labels(labels), Look::Classes(classes)) => {
            Word(classes.get(labels[cell] as usize).map(|class| class.0))
        }
        (Value::Labels(labels), _) => Whole(Some(labels[cell]).filter(|&label| label != NONE)),
        (Value::Record(_), _) => Whole(None),
    }
}

fn cells<'a>(hexes: Hexes<'a>, layers: &'a [(LayerInfo, Value)]) -> Collection<'a> {
    let own = [("id".into(), Whole(None)), ("area_km2".into(), Real(0.0))];
    let columns =
        layers.iter().map(|(info, value)| (info.column_name(), attribute(info, value, 0)));
    let feature = move |cell: usize| {
        let own = [Whole(Some(cell as u32)), Real(hexes.0.area(cell) / 1e6)];
        Feature {
            geometry: Geometry::Polygons(cut::polygons(
                vec![ring(hexes, hexes.sides(cell))],
                hexes.is_globe(),
            )),
            attributes: own
                .into_iter()
                .chain(layers.iter().map(|(info, value)| attribute(info, value, cell)))
                .collect(),
        }
    };
    let features = Box::new((0..hexes.0.cells()).map(feature));
    Collection {
        name: "hexes",
        polygons: true,
        columns: own.into_iter().chain(columns).collect(),
        features,
    }
}

/// The closed, anticlockwise ring of a clockwise outline.
fn ring(hexes: Hexes<'_>, outline: impl DoubleEndedIterator<Item = Side>) -> Vec<DVec2> {
    let mut ring: Vec<DVec2> = outline.rev().map(|side| hexes.corner(side)).collect();
    ring.push(ring[0]);
    ring
}

/// A feature for each piece of a line. GDAL cannot read FlatGeobuf's multi-lines of one part.
fn line(
    hexes: Hexes<'_>,
    points: Vec<DVec2>,
    attributes: Vec<Attribute>,
) -> impl Iterator<Item = Feature> {
    let pieces = if hexes.is_globe() { cut::lines(&points) } else { vec![points] };
    pieces.into_iter().map(move |piece| Feature {
        geometry: Geometry::Line(piece),
        attributes: attributes.clone(),
    })
}

/// The connected areas of equal `label`, and the polygons of each that has one.
fn areas<T: PartialEq + Send>(
    hexes: Hexes<'_>,
    label: impl Fn(usize) -> Option<T> + Sync + Send,
) -> (regions::Regions, BTreeMap<u32, Vec<Polygon>>) {
    let labels = hexes.0.map(label);
    let pieces = regions::connected(hexes.0, &labels);
    let labelled =
        (0..pieces.area.len()).filter(|&piece| labels[pieces.first_cell[piece]].is_some());
    let mut rings: BTreeMap<u32, Vec<_>> =
        labelled.map(|piece| (piece as u32, Vec::new())).collect();
    for outline in hexes.outlines(|cell| labels[cell].as_ref()) {
        rings
            .entry(pieces.piece[outline[0].cell])
            .or_default()
            .push(ring(hexes, outline.into_iter()));
    }
    (
        pieces,
        rings
            .into_iter()
            .map(|(piece, rings)| (piece, cut::polygons(rings, hexes.is_globe())))
            .collect(),
    )
}

fn lakes(hexes: Hexes<'_>, heights: &[f32], depths: &[f32]) -> Vec<Feature> {
    let (pieces, polygons) = areas(hexes, |cell| (depths[cell] > 0.0).then_some(()));
    let mut deepest = pieces.first_cell.clone();
    for (cell, &piece) in pieces.piece.iter().enumerate() {
        if depths[cell] > depths[deepest[piece as usize]] {
            deepest[piece as usize] = cell;
        }
    }
    let lake = |(piece, polygons): (u32, _)| {
        let (cell, km2) = (deepest[piece as usize], pieces.area[piece as usize] / 1e6);
        let attributes =
            vec![Real(km2 as f32), Real(heights[cell] + depths[cell]), Real(depths[cell])];
        Feature { geometry: Geometry::Polygons(polygons), attributes }
    };
    polygons.into_iter().map(lake).collect()
}

fn plates(hexes: Hexes<'_>, plates: &[u32]) -> Vec<Feature> {
    let (pieces, polygons) = areas(hexes, |cell| Some(plates[cell]));
    let mut by_plate: BTreeMap<u32, (f64, Vec<_>)> = BTreeMap::new();
    for (piece, polygons) in polygons {
        let (area, parts) = by_plate.entry(plates[pieces.first_cell[piece as usize]]).or_default();
        *area += pieces.area[piece as usize] / 1e6;
        parts.extend(polygons);
    }
    let plate = |(plate, (km2, parts))| Feature {
        geometry: Geometry::Polygons(parts),
        attributes: vec![Whole(Some(plate)), Real(km2 as f32)],
    };
    by_plate.into_iter().map(plate).collect()
}

/// The stretches of outline along which `describe` says the same of a cell and the one outside it.
fn borders<T: PartialEq>(
    hexes: Hexes<'_>,
    label: impl Fn(usize) -> Option<T>,
    describe: impl Fn(usize, usize) -> Option<Vec<Attribute>>,
) -> Vec<Feature> {
    let described = |side: &Side| describe(side.cell, hexes.across(*side)?);
    let mut features = Vec::new();
    for outline in hexes.outlines(label) {
        for stretch in outline.chunk_by(|a, b| described(a) == described(b)) {
            let points = [hexes.start(stretch[0])]
                .into_iter()
                .chain(stretch.iter().map(|&side| hexes.corner(side)));
            if let Some(attributes) = described(&stretch[0]) {
                features.extend(line(hexes, points.collect(), attributes));
            }
        }
    }
    features
}

/// A feature runs downstream from a source or a confluence to the next, with the flow at its end.
fn rivers(hexes: Hexes<'_>, receivers: &[u32], areas: &[f32], discharges: &[f32]) -> Vec<Feature> {
    let grid = hexes.0;
    let next = |cell: usize| {
        let to = receivers[cell] as usize;
        let flows = to < grid.cells()
            && discharges[cell] > 0.0
            && areas[cell] * 1e6 >= SMALLEST_RIVER * grid.area(cell);
        (flows && !hexes.wraps_between(cell, to)).then_some(to)
    };
    let mut tributaries = vec![0_u8; grid.cells()];
    (0..grid.cells())
        .filter_map(next)
        .for_each(|to| tributaries[to] = tributaries[to].saturating_add(1));
    let reach = |first: usize| {
        let mut cells = vec![first, next(first)?];
        while let Some(to) =
            cells.last().filter(|&&cell| tributaries[cell] == 1).and_then(|&cell| next(cell))
        {
            cells.push(to);
        }
        let (points, last) =
            (cells.iter().map(|&cell| hexes.centre(cell)).collect(), cells[cells.len() - 2]);
        Some(line(hexes, points, vec![Real(areas[last]), Real(discharges[last])]))
    };
    (0..grid.cells()).filter(|&cell| tributaries[cell] != 1).filter_map(reach).flatten().collect()
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{GridSpec, Rotation};
    use hexterra_kernels::noise::Noise;

    use super::*;

    fn covered(collection: Collection<'_>) -> f64 {
        let area = |feature: Feature| {
            let Geometry::Polygons(polygons) = feature.geometry else { panic!("not polygons") };
            assert!(polygons.iter().all(|rings| cut::area(&rings[0]) > 0.0
                && rings[1..].iter().all(|hole| cut::area(hole) < 0.0)));
            polygons.iter().flatten().map(|ring| cut::area(ring)).sum::<f64>()
        };
        collection.features.map(area).sum()
    }

    #[test]
    fn hexes_and_plates_each_cover_the_map_exactly_once() {
        let tilted = Rotation { east: 11.0, north: 47.0, clockwise: 5.0 };
        let flat = |wrap| GridSpec::Flat { columns: 21, rows: 16, spacing: 3e5, wrap };
        let globes = [4e5, 4.3e5, 4.6e5].map(|spacing| GridSpec::globe(3e6, spacing));
        for spec in globes.into_iter().chain([globes[0].rotated(tilted), flat(false), flat(true)]) {
            let (grid, whole) = (Grid::new(spec), spec.surface().bounds().size().element_product());
            for (key, spread) in [(1, 0.0), (2, 0.5), (3, 1.0), (4, 3.0)] {
                let noise = Noise::broad(key, 5e6, 0.6);
                let plates = grid.map(|cell| (spread * noise.at(grid.position(cell))).abs() as u32);
                let layers = [(PLATE.info, Value::Labels(plates.into()))];
                for theme in [Theme::Hexes, Theme::Plates] {
                    let area = covered(features(theme, &grid, &layers).unwrap());
                    assert!(
                        (area / whole - 1.0).abs() < 1e-9,
                        "{theme:?} on {spec:?}: {}",
                        area / whole
                    );
                }
            }
        }
    }
}
