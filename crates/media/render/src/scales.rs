//! The picture of a layer's cells, by the look that it declares.

use hexterra_climate_model::{NATURAL_COLOUR, NATURAL_COLOURS};
use hexterra_grid::{Grid, NONE, range};
use hexterra_kernels::shape::lerp;
use hexterra_stage::{Layer, Look, Value};

use crate::colour::{self, AMOUNT, Colour, NOTHING, Ramp, rgb};
use crate::legend::{Legend, label};
use crate::relief::{self, Terrain};
use crate::{Canvas, View};

/// The colour of each amount.
pub type Scale = Box<dyn Fn(f32) -> Colour + Send + Sync>;

/// The least and the greatest value that a scale must cover, beside those of its own layer.
pub type Span = Option<(f32, f32)>;

/// That of `layer`, unless it has no values in its cells.
pub fn span(layer: &Layer) -> Span {
    match &layer.value {
        Value::Reals(amounts) => Some(range(amounts)),
        Value::Labels(labels) => Some((0.0, highest(labels) as f32)),
        _ => None,
    }
}

pub fn widened(own: (f32, f32), span: Span) -> (f32, f32) {
    span.map_or(own, |(least, most)| (own.0.min(least), own.1.max(most)))
}

fn highest(labels: &[u32]) -> u32 {
    labels.iter().filter(|&&label| label != NONE).max().map_or(1, |&most| most.max(1))
}

pub fn amounts(
    view: &View,
    grid: &Grid,
    amounts: &[f32],
    (look, span): (&Look, Span),
    title: String,
) -> (Canvas, Legend) {
    let pixels = match look {
        Look::Relief => return (Terrain::new(view, grid, amounts).tinted(), relief::legend(title)),
        _ if look.is_interpolated() => view.smooth(grid, amounts),
        _ => view.nearest(grid, amounts),
    };
    let (scale, legend) = scale(widened(range(amounts), span), look, title);
    (Canvas::paint(view.size, |x, y| scale(pixels[y * view.size[0] + x])), legend)
}

/// For amounts from `least` to `most`, unless they are heights.
pub fn scale((least, most): (f32, f32), look: &Look, title: String) -> (Scale, Legend) {
    match look {
        Look::Logarithmic => logarithmic(most, title),
        Look::Ramp(stops) => ramped(stops.to_vec(), title),
        Look::Patchy(stops) => {
            let (scale, legend) = ramped(stops.to_vec(), title);
            let scale = move |amount: f32| if amount == 0.0 { NOTHING } else { scale(amount) };
            (Box::new(scale), legend.with([("none", NOTHING)]))
        }
        _ => linear(least.min(0.0), most, title),
    }
}

fn ramped(stops: Vec<(f32, u32)>, title: String) -> (Scale, Legend) {
    let labels = stops.iter().map(|stop| label(stop.0)).collect();
    let marks = stops.clone();
    // The bar gives each stretch between two stops the same room.
    let along = move |share: f32| {
        let place = share * (marks.len() - 1) as f32;
        let stretch = (place as usize).min(marks.len() - 2);
        Ramp(&marks).at(lerp(marks[stretch].0, marks[stretch + 1].0, place - stretch as f32))
    };
    (Box::new(move |amount| Ramp(&stops).at(amount)), Legend::new(title).with_bar(labels, along))
}

fn linear(least: f32, most: f32, title: String) -> (Scale, Legend) {
    let span = if most > least { most - least } else { 1.0 };
    let labels = (0..5).map(|mark| label(least + span * mark as f32 / 4.0)).collect();
    let legend = Legend::new(title).with_bar(labels, |share| AMOUNT.at(share));
    (Box::new(move |amount| AMOUNT.at((amount - least) / span)), legend)
}

fn logarithmic(most: f32, title: String) -> (Scale, Legend) {
    const DECADES: i32 = 4;
    let bottom = libm::log10f(most.max(1e-20)).ceil() - DECADES as f32;
    let scale = move |flow: f32| match flow > 0.0 {
        true => AMOUNT.at((libm::log10f(flow) - bottom) / DECADES as f32),
        false => NOTHING,
    };
    let labels = (0..=DECADES).map(|decade| label(libm::exp10f(bottom + decade as f32))).collect();
    let legend = Legend::new(title).with_bar(labels, |share| AMOUNT.at(share));
    (Box::new(scale), legend.with([("none", NOTHING)]))
}

pub fn categories(
    view: &View,
    grid: &Grid,
    labels: &[u32],
    scale: (&Look, Span),
    title: String,
) -> (Canvas, Legend) {
    let (colours, legend) = cell_colours(grid, labels, scale, title);
    let pixels = view.nearest(grid, &colours);
    (Canvas::paint(view.size, |x, y| pixels[y * view.size[0] + x]), legend)
}

pub fn cell_colours(
    grid: &Grid,
    labels: &[u32],
    (look, span): (&Look, Span),
    title: String,
) -> (Vec<Colour>, Legend) {
    let highest = highest(labels).max(span.map_or(0, |span| span.1 as u32));
    let ranked = |rank: u32| AMOUNT.at(rank as f32 / highest as f32);
    let colours = grid.map(|cell| match (labels[cell], look) {
        (NONE, _) => NOTHING,
        (class, Look::Classes(classes)) => classes.get(class).map_or(NOTHING, |c| rgb(c.1)),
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
    (colours, legend.with(labels.contains(&NONE).then_some(("none", NOTHING))))
}

/// A layer of colours, under the light that `elevation` gives it.
pub fn colours(view: &View, grid: &Grid, colours: &[u32], elevation: Option<&Vec<f32>>) -> Canvas {
    let channels =
        [0, 1, 2].map(|channel| view.smooth(grid, &grid.map(|cell| rgb(colours[cell])[channel])));
    let terrain = elevation.map(|heights| Terrain::new(view, grid, heights));
    Canvas::paint(view.size, |x, y| {
        let colour =
            Colour::from_array([0, 1, 2].map(|channel| channels[channel][y * view.size[0] + x]));
        terrain.as_ref().map_or(colour, |terrain| terrain.lit(x, y, colour))
    })
}

/// The key to a layer of colours.
pub fn colours_legend(name: &str) -> Legend {
    let known = NATURAL_COLOURS.into_iter().filter(|_| name == NATURAL_COLOUR.name());
    Legend::new(name.replace('_', " ")).with(known.map(|(name, colour)| (name, rgb(colour))))
}
