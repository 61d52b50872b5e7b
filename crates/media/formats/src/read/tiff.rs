//! GeoTIFF, and plain TIFF. `tiff-reader` decodes the pixels; this gives them their meaning.

use hexterra_geo::{Crs, GeoKeys, Georeference, Raster};
use hexterra_grid::Bounds;
use hexterra_stage::Mistake;
use tiff_reader::{Ifd, OpenOptions, TiffFile};

use super::pixels::{checked_size, from_colours};
use crate::crs::{GEOGRAPHIC_MODEL, MODEL, RASTER_TYPE};
use crate::text::number;
use crate::tiff_tags::{METADATA, NODATA, PIXEL_SCALE, TIE_POINT, TRANSFORMATION};

const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

pub fn read(bytes: &[u8]) -> Result<Raster, Mistake> {
    let options = OpenOptions { decode_output_bytes: 1 << 33, ..OpenOptions::default() };
    let file =
        TiffFile::from_bytes_with_options(bytes.to_vec(), options).map_err(Mistake::damaged)?;
    let ifd = file.ifd(0).map_err(Mistake::damaged)?;
    let size = checked_size(ifd.width().into(), ifd.height().into())?;
    let sparse = sparse_blocks(ifd, size, bytes.len())?;
    let keys = geo_keys(ifd);
    let placed = georeference(ifd, &keys, size)?;

    let mut raster = pixels(&file, ifd, size, placed.is_some())?;
    raster.nodata = text(ifd, NODATA).and_then(|text| number(text.trim()));
    // The type's own rounding applies to the mark as well.
    let mark = raster.nodata.map(|value| value as f32).filter(|_| raster.colours.is_none());
    let (scale, offset) = (
        item(ifd, "scale").and_then(number).unwrap_or(1.0),
        item(ifd, "offset").and_then(number).unwrap_or(0.0),
    );
    let unit = vertical_unit(ifd, &keys);
    for value in &mut raster.values {
        *value = if Some(*value) == mark {
            f32::NAN
        } else {
            ((f64::from(*value) * scale + offset) * unit) as f32
        };
    }
    // A block that was never written is nodata, where the file has such a value, and otherwise 0.
    for [left, top, right, bottom] in sparse.into_iter().filter(|_| mark.is_some()) {
        (top..bottom).for_each(|y| raster.values[y * size[0]..][left..right].fill(f32::NAN));
    }
    if let Some((georeference, [east_to_west, south_up])) = placed {
        let flip = |pixel: usize| {
            let flipped =
                |index: usize, side: usize, flip: bool| if flip { side - 1 - index } else { index };
            flipped(pixel / size[0], size[1], south_up) * size[0]
                + flipped(pixel % size[0], size[0], east_to_west)
        };
        if east_to_west || south_up {
            raster.values =
                (0..raster.values.len()).map(|pixel| raster.values[flip(pixel)]).collect();
            raster.colours = raster
                .colours
                .map(|colours| (0..colours.len()).map(|pixel| colours[flip(pixel)]).collect());
        }
        raster.georeference = Some(georeference);
    }
    // A mark that is a real height, once scaled, would punch holes in the export.
    raster.nodata = raster
        .nodata
        .map(|mark| if raster.values.contains(&(mark as f32)) { f64::NAN } else { mark });
    Ok(raster)
}

fn pixels(
    file: &TiffFile,
    ifd: &Ifd,
    size: [usize; 2],
    georeferenced: bool,
) -> Result<Raster, Mistake> {
    const RGB: u16 = 2;
    const PALETTE: u16 = 3;
    let coloured = matches!(ifd.photometric_interpretation(), Some(RGB | PALETTE));
    let (layout, data) = match coloured {
        true => (ifd.decoded_raster_layout(), file.read_decoded_image_bytes(0)),
        false => (ifd.raster_layout(), file.read_band_bytes(0, 0)),
    };
    let (layout, data) = (layout.map_err(Mistake::damaged)?, data.map_err(Mistake::damaged)?);
    let (width, channels) =
        (layout.bytes_per_sample, if coloured { layout.samples_per_pixel } else { 1 });
    macro_rules! samples {
        ($type:ty) => {
            data.as_chunks().0.iter().map(|bytes| <$type>::from_ne_bytes(*bytes) as f32).collect()
        };
    }
    let samples: Vec<f32> = match (layout.sample_format, width) {
        (1, 1) => samples!(u8),
        (1, 2) => samples!(u16),
        (1, 4) => samples!(u32),
        (1, 8) => samples!(u64),
        (2, 1) => samples!(i8),
        (2, 2) => samples!(i16),
        (2, 4) => samples!(i32),
        (2, 8) => samples!(i64),
        (3, 4) => samples!(f32),
        (3, 8) => samples!(f64),
        _ => {
            return Err(Mistake::new(
                "its type of sample is not supported",
                "save it as 32-bit floats",
            ));
        }
    };
    if samples.len() != size[0] * size[1] * channels || (coloured && channels < 3) {
        return Err(Mistake::damaged("its pixels do not match its size"));
    }
    let white = ((1_u64 << layout.bits_per_sample.min(32)) - 1) as f32;
    if coloured {
        let channel = |pixel: usize, channel: usize| {
            if channel < channels { samples[pixel * channels + channel] } else { white }
        };
        return Ok(from_colours(size, white, |pixel| {
            [0, 1, 2, 3].map(|index| channel(pixel, index))
        }));
    }
    // What a paint program saves has no place and no unit.
    let painted = !georeferenced && layout.sample_format == 1 && width <= 2;
    Ok(Raster { size, values: samples, full_scale: painted.then_some(white), ..Raster::default() })
}

/// The left, top, right and bottom of each tile or strip that has no bytes. It also checks, before
/// any pixel is allocated, that the blocks cover the image and lie within the file.
fn sparse_blocks(
    ifd: &Ifd,
    [width, height]: [usize; 2],
    file_size: usize,
) -> Result<Vec<[usize; 4]>, Mistake> {
    let (block, offsets, sizes) = match ifd.tile_width().zip(ifd.tile_height()) {
        Some((across, down)) => ([across, down], ifd.tile_offsets(), ifd.tile_byte_counts()),
        None => (
            [ifd.width(), ifd.rows_per_strip().min(ifd.height())],
            ifd.strip_offsets(),
            ifd.strip_byte_counts(),
        ),
    };
    let ([wide, high], offsets, sizes) = (
        checked_size(block[0].into(), block[1].into())?,
        offsets.unwrap_or_default(),
        sizes.unwrap_or_default(),
    );
    let (across, down) = (width.div_ceil(wide), height.div_ceil(high));
    let beyond = |(offset, size): (&u64, &u64)| offset.saturating_add(*size) > file_size as u64;
    if sizes.len() < across * down
        || offsets.iter().zip(&sizes).any(beyond)
        || ifd.samples_per_pixel() > 16
    {
        return Err(Mistake::damaged("some of its pixels are missing"));
    }
    let corners = (0..across * down)
        .filter(|&index| sizes[index] == 0)
        .map(|index| (index % across * wide, index / across * high));
    Ok(corners
        .map(|(left, top)| [left, top, width.min(left + wide), height.min(top + high)])
        .collect())
}

fn text(ifd: &Ifd, tag: u16) -> Option<&str> {
    ifd.tag(tag)?.value.as_str()
}

fn doubles(ifd: &Ifd, tag: u16) -> Vec<f64> {
    ifd.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
}

/// The first band's metadata item that has this role.
fn item<'a>(ifd: &'a Ifd, role: &str) -> Option<&'a str> {
    let items = text(ifd, METADATA)?.split("<Item").filter_map(|item| item.split_once('>'));
    let mut wanted = items.filter(|(head, _)| {
        head.contains("sample=\"0\"") && head.contains(&format!("role=\"{role}\""))
    });
    wanted.next()?.1.split('<').next().map(str::trim)
}

fn geo_keys(ifd: &Ifd) -> GeoKeys {
    let directory = ifd.tag(34735).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    let keys = directory
        .as_chunks()
        .0
        .iter()
        .skip(1)
        .copied()
        .filter(|key: &[u16; 4]| key[0] != 0)
        .collect();
    GeoKeys {
        keys,
        doubles: doubles(ifd, 34736),
        text: text(ifd, 34737).unwrap_or_default().into(),
    }
}

fn linear_unit(code: Option<u16>) -> f64 {
    match code {
        Some(9002) => FOOT,
        Some(9003) => SURVEY_FOOT,
        Some(9036) => 1000.0,
        _ => 1.0,
    }
}

fn vertical_unit(ifd: &Ifd, keys: &GeoKeys) -> f64 {
    let named = item(ifd, "unittype").unwrap_or_default().to_lowercase();
    // NAVD88 and NGVD29 in feet have codes of their own.
    match (named.as_str(), keys.code(4096)) {
        ("us survey foot" | "us survey feet" | "ftus" | "us-ft", _) | (_, Some(5702 | 6360)) => {
            SURVEY_FOOT
        }
        ("ft" | "foot" | "feet" | "international foot", _) | (_, Some(8228)) => FOOT,
        ("cm", _) => 0.01,
        ("km", _) => 1000.0,
        _ => linear_unit(keys.code(4099)),
    }
}

/// Where the image lies, and whether its columns and its rows run the other way.
fn georeference(
    ifd: &Ifd,
    keys: &GeoKeys,
    size: [usize; 2],
) -> Result<Option<(Georeference, [bool; 2])>, Mistake> {
    let (mut x, mut y, step_x, step_y) = match (
        &doubles(ifd, TRANSFORMATION)[..],
        &doubles(ifd, TIE_POINT)[..],
        &doubles(ifd, PIXEL_SCALE)[..],
    ) {
        (&[step_x, 0.0, _, x, 0.0, step_y, _, y, ..], ..) => (x, y, step_x, step_y),
        ([_, ..], ..) => {
            return Err(Mistake::new(
                "it is rotated against its coordinate system",
                "warp it to north up first",
            ));
        }
        (_, &[column, row, _, x, y, ..], &[step_x, step_y, ..]) => {
            (x - column * step_x, y + row * step_y, step_x, -step_y)
        }
        _ => return Ok(None),
    };
    const PIXEL_IS_POINT: u16 = 2;
    if keys.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
        (x, y) = (x - step_x / 2.0, y - step_y / 2.0);
    }
    let (far_x, far_y) = (x + step_x * size[0] as f64, y + step_y * size[1] as f64);
    let bounds =
        Bounds { west: x.min(far_x), east: x.max(far_x), south: y.min(far_y), north: y.max(far_y) };
    if !bounds.size().is_finite() || bounds.size().min_element() <= 0.0 {
        return Err(Mistake::damaged("its pixels have no size"));
    }
    // Exports are in metres, with pixels that are areas.
    let horizontal = keys.keys.iter().filter(|key| key[0] < 4096);
    let kept = horizontal
        .map(|&key| if key[0] == RASTER_TYPE { [RASTER_TYPE, 0, 1, 1] } else { key })
        .collect();
    let metres_per_unit =
        (keys.code(MODEL) != Some(GEOGRAPHIC_MODEL)).then(|| linear_unit(keys.code(3076)));
    let crs = Crs::Imported(GeoKeys { keys: kept, ..keys.clone() });
    Ok(Some((Georeference { crs, bounds, metres_per_unit }, [step_x < 0.0, step_y > 0.0])))
}
