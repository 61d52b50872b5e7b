//! The JSON Schema of a pipeline file, from the same declarations that check one.
//!
//! It is in draft 7, which every TOML editor reads. It takes the usual spellings only, and cannot
//! tell whether an amount with a unit is in range; `hexterra plan` checks everything.

use std::collections::BTreeMap;

use hexterra_stage::{Definition, Dimension, Kind, Parameter};
use serde_json::{Map, Value, json};

use crate::syntax::FORMAT;
use crate::{Catalogue, grid_parameters};

/// The schema of pipelines that use the stages of `catalogue`. `export` is that of an `[[export]]` table.
pub fn schema(catalogue: &Catalogue, mut export: Value) -> Value {
    let names: Vec<&str> = catalogue.stages.iter().map(|stage| stage.name).collect();
    let builtins: Vec<&str> = catalogue.builtins.iter().map(|builtin| builtin.0).collect();
    let keys = any_stages_keys(catalogue);
    export["items"] = for_half_typed_keys(&export["properties"]);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "hexterra pipeline",
        "type": "object",
        "anyOf": [{ "required": ["step"] }, { "required": ["extends"] }],
        "additionalProperties": false,
        "properties": {
            "format": { "const": FORMAT, "description": "The version of the pipeline format." },
            "seed": { "type": ["integer", "string"], "minimum": 0, "pattern": "^[0-9]+$", "description": "Chooses the world." },
            "extends": { "type": "string", "examples": builtins, "description": "What to build on: a built-in, a pipeline's path, or a .hexworld." },
            "remove": { "type": "array", "items": { "type": "string" }, "description": "What to leave out of the base: STEP, STEP.NAME or grid." },
            "set": {
                "type": "object", "properties": { "grid": table_schema(grid_parameters(), json!({}), &[]) },
                "description": "Values to change, as in thermal.passes = 5.",
            },
            "grid": table_schema(grid_parameters(), json!({}), &[]),
            "step": { "type": "array", "minItems": 1, "items": {
                "type": "object",
                "required": ["stage"],
                "properties": { "stage": { "enum": names, "description": "What the step does." } },
                "items": for_half_typed_keys(&keys),
                "anyOf": [{ "properties": keys }, {}],
                "allOf": catalogue.stages.iter().map(step).collect::<Vec<_>>(),
            } },
            "export": { "type": "array", "items": export },
        },
    })
}

/// Taplo follows no `if`, and offers nothing of a table that has `allOf`. So it gets every stage's keys
/// to complete from, in a branch that refuses nothing.
fn any_stages_keys(catalogue: &Catalogue) -> Value {
    let stage = |stage: &Definition| json!({ "const": stage.name, "description": stage.about });
    let mut keys = reserved(json!({ "anyOf": Vec::from_iter(catalogue.stages.iter().map(stage)) }));
    let mut meanings: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for stage in catalogue.stages {
        for parameter in stage.parameters {
            let mut meaning = property(parameter);
            meaning["description"] = format!("{}: {}", stage.name, described(parameter)).into();
            meanings.entry(parameter.name).or_default().push(meaning);
        }
    }
    for (key, mut all) in meanings {
        keys[key] = if all.len() == 1 { all.remove(0) } else { json!({ "anyOf": all }) };
    }
    keys
}

/// Taplo seeks a half-typed key of an array's table one index too deep, in `items`, which no table is checked by.
fn for_half_typed_keys(properties: &Value) -> Value {
    let help = |(key, property): (&String, &Value)| {
        let meanings =
            property["anyOf"].as_array().map_or(std::slice::from_ref(property), |all| all);
        let texts = meanings.iter().filter_map(|meaning| meaning["description"].as_str());
        (key.clone(), json!({ "description": Vec::from_iter(texts).join("\n\n") }))
    };
    json!({ "properties": Map::from_iter(properties.as_object().into_iter().flatten().map(help)) })
}

/// The keys that every step has.
fn reserved(stage: Value) -> Value {
    json!({
        "stage": stage,
        "name": { "type": "string", "description": "Needed where a stage is used twice." },
        "after": { "type": "string", "description": "The step to follow, in place of the last." },
        "before": { "type": "string", "description": "The step to go before." },
        "reuse": { "type": "boolean", "description": "Leaves the step out if it sets nothing, and the base has made its layers." },
        "inputs": {
            "type": "object", "additionalProperties": { "type": "string" },
            "description": "Layers to read in place of the latest, as in { elevation = \"hypsometry.elevation\" }.",
        },
    })
}

fn step(stage: &Definition) -> Value {
    let reserved = reserved(json!({ "const": stage.name, "description": stage.about }));
    let chosen =
        json!({ "required": ["stage"], "properties": { "stage": { "const": stage.name } } });
    json!({ "if": chosen, "then": table_schema(stage.parameters, reserved, &[]) })
}

/// The schema of a table with the keys `declared`, and those whose schemas are in `reserved`.
pub fn table_schema(declared: &[Parameter], reserved: Value, required: &[&str]) -> Value {
    let mut properties: Map<_, _> = reserved.as_object().cloned().unwrap_or_default();
    properties
        .extend(declared.iter().map(|parameter| (parameter.name.into(), property(parameter))));
    // A file may come from `--set`.
    let needed = declared
        .iter()
        .filter(|p| p.default.is_none() && !p.optional && !matches!(p.kind, Kind::File(_)));
    let required: Vec<&str> =
        needed.map(|parameter| parameter.name).chain(required.iter().copied()).collect();
    json!({ "type": "object", "additionalProperties": false, "required": required, "properties": properties })
}

fn property(parameter: &Parameter) -> Value {
    let mut property = match parameter.kind {
        Kind::Count => json!({ "type": "integer", "minimum": 0 }),
        Kind::Quantity(Dimension::Number) => json!({ "type": "number" }),
        Kind::Quantity(Dimension::Share) => {
            json!({ "type": ["number", "string"], "pattern": with_unit(Dimension::Share) })
        }
        // Only 0 needs no unit.
        Kind::Quantity(dimension) => {
            json!({ "type": ["string", "number"], "pattern": with_unit(dimension), "minimum": 0, "maximum": 0 })
        }
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::Layer => json!({ "type": "string", "pattern": "^[A-Za-z0-9_]+$" }),
        Kind::Text => json!({ "type": "string", "minLength": 1 }),
        Kind::Words => json!({ "type": ["string", "array"], "items": { "type": "string" } }),
        Kind::Points => {
            let point = json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 });
            json!({ "anyOf": [{ "type": "array", "items": point, "minItems": 1 }, point] })
        }
        Kind::Colour => json!({ "type": "string", "pattern": "^#?([0-9A-Fa-f]{3}){1,2}$" }),
        Kind::File(words) => json!({ "type": "string", "examples": words }),
        Kind::List(keys) => json!({ "type": "array", "items": table_schema(keys, json!({}), &[]) }),
    };
    if let (
        Kind::Count | Kind::Quantity(Dimension::Number | Dimension::Share),
        Some([least, most]),
    ) = (parameter.kind, parameter.bounds())
    {
        (property["minimum"], property["maximum"]) = (least.into(), most.into());
    }
    if let Some(default) = parameter.default {
        property["default"] = serde_json::from_str(default).unwrap_or_else(|_| default.into());
    }
    property["description"] = described(parameter).into();
    property
}

fn described(parameter: &Parameter) -> String {
    format!("{} Accepts {}.", parameter.help(), parameter.accepts())
}

fn with_unit(dimension: Dimension) -> String {
    format!(
        "^[-+]?[0-9.][0-9.,_ ]*([eE][-+]?[0-9]+)? *({})$",
        dimension.spellings().collect::<Vec<_>>().join("|")
    )
}
