//! GeoTIFFs and vectors of the saved worlds lie where they lay, and say what they said.

use std::collections::BTreeMap;
use std::io::Cursor;

use serde_json::Value;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::compare::{column, is_close};
use super::release::{self, items, words};
use crate::sandbox::Sandbox;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

type Tiff = Decoder<Cursor<Vec<u8>>>;

fn metadata(tiff: &mut Tiff) -> BTreeMap<String, String> {
    let item = |text: &str| {
        let (name, rest) = text.split_once('"').unwrap();
        let (_, rest) = rest.split_once('>').unwrap();
        (name.into(), rest.split_once('<').unwrap().0.into())
    };
    tiff.get_tag_ascii_string(GDAL_METADATA)
        .unwrap()
        .split("<Item name=\"")
        .skip(1)
        .map(item)
        .collect()
}

fn assert_geotiff_kept(released: Vec<u8>, now: Vec<u8>, name: &str) {
    let [mut released, mut now] =
        [released, now].map(|bytes| Decoder::new(Cursor::new(bytes)).unwrap());
    assert_eq!(released.dimensions().unwrap(), now.dimensions().unwrap(), "{name}");
    for tag in
        [Tag::GeoKeyDirectoryTag, Tag::GeoDoubleParamsTag, Tag::GeoAsciiParamsTag, Tag::GdalNodata]
    {
        assert_eq!(
            released.find_tag(tag).unwrap(),
            now.find_tag(tag).unwrap(),
            "{tag:?} of {name}"
        );
    }
    for tag in [Tag::ModelTiepointTag, Tag::ModelPixelScaleTag] {
        let [released, now] =
            [&mut released, &mut now].map(|tiff| tiff.get_tag_f64_vec(tag).unwrap());
        assert!(released.into_iter().zip(now).all(|(a, b)| is_close(a, b)), "{tag:?} of {name}");
    }

    let items = metadata(&mut now);
    for (item, text) in metadata(&mut released) {
        let kept = items.get(&item).unwrap_or_else(|| panic!("{item} of {name} is gone"));
        match item.as_str() {
            "HEXTERRA_VERSION" => assert_eq!(kept, env!("CARGO_PKG_VERSION")),
            "HEXTERRA_CLASSES" => assert!(kept.starts_with(&text), "{item} of {name}"),
            _ => assert_eq!(*kept, text, "{item} of {name}"),
        }
    }

    // The voids are among the pixels, as the nodata value.
    match (released.read_image().unwrap(), now.read_image().unwrap()) {
        (DecodingResult::F32(released), DecodingResult::F32(now)) => {
            assert!(released.iter().zip(now).all(|(a, b)| (a - b).abs() < 0.1), "{name}");
        }
        (DecodingResult::U32(released), DecodingResult::U32(now)) => {
            assert!(released == now, "{name}")
        }
        _ => panic!("{name} has another type of pixel"),
    }
}

#[test]
fn a_geotiff_keeps_its_place_its_metadata_and_its_pixels() {
    let sandbox = release::sandbox();
    for (name, world, options) in [
        ("globe", "globe", "--width 24"),
        ("globe-koppen", "globe", "--width 24 --layer koppen"),
        ("globe-sphere", "globe", "--width 24 --crs sphere"),
        ("region", "region", "--width 24"),
        ("region-sphere", "region", "--width 24 --crs sphere"),
        ("painted", "painted", "--width 24"),
        ("import", "import", ""),
    ] {
        sandbox.hexterra(&format!("export {world}.hexworld again.hexworld"));
        for source in [world, "again"] {
            sandbox.hexterra(&format!("export {source}.hexworld now.tif {options}"));
            assert_geotiff_kept(
                release::read(&format!("worlds/{name}.tif")),
                sandbox.read("now.tif"),
                name,
            );
        }
    }
}

fn features(sandbox: &Sandbox, world: &str, layer: &str) -> Vec<Value> {
    sandbox.hexterra(&format!("export {world}.hexworld vectors.geojson --layer {layer}"));
    let collection: Value = serde_json::from_slice(&sandbox.read("vectors.geojson")).unwrap();
    assert_eq!(collection["name"], layer);
    assert!(!items(&collection["features"]).is_empty(), "{world} has no {layer}");
    items(&collection["features"]).to_vec()
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

#[test]
fn every_vector_layer_keeps_its_shape_and_its_properties() {
    let sandbox = release::sandbox();
    for line in release::text("worlds/vectors.jsonl").lines() {
        let released: Value = serde_json::from_str(line).unwrap();
        let [world, layer] = ["world", "layer"].map(|field| released[field].as_str().unwrap());
        let properties = released["properties"].as_object().unwrap();
        for feature in features(&sandbox, world, layer) {
            assert!(items(&released["geometry"]).contains(&feature["geometry"]["type"]), "{layer}");
            for (name, types) in properties {
                let kept = feature["properties"].get(name).map(type_name);
                assert!(
                    kept.is_some_and(|kept| words(types).contains(&kept)),
                    "{name} of {layer} is {kept:?}"
                );
            }
        }

        // FlatGeobuf's header has each column's name after its length.
        sandbox.hexterra(&format!("export {world}.hexworld vectors.fgb --layer {layer}"));
        let file = sandbox.read("vectors.fgb");
        for name in properties.keys() {
            let declared = [&(name.len() as u32).to_le_bytes(), name.as_bytes()].concat();
            assert!(file.windows(declared.len()).any(|part| part == declared), "{name} of {layer}");
        }
    }
}

#[test]
fn the_properties_of_vectors_keep_their_meanings() {
    let sandbox = release::sandbox();
    let property = |layer: &str, name: &str| -> Vec<Value> {
        features(&sandbox, "globe", layer)
            .iter()
            .map(|feature| feature["properties"][name].clone())
            .collect()
    };
    let table = release::text("worlds/globe.csv");
    for name in ["id", "area_km2", "elevation_m", "plate"] {
        let values = property("hexes", name);
        let released = column(&table, name);
        assert_eq!(values.len(), released.len());
        let mut pairs = released.iter().zip(values);
        assert!(
            pairs.all(|(text, value)| is_close(text.parse().unwrap(), value.as_f64().unwrap())),
            "{name}"
        );
    }

    let plates_km2: f64 =
        property("plates", "area_km2").iter().map(|area| area.as_f64().unwrap()).sum();
    assert!((plates_km2 / (4.0 * std::f64::consts::PI * 3000.0 * 3000.0) - 1.0).abs() < 1e-4);
    for kind in property("boundaries", "kind") {
        assert!(
            ["opening", "sliding", "overriding", "going under"].contains(&kind.as_str().unwrap())
        );
    }
}
