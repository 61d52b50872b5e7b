//! What a file says of a layer. Its unit and classes stand; a declaration fills in the rest.

use hexterra_stage::{Classes, Dimension, Form, Layer, LayerInfo, Look, Value};
use serde_json::json;

use crate::header::{Meaning, SavedLook};

/// For classes that neither the file nor a declaration gives a colour.
const SPARE_COLOURS: [u32; 8] =
    [0x4e79a7, 0xf28e2b, 0x59a14f, 0xe15759, 0xb07aa1, 0xedc948, 0x76b7b2, 0x9c755f];

pub fn state(info: &LayerInfo) -> Meaning {
    let look = match &info.look {
        Look::Plain => SavedLook::Plain,
        Look::Relief => SavedLook::Relief,
        Look::Logarithmic => SavedLook::Logarithmic,
        Look::Ramp(stops) => SavedLook::Ramp(stops.to_vec()),
        Look::Direction => SavedLook::Direction,
        Look::Rank => SavedLook::Rank,
        Look::Classes(classes) => SavedLook::Classes(classes.iter().map(|class| class.1).collect()),
        Look::Colours => SavedLook::Colours,
        Look::Marks(colour) => SavedLook::Marks(*colour),
    };
    Meaning {
        name: info.name.to_string(),
        unit: info.unit.to_string(),
        about: info.doc.to_string(),
        look: json!(look),
    }
}

/// `declared` is this release's layer of that name. Amounts are converted to its unit if they can be.
pub fn understand(
    stated: Meaning,
    classes: Option<Vec<String>>,
    mut value: Value,
    declared: Option<&LayerInfo>,
) -> Layer {
    let saved_look = serde_json::from_value(stated.look).unwrap_or(SavedLook::Plain);
    let look = match (classes, declared) {
        (Some(names), _) => coloured(names, &saved_look, declared),
        (None, Some(declared)) => declared.look.clone(),
        (None, None) => look_of(saved_look, value.form()),
    };
    let mut unit = stated.unit;
    if let (Value::Reals(reals), Some(declared)) = (&mut value, declared)
        && unit != declared.unit
        && let Some(factor) = Dimension::conversion(&unit, &declared.unit)
    {
        *reals = Vec::from_iter(reals.iter().map(|&real| (f64::from(real) * factor) as f32)).into();
        unit = declared.unit.to_string();
    }
    let doc = declared.map_or(stated.about.into(), |declared| declared.doc.clone());
    let info =
        LayerInfo { name: stated.name.into(), unit: unit.into(), doc, form: value.form(), look };
    Layer { info, value }
}

fn look_of(saved: SavedLook, form: Form) -> Look {
    let rises = |stops: &[(f32, u32)]| stops.len() >= 2 && stops.is_sorted_by(|a, b| a.0 < b.0);
    match (saved, form) {
        (SavedLook::Relief, Form::Reals) => Look::Relief,
        (SavedLook::Logarithmic, Form::Reals) => Look::Logarithmic,
        (SavedLook::Ramp(stops), Form::Reals) if rises(&stops) => Look::Ramp(stops.into()),
        (SavedLook::Direction, Form::Labels) => Look::Direction,
        (SavedLook::Rank, Form::Labels) => Look::Rank,
        (SavedLook::Colours, Form::Labels) => Look::Colours,
        (SavedLook::Marks(colour), Form::Table) => Look::Marks(colour),
        _ => Look::Plain,
    }
}

fn coloured(names: Vec<String>, saved: &SavedLook, declared: Option<&LayerInfo>) -> Look {
    let declared_colour = |name: &str| match &declared?.look {
        Look::Classes(classes) => classes.iter().find(|class| class.0 == name).map(|class| class.1),
        _ => None,
    };
    let saved_colours = if let SavedLook::Classes(colours) = saved { &colours[..] } else { &[] };
    let class = |(index, name): (usize, String)| {
        let colour = declared_colour(&name).or(saved_colours.get(index).copied());
        (name, colour.unwrap_or(SPARE_COLOURS[index % SPARE_COLOURS.len()]))
    };
    Look::Classes(Classes::Stated(names.into_iter().enumerate().map(class).collect()))
}
