//! Gives each subject a name that no other of its kind has.

use std::collections::BTreeSet;

use hexterra_grid::parallel;
use hexterra_kernels::hash;

use crate::cultures::Cultures;
use crate::language::fingerprint;
use crate::subjects::Subject;

/// A short word list may run out of names. After this many clashes they are numbered.
const MOST_CLASHES: u64 = 40;

/// Those that have a name keep it.
pub fn name(subjects: &mut [Subject], cultures: &Cultures<'_>, key: u64) {
    let luck =
        |subject: &Subject, cell: usize| hash::mix(key ^ fingerprint(subject.group()), cell as u64);
    let word = |subject: &Subject, cell: usize, clashes: u64| {
        cultures.word(cell, subject.theme(), hash::mix(luck(subject, cell), clashes))
    };
    let first_words = parallel::tabulate(subjects.len(), |index| {
        let subject = &subjects[index];
        subject.cell.map(|cell| word(subject, cell, 0)).unwrap_or_default()
    });
    let entry = |subject: &Subject, name: &str| (subject.group().to_owned(), name.to_lowercase());
    let mut taken = BTreeSet::from_iter(
        subjects.iter().filter_map(|subject| Some(entry(subject, subject.name.as_ref()?))),
    );
    // By hex, since ids go by size, which the weather changes.
    let mut unnamed =
        Vec::from_iter(subjects.iter_mut().zip(first_words).filter(|one| one.0.name.is_none()));
    unnamed.sort_by_key(|one| one.0.cell);
    for (subject, mut proposed) in unnamed {
        let Some(cell) = subject.cell else { continue };
        for clashes in 1.. {
            let name = subject.title(&proposed, fingerprint(&proposed));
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

/// Returns what the user should hear of it.
pub fn rename(
    subjects: &mut [Subject],
    kind: Option<&str>,
    from: &str,
    to: &str,
) -> Option<String> {
    let kind = kind.map(|kind| Subject { name: None, kind: kind.to_lowercase(), cell: None });
    let lower = from.to_lowercase();
    let is_meant = |subject: &&mut Subject| {
        kind.as_ref().is_none_or(|kind| kind.group() == subject.group())
            && subject.name.as_ref().is_some_and(|name| name.to_lowercase() == lower)
    };
    let renamed =
        subjects.iter_mut().filter(is_meant).map(|subject| subject.name = Some(to.into()));
    match renamed.count() {
        0 => Some(format!("nothing is called `{from}`, so nothing became `{to}`")),
        1 => None,
        count => Some(format!(
            "{count} things were called `{from}`, and are now `{to}`; `kind` chooses among them"
        )),
    }
}
