//! What has a name: in a window of the ground between the hexes, and as a gazetteer.

use hexterra_closeup::Seen;
use hexterra_geography::{FEATURES, PLACES, REALM, REALM_KIND, REALMS, ROADS, centre};
use hexterra_grid::{DVec2, Grid};
use hexterra_stage::{Column, Field, Geometry, Layers, Row, Shape, Table};

use crate::{Collection, Scan};

/// A window has the kinds of thing that stand at least this many of its pixels apart.
const CLOSEST: f64 = 30.0;
/// Those of a gazetteer that come from the tables' own columns, after the name and the kind.
const FIGURES: [(&str, &str); 4] =
    [("area", "km2"), ("length", "km"), ("height", "m"), ("discharge", "m3/s")];

impl Scan<'_> {
    /// A world that is not named has only its own tables.
    fn seen(&self) -> Seen {
        self.landscape.look(self.frame.sight(CLOSEST)).unwrap_or_else(|| {
            let own = [&FEATURES, &PLACES, &ROADS].map(|port| port.among(&self.landscape.layers));
            let [features, places, roads] =
                own.map(|table| table.cloned().unwrap_or(Table::new(Shape::Mixed, [])));
            Seen { features, places, roads }
        })
    }

    /// The points and lines of `all` that reach into the window, on its chart.
    fn within(&self, all: Collection<'_>) -> Collection<'static> {
        let chart = self.frame.chart;
        let near = self.frame.bounds.west.midpoint(self.frame.bounds.east);
        let all = all.transformed(|map| chart.place(chart.surface().point_at(map), near));
        let is_within = |row: &Row| match &row.geometry {
            Some(Geometry::Polygons(_)) | None => false,
            Some(other) => {
                other.paths().concat().into_iter().any(|place| self.frame.bounds.holds(place))
            }
        };
        let rows = Vec::from_iter(all.rows.filter(is_within));
        Collection::numbered(all.shape, all.columns, rows)
    }

    fn table(&self, table: Table) -> Collection<'static> {
        self.within(Collection::numbered(table.shape, table.columns, table.rows))
    }
}

pub fn features(scan: &Scan<'_>) -> Collection<'static> {
    scan.table(scan.seen().features)
}

pub fn places(scan: &Scan<'_>) -> Collection<'static> {
    scan.table(scan.seen().places)
}

pub fn roads(scan: &Scan<'_>) -> Collection<'static> {
    scan.table(scan.seen().roads)
}

pub fn gazetteer<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let tables = [&PLACES, &FEATURES, &REALMS].into_iter().filter_map(|port| port.among(layers));
    Some(listed(grid, layers, tables))
}

pub fn local_gazetteer(scan: &Scan<'_>) -> Collection<'static> {
    let seen = scan.seen();
    scan.within(listed(
        &scan.landscape.grid,
        &scan.landscape.layers,
        [&seen.places, &seen.features],
    ))
}

/// Each row of `tables` that has a name, in the order of the alphabet. A line is placed at its middle, and an area at its hex.
fn listed<'a>(
    grid: &Grid,
    layers: &Layers,
    tables: impl IntoIterator<Item = &'a Table>,
) -> Collection<'static> {
    let realms = REALMS.among(layers).zip(REALM.among(layers));
    let entry = |(table, id): (&Table, usize)| {
        let name = table.text(id, "name")?;
        let hex = table.whole(id, "hex").map(|hex| hex as usize).filter(|&hex| hex < grid.cells());
        let place: DVec2 = match table.rows[id].geometry.as_ref()? {
            Geometry::Point(place) => *place,
            Geometry::Line(line) => line[line.len() / 2],
            Geometry::Polygons(_) => centre(grid, hex?),
        };
        let realm = realms.and_then(|(realms, holders)| {
            let is_small = matches!(table.rows[id].geometry, Some(Geometry::Point(_)));
            let holder =
                table.whole(id, "realm").or(hex.map(|hex| holders[hex]).filter(|_| is_small))?;
            realms.text(holder as usize, "name")
        });
        let words =
            [Some(name), table.text(id, "kind").or(Some(REALM_KIND)), realm].map(Field::from);
        let figures = FIGURES.map(|figure| table.real(id, figure.0).into());
        let fields = words.into_iter().chain([table.whole(id, "population").into()]).chain(figures);
        Some((
            name.to_lowercase(),
            Row { geometry: Some(Geometry::Point(place)), fields: fields.collect() },
        ))
    };
    let rows =
        tables.into_iter().flat_map(|table| (0..table.rows.len()).map(move |id| (table, id)));
    let mut entries = Vec::from_iter(rows.filter_map(entry));
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let words = ["name", "kind", "realm"]
        .map(Column::text)
        .into_iter()
        .chain([Column::whole("population")]);
    let columns = words.chain(FIGURES.map(|(name, unit)| Column::real(name, unit)));
    Collection::numbered(Shape::Point, columns, entries.into_iter().map(|entry| entry.1))
}
