//! Opens the files that users bring. A file's first bytes tell its format, or else its name.
//!
//! Only the header of a raster or a saved world is read at once, so that a cached step costs no more
//! than the file's hash.

mod affine;
mod ascii;
mod blender;
mod claims;
mod curve;
mod geojson;
mod image;
mod jpeg;
mod picture;
mod pixels;
mod polygons;
mod raw;
mod sidecars;
mod source;
mod svg;
mod tiff;
mod webp;
mod zip;

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexterra_geo::{RawLayout, Sample};
use hexterra_stage::{File, LayerInfo, Mistake, Parameters, Settings, StoredWorld};
use hexterra_store::KeyBuilder;

use self::geojson::Shapes;
pub use self::sidecars::Sidecars;
pub use self::source::Source;
use crate::{hexworld, text};

const RAW_EXTENSIONS: [&str; 7] = ["raw", "r8", "r16", "r32", "f32", "bin", "hgt"];
const BYTES_PER_VALUE: u64 = 4;
/// A curve has a few rows, and a thousand are many.
const MAX_CURVE_BYTES: u64 = 1 << 24;

/// What is known of a file beside its bytes.
#[derive(Clone, Debug, Default)]
pub struct Hints<'a> {
    /// The files beside it.
    pub sidecars: Sidecars,
    /// For a file without a header.
    pub layout: RawLayout,
    /// The layers that this release declares.
    pub layers: &'a [LayerInfo],
}

/// Hashes the file at `path`, and reads its header. `settings` are those of the step that names it.
pub fn open(path: &Path, settings: &Settings, layers: &[LayerInfo]) -> Result<File, Mistake> {
    let layout = RawLayout::from_settings(settings).unwrap_or_default();
    let hints = Hints { sidecars: Sidecars::of(path), layout, layers };
    identify(&Source::at(path)?, &hints)
        .map_err(|mistake| mistake.about(&path.display().to_string()))
}

/// The other files that [`open`] reads, if they are there.
pub fn sidecars(path: &Path) -> Vec<PathBuf> {
    sidecars::places(path).concat()
}

/// Finds in `source` a raster, a drawing, a curve or a saved world.
pub fn identify(source: &Source, hints: &Hints<'_>) -> Result<File, Mistake> {
    // The same bytes mean something else under another name, or beside other files.
    let key = KeyBuilder::new("file").part(&(source.blob, source.extension()));
    let file = |key: KeyBuilder, contents: Arc<dyn Any + Send + Sync>, memory: u64| {
        Ok(File { hash: key.finish(), name: source.path.display().to_string(), contents, memory })
    };
    let bytes = source.part(0, 4096)?;
    let start = text::decode(&bytes);
    let is_text = start.chars().all(|c| !c.is_control() || c.is_whitespace());
    let image = match (&bytes[..], &*source.extension()) {
        ([], _) => return Err(Mistake::new("it is empty", "save it again")),
        _ if bytes.starts_with(hexworld::MAGIC) => {
            let world = saved_world(source, hints.layers)?;
            let layers = world.outline.layers.len() as u64;
            let memory = source.blob.size + BYTES_PER_VALUE * layers * world.outline.grid.cells();
            return file(key, Arc::new(world), memory);
        }
        ([b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..], _) => tiff::open(source)?,
        ([0x89, b'P', b'N', b'G', ..], _) => picture::open(source)?,
        ([0xff, 0xd8, 0xff, ..], extension) if !RAW_EXTENSIONS.contains(&extension) => {
            jpeg::open(source)?
        }
        ([b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..], _) => {
            webp::open(source)?
        }
        ([b'P', b'K', 3, 4, ..], _) => zip::open(source, &hints.layout)?,
        (_, "svg") => svg::open(source)?,
        (_, "geojson" | "json") => match geojson::open(source)? {
            Shapes::Mask(image) => *image,
            Shapes::Drawn(drawing) => return file(key, Arc::new(drawing), 0),
        },
        (
            _,
            extension @ ("tif" | "tiff" | "png" | "jpg" | "jpeg" | "webp" | "zip" | "hexworld"),
        ) => {
            return Err(Mistake::damaged(format!("it does not start as a .{extension} does")));
        }
        (_, extension)
            if is_text && (extension == "asc" || start.to_lowercase().contains("ncols")) =>
        {
            ascii::open(source)?
        }
        (_, "csv" | "tsv" | "txt") if source.blob.size > MAX_CURVE_BYTES => {
            return Err(Mistake::new("it is too large to be a curve", "give a few hundred rows"));
        }
        (_, "csv" | "tsv" | "txt") => {
            return file(key, Arc::new(curve::read(&text::decode(&source.bytes()?))?), 0);
        }
        (_, "raw")
            if is_text && start.bytes().all(|byte| b"0123456789+-.,eE \t\n".contains(&byte)) =>
        {
            blender::open(&text::decode(&source.bytes()?))?
        }
        (_, extension) if RAW_EXTENSIONS.contains(&extension) => {
            raw::open(source, &raw_layout(hints)?)?
        }
        _ if hints.layout.sample.is_some() => raw::open(source, &hints.layout)?,
        _ => {
            let remedy = "use a GeoTIFF, PNG, JPEG, WebP, SVG, ESRI ASCII grid, GeoJSON, .hgt, .r16, .r32, .raw or .hexworld, or a .csv for a curve";
            return Err(Mistake::new("it is in no format that hexterra reads", remedy));
        }
    };
    let mask = hints.sidecars.mask.clone();
    let size = image.size;
    let image = image.and_then(move |pixels| {
        mask.iter().try_for_each(|mask| tiff::apply_mask_file(mask, size, pixels))
    });
    let (raster, memory) = image.raster(source, &hints.sidecars)?;
    let beside = hints.sidecars.all().map(|file| file.as_ref().map(|file| file.blob));
    let key =
        key.part(&beside).part(&raw::tile_corner(&source.name()).map(|corner| corner.to_array()));
    file(key, Arc::new(raster), memory)
}

fn saved_world(source: &Source, known: &[LayerInfo]) -> Result<StoredWorld, Mistake> {
    let outline = hexworld::outline(&mut source.reader()?, source.blob.size, known)?;
    let known = known.to_vec();
    let layers = source.defer(move |source| Ok(hexworld::read(&source.bytes()?, &known)?.layers));
    Ok(StoredWorld { outline, layers })
}

/// What the user says, or else our own sidecar.
fn raw_layout(hints: &Hints<'_>) -> Result<RawLayout, Mistake> {
    let RawLayout { columns, sample } = hints.layout;
    let width = hints.sidecars.scales()?.map(|sidecar| sidecar.width as u32);
    Ok(RawLayout { columns: columns.or(width), sample: sample.or(width.map(|_| Sample::U16)) })
}
