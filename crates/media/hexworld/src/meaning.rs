//! What a file says of a layer. Its unit and classes stand; a declaration fills in the rest.

use hexterra_stage::{Classes, Dimension, Form, LayerInfo, Look};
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
        Look::Patchy(stops) => SavedLook::Patchy(stops.to_vec()),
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

/// `declared` is this release's layer of that name. Where amounts can be converted to its unit, the
/// second result is what to multiply them by.
pub fn understand(
    stated: Meaning,
    classes: Option<Vec<String>>,
    form: Form,
    declared: Option<&LayerInfo>,
) -> (LayerInfo, Option<f64>) {
    let saved_look = serde_json::from_value(stated.look).unwrap_or(SavedLook::Plain);
    let look = match (classes, declared) {
        (Some(names), _) => coloured(names, &saved_look, declared),
        (None, Some(declared)) => declared.look.clone(),
        (None, None) => look_of(saved_look, form),
    };
    let wanted = declared
        .map(|declared| &declared.unit)
        .filter(|unit| form == Form::Reals && **unit != stated.unit);
    let factor = wanted.and_then(|unit| Dimension::conversion(&stated.unit, unit));
    let unit = wanted.filter(|_| factor.is_some()).cloned().unwrap_or(stated.unit.into());
    let doc = declared.map_or(stated.about.into(), |declared| declared.doc.clone());
    (LayerInfo { name: stated.name.into(), unit, doc, form, look }, factor)
}

fn look_of(saved: SavedLook, form: Form) -> Look {
    let rises = |stops: &[(f32, u32)]| stops.len() >= 2 && stops.is_sorted_by(|a, b| a.0 < b.0);
    match (saved, form) {
        (SavedLook::Relief, Form::Reals) => Look::Relief,
        (SavedLook::Logarithmic, Form::Reals) => Look::Logarithmic,
        (SavedLook::Ramp(stops), Form::Reals) if rises(&stops) => Look::Ramp(stops.into()),
        (SavedLook::Patchy(stops), Form::Reals) if rises(&stops) => Look::Patchy(stops.into()),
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
