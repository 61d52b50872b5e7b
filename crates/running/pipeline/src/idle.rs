//! Finds what a pipeline says to no effect. Earlier releases took it, so it gets a warning.

use hexterra_stage::{Parameter, Settings};

use crate::node::Node;
use crate::{Catalogue, Origin, Step, Steps};

/// Of the step that `table` describes. A default that a file spells out is no wish of the user's.
pub fn parameters(step: &Step, table: &Node) -> Vec<String> {
    let is_meant = |key: &&&str| {
        let usual = |parameter: &Parameter| parameter.read(parameter.default?, None).ok();
        let usual = step.stage.parameters.iter().find(|one| one.name == **key).and_then(usual);
        table.get(key).is_some_and(|node| {
            matches!(node.origin, Origin::Argument(_)) || step.settings.get(key) != usual.as_ref()
        })
    };
    let has = |name: &str| step.wired().any(|input| input.0 == name);
    let mut warnings = Vec::new();
    for idle in (step.stage.idle)(&step.settings, &has) {
        let warning = |key| format!("{}.{key} does nothing {}", step.name, idle.why);
        warnings.extend(idle.keys.iter().filter(is_meant).map(warning));
    }
    warnings
}

/// Those of the `given` keys of `[grid]` that belong to the other shape than a file implies.
pub fn grid_keys(given: &Settings, is_globe: bool) -> Vec<String> {
    let shape = if is_globe { "a globe" } else { "a flat map" };
    let keys = crate::grid::idle_grid_keys(is_globe).iter().filter(|key| given.get(key).is_some());
    keys.map(|key| format!("grid.{key} does nothing, since the file is {shape}")).collect()
}

/// The steps that lay groundwork on which nothing is built, because the heights are made already.
pub fn steps(steps: &[Step], catalogue: &Catalogue) -> Vec<String> {
    let warning = |(index, step): (usize, &Step)| {
        let layer = step.outputs.iter().find(|info| catalogue.groundwork.contains(&&*info.name))?;
        let is_elsewhere = |later: &Step| later.wired().all(|input| input.1.step != index);
        let is_late = steps[..index].latest(catalogue.heights).is_some();
        (is_late && steps[index + 1..].iter().all(is_elsewhere)).then(|| {
            format!(
                "step `{}` changes no height: `{}` is made before it, and no later step reads its `{}`",
                step.name, catalogue.heights, layer.name
            )
        })
    };
    steps.iter().enumerate().filter_map(warning).collect()
}
