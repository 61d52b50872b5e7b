//! Reads a `[[step]]` table.

use hexterra_grid::GridSpec;
use hexterra_stage::{Definition, Kind, LayerInfo, Mistake, Output, Setting, Settings};

use crate::files::Files;
use crate::node::Node;
use crate::settings::{self, Setup};
use crate::wiring::wire;
use crate::{Catalogue, Key, Step, Steps};

const RESERVED: [&str; 4] = ["stage", "name", "inputs", "reuse"];

/// The grid that a first step's file implies.
pub fn implied_grid(
    table: &Node,
    files: &Files<'_>,
    catalogue: &Catalogue,
) -> Result<Option<GridSpec>, Mistake> {
    let stage = stage(table, catalogue)?.0;
    if !stage.parameters.iter().any(|parameter| matches!(parameter.kind, Kind::File([]))) {
        return Ok(None);
    }
    let name = table.step_name().unwrap_or_default();
    Ok((stage.implied_grid)(&settings::read(
        table,
        &name,
        stage.parameters,
        &RESERVED,
        Some(Setup { hex: 1.0, files }),
    )?))
}

fn stage<'a>(
    table: &'a Node,
    catalogue: &Catalogue,
) -> Result<(&'static Definition, &'a Node), Mistake> {
    let remedy = "add `stage = \"NAME\"`; `hexterra stages` lists the names";
    let node =
        table.get("stage").ok_or_else(|| table.mistake("this step names no stage", remedy))?;
    Ok((catalogue.stage(node.text()?).map_err(|mistake| mistake.at(&node.origin))?, node))
}

/// `grid` is the pipeline's own, and `setup` has its spacing as it was written.
pub fn read(
    table: &Node,
    earlier: &[Step],
    grid: GridSpec,
    setup: Setup<'_>,
    catalogue: &Catalogue,
) -> Result<Step, Mistake> {
    let (stage, stage_node) = stage(table, catalogue)?;
    let name = checked_name(table.get("name").unwrap_or(stage_node), earlier)?;
    let step_grid = earlier.last().map_or(grid, |step| step.output_grid);
    let setup = if step_grid == grid { setup } else { Setup { hex: step_grid.spacing(), ..setup } };

    let mut settings = settings::read(table, &name, stage.parameters, &RESERVED, Some(setup))?;
    use_stand_ins(stage, table, earlier, &mut settings);
    (stage.check)(&settings, &step_grid).map_err(|mistake| {
        let parameter = mistake.parameter.unwrap_or("stage");
        let item = mistake.item.and_then(|index| table.tables_in(parameter).ok()?.get(index));
        let origin = item.map_or(table.origin_of(parameter), |item| &item.origin);
        mistake.about(&format!("{name}.{parameter}")).at(origin)
    })?;

    let ports = (stage.ports)(&settings);
    let inputs = wire(&ports.reads, table.get("inputs"), earlier, catalogue)
        .map_err(|mistake| mistake.about(&name).at(&stage_node.origin))?;
    let source = |name: &str| inputs.iter().find(|input| input.0 == name)?.1;
    let describe = |output: Output| match output {
        Output::New(info) => Some(info),
        Output::Following(info, name) => source(name).map(|_| info),
        Output::Revised(name) => {
            let read = earlier.info(source(&name).expect("a stage reads what it revises"));
            Some(LayerInfo { name: name.into(), ..read.clone() })
        }
    };
    let has_file = settings.0.iter().any(|(_, setting)| matches!(setting, Setting::File(_)));
    let reader = if has_file { catalogue.reader_fingerprint } else { "" };
    Ok(Step {
        fingerprint: [stage.fingerprint, reader].concat(),
        outputs: ports.writes.into_iter().filter_map(describe).collect(),
        output_grid: (stage.output_grid)(&settings, &step_grid),
        grid: step_grid,
        origin: stage_node.origin.clone(),
        name,
        stage,
        settings,
        inputs,
    })
}

/// Whether the step that `table` describes says `reuse = true`, and sets nothing.
pub fn may_be_reused(table: &Node) -> Result<bool, Mistake> {
    let Some(node) = table.get("reuse") else { return Ok(false) };
    let is_plain = |(key, _): &(String, Node)| ["stage", "name", "reuse"].contains(&&**key);
    match &*node.text()?.trim().to_lowercase() {
        "true" => Ok(table.entries()?.iter().all(is_plain)),
        "false" => Ok(false),
        _ => Err(node.mistake("this is neither true nor false", "write reuse = true")),
    }
}

/// Whether the `earlier` steps have made all that `step` does, since its inputs last changed.
pub fn is_done_already(step: &Step, earlier: &[Step]) -> bool {
    let changed = step.wired().map(|input| input.1.step).max();
    let made = |info: &LayerInfo| earlier.latest(&info.name).map(|id| id.step);
    step.outputs.iter().all(|info| made(info).is_some() && made(info) >= changed)
}

fn use_stand_ins(stage: &Definition, table: &Node, earlier: &[Step], settings: &mut Settings) {
    for (key, setting) in &mut settings.0 {
        if let Some((_, stand_in)) = stage.stand_ins.iter().find(|one| one.0 == *key)
            && let Setting::Word(layer) = setting
            && table.get(key).or(table.get("inputs")).is_none()
            && earlier.latest(layer).is_none()
            && earlier.latest(stand_in).is_some()
        {
            *layer = stand_in.to_string();
        }
    }
}

fn checked_name(node: &Node, earlier: &[Step]) -> Result<String, Mistake> {
    let name = node.text()?.trim().to_lowercase();
    // Many scripts spell with marks that are no letters.
    let is_foreign = |c: char| !c.is_ascii() && !c.is_whitespace() && !c.is_control();
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_' || is_foreign(c);
    if name.is_empty() || name == Key::GRID || !name.chars().all(allowed) {
        let remedy = "use letters, digits, - and _, and any name but `grid`";
        return Err(node.mistake(format!("a step cannot be called `{name}`"), remedy));
    }
    if earlier.iter().any(|step| step.name == name) {
        let remedy = format!("give this one a name of its own, such as name = \"{name}-2\"");
        return Err(node.mistake(format!("two steps are called `{name}`"), remedy));
    }
    Ok(name)
}
