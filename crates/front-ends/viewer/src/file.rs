//! The pipeline's file on the disk.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use hexterra_export::{cannot_write, replace_file};
use hexterra_stage::Result;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// For a pipeline that has no file yet.
pub fn unused_name() -> PathBuf {
    let name = |number: u32| match number {
        1 => PathBuf::from("world.toml"),
        _ => format!("world-{number}.toml").into(),
    };
    (1..).map(name).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Whether `file` is within the folder of `pipeline`, once links are followed. One that is missing
/// is judged by its own folder, so that the answer tells nothing of what exists outside.
pub fn is_beside(pipeline: &Path, file: &Path) -> bool {
    let resolved = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let place = if file.symlink_metadata().is_ok() { Some(file) } else { file.parent() };
    let (place, folder) = (place.and_then(resolved), pipeline.parent().and_then(resolved));
    place.zip(folder).is_some_and(|(place, folder)| place.starts_with(folder))
}

/// Writes `text` in UTF-8, with the line ends and the byte order mark of `original`, and returns the bytes.
pub fn write(path: &Path, original: &[u8], text: &str) -> Result<Vec<u8>> {
    let mark = if original.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    let line_end = if original.contains(&b'\r') { "\r\n" } else { "\n" };
    let bytes = format!("{mark}{}", text.replace('\n', line_end)).into_bytes();
    match path.canonicalize() {
        Ok(target) => replace_file(&target, |mut file| {
            let permissions = fs::metadata(&target)?.permissions();
            if permissions.readonly() {
                return Err(std::io::ErrorKind::PermissionDenied.into());
            }
            file.set_permissions(permissions).and_then(|()| file.write_all(&bytes))
        })?,
        Err(_) => File::create_new(path)
            .and_then(|mut file| file.write_all(&bytes))
            .map_err(|error| cannot_write(path, &error))?,
    }
    Ok(bytes)
}
