//! Which language is spoken where.
//!
//! Hearths lie all over the world, whatever its land. Those that fall on a landmass spread over it,
//! and meet where the going is hard. The sea, and land without a hearth, have the nearest one's.

use hexterra_geography::{Going, Spread, closeness};
use hexterra_grid::{DVec3, Grid, NONE};
use hexterra_kernels::hash;
use hexterra_stage::Seed;

use crate::decency::is_decent;
use crate::imitation::Imitation;
use crate::language::{Language, Theme, fingerprint};
use crate::tongues::TONGUES;

/// On a globe of Earth's size: about 45 on its land. A smaller world has fewer, down to the second.
const HEARTHS: [f64; 2] = [160.0, 8.0];
/// Languages to a family.
const KIN: usize = 9;
/// Each language keeps to the words of one of so many lots, so that distant ones do not compete for a name.
const LOTS: u64 = 64;
/// The share of a turn between one point of a spiral and the next: the silver ratio's, which never repeats.
const TURN: f64 = std::f64::consts::SQRT_2 - 1.0;

enum Speech {
    Invented(Box<Language>),
    Taught(Imitation),
}

pub struct Cultures<'a> {
    /// The layer `culture`.
    pub on_land: Vec<u32>,
    grid: &'a Grid,
    hearths: Vec<DVec3>,
    /// One for each hearth.
    languages: Vec<Speech>,
}

impl<'a> Cultures<'a> {
    pub fn new(going: &Going<'a>, seed: Seed) -> Self {
        let grid = going.grid;
        let count = (HEARTHS[0] * closeness(grid)).clamp(HEARTHS[1], HEARTHS[0]) as usize;
        let hearths = scattered(grid, count, seed.key("hearths"));
        let homelands = scattered(grid, count.div_ceil(KIN), seed.key("families"));
        let first_tongue = seed.key("tongues") as usize % TONGUES.len();
        let language = |(&hearth, number): (&DVec3, u64)| {
            let family = nearest(&homelands, hearth);
            let tongue = &TONGUES[(first_tongue + family) % TONGUES.len()];
            Speech::Invented(Box::new(Language::new(
                tongue,
                hash::mix(seed.key("languages"), number),
            )))
        };
        let settled = hearths.iter().map(|&hearth| grid.locate(hearth).nearest()).zip(0_u32..);
        let settled = Vec::from_iter(settled.filter(|hearth| going.is_land(hearth.0)));
        let sources = settled.iter().map(|hearth| (hearth.0, 0.0));
        let reached = Spread::new(grid, sources, f32::MAX, |from, to| going.step(from, to)).owner;
        let on_land = grid.map(|cell| match settled.get(reached[cell] as usize) {
            Some(hearth) => hearth.1,
            None if going.is_land(cell) => nearest(&hearths, grid.position(cell)) as u32,
            None => NONE,
        });
        let languages = hearths.iter().zip(0..).map(language).collect();
        Self { on_land, grid, hearths, languages }
    }

    fn spoken(&self, cell: usize) -> usize {
        match self.on_land[cell] {
            NONE => nearest(&self.hearths, self.grid.position(cell)),
            number => number as usize,
        }
    }

    /// Replaces the language that is spoken at `cell`.
    pub fn teach(&mut self, cell: usize, imitation: Imitation) {
        let number = self.spoken(cell);
        self.languages[number] = Speech::Taught(imitation);
    }

    /// A word of the language at `cell`, with a capital.
    pub fn word(&self, cell: usize, theme: Theme, luck: u64) -> String {
        let number = self.spoken(cell);
        let attempts = (0..).map(|attempt| hash::mix(luck, attempt));
        let word = match &self.languages[number] {
            Speech::Invented(language) => attempts
                .filter_map(|luck| language.word(theme, luck))
                .find(|word| fingerprint(word) % LOTS == number as u64 % LOTS && is_decent(word)),
            Speech::Taught(imitation) => Some(imitation.word(luck)),
        };
        let word = word.unwrap_or_default();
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
