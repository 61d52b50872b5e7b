//! The tags that describe an image and place it on the map.

use hexterra_geo::GeoKeys;
use hexterra_grid::NONE;
use tiff::encoder::TiffValue;
use tiff::tags::{
    CompressionMethod, PhotometricInterpretation, Predictor, SampleFormat, Tag, Type,
};

use super::image::Header;
use super::tiles::TILE;
use crate::crs;
use crate::xml::escape;

pub const GDAL_METADATA: Tag = Tag::Unknown(42112);

/// A tag and its value, in the file's byte order.
pub struct Field {
    pub tag: Tag,
    pub kind: Type,
    pub count: usize,
    pub bytes: Vec<u8>,
}

impl Field {
    pub fn new<T: TiffValue>(tag: Tag, value: T) -> Self {
        Self { tag, kind: T::FIELD_TYPE, count: value.count(), bytes: value.data().into() }
    }
}

/// All tags of a level but where its tiles are. Level 0 is the full image.
pub fn describe(header: &Header<'_>, labels: bool, size: [usize; 2], level: usize) -> Vec<Field> {
    let (format, predictor) = match labels {
        true => (SampleFormat::Uint, Predictor::Horizontal),
        false => (SampleFormat::IEEEFP, Predictor::FloatingPoint),
    };
    let mut fields = vec![
        Field::new(Tag::NewSubfileType, u32::from(level > 0)),
        Field::new(Tag::ImageWidth, size[0] as u32),
        Field::new(Tag::ImageLength, size[1] as u32),
        Field::new(Tag::BitsPerSample, 32_u16),
        Field::new(Tag::Compression, CompressionMethod::Deflate.to_u16()),
        Field::new(Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero.to_u16()),
        Field::new(Tag::SamplesPerPixel, 1_u16),
        Field::new(Tag::PlanarConfiguration, 1_u16),
        Field::new(Tag::Predictor, predictor.to_u16()),
        Field::new(Tag::TileWidth, TILE as u16),
        Field::new(Tag::TileLength, TILE as u16),
        Field::new(Tag::SampleFormat, format.to_u16()),
    ];
    if labels {
        fields.push(Field::new(Tag::GdalNodata, NONE.to_string().as_str()));
    } else if let Some(nodata) = header.nodata {
        fields.push(Field::new(
            Tag::GdalNodata,
            format!("{:?}", f64::from(nodata as f32)).to_lowercase().as_str(),
        ));
    }
    if level == 0 {
        let (bounds, extent) = (header.bounds, header.bounds.size());
        let pixel = [extent.x / size[0] as f64, extent.y / size[1] as f64, 0.0];
        fields.push(Field::new(Tag::ModelPixelScaleTag, &pixel[..]));
        let corner = [0.0, 0.0, 0.0, bounds.west, bounds.north, 0.0];
        fields.push(Field::new(Tag::ModelTiepointTag, &corner[..]));
        fields.push(Field::new(GDAL_METADATA, metadata(header).as_str()));
        fields.extend(geo_fields(&crs::geo_keys(header.crs)));
    }
    fields
}

fn geo_fields(GeoKeys { keys, doubles, text }: &GeoKeys) -> impl Iterator<Item = Field> {
    let directory = [&[[1, 1, 0, keys.len() as u16]], &keys[..]].concat();
    let ascii: String =
        text.chars().map(|c| if c.is_ascii() && c != '\0' { c } else { '?' }).collect();
    let fields = [
        (!keys.is_empty()).then(|| Field::new(Tag::GeoKeyDirectoryTag, directory.as_flattened())),
        (!doubles.is_empty()).then(|| Field::new(Tag::GeoDoubleParamsTag, &doubles[..])),
        (!text.is_empty()).then(|| Field::new(Tag::GeoAsciiParamsTag, ascii.as_str())),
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
