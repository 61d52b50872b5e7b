//! Puts a file in its place, whole or not at all.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use hexterra_stage::{Error, Mistake, Result};
use hexterra_store::Partial;

/// A path that cannot work is the user's mistake; a full disk is not.
pub fn cannot_write(path: &Path, error: &io::Error) -> Error {
    use io::ErrorKind::*;
    let problem = format!("cannot write {}: {error}", path.display());
    match error.kind() {
        NotFound | NotADirectory | IsADirectory | AlreadyExists | InvalidFilename
        | InvalidInput | PermissionDenied | ReadOnlyFilesystem => {
            Mistake::new(problem, "choose another place").into()
        }
        _ => Error::Failure(problem),
    }
}

/// Finds out before any work whether `path` can be written, and that none of `parts` is among `inputs`.
pub fn prepare(
    path: &Path,
    parts: impl Iterator<Item = PathBuf>,
    inputs: &[PathBuf],
) -> Result<()> {
    let inputs: Vec<PathBuf> = inputs.iter().flat_map(|file| file.canonicalize()).collect();
    if let Some(input) =
        parts.flat_map(|part| part.canonicalize()).find(|part| inputs.contains(part))
    {
        let problem = format!("{} is read by this run, and would be overwritten", input.display());
        return Err(Mistake::new(problem, "export to another name or folder").into());
    }
    let folder = folder_of(path);
    let checked = match path.is_dir() {
        true => Err(io::ErrorKind::IsADirectory.into()),
        false => Partial::new(folder).map(|_| Partial::sweep(folder)),
    };
    checked.map_err(|error| cannot_write(path, &error))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `fill` write a file beside `path`, and then puts that in its place. Not even a power cut
/// leaves half of it.
pub fn replace_file<T>(path: &Path, fill: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
    put_in_place(path, true, fill)
}

/// Waiting for the disk is worth it only for what is `irreplaceable`. A run makes any other export
/// again if it finds that damaged.
pub fn put_in_place<T>(
    path: &Path,
    irreplaceable: bool,
    fill: impl FnOnce(&File) -> io::Result<T>,
) -> Result<T> {
    let attempt = || {
        let partial = Partial::new(folder_of(path))?;
        let filled = fill(partial.file())?;
        if irreplaceable {
            partial.file().sync_data()?;
        }
        partial.commit(path).map(|()| filled)
    };
    attempt().map_err(|error| cannot_write(path, &error))
}
