//! From pixels to hexes: interpolated where a pixel is larger, and averaged by area where smaller.

use hexterra_grid::Grid;

use crate::frame::Frame;

/// A hex up to this many pixels across is interpolated. Averaging it would only blur.
const WIDEST_INTERPOLATED: f64 = 1.4;

/// `values` has the raster's size. A cell is NaN where most of it has no data.
pub fn onto(grid: &Grid, frame: &Frame<'_>, values: &[f32]) -> Vec<f32> {
    let [width, height] = frame.raster.size.map(|side| side as i64);
    let overlay = frame.over(&grid.spec());
    let column =
        |x: i64| overlay.period.map_or(x.clamp(0, width - 1), |period| x.rem_euclid(period as i64));
    grid.map(|cell| {
        let (centre, extent) = overlay.footprint(grid.position(cell));
        if !(-1.0..=width as f64 + 1.0).contains(&centre.x)
            || !(-1.0..=height as f64 + 1.0).contains(&centre.y)
        {
            return f32::NAN;
        }
        // Negative weights cannot be shared out among fewer pixels, so beside a void they are dropped.
        let (mut sum, mut known, mut whole) = ([0.0; 2], 0.0, 0.0);
        let (mut least, mut most) = (f32::MAX, f32::MIN);
        for (y, down) in weights(centre.y, extent.y) {
            let row = &values[(y.clamp(0, height - 1) * width) as usize..][..width as usize];
            for (x, along) in weights(centre.x, extent.x) {
                let value = row[column(x) as usize];
                let (weight, positive) = (down * along, down.max(0.0) * along.max(0.0));
                (sum[0], whole) = (sum[0] + weight * f64::from(value), whole + positive);
                if !value.is_nan() {
                    (sum[1], known) = (sum[1] + positive * f64::from(value), known + positive);
                    (least, most) = (least.min(value), most.max(value));
                }
            }
        }
        match sum[0].is_nan() {
            false => (sum[0] as f32).clamp(least, most),
            true if known >= whole / 2.0 => (sum[1] / known) as f32,
            true => f32::NAN,
        }
    })
}

/// The pixels along one axis that count for a hex, with weights that add up to 1.
fn weights(centre: f64, extent: f64) -> impl Iterator<Item = (i64, f64)> {
    let averaged = extent > WIDEST_INTERPOLATED;
    let reach = if averaged { extent / 2.0 } else { 1.5 };
    ((centre - reach).floor() as i64..=(centre + reach).floor() as i64).map(move |pixel| {
        let (start, away) = (pixel as f64, (pixel as f64 + 0.5 - centre).abs());
        let weight = match averaged {
            true => ((start + 1.0).min(centre + reach) - start.max(centre - reach)) / extent,
            // Catmull-Rom.
            false if away < 1.0 => 1.0 + away * away * (1.5 * away - 2.5),
            false => -0.5 * (away - 1.0) * (away - 2.0) * (away - 2.0),
        };
        (pixel, weight)
    })
}
