//! Cuts a band and its overviews into compressed tiles. The `tiff` crate writes only strips.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;

use super::Band;

pub const TILE: usize = 256;
/// The low bytes of heights do not compress, so more effort gains under 2%.
const EFFORT: u32 = 2;

/// The image at one resolution.
pub struct Level {
    pub size: [usize; 2],
    pub tiles: Vec<Vec<u8>>,
}

/// The full image, and halvings of it down to one tile.
pub fn pyramid(size: [usize; 2], band: Band, nodata: Option<f64>) -> io::Result<Vec<Level>> {
    match band {
        Band::Reals(reals) => {
            let mean = |four: [f32; 4]| {
                let known = four.into_iter().filter(|value| !value.is_nan());
                known.clone().sum::<f32>() / known.count() as f32
            };
            let nodata = nodata.map_or(f32::NAN, |value| value as f32);
            levels(size, reals, mean, |row, out| {
                predict_floats(&row.map(|v| if v.is_nan() { nodata } else { v }), out)
            })
        }
        Band::Labels(labels) => levels(size, labels, |four| four[0], predict_integers),
    }
}

fn levels<T: Copy + Send + Sync>(
    mut size: [usize; 2],
    mut pixels: Vec<T>,
    merge: impl Fn([T; 4]) -> T + Sync,
    predict: impl Fn(&[T; TILE], &mut [u8]) + Sync,
) -> io::Result<Vec<Level>> {
    let mut levels = Vec::new();
    loop {
        let [width, height] = size;
        let at = |x: usize, y: usize| pixels[y.min(height - 1) * width + x.min(width - 1)];
        let across = width.div_ceil(TILE);
        let tiles = (0..across * height.div_ceil(TILE)).into_par_iter().map(|tile| {
            let (left, top) = (tile % across * TILE, tile / across * TILE);
            let mut bytes = vec![0; TILE * TILE * 4];
            for (y, out) in (top..height).zip(bytes.chunks_exact_mut(TILE * 4)) {
                predict(&std::array::from_fn(|x| at(left + x, y)), out);
            }
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(EFFORT));
            encoder.write_all(&bytes)?;
            encoder.finish()
        });
        levels.push(Level { size, tiles: tiles.collect::<io::Result<_>>()? });
        if width.max(height) <= TILE {
            return Ok(levels);
        }
        size = size.map(|side| side.div_ceil(2));
        let halve = |pixel: usize| {
            let (x, y) = (pixel % size[0] * 2, pixel / size[0] * 2);
            merge([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)])
        };
        pixels = (0..size[0] * size[1]).into_par_iter().map(halve).collect();
    }
}

/// TIFF predictor 3: the bytes in planes, most significant first, each less the one before.
fn predict_floats(row: &[f32; TILE], out: &mut [u8]) {
    let mut planes = [0; TILE * 4 + 1];
    for (plane, bytes) in planes[1..].chunks_exact_mut(TILE).enumerate() {
        bytes
            .iter_mut()
            .zip(row)
            .for_each(|(byte, real)| *byte = (real.to_bits() >> (24 - 8 * plane)) as u8);
    }
    out.iter_mut()
        .zip(planes.windows(2))
        .for_each(|(byte, pair)| *byte = pair[1].wrapping_sub(pair[0]));
}

/// TIFF predictor 2: each value less the one before.
fn predict_integers(row: &[u32; TILE], out: &mut [u8]) {
    let before = [0].iter().chain(row);
    for ((bytes, label), before) in out.chunks_exact_mut(4).zip(row).zip(before) {
        bytes.copy_from_slice(&label.wrapping_sub(*before).to_ne_bytes());
    }
}
