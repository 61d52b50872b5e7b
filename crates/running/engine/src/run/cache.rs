//! The store, as a run uses it: whatever goes wrong there is a warning and a miss, never a failure.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::Pod;
use hexterra_stage::{Form, Value};
use hexterra_store::{Blob, Fault, Hash, KeyBuilder, Store, codec};

use rayon::prelude::*;

use super::Observer;
use super::recipe::Recipe;
use crate::{Pipeline, Step};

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

pub enum Lookup {
    Hit(Vec<Blob>),
    Missing,
    Damaged,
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

pub struct Cache {
    store: Option<Store>,
    max_bytes: u64,
    /// Until a write fails.
    writable: bool,
    /// Whether this run has used the cache, and so must leave it within its cap.
    used: bool,
    /// The layers that this run has stored, and so can trust.
    written: HashSet<Hash>,
    observer: Arc<dyn Observer>,
}

impl Cache {
    pub fn new(settings: Option<CacheSettings>, observer: Arc<dyn Observer>) -> Self {
        let max_bytes = settings.as_ref().map_or(0, |settings| settings.max_bytes);
        let store = settings.map(|settings| Store::new(&settings.folder));
        Self { store, max_bytes, writable: true, used: false, written: HashSet::new(), observer }
    }

    pub fn lookup(&self, key: &Hash) -> Lookup {
        self.read(|store| store.entry(key)).map_or_else(|miss| miss, Lookup::Hit)
    }

    pub fn touch(&mut self, key: &Hash, blobs: &[Blob]) {
        self.used = true;
        self.store.iter().for_each(|store| store.touch(key, blobs));
    }

    pub fn load(&self, blob: &Blob, form: Form) -> Result<Value, Lookup> {
        fn array<T: Pod>(store: &Store, blob: &Blob) -> Result<Vec<T>, Fault> {
            let mut values = bytemuck::zeroed_vec(blob.size as usize / size_of::<T>());
            store.read(blob, bytemuck::cast_slice_mut(&mut values)).map(|()| values)
        }
        let _span = tracing::info_span!("load", bytes = blob.size).entered();
        self.read(|store| match form {
            Form::Reals => Ok(Value::Reals(array(store, blob)?.into())),
            Form::Labels => Ok(Value::Labels(array(store, blob)?.into())),
            Form::Record => {
                codec::decode(&array(store, blob)?).map(Value::Record).ok_or(Fault::Missing)
            }
        })
    }

    pub fn open(&self, blob: &Blob) -> Result<File, Lookup> {
        self.read(|store| store.open(blob))
    }

    /// Stores a step's outputs, and returns the names of their contents.
    pub fn keep_values(&mut self, key: &Hash, values: &[Value]) -> Vec<Blob> {
        let _span = tracing::info_span!("store").entered();
        fn bytes_of(value: &Value) -> Cow<'_, [u8]> {
            match value {
                Value::Reals(reals) => bytemuck::cast_slice(reals).into(),
                Value::Labels(labels) => bytemuck::cast_slice(labels).into(),
                Value::Record(record) => codec::encode(record).into(),
            }
        }
        let store = self.store.as_ref().filter(|_| self.writable);
        let keep = |value| {
            let bytes = bytes_of(value);
            let blob = Blob::of(&bytes);
            // Steps often hand on a layer as they got it, or make the same one.
            let is_there = |store: &&Store| self.written.contains(&blob.hash) && store.holds(&blob);
            (
                blob,
                store
                    .filter(|store| !is_there(store))
                    .map_or(Ok(()), |store| store.put(&blob, &*bytes)),
            )
        };
        let (blobs, results): (Vec<Blob>, Vec<_>) = values.par_iter().map(keep).unzip();
        self.write(|_| results.into_iter().collect::<io::Result<()>>());
        self.written.extend(blobs.iter().map(|blob| blob.hash));
        self.keep_entry(key, &blobs);
        blobs
    }

    /// Stores a copy of a file, and returns its name if that worked.
    pub fn keep_file(&mut self, mut file: &File) -> Option<Blob> {
        self.write(|store| {
            let blob = Blob::of_file(file)?;
            file.rewind()?;
            store.put(&blob, file).map(|()| blob)
        })
    }

    pub fn keep_entry(&mut self, key: &Hash, blobs: &[Blob]) {
        self.write(|store| store.put_entry(key, blobs));
    }

    /// Why `step` is not cached: how it differs from the last time that this pipeline ran.
    pub fn explain(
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
    pub fn own_change(&self, pipeline: &Pipeline, step: &Step) -> Option<String> {
        Recipe::new(step, pipeline.seed, &[]).own_change_from(&self.last_recipe(pipeline, step)?)
    }

    /// Keeps `recipe` for the next [`Self::explain`].
    pub fn remember(&mut self, pipeline: &Pipeline, step: &Step, recipe: &Recipe) {
        if self.last_recipe(pipeline, step).as_ref() != Some(recipe) {
            self.write(|store| store.put_note(&note_key(pipeline, step), recipe));
        }
    }

    fn last_recipe(&self, pipeline: &Pipeline, step: &Step) -> Option<Recipe> {
        self.read(|store| store.note(&note_key(pipeline, step))).ok()
    }

    fn read<T>(&self, read: impl FnOnce(&Store) -> Result<T, Fault>) -> Result<T, Lookup> {
        read(self.store.as_ref().ok_or(Lookup::Off)?).map_err(|fault| match fault {
            Fault::Missing => Lookup::Missing,
            fault => {
                self.observer.warning(&format!("cache file {fault}; it will be made again"));
                Lookup::Damaged
            }
        })
    }

    fn write<T>(&mut self, write: impl FnOnce(&Store) -> io::Result<T>) -> Option<T> {
        let store = self.store.as_ref().filter(|_| self.writable)?;
        self.used = true;
        let result = write(store).inspect_err(|error| {
            let place = store.root().display();
            self.observer.warning(&format!(
                "cannot write to the cache in {place}: {error}; going on without"
            ));
        });
        self.writable = result.is_ok();
        result.ok()
    }
}

/// However the run ends, the cache is left within its cap.
impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(store) = self.store.as_ref().filter(|_| self.used)
            && let Err(error) = store.prune(self.max_bytes)
            && self.writable
        {
            self.observer
                .warning(&format!("cannot prune the cache in {}: {error}", store.root().display()));
        }
    }
}

fn note_key(pipeline: &Pipeline, step: &Step) -> Hash {
    KeyBuilder::new("last recipe").part(&pipeline.name).part(&step.name).finish()
}
