//! The reference and the schema come from the stages' declarations. `UPDATE_DOCS=1` writes them again.

use std::fs;

use hexterra::internal::CATALOGUE;
use hexterra_export::export_parameters;
use hexterra_pipeline::grid_parameters;
use hexterra_stage::{Definition, Kind, LayerInfo, Need, Output, Parameter};

use crate::sandbox::{Sandbox, workspace};

const HEAD: &str = "# Stages

<!-- Generated from the declarations: UPDATE_DOCS=1 cargo test --workspace reference -->

`hexterra stages NAME` prints the same. [Pipelines](pipelines.md) says how to write values, and
[erosion](erosion.md) which model to choose. Where there are two pictures, they are before and after.
";

fn rows(parameters: &[Parameter], prefix: &str) -> String {
    let row = |parameter: &Parameter| {
        let (name, default) = (
            parameter.name,
            parameter.default.map(|value| format!("`{value}`")).unwrap_or_default(),
        );
        let keys = if let Kind::List(keys) = parameter.kind {
            rows(keys, &format!("{name}[]."))
        } else {
            String::new()
        };
        format!(
            "| `{prefix}{name}` | {default} | {} | {} |\n{keys}",
            parameter.accepts(),
            parameter.help()
        )
    };
    parameters.iter().map(row).collect()
}

fn table(parameters: &[Parameter]) -> String {
    match parameters {
        [] => "It has no parameters.\n".into(),
        _ => format!(
            "| Parameter | Default | Accepts | Meaning |\n|---|---|---|---|\n{}",
            rows(parameters, "")
        ),
    }
}

fn section(stage: &Definition) -> String {
    let (name, ports) = (stage.name, stage.usual_ports());
    assert!(
        workspace().join(format!("docs/pictures/{name}.png")).exists(),
        "{name} needs a picture"
    );
    let optional = |need: Need| if need == Need::Always { "" } else { " (optional)" };
    let reads: Vec<_> = ports
        .reads
        .iter()
        .map(|input| format!("`{}`{}", input.name, optional(input.need)))
        .collect();
    let writes = ports.writes.iter().map(Output::name).chain(stage.iterates.then_some("frames"));
    format!(
        "\n## {name}\n\n{}\n\n![{name}](pictures/{name}.png)\n\nReads {}. Writes {}.\n\n{}",
        stage.about,
        if reads.is_empty() { "nothing".into() } else { reads.join(", ") },
        writes.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", "),
        table(stage.parameters)
    )
}

#[test]
fn the_reference_is_up_to_date() {
    let row = |info: LayerInfo| format!("| `{}` | {} | {} |\n", info.name, info.unit, info.doc);
    let page = format!(
        "{HEAD}{}\n## Layers\n\n| Layer | Unit | Meaning |\n|---|---|---|\n{}\n## The grid table\n\n{}\n\
         ## The export table\n\nBeside `file`, `layer`, `as` and `bounds`:\n\n{}",
        CATALOGUE.stages.iter().map(section).collect::<String>(),
        CATALOGUE.layers().into_iter().map(row).collect::<String>(),
        table(grid_parameters()),
        table(export_parameters()),
    );
    keep_up_to_date("docs/stages.md", &page);
}

#[test]
fn the_schema_is_up_to_date() {
    keep_up_to_date("docs/pipeline.schema.json", &Sandbox::new().hexterra("schema").stdout);
}

/// It follows no `if`, and seeks a half-typed key in `items`.
#[test]
fn taplo_finds_a_steps_keys() {
    let step = &Sandbox::new().hexterra("schema").json()["properties"]["step"]["items"];
    for keys in [&step["anyOf"][0]["properties"], &step["items"]["properties"]] {
        assert!(["stage", "after", "repose", "strokes"].iter().all(|key| keys[key].is_object()));
    }
}

fn keep_up_to_date(file: &str, page: &str) {
    let path = workspace().join(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "run: UPDATE_DOCS=1 cargo test --workspace reference"
    );
}
