//! Makes names like those of a user's list, a letter at a time (a Markov chain).

use std::collections::BTreeMap;

use hexterra_kernels::hash;

use crate::decency::is_decent;
use crate::language::Dice;

/// Of a list.
pub const FEWEST_WORDS: usize = 3;
/// Stands before a word's first letter, and after its last.
const EDGE: char = '\n';
/// The share of letters that follow only the last one, and not the last two. It gives a short list more to say.
const FORGETFUL: f32 = 0.2;
/// After this many attempts, a word of the list itself is taken.
const ATTEMPTS: u64 = 60;

/// See the module's header.
pub struct Imitation {
    words: Vec<String>,
    /// Each letter that follows a letter, and the one before that if it counts.
    followers: BTreeMap<(Option<char>, char), Vec<char>>,
    /// In letters: the shortest and the longest of the words.
    lengths: [usize; 2],
}

impl Imitation {
    /// There must be some `words`.
    pub fn new(words: &[String]) -> Self {
        let words = Vec::from_iter(words.iter().map(|word| word.to_lowercase()));
        let mut followers: BTreeMap<_, Vec<char>> = BTreeMap::new();
        for word in &words {
            let letters =
                Vec::from_iter([EDGE, EDGE].into_iter().chain(word.chars()).chain([EDGE]));
            for three in letters.windows(3) {
                followers.entry((Some(three[0]), three[1])).or_default().push(three[2]);
                followers.entry((None, three[1])).or_default().push(three[2]);
            }
        }
        let lengths = || words.iter().map(|word| word.chars().count());
        let lengths = [lengths().min().unwrap_or(1), lengths().max().unwrap_or(1)];
        Self { words, followers, lengths }
    }

    /// In lower case.
    pub fn word(&self, luck: u64) -> String {
        let made = (0..ATTEMPTS).filter_map(|attempt| self.attempt(Dice(hash::mix(luck, attempt))));
        let listed = || self.words[(luck % self.words.len() as u64) as usize].clone();
        made.into_iter().find(|word| is_decent(word)).unwrap_or_else(listed)
    }

    fn attempt(&self, mut dice: Dice) -> Option<String> {
        let mut word = String::new();
        let mut last = [EDGE; 2];
        for length in 0..=self.lengths[1] + 1 {
            let before = (dice.unit() >= FORGETFUL).then_some(last[0]);
            let followers = self.followers.get(&(before, last[1]))?;
            let next = *followers.get((dice.unit() * followers.len() as f32) as usize)?;
            if next == EDGE {
                return (length >= self.lengths[0]).then_some(word);
            }
            word.push(next);
            last = [last[1], next];
        }
        None
    }
}
