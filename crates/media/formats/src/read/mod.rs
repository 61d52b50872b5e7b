//! Decodes the files that users bring. A file's first bytes tell its format, or else its name.

mod ascii;
mod blender;
mod curve;
mod picture;
mod raw;
mod tiff;

use std::fmt::Display;

use hexterra_stage::{Complaint, LayerInfo, Raster, Source};

use crate::{hexworld, text};

/// The most pixels that a raster may have: 23,000 x 23,000.
const MAX_PIXELS: u64 = 1 << 29;
/// The most bytes that a file may have.
pub const MAX_BYTES: u64 = 8 << 30;
/// Beyond this many metres a height is a nodata value that its file does not declare.
const MAX_HEIGHT: f32 = 1e9;

type Read<T> = Result<T, Complaint>;

/// What is known of a file beside its bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints<'a> {
    /// Of its name, in lower case.
    pub extension: &'a str,
    /// The `.prj` file beside it.
    pub projection: Option<&'a [u8]>,
    /// A raw file's width.
    pub columns: Option<u32>,
    /// How a raw file stores a height.
    pub sample: Option<&'a str>,
    /// The layers that a saved world may have.
    pub layers: &'a [LayerInfo],
}

/// Decodes a whole file.
pub fn decode(bytes: &[u8], hints: &Hints<'_>) -> Read<Source> {
    let start = text::decode(&bytes[..bytes.len().min(4096)]);
    let is_text = start.chars().all(|c| !c.is_control() || c.is_whitespace());
    let raster = match (bytes, hints.extension) {
        ([], _) => return Err(Complaint::new("it is empty", "save it again")),
        _ if bytes.starts_with(hexworld::MAGIC) => {
            return hexworld::read(bytes, hints.layers).map(Source::World);
        }
        ([b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..], _) => tiff::read(bytes)?,
        ([0x89, b'P', b'N', b'G', ..], _) => picture::read(bytes)?,
        (_, "tif" | "tiff" | "png" | "hexworld") => {
            return Err(damaged(format!("it does not start as a .{} does", hints.extension)));
        }
        _ if is_text && (hints.extension == "asc" || start.to_lowercase().contains("ncols")) => {
            ascii::read(&text::decode(bytes), hints.projection)?
        }
        (_, "csv" | "tsv" | "txt") => return curve::read(&text::decode(bytes)).map(Source::Curve),
        (_, "raw")
            if is_text && start.bytes().all(|byte| b"0123456789+-.,eE \t\n".contains(&byte)) =>
        {
            blender::read(&text::decode(bytes))?
        }
        (_, "raw" | "r16" | "r32" | "f32" | "bin" | "hgt") => raw::read(bytes, hints)?,
        _ if hints.sample.is_some() => raw::read(bytes, hints)?,
        _ => {
            let remedy = "use a GeoTIFF, PNG, ESRI ASCII grid, .r16, .r32, .raw or .hexworld, or a .csv for a curve";
            return Err(Complaint::new("it is in no format that hexterra reads", remedy));
        }
    };
    Ok(Source::Raster(without_absurdities(raster)))
}

fn without_absurdities(mut raster: Raster) -> Raster {
    raster
        .values
        .iter_mut()
        .filter(|value| value.abs() > MAX_HEIGHT)
        .for_each(|value| *value = f32::NAN);
    if raster.nodata.is_none() && raster.values.iter().any(|value| value.is_nan()) {
        raster.nodata = Some(f64::NAN);
    }
    raster
}

pub(crate) fn damaged(detail: impl Display) -> Complaint {
    Complaint::new(format!("it is damaged or cut short: {detail}"), "copy or save it again")
}

/// Checks a header's claim before anything is allocated for it.
fn checked_size(width: u64, height: u64) -> Read<[usize; 2]> {
    match width.saturating_mul(height) {
        0 => Err(damaged("it has no pixels")),
        pixels if pixels > MAX_PIXELS => Err(Complaint::new(
            format!("it claims {width} x {height} pixels, and the limit is {MAX_PIXELS}"),
            "crop it or scale it down",
        )),
        _ => Ok([width as usize, height as usize]),
    }
}

/// A number with a decimal point or a decimal comma.
fn number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| text.replace(',', ".").replace('−', "-").parse().ok())
}

/// How bright a colour looks, by the weights of Rec. 709. Grey keeps its value exactly.
fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    green + 0.2126 * (red - green) + 0.0722 * (blue - green)
}

/// Gives a raster its values and colours from pixels of red, green, blue and alpha, each up to `white`.
fn from_colours(size: [usize; 2], white: f32, pixel: impl Fn(usize) -> [f32; 4]) -> Raster {
    let pixels = || (0..size[0] * size[1]).map(&pixel);
    let values = pixels()
        .map(|[r, g, b, alpha]| if alpha < white / 2.0 { f32::NAN } else { brightness([r, g, b]) });
    let coloured = pixels().any(|[r, g, b, _]| r != g || g != b);
    let colours = coloured.then(|| {
        pixels()
            .map(|[r, g, b, _]| [r, g, b].map(|level| (level / white * 255.0).round() as u8))
            .collect()
    });
    Raster { size, values: values.collect(), full_scale: Some(white), colours, ..Raster::default() }
}
