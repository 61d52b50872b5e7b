//! Settles a world: places, the roads between them, and realms.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! The ground says where a place stands, and the weather only how large it is. So a change far
//! away, which stirs the weather everywhere, moves none.

mod country;
mod lanes;
mod links;
mod realms;
mod roads;
mod sites;
mod sizes;

use hexterra_climate_model::{ICE, TEMPERATURE};
use hexterra_geo::{PLACEMENT, Placement};
use hexterra_geography::{
    FERTILITY, PLACE_SPACING, PLACES, PlaceKind, REALM, REALMS, ROADS, Spread, centre, closeness,
    length, place_columns, road_columns,
};
use hexterra_grid::{Grid, NONE, parallel};
use hexterra_stage::{
    Context, Geometry, Inputs, Length, Outputs, Points, Ports, Result, Shape, Stage, Table, Text,
    parameters,
};
use hexterra_terrain::{ALLUVIUM, ELEVATION};
use hexterra_water::{DISCHARGE, INFLOW_AREA, LAKE_DEPTH, PRECIPITATION, WATER_KIND};

use crate::country::Country;
use crate::links::Way;
use crate::sites::Place;

/// In metres on a world of Earth's size: between capitals.
const USUAL_REALM: f64 = 1000e3;
/// In hexes. Any closer, and there is no room for a road.
const CLOSEST: f64 = 1.5;
/// Places stand no closer than would put this many on a world that is all land.
const MOST_PLACES: f64 = 500_000.0;

parameters! {
    /// A place of your own.
    pub struct Pin {
        /// What it is called.
        name: Text;
        /// Longitude and latitude in degrees, or x and y on a flat map.
        at: Points;
        /// Unless given, it has what its site can feed.
        population: Option<u32>, "1" ..= "1000000000";
    }
}

parameters! {
    /// See [`Places`].
    pub struct Params {
        /// The least distance between places: 140 km on a world of Earth's size unless given, and less on a smaller one.
        spacing: Option<Length>, "10 m" ..= "20000 km";
        /// The people that a square kilometre of good farmland feeds. Europe had about 12 in the year 1000.
        density: f64 = "12", "0.01" ..= "1000";
        /// The least distance between capitals: 1000 km on a world of Earth's size unless given.
        realms: Option<Length>, "100 m" ..= "40000 km";
        /// Places of your own. The others keep their distance, and roads lead to them.
        pins: Vec<Pin>;
    }
}

/// The `places` stage.
pub struct Places;

impl Stage for Places {
    const NAME: &str = "places";
    const ABOUT: &str = "Puts cities, towns and villages where water, soil and harbours favour them. \
        Roads and sea lanes join them, and realms grow from the greatest. Follow it with `names`.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 70;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                ELEVATION.required(),
                INFLOW_AREA.optional(),
                DISCHARGE.optional(),
                LAKE_DEPTH.optional(),
                WATER_KIND.optional(),
                TEMPERATURE.optional(),
                PRECIPITATION.optional(),
                ALLUVIUM.optional(),
                ICE.optional(),
                PLACEMENT.optional(),
            ],
            writes: vec![
                PLACES.output(),
                ROADS.output(),
                REALMS.output(),
                REALM.output(),
                FERTILITY.output(),
            ],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let country = Country::new(grid, inputs)?;
        let given = |length: Option<Length>, usual: f64| {
            length.map_or(usual * closeness(grid), |length| length.metres)
        };
        let closest = (CLOSEST * grid.spacing()).max((grid.surface().area() / MOST_PLACES).sqrt());
        let spacing = given(params.spacing, PLACE_SPACING).max(closest);
        let usual = Placement::usual(grid.surface());
        let placement = inputs.optional(&PLACEMENT)?.unwrap_or(&usual);
        let mut notes = Vec::new();
        let mut places = Vec::new();
        for (index, pin) in params.pins.iter().enumerate() {
            let point = placement.point_given(grid.surface(), &pin.at);
            let point = point.map_err(|mistake| mistake.in_item("pins", index))?;
            places.extend(Place::pinned(&country, point, &pin.name.0, pin.population, &mut notes));
        }
        sites::found(&country, spacing, cx.seed.key("sites"), &mut places);
        cx.progress(1, 3)?;

        let sources = places.iter().map(|place| (place.cell, 0.0));
        let hinterlands = Spread::new(grid, sources, f32::MAX, |from, to| country.road(from, to));
        let mut links = links::between(grid, &hinterlands);
        sizes::people(&country, &hinterlands, &links, params.density, &mut places);
        let ids = sizes::largest_first(&mut places);
        links.iter_mut().for_each(|link| link.ends = link.ends.map(|end| ids[end]));
        cx.progress(2, 3)?;

        let ((realms, holders), ways) = parallel::join(
            || {
                realms::grow(
                    &country,
                    &places,
                    given(params.realms, USUAL_REALM),
                    cx.seed.key("realms"),
                )
            },
            || {
                let mut ways = roads::build(&places, links, &hinterlands);
                ways.extend(lanes::open(&country, &places));
                ways
            },
        );
        Ok(Outputs { notes, ..Outputs::of(&PLACES, table_of_places(&places, &holders)) }
            .and(&ROADS, table_of_roads(grid, &ways))
            .and(&REALMS, realms)
            .and(&REALM, holders)
            .and(&FERTILITY, country.fertility))
    }
}

fn table_of_places(places: &[Place], holders: &[u32]) -> Table {
    let mut table = Table::new(Shape::Point, place_columns());
    for place in places {
        let fields = [
            place.name.as_deref().into(),
            PlaceKind::with(place.population).word().into(),
            place.population.into(),
            (place.cell as u32).into(),
            Some(holders[place.cell]).filter(|&realm| realm != NONE).into(),
        ];
        table.push(Geometry::Point(place.at), fields);
    }
    table
}

fn table_of_roads(grid: &Grid, ways: &[Way]) -> Table {
    let mut table = Table::new(Shape::Line, road_columns());
    for way in ways {
        let line = way.cells.iter().map(|&cell| centre(grid, cell)).collect();
        let [from, to] = way.ends.map(|end| (end as u32).into());
        let km = (length(grid, &way.cells) / 1e3) as f32;
        table.push(Geometry::Line(line), [way.kind.word().into(), from, to, km.into()]);
    }
    table
}
