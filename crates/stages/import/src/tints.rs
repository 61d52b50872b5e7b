//! Colours that mean sea, lowland, hills and mountains.

use hexterra_terrain::{HILLS, LOWLAND, MOUNTAINS};

use crate::params::{Meaning, Swatch};

/// The colours are an atlas's if at least these shares of the land are lowland, and higher.
const LEAST: [f32; 2] = [0.05, 0.01];
/// Below these a colour is ink, or grey.
const INK: f32 = 0.27;
const GREY: f32 = 0.13;

impl Meaning {
    /// As the layer `drawn_height` has it.
    fn height(self) -> f32 {
        match self {
            Self::Sea => 0.0,
            Self::Lowland => LOWLAND,
            Self::Hills => HILLS,
            Self::Mountains => MOUNTAINS,
        }
    }
}

/// The height that the nearest colour of `legend` stands for.
pub fn by_legend(legend: &[Swatch], colour: [u8; 3], is_land: bool) -> f32 {
    let distance = |swatch: &&Swatch| -> u32 {
        swatch
            .colour
            .0
            .iter()
            .zip(colour)
            .map(|(own, other)| u32::from(own.abs_diff(other)).pow(2))
            .sum()
    };
    let has_sea = legend.iter().any(|swatch| swatch.means == Meaning::Sea);
    let nearest = legend.iter().min_by_key(distance).filter(|_| is_land || has_sea);
    nearest.map_or(0.0, |swatch| swatch.means.height())
}

/// For each pixel of `land`, the height of its tint, or NaN for ink. `None` unless they are an atlas's.
pub fn usual(colours: &[[u8; 3]], land: &[f32]) -> Option<Vec<f32>> {
    let height = |(&colour, &land): (_, &f32)| match land > 0.5 {
        true => meaning(colour).map_or(f32::NAN, Meaning::height),
        false => f32::NAN,
    };
    let heights = Vec::from_iter(colours.iter().zip(land).map(height));
    let count = |test: fn(&&f32) -> bool| heights.iter().filter(test).count() as f32;
    let all = count(|height| !height.is_nan());
    let shares =
        [count(|&&height| height == LOWLAND) / all, count(|&&height| height > LOWLAND) / all];
    (shares[0] >= LEAST[0] && shares[1] >= LEAST[1]).then_some(heights)
}

/// Green is low; yellow, tan and orange are hills; brown, red, purple, grey and white are mountains.
fn meaning(colour: [u8; 3]) -> Option<Meaning> {
    let [red, green, blue] = colour.map(|level| f32::from(level) / 255.0);
    let value = red.max(green).max(blue);
    let chroma = value - red.min(green).min(blue);
    // In degrees from red, if blue is the least.
    let hue =
        60.0 * if red >= green { (green - blue) / chroma } else { 2.0 + (blue - red) / chroma };
    Some(match () {
        () if value < INK => return None,
        () if chroma < GREY * value || (blue > green && blue.max(red) == value) => {
            Meaning::Mountains
        }
        () if hue > 66.0 => Meaning::Lowland,
        () if hue > 42.0 || (hue > 24.0 && value > 0.76) => Meaning::Hills,
        () => Meaning::Mountains,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_tints_need_no_legend() {
        for (wanted, colours) in [
            (Meaning::Lowland, [0x228b22, 0x6f9e66, 0xacd0a5, 0x9acd32, 0xb4c386]),
            (Meaning::Hills, [0xffff00, 0xd2b48c, 0xe1d5a0, 0xffa500, 0xcfb07d]),
            (Meaning::Mountains, [0x8b4513, 0xa0522d, 0x9c9794, 0xffffff, 0x800080]),
        ] {
            for colour in colours.map(u32::to_be_bytes) {
                assert_eq!(meaning([colour[1], colour[2], colour[3]]), Some(wanted), "{colour:x?}");
            }
        }
    }
}
