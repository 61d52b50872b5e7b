//! Puts a file in its place, whole or not at all, and with the links and permissions of the old one.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use hexterra_stage::{Error, Mistake, Result};
use hexterra_store::{Blob, Partial};

/// Windows' codes for a sharing violation, a lock violation, and a file that is mapped. Renaming
/// onto an open file gives none of them, but "access is denied".
const IN_USE: [i32; 3] = [32, 33, 1224];
const ACCESS_DENIED: i32 = 5;
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A path that cannot work is the user's mistake; a full disk is not.
pub fn cannot_write(path: &Path, error: &io::Error) -> Error {
    use io::ErrorKind::*;
    if cfg!(windows) && is_in_use(path, error) {
        let problem = format!("cannot replace {}: another program has it open", path.display());
        return Mistake::new(problem, "close it there, or export to another name").into();
    }
    let problem = format!("cannot write {}: {error}", path.display());
    match error.kind() {
        NotFound | NotADirectory | IsADirectory | AlreadyExists | InvalidFilename
        | InvalidInput | PermissionDenied | ReadOnlyFilesystem => {
            Mistake::new(problem, "choose another place").into()
        }
        _ => Error::Failure(problem),
    }
}

/// Reads `error` as one of Windows'.
fn is_in_use(path: &Path, error: &io::Error) -> bool {
    let is_writable =
        || fs::metadata(path).is_ok_and(|old| old.is_file() && !old.permissions().readonly());
    let means_it = |code| IN_USE.contains(&code) || (code == ACCESS_DENIED && is_writable());
    error.raw_os_error().is_some_and(means_it)
}

/// Refuses to write any of `files` that is among `inputs`, by whatever path or link.
pub fn spare(inputs: &[PathBuf], files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| identity(input)).collect();
    let is_input = |file: &Path| identity(file).is_some_and(|file| inputs.contains(&file));
    let Some(file) = files.into_iter().find(|file| is_input(file.as_ref())) else { return Ok(()) };
    let name = file.as_ref().display();
    let problem = format!("{name} is read by this run, and would be overwritten");
    Err(Mistake::new(problem, "write to another name or folder").into())
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<[u64; 2]> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|facts| [facts.dev(), facts.ino()])
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// Finds out before any work whether `path` can be written.
pub fn prepare(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    let checked = match path.is_dir() {
        true => Err(io::ErrorKind::IsADirectory.into()),
        false => Partial::new(folder).map(|_| Partial::sweep(folder)),
    };
    checked.map_err(|error| cannot_write(path, &error))
}

/// Whether the file at `path` has these contents.
pub fn holds(path: &Path, contents: &Blob) -> bool {
    let found = || File::open(path).and_then(|file| Blob::of_file(&file));
    fs::metadata(path).is_ok_and(|facts| facts.is_file() && facts.len() == contents.size)
        && found().is_ok_and(|found| found == *contents)
}

/// Copies the file at `path` to `NAME.old-N.EXT`, unless it is the same as `new`, and returns that name.
pub fn keep_the_old(path: &Path, new: &File) -> io::Result<Option<PathBuf>> {
    let has_contents = fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0);
    if !has_contents || holds(path, &Blob::of_file(new)?) {
        return Ok(None);
    }
    let mut old = File::open(path)?;
    let contents = Blob::of_file(&old)?;
    let extension = path.extension().unwrap_or_default();
    let name =
        |number: u64| path.with_extension(format!("old-{number}")).with_added_extension(extension);
    let mut number = 1;
    while name(number).symlink_metadata().is_ok() {
        if holds(&name(number), &contents) {
            return Ok(Some(name(number)));
        }
        number += 1;
    }
    let copy = Partial::new(folder_of(path))?;
    copy.file().set_permissions(old.metadata()?.permissions()).ok();
    old.rewind()?;
    io::copy(&mut old, &mut copy.file())?;
    copy.file().sync_data()?;
    copy.commit(&name(number)).map(|()| Some(name(number)))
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
        let old = fs::metadata(path).ok();
        let is_shared = old.as_ref().is_some_and(cannot_be_renamed_over);
        let target = if is_shared { path.into() } else { behind_links(path) };
        let partial = Partial::new(folder_of(&target))?;
        // Some file systems have no permissions.
        old.map(|old| partial.file().set_permissions(old.permissions()));
        let filled = fill(partial.file())?;
        if irreplaceable {
            partial.file().sync_data()?;
        }
        if is_shared {
            partial.file().rewind()?;
            io::copy(&mut partial.file(), &mut File::create(path)?)?;
        } else {
            partial.commit(&target)?;
        }
        Ok(filled)
    };
    attempt().map_err(|error| cannot_write(path, &error))
}

/// A device, a pipe, or a file with other names, which must all see the new contents.
fn cannot_be_renamed_over(old: &Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(old) > 1 {
        return true;
    }
    !old.is_file()
}

/// Where a symbolic link leads, even if nothing is there yet.
fn behind_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), next).take(MOST_LINKS).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_denies_access_to_a_writable_file_only_if_it_is_open() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let is_in_use =
            |name, code| is_in_use(&folder.join(name), &io::Error::from_raw_os_error(code));
        assert!(is_in_use("Cargo.toml", ACCESS_DENIED) && is_in_use("Cargo.toml", 32));
        assert!(!is_in_use("missing.tif", ACCESS_DENIED) && !is_in_use("Cargo.toml", 112));
    }
}
