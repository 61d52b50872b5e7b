//! PNG of any depth and colour type.

use std::io::Cursor;

use hexterra_geo::Raster;
use hexterra_stage::Mistake;
use png::{BitDepth, Decoder, Limits, Transformations};

use super::pixels::{checked_size, from_colours};

/// Deflate shrinks nothing by more than this.
const MAX_RATIO: usize = 1040;

pub fn read(bytes: &[u8]) -> Result<Raster, Mistake> {
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: 1 << 28 });
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(Mistake::damaged)?;
    let size = checked_size(header.width.into(), header.height.into())?;
    if header.raw_bytes() / MAX_RATIO > bytes.len() {
        return Err(Mistake::damaged("it is too short for the size that it claims"));
    }
    let mut reader = decoder.read_info().map_err(Mistake::damaged)?;
    let mut data =
        vec![0; reader.output_buffer_size().ok_or_else(|| Mistake::damaged("it is too large"))?];
    let frame = reader.next_frame(&mut data).map_err(Mistake::damaged)?;

    let (deep, channels) = (frame.bit_depth == BitDepth::Sixteen, frame.color_type.samples());
    let white = if deep { 65_535.0 } else { 255.0 };
    let sample = |at: usize| {
        f32::from(if deep {
            u16::from_be_bytes([data[2 * at], data[2 * at + 1]])
        } else {
            data[at].into()
        })
    };
    Ok(from_colours(size, white, |pixel| {
        let channel = |channel: usize| sample(pixel * channels + channel);
        let [red, green, blue] =
            [0, 1, 2].map(|colour| channel(if channels < 3 { 0 } else { colour }));
        [red, green, blue, if channels % 2 == 0 { channel(channels - 1) } else { white }]
    }))
}
