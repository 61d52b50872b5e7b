//! Decodes the files that users bring. A file's first bytes tell its format, or else its name.

mod ascii;
mod blender;
mod curve;
mod picture;
mod pixels;
mod raw;
mod tiff;

use std::any::Any;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexterra_geo::RawLayout;
use hexterra_stage::{File, LayerInfo, Mistake, Parameters, Settings};
use hexterra_store::{Blob, KeyBuilder};

use crate::{hexworld, text};

/// The most bytes that a file may have.
const MAX_BYTES: u64 = 8 << 30;

/// What is known of a file beside its bytes.
#[derive(Clone, Debug, Default)]
pub struct Hints<'a> {
    /// Of its name, in lower case.
    pub extension: &'a str,
    /// The `.prj` file beside it.
    pub projection: Option<&'a [u8]>,
    /// For a file without a header.
    pub layout: RawLayout,
    /// The layers that this release declares.
    pub layers: &'a [LayerInfo],
}

/// Reads, hashes and decodes the file at `path`. `settings` are those of the step that names it.
pub fn open(path: &Path, settings: &Settings, layers: &[LayerInfo]) -> Result<File, Mistake> {
    let bytes = bytes_of(path)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let projection = sidecars(path).iter().find_map(|beside| bytes_of(beside).ok());
    let hints = Hints {
        extension: &extension,
        projection: projection.as_deref().filter(|_| !extension.starts_with("tif")),
        layout: RawLayout::from_settings(settings).unwrap_or_default(),
        layers,
    };
    let contents =
        decode(&bytes, &hints).map_err(|mistake| mistake.about(&path.display().to_string()))?;
    // The same bytes decode otherwise under another extension, or with another `.prj`.
    let key = KeyBuilder::new("file").part(&Blob::of(&bytes));
    let hash = key.part(&extension).part(&hints.projection).finish();
    Ok(File { hash, name: path.display().to_string(), contents })
}

/// The other files that [`open`] reads, if they are there.
pub fn sidecars(path: &Path) -> Vec<PathBuf> {
    ["prj", "PRJ"].map(|extension| path.with_extension(extension)).into()
}

fn bytes_of(path: &Path) -> Result<Vec<u8>, Mistake> {
    let refuse = |cause: String| {
        let remedy =
            "a path is relative to the pipeline's file, or with --set to the current folder";
        Mistake::new(format!("cannot read {}: {cause}", path.display()), remedy)
    };
    match fs::metadata(path).map_err(|error| refuse(error.to_string()))? {
        facts if !facts.is_file() => Err(refuse("it is not a file".into())),
        facts if facts.len() > MAX_BYTES => {
            Err(refuse(format!("it is larger than {} GiB", MAX_BYTES >> 30)))
        }
        _ => fs::read(path).map_err(|error| refuse(error.to_string())),
    }
}

/// Decodes a whole file to a raster, a curve or a saved world.
pub fn decode(bytes: &[u8], hints: &Hints<'_>) -> Result<Arc<dyn Any + Send + Sync>, Mistake> {
    let start = text::decode(&bytes[..bytes.len().min(4096)]);
    let is_text = start.chars().all(|c| !c.is_control() || c.is_whitespace());
    let raster = match (bytes, hints.extension) {
        ([], _) => return Err(Mistake::new("it is empty", "save it again")),
        _ if bytes.starts_with(hexworld::MAGIC) => {
            return Ok(Arc::new(hexworld::read(bytes, hints.layers)?));
        }
        ([b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..], _) => tiff::read(bytes)?,
        ([0x89, b'P', b'N', b'G', ..], _) => picture::read(bytes)?,
        (_, "tif" | "tiff" | "png" | "hexworld") => {
            return Err(Mistake::damaged(format!(
                "it does not start as a .{} does",
                hints.extension
            )));
        }
        _ if is_text && (hints.extension == "asc" || start.to_lowercase().contains("ncols")) => {
            ascii::read(&text::decode(bytes), hints.projection)?
        }
        (_, "csv" | "tsv" | "txt") => return Ok(Arc::new(curve::read(&text::decode(bytes))?)),
        (_, "raw")
            if is_text && start.bytes().all(|byte| b"0123456789+-.,eE \t\n".contains(&byte)) =>
        {
            blender::read(&text::decode(bytes))?
        }
        (_, "raw" | "r16" | "r32" | "f32" | "bin" | "hgt") => {
            raw::read(bytes, hints.extension, &hints.layout)?
        }
        _ if hints.layout.sample.is_some() => raw::read(bytes, hints.extension, &hints.layout)?,
        _ => {
            let remedy = "use a GeoTIFF, PNG, ESRI ASCII grid, .r16, .r32, .raw or .hexworld, or a .csv for a curve";
            return Err(Mistake::new("it is in no format that hexterra reads", remedy));
        }
    };
    Ok(Arc::new(pixels::without_absurdities(raster)))
}
