//! The steps that must follow a hand edit, so that rivers and weather suit the new ground.

use crate::{Catalogue, Step, Steps};

/// The stages whose layers are made among `steps`, but not again after the one at `index`.
pub fn outdated_by(steps: &[Step], index: usize, catalogue: &Catalogue) -> Vec<&'static str> {
    let grid = steps[index].output_grid;
    let on_its_grid =
        index + steps[index..].iter().take_while(|step| step.output_grid == grid).count();
    let is_outdated =
        |layer: &str| steps[..on_its_grid].latest(layer).is_some_and(|id| id.step <= index);
    catalogue.sequel.iter().filter(|one| is_outdated(one.0)).map(|one| one.1).collect()
}

/// For each editing step that leaves some.
pub fn warnings(steps: &[Step], catalogue: &Catalogue) -> Vec<String> {
    let warning = |(index, step): (usize, &Step)| {
        let is_drawn_on = step.stage.name == catalogue.editor && !step.settings.0.is_empty();
        let stages = is_drawn_on.then(|| outdated_by(steps, index, catalogue))?;
        (!stages.is_empty()).then(|| {
            format!(
                "not all follows the strokes of `{}`: after it, add the steps {}",
                step.name,
                stages.join(", ")
            )
        })
    };
    steps.iter().enumerate().filter_map(warning).collect()
}
