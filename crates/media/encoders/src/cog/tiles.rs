//! Cuts an image and its overviews into compressed tiles.

use std::io;

use blake3::Hash;
use hexterra_grid::parallel;
use libdeflater::{CompressionLvl, Compressor};

use super::pixels::{Pixels, Rows, TILE};
use super::spool::Spool;

/// About this many pixels are asked for at a time.
const STRIP_PIXELS: usize = 1 << 20;

/// What can be had of a file that was written before.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    /// Gives a compressed tile, if there is one, from the hash of what was compressed.
    pub tile: &'a (dyn Fn(&Hash) -> Option<Vec<u8>> + Sync),
    /// The hashes of all its tiles, in its order, if its pixels are known to be the same.
    pub unchanged: Option<&'a [Hash]>,
}

impl Earlier<'_> {
    /// For a file that has no forerunner.
    pub const NOTHING: Self = Self { tile: &|_| None, unchanged: None };
}

/// The image at one resolution.
pub struct Level {
    pub size: [usize; 2],
    /// Of each compressed tile.
    pub lengths: Vec<usize>,
    /// Of each before it was compressed.
    pub hashes: Vec<Hash>,
    pub tiles: Spool,
}

impl Level {
    /// The full image and its halvings down to one tile, as yet without their tiles.
    fn all_of(size: [usize; 2]) -> Vec<Self> {
        let halved = |size: &[usize; 2]| {
            (size[0].max(size[1]) > TILE).then(|| size.map(|side| side.div_ceil(2)))
        };
        let level =
            |size| Self { size, lengths: Vec::new(), hashes: Vec::new(), tiles: Spool::default() };
        std::iter::successors(Some(size), halved).map(level).collect()
    }

    fn push(&mut self, hash: Hash, tile: Vec<u8>) -> io::Result<()> {
        self.lengths.push(tile.len());
        self.hashes.push(hash);
        self.tiles.push(tile)
    }
}

/// The levels of the earlier file, if they are unchanged and all there.
fn copied(size: [usize; 2], earlier: Earlier<'_>) -> Option<Vec<Level>> {
    let mut hashes = earlier.unchanged?.iter();
    let mut levels = Level::all_of(size);
    for level in levels.iter_mut().rev() {
        for _ in 0..level.size.map(|side| side.div_ceil(TILE)).iter().product() {
            let hash = hashes.next()?;
            level.push(*hash, (earlier.tile)(hash)?).ok()?;
        }
    }
    Some(levels)
}

/// The full image, and halvings of it down to one tile.
pub fn pyramid(
    size: [usize; 2],
    pixels: Pixels<'_>,
    earlier: Earlier<'_>,
) -> io::Result<Vec<Level>> {
    if let Some(levels) = copied(size, earlier) {
        return Ok(levels);
    }
    match pixels {
        Pixels::Reals(rows, nodata) => {
            levels(size, rows, earlier, mean, |row, out| predict_floats(row, nodata, out))
        }
        Pixels::Twelve(rows, nodata) => {
            let means = |four: [[f32; 12]; 4]| {
                std::array::from_fn(|band| mean(four.map(|pixel| pixel[band])))
            };
            levels(size, rows, earlier, means, |row, out| {
                predict_floats(row.as_flattened_mut(), nodata, out)
            })
        }
        Pixels::Colours(rows) => {
            let mean = |four: [[u8; 3]; 4]| {
                let sum = |channel| four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>();
                [0, 1, 2].map(|channel| ((sum(channel) + 2) / 4) as u8)
            };
            levels(size, rows, earlier, mean, |row, out| predict_colours(row, out))
        }
        Pixels::Labels(rows) => {
            levels(size, rows, earlier, |four| four[0], |row, out| predict_integers(row, out))
        }
    }
}

/// Of those that are numbers.
#[inline(always)]
fn mean(four: [f32; 4]) -> f32 {
    let sum: f32 = four.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).sum();
    sum / four.iter().map(|value| f32::from(!value.is_nan())).sum::<f32>()
}

fn levels<T: Copy + Default + Send + Sync>(
    size: [usize; 2],
    rows: Rows<'_, T>,
    earlier: Earlier<'_>,
    merge: impl Fn([T; 4]) -> T + Sync,
    predict: impl Fn(&mut [T; TILE], &mut [u8]) + Sync,
) -> io::Result<Vec<Level>> {
    let mut levels = Level::all_of(size);
    // For each level, the rows that do not yet fill a row of tiles.
    let mut waiting = vec![Vec::new(); levels.len()];
    let strip = STRIP_PIXELS.div_ceil(size[0]).next_multiple_of(TILE);
    for top in (0..size[1]).step_by(strip) {
        let (mut arriving, is_last) = (rows(top..size[1].min(top + strip)), top + strip >= size[1]);
        for (level, waiting) in levels.iter_mut().zip(&mut waiting) {
            let width = level.size[0];
            let mut pixels =
                if waiting.is_empty() { arriving } else { [&waiting[..], &arriving].concat() };
            *waiting = pixels
                .split_off(pixels.len() - if is_last { 0 } else { pixels.len() % (width * TILE) });
            for (hash, tile) in compress(&pixels, width, earlier, &predict)? {
                level.push(hash, tile)?;
            }
            arriving = halve(&pixels, width, &merge);
        }
    }
    Ok(levels)
}

fn compress<T: Copy + Sync>(
    pixels: &[T],
    width: usize,
    earlier: Earlier<'_>,
    predict: impl Fn(&mut [T; TILE], &mut [u8]) + Sync,
) -> io::Result<Vec<(Hash, Vec<u8>)>> {
    let across = width.div_ceil(TILE);
    let compress = |tile: usize| {
        let (left, mut bytes) = (tile % across * TILE, vec![0; TILE * TILE * size_of::<T>()]);
        let rows = pixels.chunks_exact(width).skip(tile / across * TILE);
        for (row, out) in rows.zip(bytes.chunks_exact_mut(TILE * size_of::<T>())) {
            let (part, mut padded) = (&row[left..width.min(left + TILE)], [row[width - 1]; TILE]);
            padded[..part.len()].copy_from_slice(part);
            predict(&mut padded, out);
        }
        let hash = blake3::hash(&bytes);
        Ok((hash, (earlier.tile)(&hash).map_or_else(|| deflate(&bytes), Ok)?))
    };
    parallel::map(0..across * (pixels.len() / width).div_ceil(TILE), compress).into_iter().collect()
}

fn deflate(bytes: &[u8]) -> io::Result<Vec<u8>> {
    // The low bytes of heights do not compress, so more effort gains little.
    let mut compressor = Compressor::new(CompressionLvl::new(1).expect("it is a level"));
    let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut packed).map_err(io::Error::other)?;
    Ok(packed[..length].to_vec())
}

fn halve<T: Copy + Default + Send + Sync>(
    pixels: &[T],
    width: usize,
    merge: impl Fn([T; 4]) -> T + Sync,
) -> Vec<T> {
    let rows = (pixels.len() / width).div_ceil(2);
    let mut halved = vec![T::default(); rows * width.div_ceil(2)];
    let pairs = pixels.chunks(2 * width).zip(halved.chunks_mut(width.div_ceil(2)));
    parallel::for_each(pairs, |(pair, out)| {
        let (upper, lower) = (&pair[..width], &pair[pair.len() - width..]);
        let columns = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
        for (pixel, (&[a, b], &[c, d])) in out.iter_mut().zip(columns) {
            *pixel = merge([a, b, c, d]);
        }
        if width % 2 == 1 {
            let (a, c) = (upper[width - 1], lower[width - 1]);
            out[width / 2] = merge([a, a, c, c]);
        }
    });
    halved
}

/// TIFF predictor 3: the bytes in planes, most significant first, each less that of the pixel before.
#[inline(always)]
fn predict_floats(row: &mut [f32], nodata: f32, out: &mut [u8]) {
    row.iter_mut().for_each(|value| *value = if value.is_nan() { nodata } else { *value });
    let bands = row.len() / TILE;
    let mut planes = vec![0; out.len() + bands];
    for (plane, bytes) in planes[bands..].chunks_exact_mut(row.len()).enumerate() {
        bytes
            .iter_mut()
            .zip(&*row)
            .for_each(|(byte, real)| *byte = (real.to_bits() >> (24 - 8 * plane)) as u8);
    }
    for ((byte, own), before) in out.iter_mut().zip(&planes[bands..]).zip(&planes) {
        *byte = own.wrapping_sub(*before);
    }
}

/// TIFF predictor 2: each value less the one before.
fn predict_integers(row: &[u32; TILE], out: &mut [u8]) {
    let before = [0].iter().chain(row);
    for ((bytes, label), before) in out.chunks_exact_mut(4).zip(row).zip(before) {
        bytes.copy_from_slice(&label.wrapping_sub(*before).to_ne_bytes());
    }
}

/// The same, for each of three channels.
fn predict_colours(row: &[[u8; 3]; TILE], out: &mut [u8]) {
    let samples = row.as_flattened();
    for ((byte, sample), before) in out.iter_mut().zip(samples).zip([0; 3].iter().chain(samples)) {
        *byte = sample.wrapping_sub(*before);
    }
}
