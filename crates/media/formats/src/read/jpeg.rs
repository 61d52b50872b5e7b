//! JPEG, turned as the camera says.

use hexterra_geo::Pixels;
use hexterra_grid::DVec2;
use hexterra_stage::Mistake;
use jpeg_decoder::{Decoder, Error, PixelFormat};
use tiff_reader::TiffFile;

use super::affine::{Affine, Upright};
use super::claims::Claims;
use super::image::Image;
use super::pixels::{Painting, checked_size, unsupported};
use super::source::Source;

const ORIENTATION: u16 = 274;
/// Coefficients, planes and the result, for each sample.
const BYTES_PER_SAMPLE: usize = 4;

pub fn open(source: &Source) -> Result<Image, Mistake> {
    let mut decoder = Decoder::new(source.reader()?);
    decoder.read_info().map_err(refusal)?;
    let info = decoder.info().ok_or_else(|| Mistake::damaged("it has no frame"))?;
    let stored = checked_size(info.width.into(), info.height.into())?;
    let upright = Upright::new(orientation(decoder.exif_data()), stored)?;
    let format = info.pixel_format;
    Ok(Image {
        size: upright.size,
        claims: Claims::default(),
        has_colours: format.pixel_bytes() > 2,
        memory: (stored[0] * stored[1] * format.pixel_bytes() * BYTES_PER_SAMPLE) as u64,
        decode: Box::new(move |source, _| {
            let bytes = Decoder::new(source.reader()?).decode().map_err(refusal)?;
            let mut pixels = pixels(&bytes, format, stored)?;
            upright.apply(&mut pixels);
            Ok(pixels)
        }),
    })
}

fn refusal(error: Error) -> Mistake {
    match error {
        Error::Unsupported(feature) => unsupported(format!("its kind of JPEG ({feature:?})")),
        other => Mistake::damaged(other),
    }
}

/// Exif is laid out as a TIFF's directory is.
fn orientation(exif: Option<&[u8]>) -> Affine {
    let code =
        || TiffFile::from_bytes(exif?.into()).ok()?.ifd(0).ok()?.tag(ORIENTATION)?.value.as_u16();
    let [right, left, down, up] = [DVec2::X, DVec2::NEG_X, DVec2::NEG_Y, DVec2::Y];
    let (across, down) = match code() {
        Some(2) => (left, down),
        Some(3) => (left, up),
        Some(4) => (right, up),
        Some(5) => (down, right),
        Some(6) => (down, left),
        Some(7) => (up, left),
        Some(8) => (up, right),
        _ => (right, down),
    };
    Affine { corner: DVec2::ZERO, across, down }
}

fn pixels(bytes: &[u8], format: PixelFormat, size: [usize; 2]) -> Result<Pixels, Mistake> {
    if bytes.len() != size[0] * size[1] * format.pixel_bytes() {
        return Err(Mistake::damaged("its pixels do not match its size"));
    }
    let mut painting =
        Painting::new(size, if format == PixelFormat::L16 { 65_535.0 } else { 255.0 });
    for pixel in bytes.chunks_exact(format.pixel_bytes()) {
        let left_by = |ink: u8| f32::from(255 - ink);
        let colour = match format {
            PixelFormat::L8 => [pixel[0].into(); 3],
            PixelFormat::L16 => [u16::from_ne_bytes([pixel[0], pixel[1]]).into(); 3],
            PixelFormat::RGB24 => [0, 1, 2].map(|channel| pixel[channel].into()),
            PixelFormat::CMYK32 => {
                [0, 1, 2].map(|ink| left_by(pixel[ink]) * left_by(pixel[3]) / 255.0)
            }
        };
        painting.push(colour, 1.0);
    }
    Ok(painting.finish())
}
