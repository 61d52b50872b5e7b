//! PNG of any depth and colour type.

use hexterra_geo::Pixels;
use hexterra_stage::Mistake;
use png::{BitDepth, ColorType, Decoder, Limits, Transformations};

use super::claims::Claims;
use super::image::Image;
use super::pixels::{Painting, checked_size};
use super::source::{Reader, Source};

/// Deflate shrinks nothing by more than this.
const MAX_RATIO: u64 = 1040;

pub fn open(source: &Source) -> Result<Image, Mistake> {
    let mut decoder = decoder(source)?;
    let header = decoder.read_header_info().map_err(Mistake::damaged)?;
    let size = checked_size(header.width.into(), header.height.into())?;
    if header.raw_bytes() as u64 / MAX_RATIO > source.blob.size {
        return Err(Mistake::damaged("it is too short for the size that it claims"));
    }
    let has_colours =
        !matches!(header.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha);
    let reader = decoder.read_info().map_err(Mistake::damaged)?;
    Ok(Image {
        size,
        claims: Claims::default(),
        has_colours,
        memory: reader.output_buffer_size().unwrap_or(0) as u64,
        decode: Box::new(move |source, _| pixels(source, size)),
    })
}

fn decoder(source: &Source) -> Result<Decoder<Box<dyn Reader + '_>>, Mistake> {
    let mut decoder = Decoder::new_with_limits(source.reader()?, Limits { bytes: 1 << 28 });
    decoder.set_transformations(Transformations::EXPAND);
    Ok(decoder)
}

fn pixels(source: &Source, size: [usize; 2]) -> Result<Pixels, Mistake> {
    let mut reader = decoder(source)?.read_info().map_err(Mistake::damaged)?;
    let length = reader.output_buffer_size().ok_or_else(|| Mistake::damaged("it is too large"))?;
    let mut data = vec![0; length];
    let frame = reader.next_frame(&mut data).map_err(Mistake::damaged)?;

    let is_deep = frame.bit_depth == BitDepth::Sixteen;
    let channels = frame.color_type.samples();
    let white = if is_deep { 65_535.0 } else { 255.0 };
    let mut painting = Painting::new(size, white);
    for pixel in data.chunks_exact(channels << usize::from(is_deep)) {
        let channel = |channel: usize| match is_deep {
            true => f32::from(u16::from_be_bytes([pixel[2 * channel], pixel[2 * channel + 1]])),
            false => pixel[channel].into(),
        };
        let colour = [0, 1, 2].map(|colour| channel(if channels < 3 { 0 } else { colour }));
        painting.push(colour, if channels % 2 == 0 { channel(channels - 1) / white } else { 1.0 });
    }
    Ok(painting.finish())
}
