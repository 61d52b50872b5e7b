//! GeoJSON: polygons are a mask, and lines and points a drawing.

use std::sync::Arc;

use geojson::{GeoJson, Geometry, GeometryValue, JsonObject, JsonValue, Position};
use hexterra_crs::System;
use hexterra_geo::{Crs, Drawing, Mark, Projector};
use hexterra_grid::DVec2;
use hexterra_stage::Mistake;

use super::image::Image;
use super::polygons::{self, Shape};
use super::source::Source;
use crate::text;

const MAX_BYTES: u64 = 1 << 29;
/// The parsed tree takes this many times the text.
const BYTES_PER_BYTE: u64 = 8;

pub enum Shapes {
    Mask(Box<Image>),
    Drawn(Drawing),
}

enum Part {
    Line(Vec<DVec2>),
    Polygon(Vec<Vec<DVec2>>),
}

/// What it is follows from its shapes, so all of it is parsed at once.
pub fn open(source: &Source) -> Result<Shapes, Mistake> {
    if source.blob.size > MAX_BYTES {
        let problem = format!("it is larger than {} MiB", MAX_BYTES >> 20);
        return Err(Mistake::new(problem, "simplify its shapes"));
    }
    let unsound = |error: geojson::Error| {
        Mistake::new(format!("it is not GeoJSON: {error}"), "export it again from a GIS tool")
    };
    let json = text::decode(&source.bytes()?).parse().map_err(unsound)?;
    let (features, members) = match json {
        GeoJson::Geometry(geometry) => (vec![geometry.into()], None),
        GeoJson::Feature(mut feature) => {
            let members = feature.foreign_members.take();
            (vec![feature], members)
        }
        GeoJson::FeatureCollection(all) => (all.features, all.foreign_members),
    };
    let mut parts = Vec::new();
    let mut fields = Vec::new();
    for (index, feature) in features.into_iter().enumerate() {
        feature
            .geometry
            .into_iter()
            .for_each(|it| collect(it, &mut |part| parts.push((index, part))));
        fields.push(Arc::<[_]>::from(texts(feature.properties.unwrap_or_default())));
    }
    let is_degrees = |point: &DVec2| point.abs().cmple(DVec2::new(360.1, 90.1)).all();
    let has_tools = fields.iter().flat_map(|fields| fields.iter()).any(|field| field.0 == "tool");
    let has_polygons = parts.iter().any(|part| matches!(part.1, Part::Polygon(_)));
    let is_mask = has_polygons && !has_tools;
    let are_degrees = parts.iter().all(|part| match &part.1 {
        Part::Line(points) => is_mask || points.iter().all(is_degrees),
        Part::Polygon(rings) => rings.iter().flatten().all(is_degrees),
    });
    let system = named_system(members).or(are_degrees.then(|| System::of(Crs::Degrees)));

    if is_mask {
        let shape = |(index, part)| match part {
            Part::Polygon(rings) => Some((index as f32 + 1.0, rings)),
            Part::Line(_) => None,
        };
        let shapes: Vec<Shape> = parts.into_iter().filter_map(shape).collect();
        return polygons::mask(shapes, system, BYTES_PER_BYTE * source.blob.size)
            .map(Box::new)
            .map(Shapes::Mask);
    }
    let mark = |(feature, part): (usize, Part)| {
        let is_area = matches!(part, Part::Polygon(_));
        let points = if let Part::Line(points) = part { points } else { Vec::new() };
        Mark { feature, points, is_area, fields: fields[feature].clone() }
    };
    let project = system.map(|system| -> Projector {
        Box::new(move |crs, points| system.carry(points, &System::of(crs.clone())))
    });
    Ok(Shapes::Drawn(Drawing { marks: parts.into_iter().map(mark).collect(), project }))
}

fn collect(geometry: Geometry, add: &mut dyn FnMut(Part)) {
    let points = |line: Vec<Position>| -> Vec<DVec2> {
        let point = |point: &Position| Some(DVec2::from(*point.as_slice().first_chunk::<2>()?));
        line.iter().filter_map(point).collect()
    };
    let line = |line| Part::Line(points(line));
    let polygon = |rings: Vec<_>| Part::Polygon(rings.into_iter().map(points).collect());
    match geometry.value {
        GeometryValue::Point { coordinates } => add(line(vec![coordinates])),
        GeometryValue::MultiPoint { coordinates } => {
            coordinates.into_iter().for_each(|point| add(line(vec![point])))
        }
        GeometryValue::LineString { coordinates } => add(line(coordinates)),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.into_iter().map(line).for_each(add)
        }
        GeometryValue::Polygon { coordinates } => add(polygon(coordinates)),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.into_iter().map(polygon).for_each(add)
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.into_iter().for_each(|part| collect(part, add))
        }
    }
}

fn texts(properties: JsonObject) -> Vec<(String, String)> {
    let text = |(name, value): (String, JsonValue)| {
        let text = match value {
            JsonValue::String(text) => text,
            JsonValue::Null => String::new(),
            other => other.to_string(),
        };
        (!text.trim().is_empty()).then(|| (name.trim().to_lowercase(), text))
    };
    properties.into_iter().filter_map(text).collect()
}

/// The `crs` member, which RFC 7946 dropped and GIS tools still write.
fn named_system(members: Option<JsonObject>) -> Option<System> {
    System::named(members?.get("crs")?["properties"]["name"].as_str()?)
}
