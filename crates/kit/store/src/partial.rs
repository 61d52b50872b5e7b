//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

const PREFIX: &str = ".hexterra-partial-";

/// Those of this process that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file being written under a temporary name. Dropping it deletes it.
///
/// It stays locked meanwhile, which tells it from one that a killed process left behind.
pub struct Partial(NamedTempFile, #[expect(dead_code, reason = "a guard")] Listing);

/// A place among the [`UNFINISHED`].
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Partial {
    /// Starts a file in `folder`, creating that if need be.
    pub fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        loop {
            // Opened as any other file is, since `tempfile` would hide it from other users.
            let open =
                |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
            let mut list = unfinished();
            let file = tempfile::Builder::new().prefix(PREFIX).make_in(folder, open)?;
            list.push(file.path().into());
            drop(list);
            let listing = Listing(file.path().into());
            // Where there are no locks there is no sweeping either.
            let locked = file.as_file().lock().is_ok();
            if !locked || file.path().exists() {
                return Ok(Self(file, listing));
            }
        }
    }

    /// The file, to write or to read back.
    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    /// Puts the file at `path`, which must be on the same file system, in place of any other.
    pub fn commit(self, path: &Path) -> io::Result<()> {
        self.0.persist(path).map(drop).map_err(|failure| failure.error)
    }

    /// For a process that is about to end without dropping anything: deletes its partial files, and
    /// keeps its other threads from starting more.
    pub fn abandon_all() {
        let list = unfinished();
        for path in list.iter() {
            fs::remove_file(path).ok();
        }
        std::mem::forget(list);
    }

    /// Deletes the partial files in `folder` that no process is writing.
    pub fn sweep(folder: &Path) {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        let is_partial = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
        };
        for path in paths.filter(is_partial) {
            if let Ok(file) = File::open(&path)
                && file.try_lock().is_ok()
            {
                // Another sweep may have been quicker.
                fs::remove_file(&path).ok();
            }
        }
    }
}
