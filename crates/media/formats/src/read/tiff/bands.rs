//! The samples of one image of a TIFF, a strip of rows at a time.

use std::ops::Range;

use hexterra_stage::Mistake;
use tiff_reader::{Ifd, OpenOptions, RasterLayout, TiffError, TiffFile};

use crate::read::pixels::{checked_size, unsupported};
use crate::read::source::Source;

pub const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;
/// About this many pixels are decoded at a time.
const STRIP_PIXELS: usize = 1 << 20;
/// Keeps a strip's blocks while each of its bands is taken from them.
const CACHE_BYTES: usize = 1 << 24;
/// The codecs that `tiff-reader` is built with: none, LZW, deflate twice, PackBits, LERC and zstd.
const CODECS: [u16; 7] = [1, 5, 8, 32946, 32773, 34887, 50000];

pub fn parse(source: &Source) -> Result<TiffFile, Mistake> {
    let options = OpenOptions {
        decode_output_bytes: 1 << 32,
        block_cache_bytes: CACHE_BYTES,
        ..OpenOptions::default()
    };
    let file = match &source.held {
        Some(bytes) => TiffFile::from_bytes_with_options(bytes.to_vec(), options),
        None => TiffFile::open_with_options(&source.path, options),
    };
    file.map_err(refusal)
}

pub fn refusal(error: TiffError) -> Mistake {
    let words = error.to_string();
    match words.strip_prefix("unsupported ") {
        Some(what) => unsupported(format!("its {}", what.replacen(": ", " of ", 1))),
        None if words.contains("support") || words.contains("require") => {
            unsupported(format!("its layout ({words})"))
        }
        None => Mistake::damaged(words),
    }
}

pub struct Bands<'a> {
    file: &'a TiffFile,
    pub ifd: &'a Ifd,
    pub size: [usize; 2],
    /// As they are stored.
    pub layout: RasterLayout,
    /// The size of a tile or of a strip of the file's own.
    block: [usize; 2],
    /// Of each block, in bytes.
    lengths: Vec<u64>,
}

impl<'a> Bands<'a> {
    /// Checks, before any pixel is allocated, that the blocks cover the image and lie within the file.
    pub fn new(file: &'a TiffFile, index: usize) -> Result<Self, Mistake> {
        let ifd = file.ifd(index).map_err(refusal)?;
        let size = checked_size(ifd.width().into(), ifd.height().into())?;
        if !CODECS.contains(&ifd.compression()) {
            return Err(unsupported(format!("its compression ({})", codec(ifd.compression()))));
        }
        let layout = ifd.raster_layout().map_err(refusal)?;
        let (block, offsets, lengths) = match ifd.tile_width().zip(ifd.tile_height()) {
            Some(tile) => (tile, ifd.tile_offsets(), ifd.tile_byte_counts()),
            None => {
                let strip = (ifd.width(), ifd.rows_per_strip().min(ifd.height()));
                (strip, ifd.strip_offsets(), ifd.strip_byte_counts())
            }
        };
        let block = checked_size(block.0.into(), block.1.into())?;
        let lengths = lengths.unwrap_or_default();
        let is_beyond =
            |(offset, length): (u64, &u64)| offset.saturating_add(*length) > file.source().len();
        if lengths.len() < size[0].div_ceil(block[0]) * size[1].div_ceil(block[1])
            || offsets.into_iter().flatten().zip(&lengths).any(is_beyond)
        {
            return Err(Mistake::damaged("some of its pixels are missing"));
        }
        Ok(Self { file, ifd, size, layout, block, lengths })
    }

    /// Whole blocks, so that none is decoded twice.
    fn strip_rows(&self) -> usize {
        STRIP_PIXELS.div_ceil(self.size[0]).next_multiple_of(self.block[1])
    }

    pub fn strips(&self) -> impl Iterator<Item = Range<usize>> {
        let [rows, height] = [self.strip_rows(), self.size[1]];
        (0..height).step_by(rows).map(move |top| top..height.min(top + rows))
    }

    /// What a strip takes: compressed, as blocks, put together, and as floats.
    pub fn memory(&self) -> u64 {
        let rows = self.strip_rows().min(self.size[1].next_multiple_of(self.block[1]));
        let pixels = rows as u64 * self.size[0].next_multiple_of(self.block[0]) as u64;
        let RasterLayout { samples_per_pixel: samples, bytes_per_sample: bytes, .. } = self.layout;
        pixels * (3 * samples * bytes + 4 * samples.min(4)) as u64
    }

    /// One band of some rows, as it is stored.
    pub fn stored(&self, band: usize, rows: &Range<usize>) -> Result<Vec<f32>, Mistake> {
        let width = self.size[0];
        let bytes = self.file.read_band_window_bytes_from_ifd(
            self.ifd,
            band,
            rows.start,
            0,
            rows.len(),
            width,
        );
        numbers(&bytes.map_err(refusal)?, &self.layout, rows.len() * width)
    }

    /// Some rows as red, green, blue and any other samples, pixel by pixel.
    pub fn converted(&self, rows: &Range<usize>) -> Result<Vec<f32>, Mistake> {
        let width = self.size[0];
        let layout = self.ifd.decoded_raster_layout().map_err(refusal)?;
        let bytes = self.file.read_decoded_window_bytes_from_ifd(
            self.ifd,
            rows.start,
            0,
            rows.len(),
            width,
        );
        numbers(&bytes.map_err(refusal)?, &layout, rows.len() * width * layout.samples_per_pixel)
    }

    /// Makes NaN of each block that has no bytes.
    pub fn blank_unwritten(&self, values: &mut [f32]) {
        let [width, height] = self.size;
        let across = width.div_ceil(self.block[0]);
        let blocks = 0..across * height.div_ceil(self.block[1]);
        for block in blocks.filter(|&block| self.lengths[block] == 0) {
            let left = block % across * self.block[0];
            let rows = values.chunks_mut(width).skip(block / across * self.block[1]);
            for row in rows.take(self.block[1]) {
                row[left..width.min(left + self.block[0])].fill(f32::NAN);
            }
        }
    }
}

fn codec(code: u16) -> String {
    match code {
        2..=4 => "fax".into(),
        6 | 7 => "JPEG".into(),
        34925 => "LZMA".into(),
        50001 => "WebP".into(),
        _ => format!("number {code}"),
    }
}

fn numbers(bytes: &[u8], layout: &RasterLayout, count: usize) -> Result<Vec<f32>, Mistake> {
    macro_rules! samples {
        ($type:ty) => {
            bytes.as_chunks().0.iter().map(|bytes| <$type>::from_ne_bytes(*bytes) as f32).collect()
        };
    }
    let samples: Vec<f32> = match (layout.sample_format, layout.bytes_per_sample) {
        (UNSIGNED, 1) => samples!(u8),
        (UNSIGNED, 2) => samples!(u16),
        (UNSIGNED, 4) => samples!(u32),
        (UNSIGNED, 8) => samples!(u64),
        (SIGNED, 1) => samples!(i8),
        (SIGNED, 2) => samples!(i16),
        (SIGNED, 4) => samples!(i32),
        (SIGNED, 8) => samples!(i64),
        (FLOAT, 4) => samples!(f32),
        (FLOAT, 8) => samples!(f64),
        _ => return Err(unsupported("its type of sample")),
    };
    match samples.len() == count {
        true => Ok(samples),
        false => Err(Mistake::damaged("its pixels do not match its size")),
    }
}
