//! GeoJSON and FlatGeobuf.

use std::io::{self, Write};

use flatgeobuf::geozero::error::Result as Processed;
use flatgeobuf::geozero::{ColumnValue, GeomProcessor, PropertyProcessor};
use flatgeobuf::{ColumnType, FgbCrs, FgbWriter, FgbWriterOptions, GeometryType, GeozeroGeometry};
use hexterra_crs::{self as crs, Name};
use hexterra_geo::Crs;
use hexterra_grid::DVec2;
use hexterra_stage::{Column, Field, FieldKind, Geometry, Shape};
use hexterra_vectors::Collection;
use serde_json::{Map, Value, json, to_string};

/// Writes a feature a line. Any system but longitude and latitude is named in a `crs` member,
/// which RFC 7946 dropped and GIS tools still read.
pub fn write_geojson(
    out: &mut dyn Write,
    name: &str,
    collection: Collection<'_>,
    crs: &Crs,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","name":{},"#, json!(name))?;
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
    let point = |point: &DVec2| ((*point * 1e7).round() / 1e7).to_array();
    let line = |points: &Vec<DVec2>| points.iter().map(point).collect::<Vec<_>>();
    let lines = |lines: &Vec<Vec<DVec2>>| lines.iter().map(line).collect::<Vec<_>>();
    let headings: Vec<String> = collection.columns.iter().map(Column::heading).collect();
    for (index, row) in collection.rows.enumerate() {
        let properties: Map<String, Value> =
            headings.iter().cloned().zip(row.fields.iter().map(Field::to_json)).collect();
        let comma = if index == 0 { "" } else { "," };
        let properties = Value::Object(properties);
        write!(out, "{comma}\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":")?;
        let (kind, coordinates) = match &row.geometry {
            Some(Geometry::Point(place)) => ("Point", to_string(&point(place))?),
            Some(Geometry::Line(points)) => ("LineString", to_string(&line(points))?),
            Some(Geometry::Polygons(parts)) => {
                ("MultiPolygon", to_string(&parts.iter().map(lines).collect::<Vec<_>>())?)
            }
            None => {
                write!(out, "null}}")?;
                continue;
            }
        };
        write!(out, "{{\"type\":\"{kind}\",\"coordinates\":{coordinates}}}}}")?;
    }
    writeln!(out, "\n]}}")
}

/// Writes with a spatial index, which reorders the features; their `id` column keeps their order.
pub fn write_flatgeobuf(
    out: &mut dyn Write,
    name: &str,
    collection: Collection<'_>,
    crs: &Crs,
) -> io::Result<()> {
    let system = crs::name(crs);
    let crs = match &system {
        Name::Epsg(code) => FgbCrs { code: (*code).into(), ..FgbCrs::default() },
        Name::Wkt(wkt) => FgbCrs { wkt: Some(wkt), ..FgbCrs::default() },
        Name::Unknown => FgbCrs::default(),
    };
    let mut rows = collection.rows.peekable();
    let options = FgbWriterOptions {
        crs,
        promote_to_multi: false,
        detect_type: false,
        write_index: rows.peek().is_some(),
        ..FgbWriterOptions::default()
    };
    let shapeless = || io::Error::other("FlatGeobuf needs a shape for every row");
    let kind = match collection.shape.ok_or_else(shapeless)? {
        Shape::Point => GeometryType::Point,
        Shape::Line => GeometryType::LineString,
        Shape::Polygons => GeometryType::MultiPolygon,
        Shape::Mixed => GeometryType::Unknown,
    };
    let mut writer =
        FgbWriter::create_with_options(name, kind, options).map_err(io::Error::other)?;
    let headings: Vec<String> = collection.columns.iter().map(Column::heading).collect();
    for (column, heading) in collection.columns.iter().zip(&headings) {
        let kind = match column.kind {
            FieldKind::Whole => ColumnType::UInt,
            FieldKind::Real => ColumnType::Float,
            FieldKind::Text => ColumnType::String,
        };
        writer.add_column(heading, kind, |_, column| column.nullable = true);
    }
    for row in rows {
        let mut written = Ok(false);
        let geometry = Traced(row.geometry.as_ref().ok_or_else(shapeless)?);
        let added = writer.add_feature_geom(geometry, |feature| {
            for (index, field) in row.fields.iter().enumerate() {
                let value = match field {
                    Field::Whole(whole) => ColumnValue::UInt(*whole),
                    Field::Real(real) => ColumnValue::Float(*real),
                    Field::Text(text) => ColumnValue::String(text),
                    Field::Empty => continue,
                };
                if written.is_ok() {
                    written = feature.property(index, &headings[index], &value);
                }
            }
        });
        added.and(written).map_err(io::Error::other)?;
    }
    writer.write(out).map_err(io::Error::other)
}

struct Traced<'a>(&'a Geometry);

impl GeozeroGeometry for Traced<'_> {
    fn process_geom<P: GeomProcessor>(&self, to: &mut P) -> Processed<()> {
        let line = |to: &mut P, points: &[DVec2], alone: bool, index: usize| {
            to.linestring_begin(alone, points.len(), index)?;
            points.iter().enumerate().try_for_each(|(at, point)| to.xy(point.x, point.y, at))?;
            to.linestring_end(alone, index)
        };
        match self.0 {
            Geometry::Point(point) => {
                to.point_begin(0)?;
                to.xy(point.x, point.y, 0)?;
                to.point_end(0)
            }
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
