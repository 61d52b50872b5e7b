//! The Köppen-Geiger classes, by the criteria of Kottek et al. (2006), in the usual colours.

use hexterra_grid::{greater, lesser};

use crate::year::{MONTHS, over_the_year};

/// A saved world holds indices into this list, so a new class goes at its end.
#[rustfmt::skip]
pub const CLASSES: &[(&str, u32)] = &[
    ("Af", 0x0000ff), ("Am", 0x0078ff), ("As", 0x6fbefa), ("Aw", 0x46aafa),
    ("BWh", 0xff0000), ("BWk", 0xff9696), ("BSh", 0xf5a500), ("BSk", 0xffdc64),
    ("Csa", 0xffff00), ("Csb", 0xc8c800), ("Csc", 0x969600),
    ("Cwa", 0x96ff96), ("Cwb", 0x64c864), ("Cwc", 0x329632),
    ("Cfa", 0xc8ff50), ("Cfb", 0x64ff50), ("Cfc", 0x32c800),
    ("Dsa", 0xff00ff), ("Dsb", 0xc800c8), ("Dsc", 0x963296), ("Dsd", 0x966496),
    ("Dwa", 0xaaafff), ("Dwb", 0x5a78dc), ("Dwc", 0x4b50b4), ("Dwd", 0x320087),
    ("Dfa", 0x00ffff), ("Dfb", 0x37c8ff), ("Dfc", 0x007d7d), ("Dfd", 0x00465f),
    ("ET", 0xb2b2b2), ("EF", 0x666666),
];

/// What a class's code means.
pub fn koppen_in_words(code: &str) -> Option<String> {
    CLASSES.iter().find(|class| class.0 == code)?;
    let word = |letter: u8| match (code.as_bytes()[0], letter) {
        (_, b'A') => "tropical",
        (_, b'B') => "dry",
        (_, b'C') => "temperate",
        (_, b'D') => "continental",
        (_, b'E') => "polar",
        (b'A', b'f') => "rain forest",
        (_, b'm') => "monsoon",
        (_, b'W') => "desert",
        (_, b'S') => "steppe",
        (_, b'T') => "tundra",
        (_, b'F') => "ice cap",
        (_, b'f') => "no dry season",
        (_, b's') => "dry summer",
        (_, b'w') => "dry winter",
        (_, b'h') => "hot",
        (_, b'k') => "cold",
        (_, b'a') => "hot summer",
        (_, b'b') => "warm summer",
        (_, b'c') => "cool summer",
        _ => "very cold winter",
    };
    Some(Vec::from_iter(code.bytes().map(word)).join(", "))
}

/// The class of a place, and the temperature of its warmest month, from each month's degrees Celsius and millimetres.
pub fn seasons(warmth: &[f32; MONTHS], rain: &[f32; MONTHS]) -> (u32, f32) {
    (classify(warmth, rain), over_the_year(*warmth, greater))
}

/// An index into [`CLASSES`].
fn classify(warmth: &[f32; MONTHS], rain: &[f32; MONTHS]) -> u32 {
    let extremes = |half: &[f32; 6]| {
        (half.iter().copied().fold(f32::MAX, lesser), half.iter().copied().fold(f32::MIN, greater))
    };
    let coldest = over_the_year(*warmth, lesser);
    let warmest = over_the_year(*warmth, greater);
    let driest = over_the_year(*rain, lesser);
    let mean = over_the_year(*warmth, |a, b| a + b) / MONTHS as f32;
    let total = over_the_year(*rain, |a, b| a + b);

    // Summer is April to September, or the other half of the year if that is warmer.
    let half = |values: &[f32; MONTHS], first: usize| -> [f32; 6] {
        std::array::from_fn(|month| values[(first + month) % MONTHS])
    };
    let (summer, winter) = match half(warmth, 3).iter().sum::<f32>() >= half(warmth, 9).iter().sum()
    {
        true => (half(rain, 3), half(rain, 9)),
        false => (half(rain, 9), half(rain, 3)),
    };
    let (summer_least, summer_most) = extremes(&summer);
    let (winter_least, winter_most) = extremes(&winter);
    let in_summer = summer.iter().sum::<f32>() / total.max(1e-3);
    let dryness = 2.0 * mean
        + if in_summer >= 2.0 / 3.0 {
            28.0
        } else if in_summer > 1.0 / 3.0 {
            14.0
        } else {
            0.0
        };

    let letters: &[u8] = if warmest < 10.0 {
        if warmest >= 0.0 { b"ET" } else { b"EF" }
    } else if total < 10.0 * dryness {
        &[
            b'B',
            if total > 5.0 * dryness { b'S' } else { b'W' },
            if mean >= 18.0 { b'h' } else { b'k' },
        ]
    } else if coldest >= 18.0 {
        match () {
            () if driest >= 60.0 => b"Af",
            () if total >= 25.0 * (100.0 - driest) => b"Am",
            () if summer_least < winter_least => b"As",
            () => b"Aw",
        }
    } else {
        let season = match () {
            () if summer_least < winter_least.min(40.0) && winter_most > 3.0 * summer_least => b's',
            () if winter_least < summer_least && summer_most > 10.0 * winter_least => b'w',
            () => b'f',
        };
        let heat = match () {
            () if warmest >= 22.0 => b'a',
            () if warmth.iter().filter(|&&degrees| degrees >= 10.0).count() >= 4 => b'b',
            () if coldest > -38.0 => b'c',
            () => b'd',
        };
        &[if coldest > -3.0 { b'C' } else { b'D' }, season, heat]
    };
    // Comparing the slices whole would call the library for each class.
    CLASSES
        .iter()
        .position(|class| class.0.bytes().eq(letters.iter().copied()))
        .expect("every combination is listed") as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typical_years_get_their_classes_in_either_hemisphere() {
        const SEASON: [f32; MONTHS] =
            [0.0, 0.07, 0.25, 0.5, 0.75, 0.93, 1.0, 0.93, 0.75, 0.5, 0.25, 0.07];
        let year = |[winter, summer]: [f32; 2], shift: usize| {
            std::array::from_fn(|m| winter + (summer - winter) * SEASON[(m + shift) % MONTHS])
        };
        for (class, warmth, rain) in [
            ("Af", [26.0, 27.0], [180.0, 200.0]),
            ("Aw", [23.0, 29.0], [5.0, 200.0]),
            ("BWh", [14.0, 33.0], [3.0, 1.0]),
            ("BSk", [-5.0, 22.0], [10.0, 45.0]),
            ("Csa", [9.0, 26.0], [110.0, 10.0]),
            ("Cfb", [4.0, 18.0], [60.0, 55.0]),
            ("Dwa", [-8.0, 26.0], [4.0, 150.0]),
            ("Dfc", [-22.0, 14.0], [25.0, 60.0]),
            ("ET", [-25.0, 6.0], [10.0, 25.0]),
        ] {
            for shift in [0, 6] {
                assert_eq!(
                    CLASSES[classify(&year(warmth, shift), &year(rain, shift)) as usize].0,
                    class
                );
            }
        }
    }
}
