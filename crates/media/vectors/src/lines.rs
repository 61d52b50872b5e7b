//! Lines: borders between areas, and rivers.

use hexterra_geography::SMALLEST_RIVER;
use hexterra_grid::DVec2;
use hexterra_outlines::{Hexes, Side, cut};
use hexterra_stage::Field::{self, Real};
use hexterra_stage::{Geometry, Row};
use hexterra_water::WaterKind;

/// A row for each piece of a line. GDAL cannot read FlatGeobuf's multi-lines of one part.
fn line(hexes: Hexes<'_>, points: Vec<DVec2>, fields: Vec<Field>) -> impl Iterator<Item = Row> {
    let pieces = if hexes.is_globe() { cut::lines(&points) } else { vec![points] };
    pieces
        .into_iter()
        .map(move |piece| Row { geometry: Some(Geometry::Line(piece)), fields: fields.clone() })
}

/// The stretches of outline along which `describe` says the same of a cell and the one outside it.
pub fn borders<T: PartialEq>(
    hexes: Hexes<'_>,
    label: impl Fn(usize) -> Option<T>,
    describe: impl Fn(usize, usize) -> Option<Vec<Field>>,
) -> Vec<Row> {
    let described = |side: &Side| describe(side.cell, hexes.across(*side)?);
    let mut rows = Vec::new();
    for outline in hexes.outlines(label) {
        for stretch in outline.chunk_by(|a, b| described(a) == described(b)) {
            let points = [hexes.start(stretch[0])]
                .into_iter()
                .chain(stretch.iter().map(|&side| hexes.corner(side)));
            if let Some(fields) = described(&stretch[0]) {
                rows.extend(line(hexes, points.collect(), fields));
            }
        }
    }
    rows
}

/// A row runs downstream from a source or a confluence to the next, with the flow at its end.
pub fn rivers(
    hexes: Hexes<'_>,
    receivers: &[u32],
    areas: &[f32],
    discharges: &[f32],
    kinds: Option<&[u32]>,
) -> Vec<Row> {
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
        let seasonal =
            u32::from(kinds.is_some_and(|kinds| kinds[last] == WaterKind::SeasonalRiver as u32));
        Some(line(hexes, points, vec![Real(areas[last]), Real(discharges[last]), seasonal.into()]))
    };
    (0..grid.cells()).filter(|&cell| tributaries[cell] != 1).filter_map(reach).flatten().collect()
}
