//! Cloud Optimized GeoTIFF: the tags that place an image on the map, and say what it holds.

use std::io::{self, Write};

use hexterra_encoders::cog::{self, Field};
pub use hexterra_encoders::cog::{Earlier, Index, Pixels};
use hexterra_geo::{Crs, GeoKeys};
use hexterra_grid::Bounds;

use crate::tiff_tags as tag;
use crate::xml::escape;

/// The item of metadata that marks a file as ours.
pub const VERSION_ITEM: &str = "HEXTERRA_VERSION";
/// A globe's true radius, which its coordinate system may not give.
pub const RADIUS_ITEM: &str = "HEXTERRA_RADIUS_M";
/// A flat map's pixel as `WIDTH,HEIGHT`, in the units of its coordinate system.
pub const PIXEL_ITEM: &str = "HEXTERRA_PIXEL";
/// The same in metres on the ground.
pub const PIXEL_ON_GROUND_ITEM: &str = "HEXTERRA_PIXEL_M";

/// All that a GeoTIFF says beside its pixels.
#[derive(Clone, Debug)]
pub struct Header<'a> {
    /// Width and height in pixels.
    pub size: [usize; 2],
    /// The outer edges of the pixels.
    pub bounds: Bounds,
    /// Of the bounds.
    pub crs: &'a Crs,
    /// The value that stands for no data, if there may be any.
    pub nodata: Option<f64>,
    /// The bands' names, if they have any.
    pub bands: &'a [&'a str],
    /// Their unit, or nothing.
    pub unit: &'a str,
    /// Further metadata, by name.
    pub items: &'a [(&'a str, String)],
}

/// Writes one image with its overviews.
pub fn write(
    out: &mut dyn Write,
    header: &Header<'_>,
    pixels: Pixels<'_>,
    earlier: Earlier<'_>,
) -> io::Result<Index> {
    cog::write(out, header.size, pixels, earlier, &|level| {
        let nodata = header.nodata.map(|mark| match pixels {
            Pixels::Reals(..) | Pixels::Twelve(..) => {
                format!("{:?}", f64::from(mark as f32)).to_lowercase()
            }
            _ => mark.to_string(),
        });
        let mut fields = Vec::from_iter(nodata.map(|text| Field::text(tag::NODATA, &text)));
        if level == 0 {
            let Header { size, bounds, .. } = *header;
            let pixel = [bounds.size().x / size[0] as f64, bounds.size().y / size[1] as f64, 0.0];
            let corner = [0.0, 0.0, 0.0, bounds.west, bounds.north, 0.0];
            fields.push(Field::double(tag::PIXEL_SCALE, &pixel));
            fields.push(Field::double(tag::TIE_POINT, &corner));
            fields.push(Field::text(tag::METADATA, &metadata(header)));
            fields.extend(geo_fields(&hexterra_crs::geo_keys(header.crs)));
        }
        fields
    })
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
    for (band, name) in header.bands.iter().enumerate() {
        items
            .push(item(&format!(r#"name="DESCRIPTION" sample="{band}" role="description""#), name));
        if !header.unit.is_empty() {
            items.push(item(
                &format!(r#"name="UNITTYPE" sample="{band}" role="unittype""#),
                header.unit,
            ));
        }
    }
    format!("<GDALMetadata>{}</GDALMetadata>", items.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metadata_stays_text() {
        let bounds = Bounds { west: -180.0, south: -90.0, east: 180.0, north: 90.0 };
        let items = &[("NOTE", "<Ærø> & \"co\"".to_owned())];
        let crs = &Crs::Degrees;
        let header =
            Header { size: [2, 1], bounds, crs, nodata: None, bands: &["h"], unit: "", items };
        assert!(metadata(&header).contains("&amp;lt;&amp;#198;r&amp;#248;&amp;gt; &amp;amp;"));
    }
}
