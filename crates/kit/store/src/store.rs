//! Reading and writing blobs, entries and notes.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Hash, Partial, codec};

/// A new layout gets a new folder, so that two versions never misread each other.
const FOLDER: &str = "hexterra-v1";

/// From this size, a hash is worth sharing among threads.
const PARALLEL_BYTES: usize = 1 << 19;

/// The folders within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Blobs,
    Entries,
    Notes,
}

/// Names some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    /// Of the bytes.
    pub hash: Hash,
    /// How many there are.
    pub size: u64,
}

impl Blob {
    /// The name of `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new();
        update(&mut hasher, bytes);
        Self { hash: hasher.finalize(), size: bytes.len() as u64 }
    }

    /// The name of a file's whole contents.
    pub fn of_file(mut file: &File) -> io::Result<Self> {
        file.rewind()?;
        let mut hasher = blake3::Hasher::new();
        let mut reader = BufReader::with_capacity(2 * PARALLEL_BYTES, file);
        while let part @ [_, ..] = reader.fill_buf()? {
            let length = part.len();
            update(&mut hasher, part);
            reader.consume(length);
        }
        Ok(Self { hash: hasher.finalize(), size: hasher.count() })
    }
}

fn update(hasher: &mut blake3::Hasher, bytes: &[u8]) {
    if bytes.len() >= PARALLEL_BYTES {
        hasher.update_rayon(bytes)
    } else {
        hasher.update(bytes)
    };
}

/// Why the store could not give what was asked for.
#[derive(Debug, thiserror::Error)]
pub enum Miss {
    /// It was never written, or has been pruned.
    #[error("it is not in the cache")]
    Missing,
    /// It failed its check, and has been deleted if that was possible.
    #[error("{} is damaged", .0.display())]
    Damaged(PathBuf),
    /// The system refused to read it.
    #[error("{} cannot be read: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
}

/// A cache folder. Several processes may use it at once.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

impl Store {
    /// The store within `folder`. Nothing is created until something is written.
    pub fn new(folder: &Path) -> Self {
        Self { root: folder.join(FOLDER) }
    }

    /// The folder that holds everything that the store wrote.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Stores `bytes`, whose name is `blob`.
    pub fn put(&self, blob: &Blob, mut bytes: impl Read) -> io::Result<()> {
        self.write(Shelf::Blobs, &blob.hash, |mut file| io::copy(&mut bytes, &mut file).map(drop))
    }

    /// Whether a file of the blob's size is there. It is not read.
    pub fn holds(&self, blob: &Blob) -> bool {
        fs::metadata(self.path(Shelf::Blobs, &blob.hash))
            .is_ok_and(|facts| facts.len() == blob.size)
    }

    /// Fills `buffer`, which has the blob's size, and checks it.
    pub fn read(&self, blob: &Blob, buffer: &mut [u8]) -> Result<(), Miss> {
        let path = self.path(Shelf::Blobs, &blob.hash);
        let read = File::open(&path).and_then(|mut file| file.read_exact(buffer));
        read.map_err(|error| miss(&path, error))?;
        if Blob::of(buffer) == *blob { Ok(()) } else { Err(discard(&path)) }
    }

    /// Checks a blob that may be too large to hold, and opens it at its start.
    pub fn open(&self, blob: &Blob) -> Result<File, Miss> {
        let path = self.path(Shelf::Blobs, &blob.hash);
        let check = |mut file: File| Ok((Blob::of_file(&file)?, file.rewind().map(|()| file)?));
        match File::open(&path).and_then(check) {
            Ok((found, file)) if found == *blob => Ok(file),
            Ok(_) => Err(discard(&path)),
            Err(error) => Err(miss(&path, error)),
        }
    }

    /// Lists `blobs` under `key`. Store them first: this is what makes them count.
    pub fn put_entry(&self, key: &Hash, blobs: &[Blob]) -> io::Result<()> {
        self.put_sealed(Shelf::Entries, key, &blobs)
    }

    /// The blobs under `key`, if all of them are there at their full size. It reads none of them.
    pub fn entry(&self, key: &Hash) -> Result<Vec<Blob>, Miss> {
        let blobs: Vec<Blob> = self.sealed(Shelf::Entries, key)?;
        for blob in &blobs {
            let path = self.path(Shelf::Blobs, &blob.hash);
            if fs::metadata(&path).map_err(|error| miss(&path, error))?.len() != blob.size {
                return Err(discard(&path));
            }
        }
        Ok(blobs)
    }

    /// Whether there is an entry under `key`. It is not checked.
    pub fn has_entry(&self, key: &Hash) -> bool {
        self.path(Shelf::Entries, key).exists()
    }

    /// Marks an entry and its blobs as just used, so that they are pruned last.
    pub fn touch(&self, key: &Hash, blobs: &[Blob]) {
        let now = SystemTime::now();
        let blobs = blobs.iter().map(|blob| self.path(Shelf::Blobs, &blob.hash));
        for path in blobs.chain([self.path(Shelf::Entries, key)]) {
            // A read-only cache still serves.
            File::options().write(true).open(path).and_then(|file| file.set_modified(now)).ok();
        }
    }

    /// Replaces the note under `key`.
    pub fn put_note(&self, key: &Hash, note: &impl Serialize) -> io::Result<()> {
        self.put_sealed(Shelf::Notes, key, note)
    }

    /// The note under `key`.
    pub fn note<T: DeserializeOwned>(&self, key: &Hash) -> Result<T, Miss> {
        // An intact note in another version's shape is no damage.
        codec::decode(&self.unseal(Shelf::Notes, key)?).ok_or(Miss::Missing)
    }

    pub(crate) fn folder(&self, shelf: Shelf) -> PathBuf {
        self.root.join(match shelf {
            Shelf::Blobs => "blobs",
            Shelf::Entries => "entries",
            Shelf::Notes => "notes",
        })
    }

    pub(crate) fn path(&self, shelf: Shelf, name: &Hash) -> PathBuf {
        self.folder(shelf).join(name.to_hex().as_str())
    }

    /// There is no `fsync`: what a power cut damages fails its check, and is made again.
    fn write(
        &self,
        shelf: Shelf,
        name: &Hash,
        fill: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        fs::create_dir_all(self.folder(shelf))?;
        let partial = Partial::new(&self.root)?;
        fill(partial.file())?;
        partial.commit(&self.path(shelf, name))
    }

    /// Writes `value` behind a hash keyed by its name, which also catches a file under a wrong name.
    fn put_sealed(&self, shelf: Shelf, key: &Hash, value: &impl Serialize) -> io::Result<()> {
        let body = codec::encode(value);
        let seal = blake3::keyed_hash(key.as_bytes(), &body);
        self.write(shelf, key, |mut file| file.write_all(&[seal.as_bytes(), &body[..]].concat()))
    }

    pub(crate) fn unseal(&self, shelf: Shelf, key: &Hash) -> Result<Vec<u8>, Miss> {
        let path = self.path(shelf, key);
        let bytes = fs::read(&path).map_err(|error| miss(&path, error))?;
        match bytes.split_first_chunk() {
            Some((seal, body)) if blake3::keyed_hash(key.as_bytes(), body) == *seal => {
                Ok(body.into())
            }
            _ => Err(discard(&path)),
        }
    }

    fn sealed<T: DeserializeOwned>(&self, shelf: Shelf, key: &Hash) -> Result<T, Miss> {
        codec::decode(&self.unseal(shelf, key)?).ok_or_else(|| discard(&self.path(shelf, key)))
    }
}

fn miss(path: &Path, error: io::Error) -> Miss {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Miss::Missing,
        ErrorKind::UnexpectedEof => discard(path),
        _ => Miss::Unreadable(path.into(), error),
    }
}

pub(crate) fn discard(path: &Path) -> Miss {
    fs::remove_file(path).ok();
    Miss::Damaged(path.into())
}
