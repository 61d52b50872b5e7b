//! The pictures that know a model: they show several layers at once, or a record.

use hexterra_grid::{DVec3, Grid};
use hexterra_stage::Layers;
use hexterra_tectonics::{CRUST, HISTORY, PLATE, PLATE_TABLE, SITES};
use hexterra_terrain::{ELEVATION, TARGET};
use hexterra_water::{DISCHARGE, LAKE_DEPTH, RECEIVER, WATER_KIND};

use crate::colour::{FRESH_WATER, INK, NOTHING};
use crate::legend::Legend;
use crate::relief;
use crate::water::Waters;
use crate::{Canvas, View, hypsometric_chart, plates, weather};

type Drawn = Option<(Canvas, Legend)>;

/// It takes the place of a layer's own look, where the world has what it needs.
pub struct Composite {
    /// The layers whose picture it is.
    pub of: &'static [&'static str],
    /// The others that it shows.
    pub companions: &'static [&'static str],
    /// A chart is not projected, and has no voids.
    pub is_chart: bool,
    /// The layer asked for comes first.
    pub draw: fn(&View, &Grid, &Layers) -> Drawn,
    /// The same for one month, if it has months.
    pub draw_month: Option<fn(&View, &Layers, usize) -> Drawn>,
}

const COMPOSITES: &[Composite] = &[
    map(&["elevation"], &["receiver", "discharge", "lake_depth", "water_kind"], relief_with_water),
    map(&["plate", "plate_table"], &["plate", "crust", "plate_table"], tectonics),
    map(&["sites"], &[], |view, grid, layers| {
        Some(points(view, grid, &SITES.among(layers)?.points, SITES.name()))
    }),
    map(&["history"], &["crust"], sutures),
    Composite {
        draw_month: Some(|view, layers, month| {
            Some(weather::winds(view, layers.0[0].holding()?, Some(month)))
        }),
        ..map(&["climate", "parent_climate"], &[], |view, _, layers| {
            Some(weather::winds(view, layers.0[0].holding()?, None))
        })
    },
    Composite {
        draw_month: Some(|view, layers, month| {
            Some(weather::pressure(view, layers.0[0].holding()?, Some(month)))
        }),
        ..map(&["pressure"], &[], |view, _, layers| {
            Some(weather::pressure(view, layers.0[0].holding()?, None))
        })
    },
    map(&["currents"], &[], |view, grid, layers| {
        Some(weather::currents(
            view,
            layers.0[0].holding()?,
            Some(grid).zip(ELEVATION.among(layers)),
        ))
    }),
    Composite { is_chart: true, ..map(&["target"], &[], curve) },
];

const fn map(
    of: &'static [&'static str],
    companions: &'static [&'static str],
    draw: fn(&View, &Grid, &Layers) -> Drawn,
) -> Composite {
    Composite { of, companions, is_chart: false, draw, draw_month: None }
}

pub fn of(layer: &str) -> Option<&'static Composite> {
    COMPOSITES.iter().find(|composite| composite.of.contains(&layer))
}

fn relief_with_water(view: &View, grid: &Grid, layers: &Layers) -> Drawn {
    let heights = ELEVATION.among(layers)?;
    let waters = Waters {
        receiver: RECEIVER.among(layers)?,
        discharge: DISCHARGE.among(layers)?,
        lake_depth: LAKE_DEPTH.among(layers)?,
        kinds: WATER_KIND.among(layers).map(Vec::as_slice),
    };
    let canvas = waters.draw(view, grid, heights);
    Some((canvas, relief::legend("elevation, m".into()).with([("rivers and lakes", FRESH_WATER)])))
}

fn tectonics(view: &View, grid: &Grid, layers: &Layers) -> Drawn {
    let table = PLATE_TABLE.among(layers)?;
    match (PLATE.among(layers), CRUST.among(layers)) {
        (Some(ids), Some(crust)) if table.check_covers(ids).is_ok() => {
            Some(plates::draw(view, grid, ids, crust, table))
        }
        _ if layers.0[0].info.name == PLATE.name() => None,
        _ => {
            let centres: Vec<DVec3> = table.0.iter().map(|plate| plate.motion.centre).collect();
            Some(points(view, grid, &centres, PLATE_TABLE.name()))
        }
    }
}

fn sutures(view: &View, grid: &Grid, layers: &Layers) -> Drawn {
    Some(plates::sutures(view, grid, HISTORY.among(layers)?, CRUST.among(layers)))
}

fn curve(view: &View, _: &Grid, layers: &Layers) -> Drawn {
    Some((hypsometric_chart(view.size, &TARGET.among(layers)?.0, None), Legend::new("")))
}

fn points(view: &View, grid: &Grid, sites: &[DVec3], title: &str) -> (Canvas, Legend) {
    let mut canvas = Canvas::paint(view.size, |_, _| NOTHING);
    let width = (view.size[0] as f64 / 20.0 / (sites.len() as f64).sqrt()).clamp(2.0, 24.0);
    for &site in sites {
        let place = view.place(grid.surface(), site);
        canvas.line(place, place, width, INK);
    }
    (canvas, Legend::new(title).with([(format!("{} points", sites.len()), INK)]))
}
