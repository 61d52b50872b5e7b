//! The `stages` command.

use hexterra::internal::CATALOGUE;
use hexterra_export::export_parameters;
use hexterra_pipeline::grid_parameters;
use hexterra_stage::{Definition, Kind, Need, Output, Parameter, Result};

use crate::summary::columns;

const LINE_WIDTH: usize = 96;

pub fn describe(name: Option<&str>) -> Result<String> {
    Ok(match name {
        None => list(),
        Some("grid") => parameters(grid_parameters(), 0),
        Some("export") => parameters(export_parameters(), 0),
        Some(name) => stage(CATALOGUE.stage(name)?),
    })
}

fn list() -> String {
    let first_sentence =
        |text: &'static str| text.split_inclusive(". ").next().unwrap_or(text).trim().to_owned();
    let stages: Vec<_> = CATALOGUE
        .stages
        .iter()
        .map(|stage| [stage.name.into(), first_sentence(stage.about)])
        .collect();
    let builtins: Vec<&str> = CATALOGUE.builtins.iter().map(|builtin| builtin.0).collect();
    format!(
        "{}\n`hexterra stages NAME` shows a stage's parameters, units and defaults.\nBuilt-in pipelines: {}.\n",
        columns(&stages),
        builtins.join(", ")
    )
}

fn stage(stage: &Definition) -> String {
    let ports = stage.usual_ports();
    let reads = ports.reads.iter().map(|input| match input.need {
        Need::Always => input.name.clone(),
        _ => format!("{} (optional)", input.name),
    });
    let writes = ports.writes.iter().map(Output::name).chain(stage.iterates.then_some("frames"));
    let listed =
        |names: Vec<String>| if names.is_empty() { "nothing".into() } else { names.join(", ") };
    format!(
        "{}\nreads   {}\nwrites  {}\n\n{}",
        wrapped(&format!("{}: {}", stage.name, stage.about), 0),
        listed(reads.collect()),
        listed(writes.map(Into::into).collect()),
        parameters(stage.parameters, 0)
    )
}

fn parameters(declared: &[Parameter], indent: usize) -> String {
    let describe = |parameter: &Parameter| {
        let default = parameter.default.map(|value| format!(" = {value}")).unwrap_or_default();
        let heading =
            wrapped(&format!("{}{default} ({})", parameter.name, parameter.accepts()), indent);
        let keys = if let Kind::List(keys) = parameter.kind {
            parameters(keys, indent + 4)
        } else {
            String::new()
        };
        heading + &wrapped(parameter.doc, indent + 4) + &keys
    };
    declared.iter().map(describe).collect()
}

fn wrapped(text: &str, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(" ".repeat(indent) + word),
        }
    }
    lines.join("\n") + "\n"
}
