//! Reads a `[[step]]` table, and wires its inputs to the steps before it.

use hexterra_grid::GridSpec;
use hexterra_stage::{Definition, Form, Input, Need, Output};

use super::node::Node;
use super::{LayerId, Step, find_layer, latest, layers, settings};
use crate::{Catalogue, Mistake, did_you_mean};

const RESERVED: [&str; 3] = ["stage", "name", "inputs"];

/// What a step is called, as far as that can be told before it is checked.
pub fn name(table: &Node) -> Option<String> {
    Some(table.get("name").or(table.get("stage"))?.text().ok()?.trim().to_lowercase())
}

/// `grid` is the pipeline's own, and `hex` its spacing as it was written.
pub fn read(
    table: &Node,
    earlier: &[Step],
    grid: GridSpec,
    hex: f64,
    catalogue: &Catalogue,
) -> Result<Step, Mistake> {
    let Some(stage_node) = table.get("stage") else {
        let remedy = "add `stage = \"NAME\"`; `hexterra stages` lists the names";
        return Err(table.mistake("this step names no stage", remedy));
    };
    let stage =
        catalogue.stage(stage_node.text()?).map_err(|mistake| mistake.at(&stage_node.origin))?;
    let name = checked_name(table.get("name").unwrap_or(stage_node), earlier)?;
    let step_grid = earlier.last().map_or(grid, |step| step.output_grid);
    let hex = if step_grid == grid { hex } else { step_grid.spacing() };

    let settings = settings::read(table, &name, stage.parameters, &RESERVED, Some(hex))?;
    (stage.check)(&settings, &step_grid).map_err(|objection| {
        let subject = format!("{name}.{}", objection.parameter);
        Mistake::from(objection.complaint).about(&subject).at(table.origin_of(objection.parameter))
    })?;

    let ports = (stage.ports)(&settings);
    let inputs = wire(&ports.reads, table.get("inputs"), earlier, catalogue)
        .map_err(|mistake| mistake.about(&name).at(&stage_node.origin))?;
    let describe = |output: Output| match output {
        Output::New(info) => info,
        Output::Revised(name) => {
            let (_, id) =
                inputs.iter().find(|input| input.0 == name).expect("a stage reads what it revises");
            earlier[id.step].outputs[id.output]
        }
    };
    Ok(Step {
        outputs: ports.writes.into_iter().map(describe).collect(),
        output_grid: (stage.output_grid)(&settings, &step_grid),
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
    let remedy = if Some(maker.output_grid) != earlier.last().map(|step| step.output_grid) {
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
    let remedy = match catalogue.stages.iter().find(first_makes_it) {
        Some(maker) => format!("put a step that makes it first, such as `{}`", maker.name),
        None => did_you_mean(name, layers(earlier).map(|(_, info)| info.name)),
    };
    Mistake::new(format!("it needs the layer `{name}`, which no earlier step makes"), remedy)
}
