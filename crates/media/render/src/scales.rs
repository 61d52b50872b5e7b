//! The picture of a layer's cells, by the look that it declares.

use hexterra_grid::{Grid, NONE, range};
use hexterra_kernels::shape::lerp;
use hexterra_stage::Look;

use crate::colour::{self, AMOUNT, Colour, NOTHING, Ramp, rgb};
use crate::legend::{Legend, label};
use crate::relief::{self, Terrain};
use crate::{Canvas, View};

pub fn amounts(
    view: &View,
    grid: &Grid,
    amounts: &[f32],
    look: &Look,
    title: String,
) -> (Canvas, Legend) {
    match look {
        Look::Relief => (Terrain::new(view, grid, amounts).tinted(), relief::legend(title)),
        Look::Logarithmic => logarithmic(view, grid, amounts, title),
        Look::Ramp(stops) => ramped(view, grid, amounts, stops.to_vec(), title),
        _ => linear(view, grid, amounts, title),
    }
}

fn ramped(
    view: &View,
    grid: &Grid,
    amounts: &[f32],
    stops: Vec<(f32, u32)>,
    title: String,
) -> (Canvas, Legend) {
    let pixels = view.smooth(grid, amounts);
    let canvas = Canvas::paint(view.size, |x, y| Ramp(&stops).at(pixels[y * view.size[0] + x]));
    let labels = stops.iter().map(|stop| label(stop.0)).collect();
    // The bar gives each stretch between two stops the same room.
    let along = move |share: f32| {
        let place = share * (stops.len() - 1) as f32;
        let stretch = (place as usize).min(stops.len() - 2);
        Ramp(&stops).at(lerp(stops[stretch].0, stops[stretch + 1].0, place - stretch as f32))
    };
    (canvas, Legend::new(title).with_bar(labels, along))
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

pub fn categories(
    view: &View,
    grid: &Grid,
    labels: &[u32],
    look: &Look,
    title: String,
) -> (Canvas, Legend) {
    let highest =
        labels.iter().filter(|&&label| label != NONE).max().map_or(1, |&most| most.max(1));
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
    let pixels = view.nearest(grid, &colours);
    let canvas = Canvas::paint(view.size, |x, y| pixels[y * view.size[0] + x]);
    (canvas, legend.with(labels.contains(&NONE).then_some(("none", NOTHING))))
}

/// A layer of colours, under the light that `elevation` gives it.
pub fn colours(
    view: &View,
    grid: &Grid,
    colours: &[u32],
    elevation: Option<&Vec<f32>>,
    title: &str,
) -> (Canvas, Legend) {
    let channels =
        [0, 1, 2].map(|channel| view.smooth(grid, &grid.map(|cell| rgb(colours[cell])[channel])));
    let terrain = elevation.map(|heights| Terrain::new(view, grid, heights));
    let canvas = Canvas::paint(view.size, |x, y| {
        let colour =
            Colour::from_array([0, 1, 2].map(|channel| channels[channel][y * view.size[0] + x]));
        terrain.as_ref().map_or(colour, |terrain| {
            colour * (1.0 + 0.45 * terrain.land(x, y) * terrain.light(x, y))
        })
    });
    (canvas, Legend::new(title.replace('_', " ")))
}
