//! Heightmaps without a header, and SRTM's tiles, whose names say where they lie.

use hexterra_crs::System;
use hexterra_geo::{Crs, Pixels, RawLayout, Sample};
use hexterra_grid::{Bounds, DVec2};
use hexterra_stage::Mistake;

use super::affine::Affine;
use super::claims::Claims;
use super::image::Image;
use super::pixels::checked_size;
use super::source::Source;

/// A guess goes by this many bytes from the middle of the file.
const SAMPLED_BYTES: u64 = 1 << 20;
/// Another reading replaces the usual one if it is less rough by this factor.
const CLEARLY_SMOOTHER: f64 = 0.75;
/// North of 50 degrees, some tiles of one arc-second have half as many columns as rows.
const NARROW_TILE: [usize; 2] = [1801, 3601];

pub fn open(source: &Source, layout: &RawLayout) -> Result<Image, Mistake> {
    let start = source.blob.size.saturating_sub(SAMPLED_BYTES) / 8 * 4;
    image(&source.name(), source.blob.size, layout, &source.part(start, SAMPLED_BYTES)?)
}

/// A `.hgt`, of which nothing has to be guessed.
pub fn tile(name: &str, length: u64, layout: &RawLayout) -> Result<Image, Mistake> {
    image(name, length, layout, &[])
}

/// `middle` are some of its bytes.
fn image(name: &str, length: u64, layout: &RawLayout, middle: &[u8]) -> Result<Image, Mistake> {
    let extension = name.rsplit('.').next().unwrap_or_default();
    let length = length as usize;
    let is_narrow = extension == "hgt" && length == 2 * NARROW_TILE[0] * NARROW_TILE[1];
    let given =
        layout.columns.map(|columns| columns as usize).or(is_narrow.then_some(NARROW_TILE[0]));
    let columns = |sample: Sample| {
        let count = length / width(sample);
        let square = Some(count.isqrt()).filter(|side| side * side == count);
        given
            .or(square)
            .filter(|&columns| columns > 0 && length.is_multiple_of(columns * width(sample)))
    };

    let mut claims = Claims::default();
    let sample = match layout.sample {
        Some(sample) => sample,
        None => {
            let usual = usual_samples(extension, given.is_some());
            let fitting =
                Vec::from_iter(usual.iter().copied().filter(|&one| columns(one).is_some()));
            let guess = smoothest(middle, &fitting).unwrap_or(usual[0]);
            if guess != usual[0] || usual.len() > 2 {
                claims.assumptions.push(format!("the file does not say how it stores heights, so it is read as {guess}; set `sample`"));
            }
            guess
        }
    };
    let Some(columns) = columns(sample) else {
        let shape = given.map_or("a square".into(), |columns| format!("rows of {columns}"));
        let problem = format!("its {length} bytes do not make {shape} of {sample} heights");
        return Err(Mistake::new(
            problem,
            "set `columns` to its width in pixels, and check `sample`",
        ));
    };
    let size = checked_size(columns as u64, (length / width(sample) / columns) as u64)?;
    if let Some(corner) = tile_corner(name).filter(|_| size[0].min(size[1]) > 1) {
        // Its first and last samples lie on the whole degrees.
        let half = 0.5 / DVec2::new(size[0] as f64 - 1.0, size[1] as f64 - 1.0);
        let [west, south] = (corner - half).to_array();
        let [east, north] = (corner + 1.0 + half).to_array();
        claims.affine = Some(Affine::over(Bounds { west, south, east, north }, size));
        claims.system = Some(System::of(Crs::Degrees));
    } else if given.is_none() {
        claims.assumptions.push(format!("the file does not give its shape, so it is taken as {columns} x {columns}; set `columns`"));
    }
    if matches!(sample, Sample::I16 | Sample::I16Be) {
        claims.nodata = Some(i16::MIN.into());
    }
    let decode = Box::new(move |source: &Source, _: &Claims| Ok(pixels(&source.bytes()?, sample)));
    Ok(Image { size, claims, has_colours: false, memory: length as u64, decode })
}

/// The south-west corner in a name such as `n46e007.hgt`. The name is part of such a file.
pub fn tile_corner(name: &str) -> Option<DVec2> {
    let degrees = |part: &str, signs: [char; 2]| {
        let digits =
            part.strip_prefix(signs).filter(|rest| rest.bytes().all(|c| c.is_ascii_digit()))?;
        Some(digits.parse::<f64>().ok()? * if part.starts_with(signs[0]) { 1.0 } else { -1.0 })
    };
    let corner =
        DVec2::new(degrees(name.get(3..7)?, ['e', 'w'])?, degrees(name.get(..3)?, ['n', 's'])?);
    (name.ends_with(".hgt") && corner.y.abs() <= 90.0).then_some(corner)
}

/// The likeliest first.
fn usual_samples(extension: &str, has_columns: bool) -> &'static [Sample] {
    use Sample::*;
    match extension {
        "r8" => &[U8],
        "r16" => &[U16, U16Be],
        "r32" | "f32" => &[F32, F32Be],
        "hgt" => &[I16Be],
        _ if has_columns => &[U16, U16Be, F32, F32Be, U8],
        _ => &[U16, F32, U16Be, F32Be, U8],
    }
}

/// Ground changes little from one pixel to the next, and the wrong reading of its bytes is noise.
fn smoothest(bytes: &[u8], samples: &[Sample]) -> Option<Sample> {
    let judged = samples.iter().map(|&sample| (sample, roughness(&values(bytes, sample))));
    let better = |best: (Sample, f64), next: (Sample, f64)| {
        if next.1 < CLEARLY_SMOOTHER * best.1 { next } else { best }
    };
    judged.reduce(better).map(|best| best.0)
}

/// The mean step between neighbours, over the mean distance from the mean.
fn roughness(values: &[f32]) -> f64 {
    let is_absurd = |value: &&f32| **value != 0.0 && !(1e-12..1e9).contains(&value.abs());
    let is_mark = |value: &&f32| value.is_nan() || **value < -3e38;
    if 50 * values.iter().filter(|value| is_absurd(value) && !is_mark(value)).count() > values.len()
    {
        return f64::INFINITY;
    }
    let values = Vec::from_iter(
        values.iter().filter(|value| !is_absurd(value)).map(|&value| f64::from(value)),
    );
    let mean = values.iter().sum::<f64>() / values.len().max(1) as f64;
    let spread: f64 = values.iter().map(|value| (value - mean).abs()).sum();
    let steps: f64 = values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum();
    if spread > 0.0 { steps / spread } else { 1.0 }
}

fn width(sample: Sample) -> usize {
    match sample {
        Sample::U8 => 1,
        Sample::U16 | Sample::U16Be | Sample::I16 | Sample::I16Be => 2,
        Sample::F32 | Sample::F32Be => 4,
    }
}

fn values(bytes: &[u8], sample: Sample) -> Vec<f32> {
    let value = |raw: &[u8]| match sample {
        Sample::U8 => raw[0].into(),
        Sample::U16 => u16::from_le_bytes([raw[0], raw[1]]).into(),
        Sample::U16Be => u16::from_be_bytes([raw[0], raw[1]]).into(),
        Sample::I16 => i16::from_le_bytes([raw[0], raw[1]]).into(),
        Sample::I16Be => i16::from_be_bytes([raw[0], raw[1]]).into(),
        Sample::F32 => f32::from_le_bytes([raw[0], raw[1], raw[2], raw[3]]),
        Sample::F32Be => f32::from_be_bytes([raw[0], raw[1], raw[2], raw[3]]),
    };
    bytes.chunks_exact(width(sample)).map(value).collect()
}

fn pixels(bytes: &[u8], sample: Sample) -> Pixels {
    let values = values(bytes, sample);
    let white = match sample {
        Sample::U8 => Some(255.0),
        Sample::U16 | Sample::U16Be => Some(65_535.0),
        Sample::I16 | Sample::I16Be => None,
        // Terrain tools write floats from 0 to 1, and GIS tools in metres.
        Sample::F32 | Sample::F32Be => {
            values.iter().all(|value| (0.0..=1.0).contains(value)).then_some(1.0)
        }
    };
    Pixels { values, white, ..Pixels::default() }
}
