//! What the page needs to label a world, and to search it.

use hexterra_closeup::Sight;
use hexterra_geography::{COVER, FEATURES, LAND_OR_SEA, PLACES, UPLAND, hearts};
use hexterra_grid::DVec2;
use hexterra_pipeline::Steps;
use hexterra_stage::{Geometry, Mistake, Result, Table};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::world::Grown;

/// A place of so many people matters over so many metres, and that grows with them to this power.
const VILLAGE: (f64, f64) = (500.0, 25e3);
const GROWTH: f64 = 0.45;
/// The metres over which a summit matters, for each metre of its height, and those of any other point.
const PEAK: f64 = 30.0;
const SPOT: f64 = 20e3;

/// The part of the world that is in view, in map coordinates and metres.
#[derive(Deserialize)]
pub struct Near {
    x: Option<f64>,
    y: Option<f64>,
    radius: Option<f64>,
    #[serde(default)]
    finest: f64,
}

/// All that the hexes have, or the points and lines that are `near` with the roads there.
pub fn describe(world: &Grown, near: &Near) -> Result<Value> {
    let steps = &world.run.pipeline().steps;
    let ports = [FEATURES.name(), PLACES.name(), LAND_OR_SEA.name(), UPLAND.name(), COVER.name()];
    let layers = world
        .run
        .layers(&Vec::from_iter(ports.into_iter().filter_map(|name| steps.latest(name))))?;
    let grid = world.run.grid_of(steps.len() - 1);
    let (x, y, radius) = match *near {
        Near { x: None, y: None, radius: None, .. } => {
            let areas =
                [&LAND_OR_SEA, &UPLAND, &COVER].into_iter().filter_map(|port| port.among(&layers));
            let hearts = hearts(&grid, &Vec::from_iter(areas.map(Vec::as_slice)));
            let tables = [&PLACES, &FEATURES].into_iter().filter_map(|port| port.among(&layers));
            let names =
                tables.flat_map(|table| labels(table, |id| hearts.get(&(id as u32)).copied()));
            return Ok(json!({ "names": Vec::from_iter(names), "roads": [] }));
        }
        Near { x: Some(x), y: Some(y), radius: Some(radius), .. }
            if (x + y + radius).is_finite() =>
        {
            (x, y, radius)
        }
        _ => {
            return Err(
                Mistake::new("that is no place", "give x, y and radius, or none of them").into()
            );
        }
    };
    let sight = Sight {
        centre: grid.surface().point_at(DVec2::new(x, y)),
        radius: radius.max(0.0),
        finest: near.finest,
    };
    let job = PLACES
        .among(&layers)
        .map(|_| world.job("places.geojson", PLACES.name(), true, None))
        .transpose()?;
    let Some(seen) = job.and_then(|job| job.look(sight)) else {
        return Ok(json!({ "names": [], "roads": [] }));
    };
    let is_seen = |place: &DVec2| grid.surface().point_at(*place).distance(sight.centre) <= radius;
    let mut names = Vec::from_iter(
        [&seen.places, &seen.features].into_iter().flat_map(|table| labels(table, |_| None)),
    );
    names.retain(|label| is_seen(&label.at));
    let road = |id: usize| match &seen.roads.rows[id].geometry {
        Some(Geometry::Line(line)) if line.iter().any(is_seen) => {
            Some(json!({ "kind": seen.roads.text(id, "kind"), "line": line }))
        }
        _ => None,
    };
    Ok(
        json!({ "names": names, "roads": Vec::from_iter((0..seen.roads.rows.len()).filter_map(road)) }),
    )
}

#[derive(serde::Serialize)]
struct Label<'a> {
    name: &'a str,
    kind: &'a str,
    at: DVec2,
    /// The metres over which it matters.
    size: f64,
}

/// `heart` gives the place for an area's, by its id.
fn labels(
    table: &Table,
    heart: impl Fn(usize) -> Option<DVec2>,
) -> impl Iterator<Item = Label<'_>> {
    (0..table.rows.len()).filter_map(move |id| {
        let at = match table.rows[id].geometry.as_ref()? {
            Geometry::Point(place) => *place,
            Geometry::Line(line) => line[2 * line.len() / 3],
            Geometry::Polygons(_) => heart(id)?,
        };
        let people = table
            .whole(id, "population")
            .map(|people| VILLAGE.1 * libm::pow(f64::from(people) / VILLAGE.0, GROWTH));
        let extent = table.real(id, "area").map(|km2| 1e3 * f64::from(km2).sqrt());
        let height =
            table.real(id, "height").map_or(SPOT, |metres| (PEAK * f64::from(metres)).max(SPOT));
        Some(Label {
            name: table.text(id, "name")?,
            kind: table.text(id, "kind")?,
            at,
            size: people.or(extent).unwrap_or(height).round(),
        })
    })
}
