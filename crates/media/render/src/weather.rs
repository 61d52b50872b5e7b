//! The picture of a climate.

use hexterra_climate_model::{CLIMATE, Climate, ICE, MONTHS, TEMPERATURE};
use hexterra_grid::DVec2;
use hexterra_stage::LayerInfo;
use hexterra_water::{EVAPORATION, PRECIPITATION};

use crate::colour::{AMOUNT, PAPER};
use crate::legend::{Legend, label};
use crate::{Canvas, View, arrows};

/// Millimetres a year at the dark end of the scale.
const WETTEST: f32 = 3000.0;

/// Whether it is a layer of the weather that runs on over the sea, so that its picture needs the coast drawn in.
pub fn hides_the_coast(info: &LayerInfo) -> bool {
    let names =
        [TEMPERATURE.name(), PRECIPITATION.name(), EVAPORATION.name(), ICE.name(), CLIMATE.name()];
    names.contains(&&*info.name)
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
