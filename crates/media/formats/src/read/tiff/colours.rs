//! What a TIFF's samples are: heights, as GDAL reads a first band, or else a picture.

use hexterra_geo::Pixels;
use hexterra_grid::range;
use hexterra_stage::Mistake;
use tiff_reader::Ifd;

use super::bands::{Bands, UNSIGNED, refusal};
use crate::read::claims::Claims;
use crate::read::pixels::Painting;

const WHITE_IS_ZERO: u16 = 0;
const RGB: u16 = 2;
const PALETTE: u16 = 3;
/// CMYK, YCbCr and L*a*b*, which `tiff-reader` converts.
const OTHER_MODELS: [u16; 3] = [5, 6, 8];

const COLOUR_MAP: u16 = 320;
const EXTRA_SAMPLES: u16 = 338;
const PREMULTIPLIED_ALPHA: u16 = 1;
const PLAIN_ALPHA: u16 = 2;
/// No DEM is this high in any unit, so 32-bit values above it are shades.
const HIGHEST_IN_ANY_UNIT: f32 = 1.7e7;

pub fn has_colours(ifd: &Ifd) -> bool {
    let model = ifd.photometric_interpretation().unwrap_or(1);
    [RGB, PALETTE].contains(&model) || OTHER_MODELS.contains(&model)
}

/// A file that `has_own_place` is a GIS's. What a paint program saves has no place and no unit.
pub fn pixels(bands: &Bands<'_>, has_own_place: bool, claims: &Claims) -> Result<Pixels, Mistake> {
    let is_paint = bands.layout.sample_format == UNSIGNED && bands.layout.bits_per_sample <= 16;
    let model = bands.ifd.photometric_interpretation().unwrap_or(1);
    match model {
        PALETTE => indexed(bands, has_own_place, claims.nodata),
        RGB if is_paint || !has_own_place => rgb(bands),
        _ if is_paint && OTHER_MODELS.contains(&model) => converted(bands),
        _ => {
            let values = first_band(bands)?;
            let white = white(bands, &values).filter(|_| !has_own_place);
            let mut pixels = Pixels { values, white, ..Pixels::default() };
            match white {
                // With a world file, it is most likely a DEM.
                Some(white) if claims.affine.is_some() => pixels.range = Some([0.0, white.into()]),
                Some(white) if model == WHITE_IS_ZERO => {
                    let mark = claims.nodata.map(|mark| mark as f32);
                    let shades = pixels.values.iter_mut().filter(|value| Some(**value) != mark);
                    shades.for_each(|value| *value = white - *value);
                }
                _ => {}
            }
            Ok(pixels)
        }
    }
}

/// The band that is alpha, counted from the last, and whether the others are multiplied by it.
fn alpha(ifd: &Ifd) -> Option<(usize, bool)> {
    let extras = ifd.tag(EXTRA_SAMPLES)?.value.as_u16_slice()?;
    let at = extras.iter().position(|kind| [PREMULTIPLIED_ALPHA, PLAIN_ALPHA].contains(kind))?;
    let from_last = extras.len() - at;
    (from_last < ifd.samples_per_pixel().into())
        .then_some((from_last, extras[at] == PREMULTIPLIED_ALPHA))
}

fn top_of(bits: u16) -> f32 {
    (u64::MAX >> (64 - bits.clamp(1, 64))) as f32
}

/// The value of white, if `values` are shades and not heights.
fn white(bands: &Bands<'_>, values: &[f32]) -> Option<f32> {
    let bits = bands.layout.bits_per_sample;
    let (least, most) = range(values);
    match bands.layout.sample_format {
        UNSIGNED => (bits <= 16 || most > HIGHEST_IN_ANY_UNIT).then(|| top_of(bits)),
        // Filters overshoot a little.
        _ => (least > -0.01 && most < 1.01 && bits >= 16).then_some(1.0),
    }
}

/// NaN where it is wholly transparent, as in GDAL's mask.
fn first_band(bands: &Bands<'_>) -> Result<Vec<f32>, Mistake> {
    let mut values = Vec::with_capacity(bands.size[0] * bands.size[1]);
    for rows in bands.strips() {
        let mut strip = bands.stored(0, &rows)?;
        if let Some((from_last, _)) = alpha(bands.ifd) {
            let opacities = bands.stored(bands.layout.samples_per_pixel - from_last, &rows)?;
            for (value, opacity) in strip.iter_mut().zip(opacities) {
                *value = if opacity > 0.0 { *value } else { f32::NAN };
            }
        }
        values.extend(strip);
    }
    Ok(values)
}

fn rgb(bands: &Bands<'_>) -> Result<Pixels, Mistake> {
    let white = match white(bands, &[]).filter(|_| bands.layout.sample_format == UNSIGNED) {
        Some(white) => white,
        None => {
            let reds = first_band(bands)?;
            let Some(white) = white(bands, &reds) else {
                return Ok(Pixels { values: reds, ..Pixels::default() });
            };
            white
        }
    };
    let alpha = alpha(bands.ifd);
    let mut painting = Painting::new(bands.size, white);
    for rows in bands.strips() {
        let channels = [bands.stored(0, &rows)?, bands.stored(1, &rows)?, bands.stored(2, &rows)?];
        let band = |(from_last, _)| bands.stored(bands.layout.samples_per_pixel - from_last, &rows);
        let opacities = alpha.map(band).transpose()?;
        for pixel in 0..channels[0].len() {
            let opacity = opacities.as_ref().map_or(1.0, |all| all[pixel] / white);
            let dimming = if let Some((_, true)) = alpha { opacity.max(0.5) } else { 1.0 };
            painting.push(channels.each_ref().map(|channel| channel[pixel] / dimming), opacity);
        }
    }
    Ok(painting.finish())
}

fn converted(bands: &Bands<'_>) -> Result<Pixels, Mistake> {
    let layout = bands.ifd.decoded_raster_layout().map_err(refusal)?;
    let samples = layout.samples_per_pixel;
    if samples < 3 {
        return Ok(Pixels { values: first_band(bands)?, ..Pixels::default() });
    }
    let white = top_of(layout.bits_per_sample);
    let alpha = alpha(bands.ifd).and_then(|(from_last, _)| samples.checked_sub(from_last));
    let mut painting = Painting::new(bands.size, white);
    for rows in bands.strips() {
        for pixel in bands.converted(&rows)?.chunks_exact(samples) {
            painting.push(
                [pixel[0], pixel[1], pixel[2]],
                alpha.map_or(1.0, |band| pixel[band] / white),
            );
        }
    }
    Ok(painting.finish())
}

/// In a GIS's file the indices are the heights, and the palette only draws them.
fn indexed(bands: &Bands<'_>, has_own_place: bool, nodata: Option<f64>) -> Result<Pixels, Mistake> {
    let map =
        bands.ifd.tag(COLOUR_MAP).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    let entries = map.len() / 3;
    // Some writers fill the 16 bits with values of 8.
    let shift = if map.iter().all(|&level| level < 256) { 0 } else { 8 };
    let colour = |index: f32| match index as usize {
        index if index < entries => {
            [0, 1, 2].map(|part| (map[part * entries + index] >> shift) as u8)
        }
        _ => [0; 3],
    };
    let indices = first_band(bands)?;
    if has_own_place && bands.layout.bits_per_sample >= 8 {
        let colours = Some(indices.iter().map(|&index| colour(index)).collect());
        return Ok(Pixels { values: indices, colours, ..Pixels::default() });
    }
    let mut painting = Painting::new(bands.size, 255.0);
    for index in indices {
        let is_void = index.is_nan() || Some(index.into()) == nodata;
        painting.push(colour(index).map(f32::from), f32::from(!is_void));
    }
    Ok(painting.finish())
}
