//! A file that is hashed at once, and read again only if a step must run.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexterra_stage::{Deferred, Mistake};
use hexterra_store::Blob;

/// The most bytes that a file may have.
const MAX_BYTES: u64 = 8 << 30;

pub trait Reader: BufRead + Seek {}
impl<T: BufRead + Seek> Reader for T {}

/// The bytes of one file.
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) path: PathBuf,
    pub(super) blob: Blob,
    /// Unless they are on the disk.
    pub(super) held: Option<Arc<[u8]>>,
}

impl Source {
    /// A file that is on no disk.
    pub fn holding(name: &str, bytes: &[u8]) -> Self {
        Self { path: name.into(), blob: Blob::of(bytes), held: Some(bytes.into()) }
    }

    pub(super) fn at(path: &Path) -> Result<Self, Mistake> {
        let hashed = || match fs::metadata(path)? {
            facts if !facts.is_file() => Err(io::Error::other("it is not a file")),
            facts if facts.len() > MAX_BYTES => {
                Err(io::Error::other(format!("it is larger than {} GiB", MAX_BYTES >> 30)))
            }
            _ => Blob::of_file(&File::open(path)?),
        };
        let remedy =
            "a path is relative to the pipeline's file, or with --set to the current folder";
        let refuse =
            |error| Mistake::new(format!("cannot read {}: {error}", path.display()), remedy);
        Ok(Self { path: path.into(), blob: hashed().map_err(refuse)?, held: None })
    }

    /// Without its folder, and in lower case.
    pub(super) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// In lower case.
    pub(super) fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub(super) fn reader(&self) -> Result<Box<dyn Reader + '_>, Mistake> {
        Ok(match &self.held {
            Some(bytes) => Box::new(Cursor::new(&bytes[..])),
            None => Box::new(BufReader::new(File::open(&self.path).map_err(unreadable)?)),
        })
    }

    /// At most `length` bytes.
    pub(super) fn part(&self, start: u64, length: u64) -> Result<Vec<u8>, Mistake> {
        let mut reader = self.reader()?;
        let mut bytes = Vec::with_capacity(length.min(self.blob.size) as usize);
        reader.seek(io::SeekFrom::Start(start)).map_err(unreadable)?;
        reader.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>, Mistake> {
        self.part(0, self.blob.size)
    }

    /// What `decode` gives is kept under the hash, so the file must still have that afterwards.
    pub(super) fn defer<T>(
        &self,
        decode: impl Fn(&Self) -> Result<T, Mistake> + Send + Sync + 'static,
    ) -> Deferred<T> {
        let source = self.clone();
        Deferred::new(move || {
            let decoded = decode(&source);
            let checked = match source.held.is_none() && Self::at(&source.path)?.blob != source.blob
            {
                true => Err(Mistake::new("it changed while it was being read", "run again")),
                false => decoded,
            };
            checked.map_err(|mistake| mistake.about(&source.path.display().to_string()))
        })
    }
}

fn unreadable(error: io::Error) -> Mistake {
    Mistake::new(format!("it cannot be read: {error}"), "check the disk, and run again")
}
