//! Tells without reading a large export that it is still as a run left it.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::SystemTime;

use hexterra_engine::Cache;
use hexterra_store::{Blob, Hash, KeyBuilder};

use crate::place;

/// A smaller file is as quick to read.
const LEAST_BYTES: u64 = 1 << 20;

/// For a file that is written, and about to be put in its place.
pub struct Receipt {
    file: File,
    contents: Blob,
    written: SystemTime,
}

impl Receipt {
    /// Dates `file` to the nanosecond. The system's own clock is coarser, and might give the next change the same time.
    pub fn begin(file: &File, contents: Blob) -> Option<Self> {
        let written = SystemTime::now();
        let is_dated = contents.size >= LEAST_BYTES && file.set_modified(written).is_ok();
        Some(Self { file: is_dated.then(|| file.try_clone())?.ok()?, contents, written })
    }

    /// The file is now at `path`. A disk that has rounded its time gets no receipt.
    pub fn keep(self, path: &Path, cache: &Cache) {
        if let Ok(facts) = self.file.metadata()
            && facts.modified().is_ok_and(|modified| modified == self.written)
            && let Some(state) = state(&facts, &self.contents)
        {
            cache.keep_note(&key(path), &state);
        }
    }
}

/// Whether the file at `path` has these `contents`. It is read only if something has touched it since that was last known.
pub fn holds(path: &Path, contents: &Blob, cache: &Cache) -> bool {
    if contents.size < LEAST_BYTES {
        return place::holds(path, contents);
    }
    let Ok(facts) = fs::metadata(path) else { return false };
    let now = state(&facts, contents);
    if now.is_some() && now == cache.note(&key(path)) {
        tracing::info!(?path, "untouched, and so not read");
        return true;
    }
    let renewal = now.filter(|_| would_show_a_change(&facts));
    let holds = place::holds(path, contents);
    if let Some(state) = renewal.filter(|_| holds) {
        cache.keep_note(&key(path), &state);
    }
    holds
}

/// Whether its disk keeps fine times, and the system's clock has ticked since its last change.
#[cfg(unix)]
fn would_show_a_change(facts: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;
    const TICKS: Duration = Duration::from_millis(50);
    let since_1970 = Duration::new(facts.ctime().max(0) as u64, facts.ctime_nsec() as u32);
    let age = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(since_1970);
    facts.ctime_nsec() % 1_000_000 != 0 && age > TICKS
}

#[cfg(not(unix))]
fn would_show_a_change(_: &Metadata) -> bool {
    false
}

fn key(path: &Path) -> Hash {
    let path = std::path::absolute(path).unwrap_or_default();
    KeyBuilder::new("receipt").part(&path.as_os_str().as_encoded_bytes()).finish()
}

/// No program can set the time of a file's last change of status. That of booting is here since a
/// power cut may lose the contents and keep the rest.
#[cfg(unix)]
fn state(facts: &Metadata, contents: &Blob) -> Option<Hash> {
    use std::os::unix::fs::MetadataExt;
    let times = [facts.mtime(), facts.mtime_nsec(), facts.ctime(), facts.ctime_nsec()];
    let place = [facts.dev(), facts.ino(), facts.len(), sysinfo::System::boot_time()];
    Some(KeyBuilder::new("state of a file").part(&(times, place, contents)).finish())
}

/// Elsewhere a program can put back all that shows of a change.
#[cfg(not(unix))]
fn state(_: &Metadata, _: &Blob) -> Option<Hash> {
    None
}
