//! The store, as a run uses it: whatever goes wrong there is a warning and a miss, never a failure.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use bytemuck::Pod;
use hexterra_grid::parallel;
use hexterra_pipeline::{Pipeline, Step};
use hexterra_stage::{Form, Value};
use hexterra_store::{Blob, Hash, KeyBuilder, Miss, Store, codec, repeats};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::recipe::Recipe;
use crate::{Observer, lock};

const _: () = assert!(cfg!(target_endian = "little"), "layers are stored as they lie in memory");

/// Where the cache is, and how large it may grow.
#[derive(Clone, Debug)]
pub struct CacheSettings {
    /// It need not exist yet.
    pub folder: PathBuf,
    /// The least recently used results are dropped to keep within this.
    pub max_bytes: u64,
}

impl CacheSettings {
    /// The cap, unless the user sets another.
    pub const DEFAULT_MAX_BYTES: u64 = 10_000_000_000;
}

/// What the cache has under a key.
pub enum Lookup {
    /// These contents.
    Hit(Vec<Blob>),
    /// Nothing.
    Missing,
    /// Something that failed its check.
    Damaged,
    /// There is no cache.
    Off,
}

impl Lookup {
    /// Why a miss is one.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Damaged => "its cache entry was damaged",
            Self::Off => "the cache is off",
            _ => "not in the cache",
        }
    }
}

/// One run's use of the store.
pub struct Cache {
    writer: Arc<Writer>,
    max_bytes: u64,
    /// The layers that this run has stored, and so can trust.
    written: Mutex<HashSet<Hash>>,
    /// Stores the last step's outputs while the next step runs.
    behind: Mutex<Option<JoinHandle<()>>>,
}

/// Writes to the store until that fails.
struct Writer {
    store: Option<Store>,
    has_failed: AtomicBool,
    /// Whether this run has used the cache, and so must leave it within its cap.
    used: AtomicBool,
    has_written: AtomicBool,
    observer: Arc<dyn Observer>,
}

impl Writer {
    fn write<T>(&self, write: impl FnOnce(&Store) -> io::Result<T>) -> Option<T> {
        let store = self.store.as_ref().filter(|_| !self.has_failed.load(Relaxed))?;
        self.used.store(true, Relaxed);
        if !self.has_written.swap(true, Relaxed) {
            store.may_grow();
        }
        let warn_once = |error: &io::Error| {
            if !self.has_failed.swap(true, Relaxed) {
                let place = store.root().display();
                self.observer.warning(&format!(
                    "cannot write to the cache in {place}: {error}; going on without"
                ));
            }
        };
        write(store).inspect_err(warn_once).ok()
    }
}

impl Cache {
    pub(crate) fn new(settings: Option<CacheSettings>, observer: Arc<dyn Observer>) -> Self {
        let max_bytes = settings.as_ref().map_or(0, |settings| settings.max_bytes);
        let store = settings.map(|settings| Store::new(&settings.folder));
        let writer = Writer {
            store,
            has_failed: false.into(),
            used: false.into(),
            has_written: false.into(),
            observer,
        };
        Self {
            writer: writer.into(),
            max_bytes,
            written: Mutex::default(),
            behind: Mutex::default(),
        }
    }

    /// It reads none of the contents.
    pub fn lookup(&self, key: &Hash) -> Lookup {
        self.read(|store| store.entry(key)).map_or_else(|miss| miss, Lookup::Hit)
    }

    pub(crate) fn is_on(&self) -> bool {
        self.writer.store.is_some()
    }

    /// Whether anything is filed under `key`, sound or not.
    pub(crate) fn has(&self, key: &Hash) -> bool {
        self.writer.store.as_ref().is_some_and(|store| store.has_entry(key))
    }

    /// Marks a hit as used, so that it is pruned last.
    pub fn touch(&self, key: &Hash, blobs: &[Blob]) {
        self.writer.used.store(true, Relaxed);
        self.writer.store.iter().for_each(|store| store.touch(key, blobs));
    }

    pub(crate) fn load(&self, blob: &Blob, form: Form, cells: usize) -> Result<Value, Lookup> {
        let _span = tracing::info_span!("load", bytes = blob.size).entered();
        finish(&mut lock(&self.behind));
        self.read(|store| {
            Ok(match form {
                Form::Reals => Value::Reals(bytemuck::cast_vec(layer(store, blob, cells)?).into()),
                Form::Labels => Value::Labels(layer(store, blob, cells)?.into()),
                Form::Table => Value::Table(decoded(store, blob)?),
                Form::Record => Value::Record(decoded(store, blob)?),
            })
        })
    }

    /// A step's notes, from the blobs that follow its outputs. `None` if they are lost.
    pub(crate) fn notes(&self, blobs: &[Blob]) -> Option<Vec<String>> {
        let [blob, ..] = blobs else { return Some(Vec::new()) };
        self.read(|store| decoded(store, blob)).ok()
    }

    /// Checks a stored file, and opens it.
    pub fn open(&self, blob: &Blob) -> Result<File, Lookup> {
        self.read(|store| store.open(blob))
    }

    /// Starts to store a step's outputs and then any notes, and returns the names of their contents.
    pub(crate) fn keep_outputs(&self, key: &Hash, values: &[Value], notes: &[String]) -> Vec<Blob> {
        let _span = tracing::info_span!("hash").entered();
        let notes = (!notes.is_empty()).then(|| Contents::Encoded(codec::encode(&notes)));
        let mut contents = parallel::map(values, Contents::of);
        contents.extend(notes);
        let blobs = parallel::map(&contents, |contents| Blob::of(contents.bytes()));
        // Steps often hand on a layer as they got it, or make the same one.
        let is_new = Vec::from_iter(blobs.iter().map(|blob| lock(&self.written).insert(blob.hash)));
        let writer = self.writer.clone();
        let entry = (*key, blobs.clone());
        let store_all = move |store: &Store| {
            let _span = tracing::info_span!("write").entered();
            for ((blob, contents), is_new) in entry.1.iter().zip(contents).zip(is_new) {
                if is_new || !store.holds(blob) {
                    store.put(blob, contents.bytes())?;
                }
            }
            store.put_entry(&entry.0, &entry.1)
        };
        let mut behind = lock(&self.behind);
        finish(&mut behind);
        *behind = Some(thread::spawn(move || writer.write(store_all).unwrap_or_default()));
        blobs
    }

    /// Stores a copy of a file, and returns its name if that worked.
    pub fn keep_file(&self, mut file: &File) -> Option<Blob> {
        self.writer.write(|store| {
            let blob = Blob::of_file(file)?;
            file.rewind()?;
            store.put(&blob, file).map(|()| blob)
        })
    }

    /// Lists `blobs`, which are stored, under `key`.
    pub fn keep_entry(&self, key: &Hash, blobs: &[Blob]) {
        self.writer.write(|store| store.put_entry(key, blobs));
    }

    /// Replaces the note under `key`.
    pub fn keep_note(&self, key: &Hash, note: &impl Serialize) {
        self.writer.write(|store| store.put_note(key, note));
    }

    /// What [`Self::keep_note`] last kept under `key`.
    pub fn note<T: DeserializeOwned>(&self, key: &Hash) -> Option<T> {
        self.read(|store| store.note(key)).ok()
    }

    /// Why `step` is not cached: how it differs from the last time that this pipeline ran.
    pub(crate) fn explain(
        &self,
        miss: &Lookup,
        pipeline: &Pipeline,
        step: &Step,
        recipe: &Recipe,
    ) -> String {
        let change = || recipe.change_from(&self.last_recipe(pipeline, step)?);
        matches!(miss, Lookup::Missing)
            .then(change)
            .flatten()
            .unwrap_or_else(|| miss.reason().into())
    }

    /// As [`Self::explain`], for a step whose inputs are not known yet.
    pub(crate) fn own_change(&self, pipeline: &Pipeline, step: &Step) -> Option<String> {
        Recipe::new(step, pipeline.seed, &[]).own_change_from(&self.last_recipe(pipeline, step)?)
    }

    /// Keeps `recipe` for the next [`Self::explain`].
    pub(crate) fn remember(&self, pipeline: &Pipeline, step: &Step, recipe: &Recipe) {
        if self.last_recipe(pipeline, step).as_ref() != Some(recipe) {
            self.keep_note(&note_key(pipeline, step), recipe);
        }
    }

    fn last_recipe(&self, pipeline: &Pipeline, step: &Step) -> Option<Recipe> {
        self.note(&note_key(pipeline, step))
    }

    fn read<T>(&self, read: impl FnOnce(&Store) -> Result<T, Miss>) -> Result<T, Lookup> {
        read(self.writer.store.as_ref().ok_or(Lookup::Off)?).map_err(|miss| match miss {
            Miss::Missing => Lookup::Missing,
            miss => {
                self.writer.observer.warning(&format!("cache file {miss}; it will be made again"));
                Lookup::Damaged
            }
        })
    }
}

/// However the run ends, all that it made is stored, and the cache is left within its cap.
impl Drop for Cache {
    fn drop(&mut self) {
        finish(&mut lock(&self.behind));
        let Writer { store, has_failed, used, has_written, observer } = &*self.writer;
        if let Some(store) = store.as_ref().filter(|_| used.load(Relaxed))
            && (has_written.load(Relaxed) || !store.is_known_within(self.max_bytes))
            && let Err(error) = store.prune(self.max_bytes)
            && !has_failed.load(Relaxed)
        {
            let place = store.root().display();
            observer.warning(&format!("cannot prune the cache in {place}: {error}"));
        }
    }
}

fn finish(writing: &mut Option<JoinHandle<()>>) {
    writing.take().map(JoinHandle::join);
}

/// An output as it is stored.
enum Contents {
    Reals(Arc<Vec<f32>>),
    Words(Arc<Vec<u32>>),
    Encoded(Vec<u8>),
}

impl Contents {
    fn of(value: &Value) -> Self {
        let squeezed = |words: &[u32]| Some(Self::Words(repeats::squeeze(words)?.into()));
        match value {
            Value::Reals(reals) => {
                squeezed(bytemuck::cast_slice(reals)).unwrap_or_else(|| Self::Reals(reals.clone()))
            }
            Value::Labels(labels) => {
                squeezed(labels).unwrap_or_else(|| Self::Words(labels.clone()))
            }
            Value::Table(table) => Self::Encoded(codec::encode(table)),
            Value::Record(record) => Self::Encoded(codec::encode(record)),
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Reals(reals) => bytemuck::cast_slice(reals),
            Self::Words(words) => bytemuck::cast_slice(words),
            Self::Encoded(bytes) => bytes,
        }
    }
}

/// One that is shorter than its `cells` was squeezed.
fn layer(store: &Store, blob: &Blob, cells: usize) -> Result<Vec<u32>, Miss> {
    let words = array(store, blob)?;
    if words.len() == cells {
        Ok(words)
    } else {
        repeats::restore(&words, cells).ok_or(Miss::Missing)
    }
}

fn array<T: Pod>(store: &Store, blob: &Blob) -> Result<Vec<T>, Miss> {
    let mut values = bytemuck::zeroed_vec(blob.size as usize / size_of::<T>());
    store.read(blob, bytemuck::cast_slice_mut(&mut values)).map(|()| values)
}

fn decoded<T: DeserializeOwned>(store: &Store, blob: &Blob) -> Result<T, Miss> {
    codec::decode(&array(store, blob)?).ok_or(Miss::Missing)
}

fn note_key(pipeline: &Pipeline, step: &Step) -> Hash {
    KeyBuilder::new("last recipe").part(&pipeline.name).part(&step.name).finish()
}
