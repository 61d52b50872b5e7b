//! One invented language: its tongue's sounds in its own order of favour, its own spelling, and the
//! endings that recur in its names.

use hexterra_kernels::{hash, sort};

use crate::decency::is_decent;
use crate::tongues::TONGUES;

/// In letters.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=10;
/// The endings that it has for each theme, and the share of names that have one.
const ENDINGS: usize = 3;
const SUFFIXED: f32 = 0.55;
/// The share of names that have three syllables, and not two.
const LONG: f32 = 0.5;
/// A sound's place in the order of favour is up to this many times what its tongue gives it.
const DRIFT: f32 = 2.5;
/// The share of its tongue's shifts that it has made.
const SHIFTED: f32 = 0.3;

/// What a name is of.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "by name")]
pub enum Theme {
    Town,
    Water,
    Height,
    Land,
}

/// See the module's header.
pub struct Language {
    initials: Vec<String>,
    medials: Vec<String>,
    vowels: Vec<String>,
    finals: Vec<String>,
    /// For each theme.
    endings: [Vec<String>; 4],
}

impl Language {
    /// Those of one `family` sound related.
    pub fn new(family: usize, key: u64) -> Self {
        let tongue = &TONGUES[family % TONGUES.len()];
        let mut dice = Dice(key);
        let shifts = tongue.shifts.split(' ').filter_map(|shift| shift.split_once('>'));
        let shifts = Vec::from_iter(shifts.filter(|_| dice.unit() < SHIFTED));
        let mut own = |sounds: &str| {
            let shifted =
                |sound| shifts.iter().find(|shift| shift.0 == sound).map_or(sound, |shift| shift.1);
            let sounds = sounds.split(' ').map(|sound| shifted(sound).replace('-', "")).zip(2_u8..);
            let mut ranked = Vec::from_iter(sounds.map(|(sound, rank)| {
                (sound, f32::from(rank) * (1.0 + (DRIFT - 1.0) * dice.unit()))
            }));
            sort::by(&mut ranked, |sound| sound.1.into());
            Vec::from_iter(ranked.into_iter().map(|sound| sound.0))
        };
        let [initials, medials, vowels, finals] =
            [tongue.initials, tongue.medials, tongue.vowels, tongue.finals].map(&mut own);
        let mut ending = || [&medials, &vowels, &finals].map(|sounds| dice.pick(sounds)).concat();
        let endings = [(); 4].map(|()| Vec::from_iter((0..ENDINGS).map(|_| ending())));
        Self { initials, medials, vowels, finals, endings }
    }

    /// A decent word that passes `test`, in lower case.
    pub fn word(&self, theme: Theme, luck: u64, test: impl Fn(&str) -> bool) -> String {
        let mut words = (0..).filter_map(|attempt| self.attempt(theme, hash::mix(luck, attempt)));
        words.find(|word| test(word) && is_decent(word)).unwrap_or_default()
    }

    /// `None` if it came out too long, too short or stuttering.
    fn attempt(&self, theme: Theme, luck: u64) -> Option<String> {
        let mut dice = Dice(luck);
        let mut word = String::with_capacity(2 * LENGTHS.end());
        word.extend([dice.pick(&self.initials), dice.pick(&self.vowels)]);
        if dice.unit() < LONG {
            word.extend([dice.pick(&self.medials), dice.pick(&self.vowels)]);
        }
        if dice.unit() < SUFFIXED {
            word.push_str(dice.pick(&self.endings[theme as usize]));
        } else {
            word.extend(
                [&self.medials, &self.vowels, &self.finals].map(|sounds| dice.pick(sounds)),
            );
        }
        let stutters = word.as_bytes().windows(4).any(|four| four[..2] == four[2..]);
        (LENGTHS.contains(&word.len()) && !stutters).then_some(word)
    }
}

/// A stream of draws from one key.
pub struct Dice(pub u64);

impl Dice {
    pub fn unit(&mut self) -> f32 {
        self.0 = hash::mix(self.0, 1);
        hash::unit(self.0, 0)
    }

    /// The first of `sounds` are the likeliest.
    fn pick<'a>(&mut self, sounds: &'a [String]) -> &'a str {
        let draw = self.unit();
        let index = (0.5 * (draw + draw * draw) * sounds.len() as f32) as usize;
        &sounds[index.min(sounds.len() - 1)]
    }
}

/// A hash that is the same on every machine.
pub fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0, |key, byte| hash::mix(key, byte.into()))
}
