//! Restates an image that `tiff-reader` cannot read as one that it can: a TIFF in memory, with the
//! same blocks decompressed, or with half floats called integers.

use std::io::{Cursor, Read};

use hayro_ccitt::{DecodeSettings, EncodingMode};
use hexterra_stage::Mistake;
use image_webp::WebPDecoder;
use lzma_rust2::XzReader;
use tiff_reader::{ByteOrder, Ifd, Tag, TagValue, TiffFile};

const HUFFMAN: u16 = 2;
const FAX_3: u16 = 3;
const FAX_4: u16 = 4;
const LZMA: u16 = 34925;
const WEBP: u16 = 50001;
pub const CODECS: [u16; 5] = [HUFFMAN, FAX_3, FAX_4, LZMA, WEBP];

const COMPRESSION: u16 = 259;
const FILL_ORDER: u16 = 266;
const FAX_3_OPTIONS: u16 = 292;
const SAMPLE_FORMAT: u16 = 339;
/// Those of the offsets and of the lengths, for strips and for tiles.
const BLOCK_TABLES: [[u16; 2]; 2] = [[273, 279], [324, 325]];
/// The others that say how samples are stored and what colours they are.
const LAYOUT: [u16; 17] =
    [256, 257, 258, 262, 277, 278, 284, 317, 318, 320, 322, 323, 332, 338, 529, 530, 532];
/// The largest dictionary that xz's presets use is 64 MiB.
const LZMA_KILOBYTES: u32 = 1 << 18;

pub fn has_half_floats(ifd: &Ifd) -> bool {
    let all_are =
        |values: Option<Vec<u16>>, value| values.is_some_and(|all| all.first() == Some(&value));
    all_are(ifd.sample_format().ok(), 3) && all_are(ifd.bits_per_sample().ok(), 16)
}

/// IEEE 754's binary16.
pub fn half_float(bits: u16) -> f32 {
    let fraction = f32::from(bits & 0x3ff);
    let size = match bits >> 10 & 0x1f {
        0 => libm::ldexpf(fraction, -24),
        0x1f => f32::NAN,
        exponent => libm::ldexpf(1024.0 + fraction, i32::from(exponent) - 25),
    };
    if bits >> 15 == 0 { size } else { -size }
}

/// One tile or strip.
pub struct Block {
    pub offset: u64,
    /// With 0, it is left out.
    pub length: u64,
    pub size: [usize; 2],
}

/// The bytes of a BigTIFF that has only the image `ifd`.
pub fn restate(file: &TiffFile, ifd: &Ifd, blocks: &[Block]) -> Result<Vec<u8>, Mistake> {
    let order = file.byte_order();
    let is_decompressed = CODECS.contains(&ifd.compression());
    let mut bytes = vec![0; 16];
    let mut tables = [Vec::new(), Vec::new()];
    for block in blocks {
        let mut data = Vec::new();
        if block.length > 0 {
            let read = file.source().read_exact_at(block.offset, block.length as usize);
            data = read.map_err(Mistake::damaged)?;
            data = if is_decompressed { decompress(ifd, data, block.size)? } else { data };
        }
        tables[0].push(bytes.len() as u64);
        tables[1].push(data.len() as u64);
        bytes.extend(data);
    }

    let is_kept = |code: u16| match code {
        COMPRESSION | FILL_ORDER => !is_decompressed,
        SAMPLE_FORMAT => !has_half_floats(ifd),
        _ => LAYOUT.contains(&code),
    };
    let tables = BLOCK_TABLES[usize::from(ifd.is_tiled())].into_iter().zip(tables);
    let mut tags = Vec::from_iter(ifd.tags().iter().filter(|tag| is_kept(tag.code)).cloned());
    for (code, table) in tables {
        tags.insert(
            tags.partition_point(|tag| tag.code < code),
            Tag::new(code, TagValue::Long8(table)),
        );
    }
    let short = |number: u16| TagValue::Short(vec![number]).encode(order);
    let long = |number: usize| TagValue::Long8(vec![number as u64]).encode(order);
    let mut directory = long(tags.len());
    for Tag { code, value, .. } in tags {
        let mut field = value.encode(order);
        if field.len() > 8 {
            let offset = long(bytes.len());
            bytes.extend(std::mem::replace(&mut field, offset));
        }
        field.resize(8, 0);
        directory.extend(
            [short(code), short(value.tag_type().to_code()), long(value.count() as usize), field]
                .concat(),
        );
    }
    let mark = if order == ByteOrder::LittleEndian { b"II" } else { b"MM" };
    let header = [mark.to_vec(), short(43), short(8), short(0), long(bytes.len())].concat();
    bytes[..16].copy_from_slice(&header);
    bytes.extend([directory, long(0)].concat());
    Ok(bytes)
}

fn decompress(ifd: &Ifd, mut data: Vec<u8>, size: [usize; 2]) -> Result<Vec<u8>, Mistake> {
    if ifd.fill_order() == 2 {
        data.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
    }
    let samples = if ifd.planar_configuration() == 1 { ifd.samples_per_pixel().into() } else { 1 };
    let bits = ifd.bits_per_sample().ok().and_then(|bits| bits.first().copied()).unwrap_or(1);
    let length = (size[0] * samples * usize::from(bits)).div_ceil(8) * size[1];
    let mut plain = match ifd.compression() {
        LZMA => {
            let mut plain = Vec::new();
            let mut reader =
                XzReader::new_mem_limit(&data[..], false, LZMA_KILOBYTES).take(length as u64);
            reader.read_to_end(&mut plain).map_err(Mistake::damaged)?;
            plain
        }
        WEBP => webp(&data, size, samples)?,
        _ => fax(ifd, &data, size)?,
    };
    plain.truncate(length);
    if plain.len() == length { Ok(plain) } else { Err(Mistake::damaged("a block is too short")) }
}

/// An opaque block has no alpha, even in an image that has.
fn webp(data: &[u8], size: [usize; 2], samples: usize) -> Result<Vec<u8>, Mistake> {
    let mut decoder = WebPDecoder::new(Cursor::new(data)).map_err(Mistake::damaged)?;
    let (width, height) = decoder.dimensions();
    if [width, height].map(|side| side as usize) != size {
        return Err(Mistake::damaged("a block has the wrong size"));
    }
    let channels = if decoder.has_alpha() { 4 } else { 3 };
    let mut pixels = vec![0; size[0] * size[1] * channels];
    decoder.read_image(&mut pixels).map_err(Mistake::damaged)?;
    let padded =
        pixels.chunks(channels).flat_map(|pixel| pixel.iter().copied().chain([255]).take(samples));
    Ok(padded.collect())
}

/// Rows of bits, with 1 for black.
struct Bitmap {
    width: usize,
    bytes: Vec<u8>,
}

impl hayro_ccitt::Decoder for Bitmap {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.bytes.len();
        self.bytes.resize(start + self.width.div_ceil(8), 0);
        for black in changes.chunks(2) {
            let end = black.get(1).map_or(self.width, |&end| self.width.min(end as usize));
            (black[0] as usize..end).for_each(|x| self.bytes[start + x / 8] |= 0x80 >> (x % 8));
        }
    }
}

fn fax(ifd: &Ifd, data: &[u8], [width, height]: [usize; 2]) -> Result<Vec<u8>, Mistake> {
    let options = ifd.tag(FAX_3_OPTIONS).and_then(|tag| tag.value.as_u32()).unwrap_or(0);
    let settings = DecodeSettings {
        columns: width as u32,
        rows: height as u32,
        end_of_block: false,
        end_of_line: ifd.compression() == FAX_3,
        rows_are_byte_aligned: ifd.compression() == HUFFMAN,
        encoding: match ifd.compression() {
            FAX_4 => EncodingMode::Group4,
            FAX_3 if options & 1 == 1 => EncodingMode::Group3_2D,
            _ => EncodingMode::Group3_1D,
        },
        strict: false,
        cancel: None,
    };
    let mut bitmap = Bitmap { width, bytes: Vec::new() };
    hayro_ccitt::decode(data, &mut bitmap, &settings).map_err(Mistake::damaged)?;
    Ok(bitmap.bytes)
}
