//! The pictures of a climate.

use hexterra_climate_model::{
    CLIMATE, CURRENTS, Climate, Currents, FROZEN_MONTHS, ICE, MONTHS, PRESSURE, Pressure,
    TEMPERATURE,
};
use hexterra_grid::{DVec2, Grid};
use hexterra_kernels::shape::lerp;
use hexterra_stage::LayerInfo;
use hexterra_water::{ACTUAL_EVAPORATION, EVAPORATION, PRECIPITATION};

use crate::colour::{AMOUNT, Colour, INK, PAPER, Ramp, rgb};
use crate::legend::{Legend, label};
use crate::{Canvas, View, arrows};

/// Millimetres a year at the dark end of the scale.
const WETTEST: f32 = 3000.0;
const WETTEST_MONTH: f32 = 450.0;
/// In hectopascals: the ends of the scale, and the step between isobars.
const PRESSURES: [f32; 2] = [990.0, 1030.0];
const ISOBARS: f32 = 4.0;
/// In degrees, either way.
const MOST_WARMTH: f32 = 6.0;
const LAND: Colour = rgb(0xd9d2bd);

/// Whether it is a layer of the weather that runs on over the sea, so that its picture needs the coast drawn in.
pub fn hides_the_coast(info: &LayerInfo) -> bool {
    let names = [
        TEMPERATURE.name(),
        PRECIPITATION.name(),
        EVAPORATION.name(),
        ACTUAL_EVAPORATION.name(),
        ICE.name(),
        FROZEN_MONTHS.name(),
        CLIMATE.name(),
        PRESSURE.name(),
        CURRENTS.name(),
    ];
    names.contains(&&*info.name)
}

/// The wind over the precipitation, in one `month`, counted from 0, or over the year.
pub fn winds(view: &View, climate: &Climate, month: Option<usize>) -> (Canvas, Legend) {
    let grid = climate.grid();
    let months = month.map_or(0..MONTHS, |month| month..month + 1);
    let wettest = if month.is_some() { WETTEST_MONTH } else { WETTEST };
    let rain = grid.map(|cell| {
        climate.years[cell][months.clone()].iter().map(|month| month.precipitation).sum()
    });
    let tint = |share: f32| AMOUNT.at(share).lerp(PAPER, 0.3);
    let mut canvas = tinted(view, &grid, &rain, |rain| tint(rain / wettest));
    let fastest = arrows::draw(&mut canvas, view, grid.surface(), |point| {
        let year = climate.at(&grid.locate(point));
        year[months.clone()]
            .iter()
            .map(|month| DVec2::from_array(month.wind.map(f64::from)))
            .sum::<DVec2>()
            / months.len() as f64
    });
    let labels = (0..4).map(|mark| label(wettest * mark as f32 / 3.0)).collect();
    (
        canvas,
        Legend::new(format!("precipitation, mm; longest arrow {fastest:.1} m/s"))
            .with_bar(labels, tint),
    )
}

/// The pressure with its isobars, in one `month` or over the year.
pub fn pressure(view: &View, pressure: &Pressure, month: Option<usize>) -> (Canvas, Legend) {
    let grid = Grid::new(pressure.grid);
    let of_year = |year: &[f32; MONTHS]| {
        month.map_or_else(|| year.iter().sum::<f32>() / MONTHS as f32, |month| year[month])
    };
    let pixels = view.smooth(&grid, &grid.map(|cell| of_year(&pressure.years[cell])));
    let [width, height] = view.size;
    let band = |x: usize, y: usize| {
        (pixels[y.min(height - 1) * width + x.min(width - 1)] / ISOBARS).floor()
    };
    let canvas = Canvas::paint(view.size, |x, y| {
        let colour =
            diverging((pixels[y * width + x] - PRESSURES[0]) / (PRESSURES[1] - PRESSURES[0]));
        let is_isobar = band(x, y) != band(x + 1, y) || band(x, y) != band(x, y + 1);
        colour.lerp(INK, if is_isobar { 0.25 } else { 0.0 })
    });
    let labels =
        (0..3).map(|mark| label(lerp(PRESSURES[0], PRESSURES[1], mark as f32 / 2.0))).collect();
    (canvas, Legend::new("pressure at sea level, hPa").with_bar(labels, diverging))
}

/// The currents over the warmth that they bring. `land` is left bare.
pub fn currents(
    view: &View,
    currents: &Currents,
    land: Option<(&Grid, &Vec<f32>)>,
) -> (Canvas, Legend) {
    let grid = Grid::new(currents.grid);
    let warmth = grid.map(|cell| currents.cells[cell].warmth);
    let mut canvas =
        tinted(view, &grid, &warmth, |degrees| diverging(0.5 + 0.5 * degrees / MOST_WARMTH));
    if let Some((world, heights)) = land {
        let pixels = view.smooth(world, heights);
        canvas.wash(LAND, |x, y| f32::from(pixels[y * view.size[0] + x] > 0.0));
    }
    let parts = [0, 1].map(|axis| grid.map(|cell| currents.cells[cell].velocity[axis]));
    // A western current is ten times as fast as the open sea, so lengths go as the root of the speed.
    let longest = arrows::draw_densely(&mut canvas, view, grid.surface(), |point| {
        let velocity =
            DVec2::from_array(parts.each_ref().map(|part| grid.locate(point).blend(part).into()));
        let is_land = land.is_some_and(|(world, heights)| world.locate(point).blend(heights) > 0.0);
        if is_land { DVec2::ZERO } else { velocity.normalize_or_zero() * velocity.length().sqrt() }
    });
    let labels = [-MOST_WARMTH, 0.0, MOST_WARMTH].map(label).into();
    let title = format!("warmth of the currents, C; longest arrow {:.2} m/s", longest * longest);
    (canvas, Legend::new(title).with_bar(labels, diverging))
}

fn tinted(
    view: &View,
    grid: &Grid,
    amounts: &[f32],
    tint: impl Fn(f32) -> Colour + Sync,
) -> Canvas {
    let pixels = view.smooth(grid, amounts);
    Canvas::paint(view.size, |x, y| tint(pixels[y * view.size[0] + x]))
}

fn diverging(share: f32) -> Colour {
    Ramp(&[(0.0, 0x3f7fbf), (0.5, 0xf1f4f2), (1.0, 0xd6604d)]).at(share)
}
