//! Holds a stage to what it declared.

use hexterra_pipeline::Step;
use hexterra_stage::{Error, LayerInfo, Mistake, Outputs, Result, Value};

/// An error of a running stage, with the step that it came from.
pub fn blame(step: &Step, error: Error) -> Error {
    match error {
        Error::Cancelled => Error::Cancelled,
        Error::Mistake(mistake) => mistake.about(&step.name).at(&step.origin).into(),
        Error::Failure(fault) => {
            Error::Failure(format!("stage `{}` is faulty: {fault}", step.stage.name))
        }
    }
}

/// A step's outputs in their declared order. Nothing else, and nothing infinite, is let through.
pub fn declared_values(step: &Step, outputs: &Outputs) -> Result<Vec<Value>> {
    let cells = step.output_grid.cells() as usize;
    let is_proper = |value: &Value, info: &LayerInfo| match value {
        _ if value.form() != info.form => false,
        Value::Table(table) => table.is_sound(),
        _ => value.cells().is_none_or(|count| count == cells),
    };
    let find = |info: &LayerInfo| match outputs
        .layers
        .iter()
        .find(|output| output.0 == info.name)
        .map(|output| &output.1)
    {
        Some(value) if !value.is_finite() => {
            let problem = format!("`{}` grew beyond all bounds", info.name);
            Err(Mistake::new(problem, "use milder parameters").into())
        }
        Some(value) if is_proper(value, info) => Ok(value.clone()),
        _ => Err(Error::Failure(format!("it wrote no proper `{}`", info.name))),
    };
    step.outputs.iter().map(find).collect()
}
