//! Pictures of the climate, and of the ground in its natural colours.

use hexterra_grid::{DVec2, Grid};
use hexterra_stage::{Climate, MONTHS};

use crate::colour::{AMOUNT, Colour, PAPER, Ramp, rgb};
use crate::legend::{Legend, label};
use crate::relief::Terrain;
use crate::{Canvas, View, arrows};

const DEGREES: Ramp = Ramp(&[
    (-30.0, 0x3b2f8f),
    (-15.0, 0x5f9ad0),
    (0.0, 0xf1f4f2),
    (15.0, 0xf6c868),
    (30.0, 0xb5261e),
]);
/// Millimetres a year at the dark end of the scale.
const WETTEST: f32 = 3000.0;

pub fn temperature(view: &View, grid: &Grid, degrees: &[f32], title: String) -> (Canvas, Legend) {
    let pixels = view.smooth(grid, degrees);
    let labels = DEGREES.0.iter().map(|stop| label(stop.0)).collect();
    let legend = Legend::new(title).with_bar(labels, |share| DEGREES.at(60.0 * share - 30.0));
    (Canvas::paint(view.size, |x, y| DEGREES.at(pixels[y * view.size[0] + x])), legend)
}

/// The year's mean wind over its precipitation.
pub fn winds(view: &View, climate: &Climate) -> (Canvas, Legend) {
    let grid = climate.grid();
    let pixels = view.smooth(
        &grid,
        &grid.map(|cell| climate.years[cell].iter().map(|month| month.precipitation).sum()),
    );
    let tint = |share: f32| AMOUNT.at(share).lerp(PAPER, 0.3);
    let mut canvas = Canvas::paint(view.size, |x, y| tint(pixels[y * view.size[0] + x] / WETTEST));
    let fastest = arrows::draw(&mut canvas, view, grid.surface(), |point| {
        climate
            .at(&grid.locate(point))
            .iter()
            .map(|month| DVec2::from_array(month.wind.map(f64::from)))
            .sum::<DVec2>()
            / MONTHS as f64
    });
    let labels = (0..4).map(|mark| label(WETTEST * mark as f32 / 3.0)).collect();
    (
        canvas,
        Legend::new(format!("precipitation, mm; longest arrow {fastest:.1} m/s"))
            .with_bar(labels, tint),
    )
}

pub fn natural(
    view: &View,
    grid: &Grid,
    colours: &[u32],
    elevation: Option<&Vec<f32>>,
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
    (canvas, Legend::new("natural colour"))
}
