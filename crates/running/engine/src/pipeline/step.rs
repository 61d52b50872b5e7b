//! Reads a `[[step]]` table, and wires its inputs to the steps before it.

use hexterra_grid::GridSpec;
use hexterra_stage::{Definition, Form, Ground, Input, Kind, Need, Output};

use super::files::Files;
use super::node::Node;
use super::settings::Setup;
use super::{LayerId, Step, find_layer, latest, layers, settings};
use crate::{Catalogue, Mistake, did_you_mean};

const RESERVED: [&str; 3] = ["stage", "name", "inputs"];

/// What a step is called, as far as that can be told before it is checked.
pub fn name(table: &Node) -> Option<String> {
    Some(table.get("name").or(table.get("stage"))?.text().ok()?.trim().to_lowercase())
}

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
    let name = name(table).unwrap_or_default();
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
    let ground = earlier.last().map_or_else(|| Ground::of(grid), |step| step.output.clone());
    let step_grid = ground.grid;
    let setup = if step_grid == grid { setup } else { Setup { hex: step_grid.spacing(), ..setup } };

    let settings = settings::read(table, &name, stage.parameters, &RESERVED, Some(setup))?;
    (stage.check)(&settings, &step_grid).map_err(|objection| {
        let subject = format!("{name}.{}", objection.parameter);
        Mistake::from(objection.complaint).about(&subject).at(table.origin_of(objection.parameter))
    })?;

    let ports = (stage.ports)(&settings);
    let inputs = wire(&ports.reads, table.get("inputs"), earlier, catalogue)
        .map_err(|mistake| mistake.about(&name).at(&stage_node.origin))?;
    let describe = |output: Output| match output {
        Output::New(info) => Some(info),
        Output::Following(info, name) => inputs.iter().any(|input| input.0 == name).then_some(info),
        Output::Revised(name) => {
            let (_, id) =
                inputs.iter().find(|input| input.0 == name).expect("a stage reads what it revises");
            Some(earlier[id.step].outputs[id.output])
        }
    };
    Ok(Step {
        outputs: ports.writes.into_iter().filter_map(describe).collect(),
        output: (stage.output_ground)(&settings, &ground),
        grid: step_grid,
        origin: stage_node.origin.clone(),
        name,
        stage,
        settings,
        inputs,
    })
}

fn checked_name(node: &Node, earlier: &[Step]) -> Result<String, Mistake> {
    let name = node.text()?.trim().to_lowercase();
    let allowed = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    if name.is_empty() || name == "grid" || !name.chars().all(allowed) {
        let remedy = "use letters, digits, - and _, and any name but `grid`";
        return Err(node.mistake(format!("a step cannot be called `{name}`"), remedy));
    }
    if earlier.iter().any(|step| step.name == name) {
        let remedy = format!("give this one a name of its own, such as name = \"{name}-2\"");
        return Err(node.mistake(format!("two steps are called `{name}`"), remedy));
    }
    Ok(name)
}

fn wire(
    reads: &[Input],
    chosen: Option<&Node>,
    earlier: &[Step],
    catalogue: &Catalogue,
) -> Result<Vec<(String, LayerId)>, Mistake> {
    if let Some(chosen) = chosen {
        chosen.allow_only(&reads.iter().map(|input| input.name.as_str()).collect::<Vec<_>>())?;
    }
    let mut wired = Vec::new();
    for input in reads {
        let found = match chosen.and_then(|table| table.get(&input.name)) {
            Some(node) => {
                let found =
                    find_layer(earlier, node.text()?).and_then(|id| suitable(input, id, earlier));
                Some(found.map_err(|mistake| mistake.at(&node.origin))?)
            }
            None => {
                latest(earlier, &input.name).map(|id| suitable(input, id, earlier)).transpose()?
            }
        };
        wired.extend(found.map(|id| (input.name.clone(), id)));
    }
    let has = |name: &str| wired.iter().any(|input| input.0 == name);
    let lacking = |input: &&Input| match input.need {
        Need::Always => !has(&input.name),
        Need::Unless(other) => !has(&input.name) && !has(other),
        Need::Never => false,
    };
    match reads.iter().find(lacking) {
        Some(input) => Err(missing(&input.name, earlier, catalogue)),
        None => Ok(wired),
    }
}

/// Any numbers can stand in for numbers, but ids and records mean something only as what they are.
fn suitable(input: &Input, id: LayerId, earlier: &[Step]) -> Result<LayerId, Mistake> {
    let (maker, wanted) = (&earlier[id.step], &input.name);
    let info = &maker.outputs[id.output];
    let remedy = if Some(maker.output.grid) != earlier.last().map(|step| step.output.grid) {
        "choose a layer on this step's grid".into()
    } else if input.form == Form::Reals && info.form != Form::Reals {
        "choose a layer of amounts, such as `elevation`".into()
    } else if input.form != Form::Reals && info.name != wanted {
        format!("choose an earlier step's `{wanted}`")
    } else {
        return Ok(id);
    };
    Err(Mistake::new(format!("it cannot use `{}.{}` as `{wanted}`", maker.name, info.name), remedy))
}

fn missing(name: &str, earlier: &[Step], catalogue: &Catalogue) -> Mistake {
    let first_makes_it = |stage: &&Definition| {
        let ports = stage.usual_ports();
        ports.writes.iter().any(|output| output.name() == name)
            && !ports.reads.iter().any(|input| input.name == name && input.need == Need::Always)
    };
    let remedy = match catalogue
        .stages
        .iter()
        .filter(first_makes_it)
        .min_by_key(|stage| stage.parameters.iter().any(|p| p.default.is_none() && !p.optional))
    {
        Some(maker) => format!("put a step that makes it first, such as `{}`", maker.name),
        None => did_you_mean(name, layers(earlier).map(|(_, info)| info.name)),
    };
    Mistake::new(format!("it needs the layer `{name}`, which no earlier step makes"), remedy)
}
