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
use hexterra_formats::geotiff::Index;
use hexterra_grid::parallel;
use hexterra_store::{Blob, Hash, KeyBuilder};

pub struct LastFile<'a> {
    cache: &'a Cache,
    key: Hash,
    contents: Option<Blob>,
    places: HashMap<Hash, Range<u64>>,
    /// Opening checks all of it, so that waits until a piece is wanted.
    file: OnceLock<Option<Mutex<File>>>,
    reused: AtomicUsize,
}

impl<'a> LastFile<'a> {
    /// That which these writers last made under this `name`, if any.
    pub fn named(name: Option<&OsStr>, run: &'a Run) -> Self {
        let key = KeyBuilder::new("last file")
            .part(&run.pipeline().catalogue.writer_fingerprint)
            .part(&name.map(OsStr::as_encoded_bytes))
            .finish();
        let cache = run.cache();
        let (contents, index): (Option<Blob>, Option<Index>) = cache.note(&key).unzip();
        let places = index.into_iter().flatten().collect();
        Self { cache, key, contents, places, file: OnceLock::new(), reused: 0.into() }
    }

    /// The one that was made from what has this `hash`.
    pub fn piece(&self, hash: &Hash) -> Option<Vec<u8>> {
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
        tracing::info!(reused = self.reused.into_inner(), of = index.len(), "pieces");
        self.cache.keep_note(&self.key, &(contents, index));
    }
}
