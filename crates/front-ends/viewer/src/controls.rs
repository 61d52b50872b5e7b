//! Describes a pipeline to the page: its steps, their layers, and a control for each parameter.

use std::sync::{Arc, OnceLock};

use hexterra_closeup::follows_ground;
use hexterra_grid::{GridSpec, Surface};
use hexterra_pipeline::{Content, Key, Node, Step, grid_parameters, idle_grid_keys, value_of};
use hexterra_render::{has_months, has_picture, is_chart};
use hexterra_stage::{Definition, Dimension, Kind, Parameter};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::document::Checked;
use crate::{downloads, implied};

/// It is written when it is first asked for, so that the world is growing meanwhile.
pub struct Description {
    checked: Checked,
    text: OnceLock<Arc<RawValue>>,
}

impl Description {
    pub fn of(checked: Checked) -> Arc<Self> {
        Arc::new(Self { checked, text: OnceLock::new() })
    }

    /// As text, since every state repeats it.
    pub fn text(&self) -> Arc<RawValue> {
        self.text.get_or_init(|| describe(&self.checked)).clone()
    }
}

/// Its lists may be long, so they stay out of `json!`, which copies what it is given.
fn describe(checked: &Checked) -> Arc<RawValue> {
    let Checked { pipeline, exports, written, inherited, unsaved, file, is_new, .. } = checked;
    let idle = idle_grid_keys(matches!(pipeline.grid, GridSpec::Globe { .. }));
    let first = &pipeline.steps[0];
    // Then the defaults do not apply.
    let shape = Key::of(Key::GRID, "shape");
    let implied = !written.contains_key(&shape)
        && !inherited.contains_key(&shape)
        && (first.stage.implied_grid)(&first.settings).is_some();
    let of_grid = grid_parameters().iter().filter(|parameter| !idle.contains(&parameter.name));
    let seed = json!({
        "key": "seed", "name": "seed", "kind": "seed", "value": pipeline.seed.to_string(),
        "fallback": inherited.get(&Key::Seed).map_or("1", String::as_str),
        "help": "Each seed is another world.", "accepts": "a whole number",
    });
    let of_world = of_grid.map(|parameter| {
        control(checked, "grid", parameter, parameter.default.filter(|_| !implied), None)
    });
    let stage = |stage: &Definition| {
        let needed = stage.parameters.iter().filter(|it| it.default.is_none() && !it.optional);
        json!({ "name": stage.name, "about": stage.about, "needs": Vec::from_iter(needed.map(|it| it.name)) })
    };
    let mut description = json!({
        "file": file.display().to_string(),
        "isNew": is_new,
        "unsaved": unsaved,
        "canUndo": checked.can_undo,
        "canRedo": checked.can_redo,
        "drawnOn": implied::last_heights(pipeline).map(|step| &pipeline.steps[step].name),
        "stages": Vec::from_iter(pipeline.catalogue.stages.iter().map(stage)),
        "cells": pipeline.final_grid().cells(),
        "controls": std::iter::once(seed).chain(of_world).collect::<Vec<_>>(),
        "downloads": downloads::offered(pipeline, exports).iter().map(|download| &download.name).collect::<Vec<_>>(),
    });
    description["steps"] = pipeline.steps.iter().map(|step| describe_step(checked, step)).collect();
    to_raw_value(&description).expect("a value can be written").into()
}

fn describe_step(checked: &Checked, step: &Step) -> Value {
    let grid = step.output_grid;
    let surface = grid.surface();
    let bounds = surface.bounds();
    let controls = step.stage.parameters.iter().map(|parameter| {
        control(checked, &step.name, parameter, parameter.default, Some(step.grid.spacing()))
    });
    let mut description = json!({
        "name": step.name,
        "stage": step.stage.name,
        "about": step.stage.about,
        "iterates": step.stage.iterates,
        "layers": step.outputs.iter().filter(|info| has_picture(info)).map(|info| json!({ "name": info.name, "about": info.doc, "close": follows_ground(&info.name), "chart": is_chart(info), "months": has_months(info) })).collect::<Vec<_>>(),
        "ground": {
            "bounds": [bounds.west, bounds.south, bounds.east, bounds.north],
            "globe": matches!(surface, Surface::Sphere { .. }),
            "wraps": surface.wraps(),
            "metres": surface.map_scale(0.0).y,
            "hex": grid.spacing() / surface.map_scale(0.0).y,
        },
    });
    description["controls"] = controls.collect();
    description
}

fn control(
    checked: &Checked,
    owner: &str,
    parameter: &Parameter,
    fallback: Option<&str>,
    hex: Option<f64>,
) -> Value {
    let key = Key::of(owner, parameter.name);
    let fallback = checked.inherited.get(&key).map(String::as_str).or(fallback);
    let value = checked.written.get(&key).map(String::as_str);
    let setting = value.or(fallback).and_then(|text| parameter.read(text, hex).ok());
    let mut control = json!({
        "key": key.to_string(), "name": parameter.name, "kind": "text", "value": value, "fallback": fallback,
        "help": parameter.help(), "accepts": parameter.accepts(),
    });
    let choice = setting.as_ref().map(|setting| setting.to_string().replace('"', ""));
    match parameter.kind {
        Kind::Flag => (control["kind"], control["chosen"]) = ("flag".into(), choice.into()),
        Kind::Choice(words) => {
            (control["kind"], control["chosen"], control["choices"]) =
                ("choice".into(), choice.into(), words.into())
        }
        Kind::Count | Kind::Quantity(_) => {
            let dimension = if let Kind::Quantity(dimension) = parameter.kind {
                dimension
            } else {
                Dimension::Number
            };
            // The slider works in the unit that the value is written in.
            let in_unit = || {
                let (unit, size) = dimension.unit_of(value.or(fallback)?, hex)?;
                let usual =
                    parameter.default.and_then(|text| parameter.read(text, hex).ok()?.amount());
                Some(json!({
                    "unit": unit, "whole": matches!(parameter.kind, Kind::Count), "amount": setting?.amount()? / size,
                    "usual": usual.map(|amount| amount / size), "range": parameter.bounds()?.map(|end| end / size),
                }))
            };
            (control["kind"], control["scale"]) = ("amount".into(), in_unit().into());
        }
        Kind::List(keys) => {
            let list = value.or(fallback).and_then(|text| value_of(text).ok());
            let tables = list.as_ref().and_then(|list| list.tables(parameter.name).ok());
            let item = |table| item(table, keys, hex);
            control["items"] = Vec::from_iter(tables.unwrap_or_default().iter().map(item)).into();
        }
        Kind::Layer | Kind::Text | Kind::Words | Kind::Points | Kind::Colour | Kind::File(_) => {}
    }
    control
}

/// One table of a list: its values as they are written, and its amounts in their first units.
fn item(table: &Node, keys: &[Parameter], hex: Option<f64>) -> Value {
    fn written(node: &Node) -> Value {
        match &node.content {
            Content::Text(text) => text.as_str().into(),
            Content::List(items) => items.iter().map(written).collect(),
            Content::Table(entries) => {
                entries.iter().map(|(key, node)| (key, written(node))).collect()
            }
        }
    }
    let amount = |key: &Parameter| {
        Some((key.name, key.read(table.get(key.name)?.text().ok()?, hex).ok()?.amount()?))
    };
    Value::from_iter([
        ("values", written(table)),
        ("amounts", keys.iter().filter_map(amount).collect()),
    ])
}
