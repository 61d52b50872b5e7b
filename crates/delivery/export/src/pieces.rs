//! Takes the pieces of a file that have not changed from the last one of its name, which is in the cache.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use hexterra_engine::{Cache, Run, lock};
use hexterra_formats::geotiff::{Earlier, Index};
use hexterra_grid::parallel;
use hexterra_store::{Blob, Hash, KeyBuilder};

pub struct LastFile<'a> {
    cache: &'a Cache,
    key: Hash,
    /// All that decides the new file's pieces, beside its name, which tells the files of one export apart.
    makings: Hash,
    contents: Option<Blob>,
    /// The hashes of its pieces, if it had the same makings.
    unchanged: Option<Vec<Hash>>,
    places: HashMap<Hash, Range<u64>>,
    /// Opening checks all of it, so that waits until a piece is wanted.
    file: OnceLock<Option<Mutex<File>>>,
    reused: AtomicUsize,
}

impl<'a> LastFile<'a> {
    /// That which these writers last made under this `name`, if any.
    pub fn named(name: Option<&OsStr>, makings: Hash, run: &'a Run) -> Self {
        let key = KeyBuilder::new("last file")
            .part(&run.pipeline().catalogue.writer_fingerprint)
            .part(&name.map(OsStr::as_encoded_bytes))
            .finish();
        let cache = run.cache();
        let last: Option<(Blob, Hash, Index)> = cache.note(&key);
        let same = last.as_ref().filter(|last| last.1 == makings);
        Self {
            cache,
            key,
            makings,
            contents: last.as_ref().map(|last| last.0),
            unchanged: same.map(|last| last.2.iter().map(|piece| piece.0).collect()),
            places: last.into_iter().flat_map(|last| last.2).collect(),
            file: OnceLock::new(),
            reused: 0.into(),
        }
    }

    /// Lets a writer take what it can.
    pub fn lend<T>(&self, write: impl FnOnce(Earlier<'_>) -> T) -> T {
        write(Earlier { tile: &|hash| self.piece(hash), unchanged: self.unchanged.as_deref() })
    }

    /// The one that was made from what has this `hash`.
    fn piece(&self, hash: &Hash) -> Option<Vec<u8>> {
        let place = self.places.get(hash)?;
        let open = || Some(self.cache.open(&self.contents?).ok()?.into());
        let mut file = lock(parallel::once(&self.file, open).as_ref()?);
        let mut piece = vec![0; (place.end - place.start) as usize];
        file.seek(SeekFrom::Start(place.start)).and_then(|_| file.read_exact(&mut piece)).ok()?;
        self.reused.fetch_add(1, Relaxed);
        Some(piece)
    }

    /// From now on it is the file with these `contents`, which are in the cache.
    pub fn replace(self, contents: Blob, index: Index) {
        let unchanged = self.unchanged.is_some();
        tracing::info!(unchanged, reused = self.reused.into_inner(), of = index.len(), "pieces");
        self.cache.keep_note(&self.key, &(contents, self.makings, index));
    }
}
