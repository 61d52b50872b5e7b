//! Tells land from sea in what a person painted.

use hexterra_geo::Pixels;
use hexterra_grid::range;

/// Blue exceeds red by this much in water.
const BLUENESS: u8 = 20;
/// A kind of pixel counts from this share of the picture.
const SIZEABLE: f64 = 0.02;
/// With less than this share that is not blue, the land must be among the blues.
const LEAST_LAND: f64 = 0.005;
/// Saturations in percent. A dull blue under the first is grey, unless it is as bright as a shelf is
/// drawn. Two blues must differ by the second to be land and sea.
const GREYISH: usize = 22;
const DISTINCT: f64 = 15.0;
const BRIGHT: u8 = 210;

/// What counts as land, in words, and 1 for each pixel of it. A transparent pixel never does.
pub fn find(pixels: &Pixels) -> (&'static str, Vec<f32>) {
    let values = &pixels.values;
    let mask = |is_land: &dyn Fn(usize) -> bool| {
        (0..values.len())
            .map(|pixel| f32::from(!values[pixel].is_nan() && is_land(pixel)))
            .collect()
    };
    let share = |test: &dyn Fn(usize) -> bool| {
        (0..values.len()).filter(|&pixel| test(pixel)).count() as f64 / values.len() as f64
    };
    if let Some(colours) = &pixels.colours
        && share(&|pixel| is_blue(colours[pixel])) > SIZEABLE
    {
        let has_true_blue =
            share(&|pixel| is_blue(colours[pixel]) && !is_grey(colours[pixel])) > SIZEABLE;
        let is_sea =
            |pixel: usize| is_blue(colours[pixel]) && !(has_true_blue && is_grey(colours[pixel]));
        if share(&|pixel| !is_sea(pixel) && !values[pixel].is_nan()) < LEAST_LAND
            && let Some(divide) = divide_blues(colours)
        {
            return ("the paler of its blues", mask(&|pixel| saturation(colours[pixel]) < divide));
        }
        return ("all that is not blue", mask(&|pixel| !is_sea(pixel)));
    }
    if pixels.white.is_none() {
        ("all above 0", mask(&|pixel| values[pixel] > 0.0))
    } else if share(&|pixel| values[pixel].is_nan()) > SIZEABLE {
        ("all that is not transparent", mask(&|_| true))
    } else {
        let (least, most) = range(values);
        ("the lighter part", mask(&|pixel| values[pixel] > least.midpoint(most)))
    }
}

fn is_blue([red, green, blue]: [u8; 3]) -> bool {
    blue >= red.saturating_add(BLUENESS) && blue.saturating_add(8) >= green
}

fn is_grey(colour: [u8; 3]) -> bool {
    saturation(colour) < GREYISH && colour[2] < BRIGHT
}

/// Of a blue, in percent.
fn saturation([red, _, blue]: [u8; 3]) -> usize {
    100 * usize::from(blue.saturating_sub(red)) / usize::from(blue.max(1))
}

/// The saturation that best parts the colours in two (Otsu 1979), if the parts are distinct.
fn divide_blues(colours: &[[u8; 3]]) -> Option<usize> {
    let mut counts = [0.0; 101];
    colours.iter().for_each(|&colour| counts[saturation(colour)] += 1.0);
    let weigh = |levels: std::ops::Range<usize>| {
        let count: f64 = counts[levels.clone()].iter().sum();
        (count, levels.map(|level| level as f64 * counts[level]).sum::<f64>() / count.max(1.0))
    };
    let parted = (1..counts.len()).map(|divide| {
        let (pale, pale_mean) = weigh(0..divide);
        let (deep, deep_mean) = weigh(divide..counts.len());
        let gap = deep_mean - pale_mean;
        (pale * deep * gap * gap, gap, pale_mean.midpoint(deep_mean))
    });
    let (variance, gap, middle) = parted.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (variance > 0.0 && gap >= DISTINCT).then_some(middle.ceil() as usize)
}
