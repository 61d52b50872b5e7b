//! Tells when files have changed.
//!
//! It looks at them, and asks the system for no events. A pipeline reads only a few files, and
//! looking works alike for editors that save by renaming, on network drives, through links, and
//! for a file or folder that does not exist yet.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The state of some files at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamps(Vec<(PathBuf, Option<Stamp>)>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
    /// This tells a file from one that was renamed over it.
    created: Option<SystemTime>,
}

impl Stamps {
    /// How often to look.
    pub const INTERVAL: Duration = Duration::from_millis(80);

    /// Looks at `paths`.
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamp = |facts: fs::Metadata| Stamp {
            bytes: facts.len(),
            modified: facts.modified().ok(),
            created: facts.created().ok(),
        };
        Self(
            paths
                .into_iter()
                .map(|path| (path.clone(), fs::metadata(path).ok().map(stamp)))
                .collect(),
        )
    }

    /// Looks at one more file.
    pub fn add(&mut self, path: &Path) {
        self.0.extend(Self::of([path.into()]).0);
    }

    /// The files that it has looked at.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().map(|entry| entry.0.clone())
    }

    /// The same files, as they are now.
    pub fn renewed(&self) -> Self {
        Self::of(self.paths())
    }

    /// The first file that has changed since. If there is one, this returns once the files have
    /// been still for a moment, so that a save in several writes counts once.
    pub fn changed(&self) -> Option<PathBuf> {
        let mut now = self.renewed();
        let path = self.0.iter().zip(&now.0).find(|(old, new)| old != new)?.0.0.clone();
        loop {
            std::thread::sleep(Self::INTERVAL);
            let before = std::mem::replace(&mut now, self.renewed());
            if before == now {
                return Some(path);
            }
        }
    }
}
