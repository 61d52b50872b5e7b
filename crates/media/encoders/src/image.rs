//! Pictures and animations, from rows of 8-bit RGB.

use std::io::{self, Write};

use hexterra_grid::parallel;

/// How long a frame of an animation stays, and how long the last does, in hundredths of a second.
const FRAME_TIME: u16 = 10;
const LAST_FRAME_TIME: u16 = 150;

/// A larger picture is compressed a row at a time, which is slower but needs no second copy.
const STREAMED_BYTES: usize = 1 << 27;

/// The largest side that a GIF can have.
pub const GIF_MAX_SIDE: usize = u16::MAX as usize;

/// Writes a PNG, which is animated if there are several frames.
pub fn write_png(
    out: &mut dyn Write,
    [width, height]: [usize; 2],
    frames: &[&[u8]],
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    // Deflate proper takes longer than drawing the picture, and saves little on a hillshade.
    encoder.set_compression(if frames.len() > 1 {
        png::Compression::Balanced
    } else {
        png::Compression::Fast
    });
    // Trying every filter on each row saves next to nothing on a map.
    encoder.set_filter(png::Filter::Paeth);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0)?;
    }
    let mut writer = encoder.write_header()?;
    for (index, frame) in frames.iter().enumerate() {
        if frames.len() > 1 {
            writer.set_frame_delay(frame_time(index, frames.len()), 100)?;
        }
        if frame.len() < STREAMED_BYTES {
            writer.write_image_data(frame)?;
        } else {
            let mut rows = writer.stream_writer_with_size(1 << 16)?;
            rows.write_all(frame)?;
            rows.finish()?;
        }
    }
    Ok(writer.finish()?)
}

/// Reads back a still picture of [`write_png`]: its size and its pixels.
pub fn read_png(bytes: &[u8]) -> io::Result<([usize; 2], Vec<u8>)> {
    let mut reader = png::Decoder::new(io::Cursor::new(bytes)).read_info()?;
    let size = reader.info().size();
    match (reader.output_color_type(), reader.output_buffer_size()) {
        ((png::ColorType::Rgb, png::BitDepth::Eight), Some(length)) if length < 1 << 26 => {
            let mut rgb = vec![0; length];
            reader.next_frame(&mut rgb)?;
            Ok(([size.0 as usize, size.1 as usize], rgb))
        }
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// Writes a GIF that loops. Neither side may exceed [`GIF_MAX_SIDE`].
pub fn write_gif(out: &mut dyn Write, size: [usize; 2], frames: &[&[u8]]) -> io::Result<()> {
    /// The quantiser looks at every so many pixels.
    const SAMPLING: i32 = 25;
    let [width, height] = size.map(|side| side as u16);
    let compress = |(index, rgb): (usize, &&[u8])| {
        let mut frame = gif::Frame::from_rgb_speed(width, height, rgb, SAMPLING);
        frame.delay = frame_time(index, frames.len());
        frame.make_lzw_pre_encoded();
        frame
    };
    let compressed = parallel::map(frames.iter().enumerate(), compress);
    let write = || {
        let mut encoder = gif::Encoder::new(out, width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        compressed.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
        encoder.into_inner().map(drop)
    };
    write().map_err(io::Error::other)
}

fn frame_time(index: usize, count: usize) -> u16 {
    if index + 1 == count { LAST_FRAME_TIME } else { FRAME_TIME }
}
