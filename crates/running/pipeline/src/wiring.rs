//! Joins a step's inputs to the outputs of the steps before it.

use hexterra_stage::{Definition, Form, Input, Mistake, Need, did_you_mean};

use crate::node::Node;
use crate::{Catalogue, LayerId, Step, Steps};

/// `chosen` is the step's `inputs` table.
pub fn wire(
    reads: &[Input],
    chosen: Option<&Node>,
    earlier: &[Step],
    catalogue: &Catalogue,
) -> Result<Vec<(String, Option<LayerId>)>, Mistake> {
    if let Some(chosen) = chosen {
        chosen.allow_only(&reads.iter().map(|input| input.name.as_str()).collect::<Vec<_>>())?;
    }
    let mut wired = Vec::new();
    for input in reads {
        let (earlier, name) = seen_by(earlier, &input.name);
        let input_there = &Input { name: name.into(), ..input.clone() };
        let found = match chosen.and_then(|table| table.get(&input.name)) {
            Some(node) => {
                let found =
                    earlier.layer(node.text()?).and_then(|id| suitable(input_there, id, earlier));
                Some(found.map_err(|mistake| mistake.at(&node.origin))?)
            }
            None => {
                earlier.latest(name).map(|id| suitable(input_there, id, earlier)).transpose()?
            }
        };
        wired.push((input.name.clone(), found));
    }
    let has = |name: &str| wired.iter().any(|input| input.0 == name && input.1.is_some());
    let lacking = |input: &&Input| match input.need {
        Need::Always => !has(&input.name),
        Need::Unless(other) => !has(&input.name) && !has(other),
        Need::Never => false,
    };
    match reads.iter().find(lacking) {
        Some(input) => Err(missing(seen_by(earlier, &input.name).1, earlier, catalogue)),
        None => Ok(wired),
    }
}

/// Those of the `earlier` steps among which an input is looked for, and the name that it has there.
pub fn seen_by<'a, 'b>(earlier: &'a [Step], input: &'b str) -> (&'a [Step], &'b str) {
    match input.strip_prefix(Input::OF_WORLD) {
        Some(name) => (earlier.on_first_grid(), name),
        None => (earlier, input),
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
    } else if input.form != Form::Reals && (info.name != *wanted || info.form != input.form) {
        format!("choose an earlier step's `{wanted}`")
    } else if let Some(unit) =
        input.unit.as_ref().filter(|&unit| info.name == *wanted && info.unit != *unit)
    {
        format!("it is in `{}`, and must be in `{unit}`", info.unit)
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
        None => did_you_mean(name, earlier.layers().map(|(_, info)| &info.name)),
    };
    Mistake::new(format!("it needs the layer `{name}`, which no earlier step makes"), remedy)
}
