//! Gives each subject a name that no other of its kind has.

use std::collections::BTreeSet;

use hexterra_geography::{Renaming, Subject};
use hexterra_grid::parallel;
use hexterra_kernels::{hash, sort};
use hexterra_languages::{Theme, fingerprint};
use hexterra_stage::{Context, Part};

/// The kinds that the countryside has too, whose names are made only when they are looked at.
const RUSTIC: [&str; 4] = ["village", "hamlet", "hill", "stream"];
/// A short word list may run out of names. After this many clashes they are numbered.
const MOST_CLASHES: u64 = 40;

/// Those that have a name keep it. `say` gives a word of a cell's language, by its luck, and `language`
/// tells that from any other that it might have.
pub fn name<L: Part + Ord>(
    subjects: &mut [Subject],
    language: impl Fn(usize) -> L,
    say: impl Fn(usize, Theme, u64) -> String + Sync,
    key: u64,
    cx: &Context<'_>,
) {
    let luck =
        |subject: &Subject, cell: usize| hash::mix(key ^ fingerprint(subject.group()), cell as u64);
    let word = |subject: &Subject, cell: usize, clashes: u64| {
        say(cell, subject.theme(), hash::mix(luck(subject, cell), clashes))
    };
    let makings = |index: usize| {
        let subject = &subjects[index];
        subject.cell.map(|cell| (language(cell), subject.theme() as u8, luck(subject, cell)))
    };
    let first_words = cx.parts(subjects.len(), makings, |due| {
        parallel::tabulate(due.len(), |turn| {
            let subject = &subjects[due[turn]];
            subject.cell.map(|cell| word(subject, cell, 0)).unwrap_or_default()
        })
    });
    let entry = |subject: &Subject, name: &str| (subject.group().to_owned(), name.to_lowercase());
    let mut taken = BTreeSet::new();
    taken
        .extend(subjects.iter().filter_map(|subject| Some(entry(subject, subject.name.as_ref()?))));
    // By hex, since ids go by size, which the weather changes.
    let mut unnamed =
        Vec::from_iter(subjects.iter_mut().zip(first_words).filter(|one| one.0.name.is_none()));
    sort::by(&mut unnamed, |one| one.0.cell.unwrap_or(0) as f64);
    for (subject, mut proposed) in unnamed {
        let Some(cell) = subject.cell else { continue };
        for clashes in 1.. {
            let name = subject.title(&proposed);
            if taken.insert(entry(subject, &name)) {
                subject.name = Some(name);
                break;
            }
            proposed = word(subject, cell, clashes);
            if clashes > MOST_CLASHES {
                proposed = format!("{proposed} {}", clashes - MOST_CLASHES + 1);
            }
        }
    }
}

/// Returns what the user should hear of it. `typed` is the old name as they gave it.
pub fn rename(subjects: &mut [Subject], renaming: &Renaming, typed: &str) -> Option<String> {
    let to = &renaming.to;
    let may_be_rustic = renaming.kind.as_ref().is_some_and(|kind| RUSTIC.contains(&&**kind));
    match subjects.iter_mut().map(|subject| usize::from(renaming.apply(subject))).sum() {
        0 if !may_be_rustic => Some(format!(
            "nothing on the hexes is called `{typed}`; if the one to become `{to}` is a village, hamlet, hill or stream, give its `kind`"
        )),
        0 | 1 => None,
        count => Some(format!(
            "{count} things were called `{typed}`, and are now `{to}`; `kind` chooses among them"
        )),
    }
}
