//! WebP, lossy or not.

use std::io::Cursor;

use hexterra_stage::Mistake;
use image_webp::WebPDecoder;

use super::claims::Claims;
use super::image::Image;
use super::pixels::{Painting, checked_size};
use super::source::Source;

/// The decoder's own frame, and the result.
const BYTES_PER_PIXEL: usize = 8;

pub fn open(source: &Source) -> Result<Image, Mistake> {
    let bytes = source.bytes()?;
    let (width, height) =
        WebPDecoder::new(Cursor::new(&bytes[..])).map_err(Mistake::damaged)?.dimensions();
    let size = checked_size(width.into(), height.into())?;
    let decode = Box::new(move |source: &Source, _: &Claims| {
        let file = source.bytes()?;
        let mut decoder = WebPDecoder::new(Cursor::new(&file[..])).map_err(Mistake::damaged)?;
        let channels = if decoder.has_alpha() { 4 } else { 3 };
        let mut bytes = vec![0; size[0] * size[1] * channels];
        decoder.read_image(&mut bytes).map_err(Mistake::damaged)?;
        let mut painting = Painting::new(size, 255.0);
        for pixel in bytes.chunks_exact(channels) {
            let opacity = pixel.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
            painting.push([0, 1, 2].map(|channel| pixel[channel].into()), opacity);
        }
        Ok(painting.finish())
    });
    let memory = (size[0] * size[1] * BYTES_PER_PIXEL) as u64;
    Ok(Image { size, claims: Claims::default(), has_colours: true, memory, decode })
}
