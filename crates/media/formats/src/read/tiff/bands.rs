//! The samples of one image of a TIFF, a strip of rows at a time.

use std::ops::Range;

use hexterra_stage::Mistake;
use tiff_reader::{Ifd, OpenOptions, RasterLayout, TiffError, TiffFile};

use super::restate::{self, Block, half_float};
use crate::read::pixels::{checked_size, unsupported};
use crate::read::source::Source;

pub const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;
/// About this many pixels are decoded at a time.
const STRIP_PIXELS: usize = 1 << 20;
/// Keeps a strip's blocks while each of its bands is taken from them.
const CACHE_BYTES: usize = 1 << 24;
/// The codecs that `tiff-reader` is built with: none, LZW, JPEG, deflate twice, PackBits, LERC and zstd.
const CODECS: [u16; 8] = [1, 5, 7, 8, 32946, 32773, 34887, 50000];

fn options() -> OpenOptions {
    OpenOptions {
        decode_output_bytes: 1 << 32,
        block_cache_bytes: CACHE_BYTES,
        ..OpenOptions::default()
    }
}

pub fn parse(source: &Source) -> Result<TiffFile, Mistake> {
    let file = match &source.held {
        Some(bytes) => TiffFile::from_bytes_with_options(bytes.to_vec(), options()),
        None => TiffFile::open_with_options(&source.path, options()),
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
    own: &'a TiffFile,
    /// In place of the file, if `tiff-reader` cannot read that.
    restated: Option<TiffFile>,
    /// The file's own.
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
    /// All but the samples.
    pub fn outline(file: &'a TiffFile, index: usize) -> Result<Self, Mistake> {
        Self::open(file, index, false)
    }

    pub fn new(file: &'a TiffFile, index: usize) -> Result<Self, Mistake> {
        Self::open(file, index, true)
    }

    /// Checks, before any pixel is allocated, that the blocks cover the image and lie within the file.
    fn open(file: &'a TiffFile, index: usize, with_samples: bool) -> Result<Self, Mistake> {
        let ifd = file.ifd(index).map_err(refusal)?;
        let size = checked_size(ifd.width().into(), ifd.height().into())?;
        let codec = ifd.compression();
        if !CODECS.contains(&codec) && !restate::CODECS.contains(&codec) {
            return Err(unsupported(format!("its compression, number {codec},")));
        }
        let (block, offsets, lengths) = match ifd.tile_width().zip(ifd.tile_height()) {
            Some(tile) => (tile, ifd.tile_offsets(), ifd.tile_byte_counts()),
            None => {
                let strip = (ifd.width(), ifd.rows_per_strip().min(ifd.height()));
                (strip, ifd.strip_offsets(), ifd.strip_byte_counts())
            }
        };
        let block = checked_size(block.0.into(), block.1.into())?;
        let [offsets, lengths] = [offsets, lengths].map(Option::unwrap_or_default);
        let is_beyond =
            |(offset, length): (u64, &u64)| offset.saturating_add(*length) > file.source().len();
        if lengths.len() < size[0].div_ceil(block[0]) * size[1].div_ceil(block[1])
            || offsets.iter().copied().zip(&lengths).any(is_beyond)
        {
            return Err(Mistake::damaged("some of its pixels are missing"));
        }
        let has_half_floats = restate::has_half_floats(ifd);
        let mut restated = None;
        if has_half_floats || !CODECS.contains(&codec) {
            let strips = size[1].div_ceil(block[1]);
            let planes =
                if ifd.planar_configuration() == 1 { 1 } else { ifd.samples_per_pixel().into() };
            let count = planes * strips * size[0].div_ceil(block[0]);
            let describe = |(index, (offset, &length)): (usize, (u64, &u64))| {
                // Only the last strip of a band is cut short.
                let left =
                    if ifd.is_tiled() { block[1] } else { size[1] - index % strips * block[1] };
                Block {
                    offset,
                    length: if with_samples { length } else { 0 },
                    size: [block[0], block[1].min(left)],
                }
            };
            let blocks = Vec::from_iter(
                offsets.into_iter().zip(&lengths).enumerate().take(count).map(describe),
            );
            let bytes = restate::restate(file, ifd, &blocks)?;
            restated = Some(TiffFile::from_bytes_with_options(bytes, options()).map_err(refusal)?);
        }
        let readable = restated.as_ref().map_or(ifd, |file| &file.ifds()[0]);
        let mut layout = readable.raster_layout().map_err(refusal)?;
        if has_half_floats {
            layout.sample_format = FLOAT;
        }
        Ok(Self { own: file, restated, ifd, size, layout, block, lengths })
    }

    fn readable(&self) -> (&TiffFile, &Ifd) {
        self.restated.as_ref().map_or((self.own, self.ifd), |file| (file, &file.ifds()[0]))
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
        let restated = if self.restated.is_some() { self.size[0] * self.size[1] } else { 0 };
        pixels * (3 * samples * bytes + 4 * samples.min(4)) as u64
            + (restated * samples * bytes) as u64
    }

    /// One band of some rows, as it is stored.
    pub fn stored(&self, band: usize, rows: &Range<usize>) -> Result<Vec<f32>, Mistake> {
        let width = self.size[0];
        let (file, ifd) = self.readable();
        let bytes =
            file.read_band_window_bytes_from_ifd(ifd, band, rows.start, 0, rows.len(), width);
        numbers(&bytes.map_err(refusal)?, &self.layout, rows.len() * width)
    }

    /// Some rows as red, green, blue and any other samples, pixel by pixel.
    pub fn converted(&self, rows: &Range<usize>) -> Result<Vec<f32>, Mistake> {
        let width = self.size[0];
        let layout = self.ifd.decoded_raster_layout().map_err(refusal)?;
        let (file, ifd) = self.readable();
        let bytes = file.read_decoded_window_bytes_from_ifd(ifd, rows.start, 0, rows.len(), width);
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
        (FLOAT, 2) => {
            bytes.as_chunks().0.iter().map(|bits| half_float(u16::from_ne_bytes(*bits))).collect()
        }
        (FLOAT, 4) => samples!(f32),
        (FLOAT, 8) => samples!(f64),
        _ => return Err(unsupported("its type of sample")),
    };
    match samples.len() == count {
        true => Ok(samples),
        false => Err(Mistake::damaged("its pixels do not match its size")),
    }
}
