//! GeoJSON and FlatGeobuf.

use std::io::{self, Write};

use flatgeobuf::geozero::error::Result as Processed;
use flatgeobuf::geozero::{ColumnValue, GeomProcessor, PropertyProcessor};
use flatgeobuf::{ColumnType, FgbCrs, FgbWriter, FgbWriterOptions, GeometryType, GeozeroGeometry};
use hexterra_grid::DVec2;
use hexterra_stage::Crs;
use hexterra_vectors::{Attribute, Collection, Geometry};
use serde_json::{Map, Value, json};

use crate::crs::{self, Name};

/// Writes a feature a line. Any system but longitude and latitude is named in a `crs` member,
/// which RFC 7946 dropped and GIS tools still read.
pub fn write_geojson(mut out: impl Write, collection: Collection<'_>, crs: &Crs) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","name":{},"#, json!(collection.name))?;
    let name = match crs::name(crs) {
        Name::Epsg(4326) | Name::Unknown => None,
        Name::Epsg(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        Name::Wkt(wkt) => Some(wkt),
    };
    if let Some(name) = name {
        write!(out, r#""crs":{},"#, json!({ "type": "name", "properties": { "name": name } }))?;
    }
    write!(out, r#""features":["#)?;
    // To about a centimetre. Equal vertices stay equal.
    let line = |points: &Vec<DVec2>| {
        points.iter().map(|point| ((*point * 1e7).round() / 1e7).to_array()).collect::<Vec<_>>()
    };
    let lines = |lines: &Vec<Vec<DVec2>>| lines.iter().map(line).collect::<Vec<_>>();
    for (index, feature) in collection.features.enumerate() {
        let value = |attribute: Attribute| match attribute {
            Attribute::Whole(whole) => json!(whole),
            // Through its shortest decimal form, or 0.1 would gain a tail of digits.
            Attribute::Real(real) => json!(real.to_string().parse::<f64>().ok()),
            Attribute::Word(word) => json!(word),
        };
        let names = collection.columns.iter().map(|column| column.0.clone());
        let properties: Map<String, Value> =
            names.zip(feature.attributes.into_iter().map(value)).collect();
        let (kind, coordinates) = match &feature.geometry {
            Geometry::Line(points) => ("LineString", serde_json::to_string(&line(points))?),
            Geometry::Polygons(parts) => (
                "MultiPolygon",
                serde_json::to_string(&parts.iter().map(lines).collect::<Vec<_>>())?,
            ),
        };
        let (comma, properties) = (if index == 0 { "" } else { "," }, Value::Object(properties));
        write!(
            out,
            "{comma}\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":{{\"type\":\"{kind}\",\"coordinates\":{coordinates}}}}}"
        )?;
    }
    writeln!(out, "\n]}}")
}

/// Writes with a spatial index, which reorders the features; their `id` column keeps their order.
pub fn write_flatgeobuf(out: impl Write, collection: Collection<'_>, crs: &Crs) -> io::Result<()> {
    let name = crs::name(crs);
    let crs = match &name {
        Name::Epsg(code) => FgbCrs { code: (*code).into(), ..FgbCrs::default() },
        Name::Wkt(wkt) => FgbCrs { wkt: Some(wkt), ..FgbCrs::default() },
        Name::Unknown => FgbCrs::default(),
    };
    let mut features = collection.features.peekable();
    let options = FgbWriterOptions {
        crs,
        promote_to_multi: false,
        write_index: features.peek().is_some(),
        ..FgbWriterOptions::default()
    };
    let kind =
        if collection.polygons { GeometryType::MultiPolygon } else { GeometryType::LineString };
    let mut writer =
        FgbWriter::create_with_options(collection.name, kind, options).map_err(io::Error::other)?;
    for (name, example) in &collection.columns {
        let kind = match example {
            Attribute::Whole(_) => ColumnType::UInt,
            Attribute::Real(_) => ColumnType::Float,
            Attribute::Word(_) => ColumnType::String,
        };
        writer.add_column(name, kind, |_, column| column.nullable = true);
    }
    for feature in features {
        let mut written = Ok(false);
        let added = writer.add_feature_geom(Shape(&feature.geometry), |row| {
            for (index, attribute) in feature.attributes.iter().enumerate() {
                let value = match *attribute {
                    Attribute::Whole(Some(whole)) => ColumnValue::UInt(whole),
                    Attribute::Real(real) => ColumnValue::Float(real),
                    Attribute::Word(Some(word)) => ColumnValue::String(word),
                    _ => continue,
                };
                if written.is_ok() {
                    written = row.property(index, &collection.columns[index].0, &value);
                }
            }
        });
        added.and(written).map_err(io::Error::other)?;
    }
    writer.write(out).map_err(io::Error::other)
}

struct Shape<'a>(&'a Geometry);

impl GeozeroGeometry for Shape<'_> {
    fn process_geom<P: GeomProcessor>(&self, to: &mut P) -> Processed<()> {
        let line = |to: &mut P, points: &[DVec2], alone: bool, index: usize| {
            to.linestring_begin(alone, points.len(), index)?;
            points.iter().enumerate().try_for_each(|(at, point)| to.xy(point.x, point.y, at))?;
            to.linestring_end(alone, index)
        };
        match self.0 {
            Geometry::Line(points) => line(to, points, true, 0),
            Geometry::Polygons(parts) => {
                to.multipolygon_begin(parts.len(), 0)?;
                for (index, rings) in parts.iter().enumerate() {
                    to.polygon_begin(false, rings.len(), index)?;
                    rings
                        .iter()
                        .enumerate()
                        .try_for_each(|(at, ring)| line(to, ring, false, at))?;
                    to.polygon_end(false, index)?;
                }
                to.multipolygon_end(0)
            }
        }
    }
}
