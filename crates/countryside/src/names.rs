//! Names the small things. Each is drawn from its square, and differs from those for many squares round.

use std::collections::BTreeMap;

use hexterra_geography::Subject;
use hexterra_grid::{DVec3, parallel};
use hexterra_kernels::hash;

use crate::squares::{Lattice, Square};
use crate::{Countryside, Sight};

/// In squares: no two of a kind that are nearer than this share a word.
const EARSHOT: f64 = 20.0;
/// A short word list may run out of words. After this many clashes, one is shared.
const MOST_CLASHES: u64 = 8;

impl Countryside<'_> {
    /// For the things of one `kind` in some `squares` of a `lattice`, each with the patterns of its title.
    pub(crate) fn names(
        &self,
        sight: Sight,
        lattice: &Lattice<'_>,
        kind: &str,
        squares: &[(Square, &[&str])],
    ) -> Vec<String> {
        let subject = |name: Option<String>| Subject { name, kind: kind.into(), cell: None };
        let theme = subject(None).theme();
        let key = hash::mix(self.naming.key.into(), lattice.side.to_bits() ^ theme as u64);
        let word = |square: Square, clashes: u64| {
            let middle = lattice.middle(square);
            let language = self.languages.spoken(self.cultures[self.hex_at(middle)], middle);
            self.languages.rustic_word(language, theme, hash::mix(square.luck(key), clashes))
        };
        let middles = Vec::from_iter(squares.iter().map(|one| lattice.middle(one.0)));
        let furthest =
            middles.iter().map(|middle| middle.distance(sight.centre)).fold(0.0, f64::max);
        let earshot = EARSHOT * lattice.side;
        // Empty squares have their words too, so that this needs nothing of their ground.
        let rivals = lattice.within(Sight { radius: furthest + earshot, ..sight });
        let mut holders: BTreeMap<String, Vec<Square>> = BTreeMap::new();
        for (word, &rival) in parallel::tabulate(rivals.len(), |index| word(rivals[index], 0))
            .into_iter()
            .zip(&rivals)
        {
            holders.entry(word).or_default().push(rival);
        }
        let name = |(&(square, patterns), middle): (&(Square, &[&str]), DVec3)| {
            let is_free = |(word, clashes): &(String, u64)| {
                let comes_first = |rival: &&Square| *clashes > 0 || **rival < square;
                let mut rivals = holders.get(word).into_iter().flatten().filter(comes_first);
                rivals.all(|&rival| lattice.middle(rival).distance(middle) > earshot)
            };
            let mut words = (0..MOST_CLASHES).map(|clashes| (word(square, clashes), clashes));
            let word = words.find(is_free).map_or_else(|| word(square, 0), |free| free.0);
            let mut subject = subject(Some(Subject::in_pattern(&word, patterns)));
            for renaming in &self.naming.renames {
                renaming.apply(&mut subject);
            }
            subject.name.unwrap_or_default()
        };
        squares.iter().zip(middles).map(name).collect()
    }
}
