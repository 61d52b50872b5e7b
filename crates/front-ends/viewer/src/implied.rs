//! What else a change from the page needs, so that it does what the user meant.

use std::f64::consts::PI;
use std::path::Path;

use hexterra::internal::CATALOGUE;
use hexterra_grid::GridSpec;
use hexterra_pipeline::{Change, Draft, Key, Loader, Pipeline, Slot, Steps, outdated_by};
use hexterra_stage::Mistake;

use crate::version::Edit;

/// The stages that name a world. The first two make the layers of their own names.
const NAMING: [&str; 3] = ["features", "places", "names"];

/// Adds that to `edit`, which is to be made to `pipeline` and its `draft`, which few edits need.
pub fn complete(
    edit: &mut Edit,
    draft: impl Fn() -> Result<Draft, Mistake>,
    pipeline: &Pipeline,
) -> Result<(), Mistake> {
    let is_stroke =
        |change: &Change| matches!(&change.0, Key::Of(owner, _) if owner == CATALOGUE.editor);
    if edit.steps.is_none()
        && edit.values.iter().any(is_stroke)
        && pipeline.steps.step(CATALOGUE.editor).is_err()
    {
        add_editor(edit, &draft()?, pipeline)?;
    }
    let is_name = |change: &Change| matches!(&change.0, Key::Of(owner, _) if owner == NAMING[2]);
    if edit.steps.is_none()
        && edit.values.iter().any(is_name)
        && pipeline.steps.step(NAMING[2]).is_err()
    {
        add_names(edit, &draft()?, pipeline)?;
    }
    if let [(key, Some(shape))] = &edit.values[..]
        && *key == Key::of(Key::GRID, "shape")
        && shape.trim().eq_ignore_ascii_case("globe")
        && matches!(pipeline.grid, GridSpec::Flat { .. })
    {
        // A planet of Earth's size would have far too many hexes.
        let radius = (pipeline.grid.surface().area() / (4.0 * PI)).sqrt();
        let radius = radius.max(2.0 * pipeline.grid.spacing()).max(100.0);
        let text = if radius < 2e4 {
            format!("{:.0} m", radius.ceil())
        } else {
            format!("{:.0} km", (radius / 1e3).ceil())
        };
        edit.values.push((Key::of(Key::GRID, "radius"), Some(text)));
        let is_flat_only = |key: &Key| {
            let Key::Of(owner, name) = key else { return false };
            let stage = pipeline.steps.step(owner).map(|step| pipeline.steps[step].stage.name);
            matches!(
                (stage, &**name),
                (Ok("climate"), "north" | "south") | (Ok("region"), "x" | "y")
            )
        };
        let keys = draft()?.own_values()?.into_iter().map(|value| value.0);
        edit.values.extend(keys.filter(is_flat_only).map(|key| (key, None)));
    }
    Ok(())
}

/// The step after which strokes are drawn: the last to change the heights of the first grid.
pub fn last_heights(pipeline: &Pipeline) -> Option<usize> {
    Some(pipeline.steps.on_first_grid().latest(CATALOGUE.heights)?.step)
}

/// With the steps that must follow it, set as they were when the world was made.
fn add_editor(edit: &mut Edit, draft: &Draft, pipeline: &Pipeline) -> Result<(), Mistake> {
    let none = || Mistake::new("there are no heights to draw on", "add a step that makes some");
    let last = last_heights(pipeline).ok_or_else(none)?;
    let first = &pipeline.steps[0];
    let saved = (first.stage.provenance)(&first.settings)
        .and_then(|saved| Loader::new(CATALOGUE).parse(Path::new(""), &saved.pipeline).ok());
    let mut steps = draft.slots()?;
    let stages =
        [CATALOGUE.editor].into_iter().chain(outdated_by(&pipeline.steps, last, &CATALOGUE));
    for (next, stage) in (last + 1..).zip(stages) {
        let names = (1..)
            .map(|number| if number == 1 { stage.into() } else { format!("{stage}-{number}") });
        let name: String = names
            .into_iter()
            .find(|name| steps.iter().all(|it| it.name != *name))
            .unwrap_or_default();
        let settings = match stage {
            // Any other choice would change heights all over the map.
            "drainage" => vec![("depressions".into(), "keep".into())],
            _ => [Some(draft), saved.as_ref()]
                .into_iter()
                .flatten()
                .find_map(|it| settings_of(it, stage))
                .unwrap_or_default(),
        };
        edit.values.extend(
            settings.into_iter().map(|(key, value)| (Key::Of(name.clone(), key), Some(value))),
        );
        steps.insert(next, Slot { name, stage: stage.into() });
    }
    edit.steps = Some(steps);
    Ok(())
}

/// At the end of the first grid's steps, with those before it whose tables the world lacks.
fn add_names(edit: &mut Edit, draft: &Draft, pipeline: &Pipeline) -> Result<(), Mistake> {
    let world = pipeline.steps.on_first_grid();
    let mut steps = draft.slots()?;
    let at = steps.len() - (pipeline.steps.len() - world.len());
    let is_lacking = |stage: &&str| {
        world.latest(stage).is_none() && steps.iter().all(|slot| slot.name != *stage)
    };
    let lacking = Vec::from_iter(NAMING.into_iter().filter(is_lacking));
    steps.splice(
        at..at,
        lacking.into_iter().map(|stage| Slot { name: stage.into(), stage: stage.into() }),
    );
    edit.steps = Some(steps);
    Ok(())
}

/// Of the last step of `stage`.
fn settings_of(draft: &Draft, stage: &str) -> Option<Vec<(String, String)>> {
    let step = draft.slots().ok()?.into_iter().rfind(|slot| slot.stage == stage)?;
    let declared = CATALOGUE.stage(stage).ok()?.parameters;
    let setting = |(key, value)| match key {
        Key::Of(owner, name) if owner == step.name && declared.iter().any(|it| it.name == name) => {
            Some((name, value))
        }
        _ => None,
    };
    Some(draft.values().ok()?.into_iter().filter_map(setting).collect())
}
