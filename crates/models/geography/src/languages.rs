//! The languages of a world. Their hearths lie all over it, whatever its land.

use hexterra_grid::{DVec3, Grid, NONE};
use hexterra_kernels::hash;
use hexterra_languages::{Imitation, Language, Theme, fingerprint};

use crate::{Naming, closeness};

/// On a globe of Earth's size: about 45 on its land. A smaller world has fewer, down to the second.
const HEARTHS: [f64; 2] = [160.0, 8.0];
/// Languages to a family.
const KIN: usize = 9;
/// On the hexes, each language keeps to the words of one of so many lots, so that distant ones do not
/// compete for a name. Its countryside has the rest.
const LOTS: u64 = 64;
/// The share of a turn between one point of a spiral and the next: the silver ratio's, which never repeats.
const TURN: f64 = std::f64::consts::SQRT_2 - 1.0;

enum Speech {
    Invented(Box<Language>),
    Taught(Imitation),
}

/// See the module's header.
pub struct Languages {
    /// By number.
    pub hearths: Vec<DVec3>,
    speeches: Vec<Speech>,
}

impl Languages {
    /// `grid` is the `naming`'s.
    pub fn new(grid: &Grid, naming: &Naming) -> Self {
        let [of_hearths, of_families, of_stocks, of_sounds] =
            [0, 1, 2, 3].map(|purpose| hash::mix(naming.key.into(), purpose));
        let count = (HEARTHS[0] * closeness(grid)).clamp(HEARTHS[1], HEARTHS[0]) as usize;
        let hearths = scattered(grid, count, of_hearths);
        let homelands = scattered(grid, count.div_ceil(KIN), of_families);
        let speech = |(&hearth, number): (&DVec3, u32)| {
            let family = usize::from(of_stocks as u16) + nearest(&homelands, hearth);
            match naming.word_lists.iter().rfind(|list| list.0 == number) {
                Some((_, words)) => Speech::Taught(Imitation::new(words)),
                None => Speech::Invented(Box::new(Language::new(
                    family,
                    hash::mix(of_sounds, number.into()),
                ))),
            }
        };
        Self { speeches: hearths.iter().zip(0..).map(speech).collect(), hearths }
    }

    /// The number of that at `point`, whose hex has this `culture`. With none, it is the nearest hearth's.
    pub fn spoken(&self, culture: u32, point: DVec3) -> usize {
        let is_known = culture != NONE && (culture as usize) < self.hearths.len();
        if is_known { culture as usize } else { nearest(&self.hearths, point) }
    }

    /// A word of the language with this `number`, with a capital, for something on the hexes.
    pub fn word(&self, number: usize, theme: Theme, luck: u64) -> String {
        self.word_among(true, number, theme, luck)
    }

    /// The same for something in the countryside.
    pub fn rustic_word(&self, number: usize, theme: Theme, luck: u64) -> String {
        self.word_among(false, number, theme, luck)
    }

    fn word_among(&self, is_of_its_lot: bool, number: usize, theme: Theme, luck: u64) -> String {
        let suits =
            |word: &str| (fingerprint(word) % LOTS == number as u64 % LOTS) == is_of_its_lot;
        let word = match &self.speeches[number] {
            Speech::Invented(language) => language.word(theme, luck, suits),
            Speech::Taught(imitation) => imitation.word(luck),
        };
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

/// Evenly, but not regularly.
fn scattered(grid: &Grid, count: usize, key: u64) -> Vec<DVec3> {
    let start = f64::from(hash::unit(key, u64::MAX));
    let point = |index: usize| {
        let [along, across] =
            [0, 1].map(|axis| f64::from(hash::unit(key, 2 * index as u64 + axis)));
        let aside = 0.4 * along / (count as f64).sqrt();
        let turn = (start + TURN * index as f64 + aside).fract();
        grid.surface().spread(turn, (index as f64 + across) / count as f64)
    };
    (0..count).map(point).collect()
}

fn nearest(points: &[DVec3], to: DVec3) -> usize {
    let distances = points.iter().map(|point| point.distance_squared(to)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |nearest| nearest.0)
}
