//! Chooses the picture that suits a layer.

use hexterra_grid::{Grid, NONE, range};
use hexterra_kernels::shape::ramp;
use hexterra_stage::layers::{
    CRUST, DISCHARGE, ELEVATION, LAKE_DEPTH, PLATE, PLATE_TABLE, RECEIVER,
};
use hexterra_stage::{Inputs, LayerInfo, Look, Placement, Record, Scene, Sites, Value};

use crate::colour::{self, AMOUNT, Colour, FRESH_WATER, INK, NOTHING, rgb};
use crate::legend::{Legend, label};
use crate::relief::{self, Terrain};
use crate::water::Waters;
use crate::{Canvas, Projection, View, hypsometric_chart, plates, weather};

/// A layer to draw.
pub struct Subject<'a> {
    /// Its grid.
    pub grid: &'a Grid,
    /// Its meaning.
    pub info: &'a LayerInfo,
    /// Its contents.
    pub value: &'a Value,
    /// Those of its [`companions`] that the world has.
    pub companions: &'a Inputs,
}

/// The other layers that the picture of a layer shows.
pub fn companions(info: &LayerInfo) -> &'static [&'static str] {
    match info.look {
        Look::Relief if info.name == "elevation" => &["receiver", "discharge", "lake_depth"],
        Look::Colours => &["elevation"],
        Look::Plates | Look::Motions => &["plate", "crust", "plate_table"],
        _ => &[],
    }
}

/// How a picture is finished.
#[derive(Clone, Copy, Debug)]
pub struct Style<'a> {
    /// For a globe, in place of the view's own longitudes and latitudes.
    pub projection: Option<Projection>,
    /// What has no data is left blank.
    pub placement: &'a Placement,
}

/// Draws `subject`. Its legend is left for the caller to set in or beside it.
pub fn picture(view: &View, subject: &Subject<'_>, style: &Style<'_>) -> (Canvas, Legend) {
    let projection = style.projection.filter(|_| subject.info.look != Look::Curve);
    let (size, view) = (view.size, &projection.map_or(*view, |projection| projection.source(view)));
    let Subject { grid, info, value, companions } = *subject;
    let title = if info.unit.is_empty() {
        info.name.into()
    } else {
        format!("{}, {}", info.name, info.unit)
    };
    let tectonics = || {
        let (plates, table) = (companions.optional(&PLATE)?, companions.optional(&PLATE_TABLE)?);
        table.check_covers(plates).ok()?;
        Some(plates::draw(view, grid, plates, companions.optional(&CRUST)?, table))
    };
    let (mut canvas, legend) = tectonics().unwrap_or_else(|| match (value, info.look) {
        (Value::Reals(heights), Look::Relief) => terrain(view, grid, heights, companions, title),
        (Value::Reals(flows), Look::Flow) => logarithmic(view, grid, flows, title),
        (Value::Reals(degrees), Look::Temperature) => {
            weather::temperature(view, grid, degrees, title)
        }
        (Value::Labels(colours), Look::Colours) => {
            weather::natural(view, grid, colours, companions.optional(&ELEVATION))
        }
        (Value::Reals(amounts), _) => linear(view, grid, amounts, title),
        (Value::Labels(labels), look) => categories(view, grid, labels, look, title),
        (Value::Record(record), _) => match &**record {
            Record::Climate(climate) => weather::winds(view, climate),
            Record::Sites(sites) => points(view, grid, sites, title),
            Record::Plates(table) => {
                points(view, grid, &Sites(table.0.iter().map(|p| p.motion.centre).collect()), title)
            }
            Record::Target(target) => (hypsometric_chart(view.size, target, None), Legend::new("")),
        },
    });
    if info.look != Look::Curve && !style.placement.voids.is_empty() {
        let void =
            |x, y| style.placement.is_void(grid.surface(), view.centre(y * view.size[0] + x));
        canvas.wash(colour::PAPER, |x, y| f32::from(void(x, y)));
    }
    if let Some(projection) = projection {
        canvas = projection.apply(&canvas, size);
    }
    (canvas, legend)
}

/// Draws one frame of a time-lapse.
pub fn frame(view: &View, grid: &Grid, scene: &Scene<'_>, with_legend: bool) -> Canvas {
    const ROCK: Colour = rgb(0x8f8b88);
    // Each hides what is under it from this depth in metres.
    let covers = [
        ("dirt", scene.dirt, rgb(0xb0914f), 4.0),
        ("water", scene.water, FRESH_WATER, 2.5),
        ("snow", scene.snow, rgb(0xffffff), 0.5),
    ];
    let present = covers.into_iter().filter_map(|(name, depths, colour, opaque)| {
        let depths = depths?;
        let cover = grid.map(|cell| ramp(0.2 * opaque, opaque, depths[cell]));
        Some((name, view.smooth(grid, &cover), colour))
    });
    let covers: Vec<_> = present.collect();
    let land = colour::LAND.tabulated();
    let mut canvas = Terrain::new(view, grid, scene.elevation).paint(|pixel, height| {
        let ground = if scene.dirt.is_some() { ROCK } else { land.at(height) };
        covers.iter().fold(ground, |under, cover| under.lerp(cover.2, cover.1[pixel]))
    });
    if with_legend {
        let legend = match scene.dirt {
            Some(_) => Legend::new("ground").with([("rock", ROCK)]),
            None => relief::legend("elevation, m".into()),
        };
        legend.with(covers.iter().map(|cover| (cover.0, cover.2))).draw(&mut canvas);
    }
    canvas
}

fn terrain(
    view: &View,
    grid: &Grid,
    heights: &[f32],
    companions: &Inputs,
    title: String,
) -> (Canvas, Legend) {
    let (terrain, land) = (Terrain::new(view, grid, heights), colour::LAND.tabulated());
    let (mut canvas, mut legend) =
        (terrain.paint(|_, height| land.at(height)), relief::legend(title));
    if let (Some(receiver), Some(discharge), Some(lake_depth)) = (
        companions.optional(&RECEIVER),
        companions.optional(&DISCHARGE),
        companions.optional(&LAKE_DEPTH),
    ) {
        Waters { receiver, discharge, lake_depth }.draw(&mut canvas, view, grid, heights, &terrain);
        legend = legend.with([("rivers and lakes", FRESH_WATER)]);
    }
    (canvas, legend)
}

fn linear(view: &View, grid: &Grid, amounts: &[f32], title: String) -> (Canvas, Legend) {
    let (least, most) = range(amounts);
    let least = least.min(0.0);
    let span = if most > least { most - least } else { 1.0 };
    let pixels = view.smooth(grid, amounts);
    let canvas =
        Canvas::paint(view.size, |x, y| AMOUNT.at((pixels[y * view.size[0] + x] - least) / span));
    let labels = (0..5).map(|mark| label(least + span * mark as f32 / 4.0)).collect();
    (canvas, Legend::new(title).with_bar(labels, |share| AMOUNT.at(share)))
}

fn logarithmic(view: &View, grid: &Grid, flows: &[f32], title: String) -> (Canvas, Legend) {
    const DECADES: i32 = 4;
    let top = libm::log10f(range(flows).1.max(1e-20)).ceil();
    let bottom = top - DECADES as f32;
    let pixels = view.nearest(grid, flows);
    let canvas = Canvas::paint(view.size, |x, y| match pixels[y * view.size[0] + x] {
        flow if flow > 0.0 => AMOUNT.at((libm::log10f(flow) - bottom) / DECADES as f32),
        _ => NOTHING,
    });
    let labels = (0..=DECADES).map(|decade| label(libm::exp10f(bottom + decade as f32))).collect();
    (
        canvas,
        Legend::new(title).with_bar(labels, |share| AMOUNT.at(share)).with([("none", NOTHING)]),
    )
}

fn categories(
    view: &View,
    grid: &Grid,
    labels: &[u32],
    look: Look,
    title: String,
) -> (Canvas, Legend) {
    let highest =
        labels.iter().filter(|&&label| label != NONE).max().map_or(1, |&most| most.max(1));
    let ranked = |rank: u32| AMOUNT.at(rank as f32 / highest as f32);
    let colours = grid.map(|cell| match (labels[cell], look) {
        (NONE, _) => NOTHING,
        (class, Look::Classes(classes)) => {
            classes.get(class as usize).map_or(NOTHING, |c| rgb(c.1))
        }
        (rank, Look::Rank) => ranked(rank),
        (other, Look::Direction) => {
            let (east, north) = grid.surface().compass(grid.position(cell));
            let way = grid.position(other as usize) - grid.position(cell);
            colour::hue((libm::atan2(way.dot(east), way.dot(north)) / std::f64::consts::TAU) as f32)
        }
        (id, _) => colour::distinct(id),
    });
    let legend = match look {
        Look::Classes(classes) => Legend::new(title).with(classes.iter().map(|c| (c.0, rgb(c.1)))),
        Look::Rank => {
            Legend::new(title).with((1..=highest).map(|rank| (rank.to_string(), ranked(rank))))
        }
        Look::Direction => Legend::new(title)
            .with_bar(["N", "E", "S", "W", "N"].map(Into::into).into(), colour::hue),
        _ => Legend::new(format!("{title}: a colour for each")),
    };
    let pixels = view.nearest(grid, &colours);
    let canvas = Canvas::paint(view.size, |x, y| pixels[y * view.size[0] + x]);
    (canvas, legend.with(labels.contains(&NONE).then_some(("none", NOTHING))))
}

fn points(view: &View, grid: &Grid, sites: &Sites, title: String) -> (Canvas, Legend) {
    let mut canvas = Canvas::paint(view.size, |_, _| NOTHING);
    let width = (view.size[0] as f64 / 20.0 / (sites.0.len() as f64).sqrt()).clamp(2.0, 24.0);
    for &site in &sites.0 {
        let place = view.place(grid.surface(), site);
        canvas.line(place, place, width, INK);
    }
    (canvas, Legend::new(title).with([(format!("{} points", sites.0.len()), INK)]))
}
