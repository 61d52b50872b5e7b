//! The tags that describe an image and place it on the map.

use hexterra_geo::GeoKeys;
use hexterra_grid::NONE;

use super::image::Header;
use super::tiles::TILE;
use crate::xml::escape;
use crate::{crs, tiff_tags as tag};

const DEFLATE: u16 = 8;
const BLACK_IS_ZERO: u16 = 1;
/// A sample format, and the predictor that suits it.
const UNSIGNED: [u16; 2] = [1, 2];
const FLOAT: [u16; 2] = [3, 3];

/// A tag and its values, little-endian.
pub struct Field {
    pub tag: u16,
    pub kind: u16,
    pub count: usize,
    pub bytes: Vec<u8>,
}

impl Field {
    fn new<T: bytemuck::Pod>(tag: u16, kind: u16, values: &[T]) -> Self {
        Self { tag, kind, count: values.len(), bytes: bytemuck::cast_slice(values).into() }
    }

    fn text(tag: u16, ascii: &str) -> Self {
        Self::new(tag, 2, &[ascii.as_bytes(), &[0]].concat())
    }

    fn short(tag: u16, values: &[u16]) -> Self {
        Self::new(tag, 3, values)
    }

    pub fn long(tag: u16, values: &[u32]) -> Self {
        Self::new(tag, 4, values)
    }

    fn double(tag: u16, values: &[f64]) -> Self {
        Self::new(tag, 12, values)
    }

    /// Only BigTIFF has these.
    pub fn huge(tag: u16, values: &[u64]) -> Self {
        Self::new(tag, 16, values)
    }
}

/// All tags of a level but where its tiles are. Level 0 is the full image.
pub fn describe(header: &Header<'_>, labels: bool, size: [usize; 2], level: usize) -> Vec<Field> {
    let [format, predictor] = if labels { UNSIGNED } else { FLOAT };
    let mut fields = vec![
        Field::long(tag::SUBFILE_TYPE, &[u32::from(level > 0)]),
        Field::long(tag::WIDTH, &[size[0] as u32]),
        Field::long(tag::HEIGHT, &[size[1] as u32]),
        Field::short(tag::BITS_PER_SAMPLE, &[32]),
        Field::short(tag::COMPRESSION, &[DEFLATE]),
        Field::short(tag::PHOTOMETRIC, &[BLACK_IS_ZERO]),
        Field::short(tag::SAMPLES_PER_PIXEL, &[1]),
        Field::short(tag::PLANAR, &[1]),
        Field::short(tag::PREDICTOR, &[predictor]),
        Field::short(tag::TILE_WIDTH, &[TILE as u16]),
        Field::short(tag::TILE_HEIGHT, &[TILE as u16]),
        Field::short(tag::SAMPLE_FORMAT, &[format]),
    ];
    if labels {
        fields.push(Field::text(tag::NODATA, &NONE.to_string()));
    } else if let Some(nodata) = header.nodata {
        let stored = f64::from(nodata as f32);
        fields.push(Field::text(tag::NODATA, &format!("{stored:?}").to_lowercase()));
    }
    if level == 0 {
        let bounds = header.bounds;
        let pixel = [bounds.size().x / size[0] as f64, bounds.size().y / size[1] as f64, 0.0];
        fields.push(Field::double(tag::PIXEL_SCALE, &pixel));
        fields
            .push(Field::double(tag::TIE_POINT, &[0.0, 0.0, 0.0, bounds.west, bounds.north, 0.0]));
        fields.push(Field::text(tag::METADATA, &metadata(header)));
        fields.extend(geo_fields(&crs::geo_keys(header.crs)));
    }
    fields
}

fn geo_fields(GeoKeys { keys, doubles, text }: &GeoKeys) -> impl Iterator<Item = Field> {
    let directory = [&[[1, 1, 0, keys.len() as u16]], &keys[..]].concat();
    let ascii: String =
        text.chars().map(|c| if c.is_ascii() && c != '\0' { c } else { '?' }).collect();
    let fields = [
        (!keys.is_empty()).then(|| Field::short(tag::GEO_KEYS, directory.as_flattened())),
        (!doubles.is_empty()).then(|| Field::double(tag::GEO_DOUBLES, doubles)),
        (!text.is_empty()).then(|| Field::text(tag::GEO_TEXT, &ascii)),
    ];
    fields.into_iter().flatten()
}

fn metadata(header: &Header<'_>) -> String {
    // GDAL unescapes each value once more after parsing the XML.
    let item = |attributes: &str, text: &str| {
        format!("<Item {attributes}>{}</Item>", escape(&escape(text)))
    };
    let mut items: Vec<String> =
        header.items.iter().map(|(name, text)| item(&format!("name=\"{name}\""), text)).collect();
    items.push(item(r#"name="DESCRIPTION" sample="0" role="description""#, header.name));
    if !header.unit.is_empty() {
        items.push(item(r#"name="UNITTYPE" sample="0" role="unittype""#, header.unit));
    }
    format!("<GDALMetadata>{}</GDALMetadata>", items.concat())
}
