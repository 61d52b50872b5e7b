//! What a TIFF's tags say of its place and its values (GeoTIFF 1.1, and GDAL's two).

use hexterra_crs::{RASTER_TYPE, System};
use hexterra_geo::{Crs, GeoKeys};
use hexterra_grid::DVec2;
use tiff_reader::Ifd;

use crate::geotiff::{PIXEL_ITEM, PIXEL_ON_GROUND_ITEM, RADIUS_ITEM, VERSION_ITEM};
use crate::read::affine::Affine;
use crate::read::claims::Claims;
use crate::text::number;
use crate::{tiff_tags as tag, xml};

const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;

pub fn claims(ifd: &Ifd, size: [usize; 2]) -> Claims {
    let mut keys = geo_keys(ifd);
    let mut affine = affine(ifd);
    if keys.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
        affine = affine.map(Affine::moved_to_the_corner);
        keys.keys
            .iter_mut()
            .filter(|key| key[0] == RASTER_TYPE)
            .for_each(|key| key[3] = PIXEL_IS_AREA);
    }
    let items = xml::elements(text(ifd, tag::METADATA), &["Item"]).unwrap_or_default();
    let item = |attribute: &str, value: &str| {
        let mut items =
            items.iter().filter(|item| item.attribute("sample").is_none_or(|band| band == "0"));
        items.find(|item| item.attribute(attribute) == Some(value)).map(|item| &*item.text)
    };
    let pair = |name: &str| {
        let (x, y) = item("name", name)?.split_once(',')?;
        Some(DVec2::new(number(x)?, number(y)?))
    };
    // GIS tools copy these items into a file that they have warped.
    let is_as_written = |pixel: DVec2| {
        affine.is_some_and(|affine| (affine.pixel() / pixel).abs_diff_eq(DVec2::ONE, 1e-9))
    };
    let on_ground =
        pair(PIXEL_ON_GROUND_ITEM).filter(|_| pair(PIXEL_ITEM).is_some_and(is_as_written));
    Claims {
        affine,
        system: Some(System::of(Crs::Imported(keys))),
        nodata: number(text(ifd, tag::NODATA).trim()),
        scale: item("role", "scale").and_then(number),
        offset: item("role", "offset").and_then(number),
        unit: item("role", "unittype").filter(|unit| !unit.is_empty()).map(Into::into),
        is_ours: item("name", VERSION_ITEM).is_some(),
        radius: item("name", RADIUS_ITEM).and_then(number),
        extent: on_ground.map(|pixel| pixel * DVec2::new(size[0] as f64, size[1] as f64)),
        ..Claims::default()
    }
}

fn text(ifd: &Ifd, tag: u16) -> &str {
    ifd.tag(tag).and_then(|tag| tag.value.as_str()).unwrap_or_default()
}

fn doubles(ifd: &Ifd, tag: u16) -> Vec<f64> {
    ifd.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
}

fn geo_keys(ifd: &Ifd) -> GeoKeys {
    let directory = ifd.tag(tag::GEO_KEYS).and_then(|tag| tag.value.as_u16_slice());
    let entries = directory.unwrap_or_default().as_chunks::<4>().0.iter().skip(1);
    GeoKeys {
        keys: entries.copied().filter(|key| key[0] != 0).collect(),
        doubles: doubles(ifd, tag::GEO_DOUBLES),
        text: text(ifd, tag::GEO_TEXT).into(),
    }
}

/// A scale with a tie point goes before a matrix, as it does in GDAL.
fn affine(ifd: &Ifd) -> Option<Affine> {
    if let [column, row, _, x, y, ..] = doubles(ifd, tag::TIE_POINT)[..]
        && let [width, height, ..] = doubles(ifd, tag::PIXEL_SCALE)[..]
        && width * height != 0.0
    {
        let across = DVec2::new(width, 0.0);
        let down = DVec2::new(0.0, -height);
        return Some(Affine {
            corner: DVec2::new(x, y) - across * column - down * row,
            across,
            down,
        });
    }
    let [a, b, _, x, d, e, _, y, ..] = doubles(ifd, tag::TRANSFORMATION)[..] else { return None };
    Some(Affine { corner: (x, y).into(), across: (a, d).into(), down: (b, e).into() })
}
