//! Measuring, checking and shrinking a store. It deletes only files that are named as its own are.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::time::SystemTime;

use crate::store::{Shelf, discard};
use crate::{Blob, Hash, KeyBuilder, Miss, Partial, Store};

const SHELVES: [Shelf; 3] = [Shelf::Entries, Shelf::Blobs, Shelf::Notes];

/// An amount of cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Results of steps and exports.
    pub entries: usize,
    /// Of all files.
    pub bytes: u64,
}

struct Stored {
    shelf: Shelf,
    name: Hash,
    size: u64,
    used: SystemTime,
}

/// Of the note that says what the store was last pruned to.
fn bound_key() -> Hash {
    KeyBuilder::new("bound").finish()
}

impl Store {
    /// What the store holds.
    pub fn usage(&self) -> io::Result<Usage> {
        let files = self.list()?;
        Ok(Usage {
            entries: files.iter().filter(|file| file.shelf == Shelf::Entries).count(),
            bytes: files.iter().map(|file| file.size).sum(),
        })
    }

    /// Reads everything, and returns what failed its check. Damaged files are deleted.
    pub fn verify(&self) -> io::Result<Vec<Miss>> {
        let check = |stored: &Stored| {
            let path = self.path(stored.shelf, &stored.name);
            match stored.shelf {
                Shelf::Blobs => match File::open(&path).and_then(|file| Blob::of_file(&file)) {
                    Ok(blob) => (blob.hash != stored.name).then(|| discard(&path)),
                    Err(error) if error.kind() == ErrorKind::NotFound => None,
                    Err(error) => Some(Miss::Unreadable(path, error)),
                },
                shelf => self.unseal(shelf, &stored.name).err(),
            }
        };
        let misses = self.list()?.iter().filter_map(check).collect::<Vec<_>>();
        Ok(misses.into_iter().filter(|miss| !matches!(miss, Miss::Missing)).collect())
    }

    /// Deletes the least recently used files until at most `max_bytes` are left.
    pub fn prune(&self, max_bytes: u64) -> io::Result<()> {
        Partial::sweep(self.root());
        if max_bytes > 0 && self.root().exists() {
            // First, so that the note is counted too.
            self.put_note(&bound_key(), &max_bytes).ok();
        }
        let mut files = self.list()?;
        let mut bytes: u64 = files.iter().map(|file| file.size).sum();
        if bytes <= max_bytes && max_bytes > 0 {
            return Ok(());
        }
        // Notes are tiny, and are what explains the next rerun: they go last.
        files.sort_by_key(|file| (file.shelf == Shelf::Notes, file.used));
        for file in &files {
            if bytes > max_bytes || file.size == 0 {
                self.remove(file)?;
                bytes -= file.size;
            }
        }
        let useless =
            |file: &&Stored| file.shelf == Shelf::Entries && self.entry(&file.name).is_err();
        files.iter().filter(useless).try_for_each(|file| self.remove(file))
    }

    /// Whether it was pruned to `max_bytes` or less, and has not grown since. A full store is slow to measure.
    pub fn is_known_within(&self, max_bytes: u64) -> bool {
        self.note(&bound_key()).is_ok_and(|bound: u64| bound <= max_bytes)
    }

    /// Call it before the first write, in case the process ends before it can prune.
    pub fn may_grow(&self) {
        fs::remove_file(self.path(Shelf::Notes, &bound_key())).ok();
    }

    /// Deletes all that the store wrote, and those of its folders that this leaves empty.
    pub fn clear(&self) -> io::Result<()> {
        self.prune(0)?;
        for folder in SHELVES.map(|shelf| self.folder(shelf)).iter().chain([&self.root().into()]) {
            fs::remove_dir(folder).ok();
        }
        Ok(())
    }

    fn remove(&self, file: &Stored) -> io::Result<()> {
        match fs::remove_file(self.path(file.shelf, &file.name)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    fn list(&self) -> io::Result<Vec<Stored>> {
        let mut files = Vec::new();
        for shelf in SHELVES {
            let listing = match fs::read_dir(self.folder(shelf)) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
                {
                    continue;
                }
                listing => listing?,
            };
            // Another process may delete a file between the listing and the look at it.
            files.extend(listing.flatten().filter_map(|file| {
                let name = Hash::from_hex(file.file_name().as_encoded_bytes()).ok()?;
                let facts = file.metadata().ok().filter(fs::Metadata::is_file)?;
                Some(Stored { shelf, name, size: facts.len(), used: facts.modified().ok()? })
            }));
        }
        Ok(files)
    }
}
