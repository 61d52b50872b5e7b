//! All that a step's result depends on: its cache key, and the reason when that changes.

use hexterra_grid::GridSpec;
use hexterra_pipeline::Step;
use hexterra_stage::Setting;
use hexterra_store::{Blob, Hash, KeyBuilder};
use serde::{Deserialize, Serialize};

/// Of a value in the reason for a rerun, in bytes.
const LONGEST_SHOWN: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    stage: String,
    fingerprint: String,
    grid: GridSpec,
    /// In canonical form, with defaults filled in.
    parameters: Vec<(String, String)>,
    /// The world's seed and the step's name, if the stage draws random numbers.
    seed: Option<(u64, String)>,
    /// By content, so that a rerun that gives the same bytes leaves later steps cached.
    inputs: Vec<(String, Hash)>,
    /// With their units, which for a saved world's layers depend on every stage's declarations.
    outputs: Vec<(String, String)>,
    /// What the user calls each parameter's file. Only this is not in the key.
    file_names: Vec<(String, String)>,
}

impl Recipe {
    /// `inputs` are in the order of the step's.
    pub fn new(step: &Step, seed: u64, inputs: &[Blob]) -> Self {
        let file_name = |(key, setting): &(&str, Setting)| match setting {
            Setting::File(file) => Some((key.to_string(), file.name.clone())),
            _ => None,
        };
        Self {
            file_names: step.settings.0.iter().filter_map(file_name).collect(),
            stage: step.stage.name.into(),
            fingerprint: step.fingerprint.clone(),
            grid: step.grid,
            parameters: step
                .settings
                .0
                .iter()
                .map(|(key, value)| (key.to_string(), value.to_string()))
                .collect(),
            seed: step.stage.seeded.then(|| (seed, step.name.clone())),
            inputs: step
                .wired()
                .zip(inputs)
                .map(|((name, _), blob)| (name.into(), blob.hash))
                .collect(),
            outputs: step
                .outputs
                .iter()
                .map(|info| (info.name.to_string(), info.unit.to_string()))
                .collect(),
        }
    }

    pub fn key(&self) -> Hash {
        KeyBuilder::new("step")
            .part(&self.stage)
            .part(&self.fingerprint)
            .part(&self.grid)
            .part(&self.parameters)
            .part(&self.seed)
            .part(&self.inputs)
            .part(&self.outputs)
            .finish()
    }

    /// What stays of its key when the parameters change.
    pub fn key_of_checkpoints(self) -> Hash {
        Self { parameters: Vec::new(), ..self }.key()
    }

    /// What stays of it when the inputs do.
    pub fn key_of_parts(&self) -> Hash {
        Self { inputs: Vec::new(), ..self.clone() }.key()
    }

    /// What differs from `before`. Inputs are named only if nothing else does.
    pub fn change_from(&self, before: &Self) -> Option<String> {
        let inputs: Vec<&str> =
            differences(&before.inputs, &self.inputs).map(|change| change.0).collect();
        let input_change =
            || (!inputs.is_empty()).then(|| format!("{} changed", inputs.join(", ")));
        self.own_change_from(before).or_else(input_change)
    }

    /// What differs from `before`, inputs aside.
    pub fn own_change_from(&self, before: &Self) -> Option<String> {
        if self.stage != before.stage {
            return Some(format!("stage: {} -> {}", before.stage, self.stage));
        }
        let mut changes = Vec::new();
        if self.grid != before.grid {
            changes.push("the grid changed".into());
        }
        if let (Some((old, _)), Some((new, _))) = (&before.seed, &self.seed)
            && old != new
        {
            changes.push(format!("seed: {old} -> {new}"));
        }
        for (key, old, new) in differences(&before.parameters, &self.parameters) {
            changes.push(match [before.shown(key, old), self.shown(key, new)] {
                [old, new] if old == new => format!("{new} changed"),
                [old, new] if old.len().max(new.len()) > LONGEST_SHOWN => format!("{key} changed"),
                [old, new] => format!("{key}: {old} -> {new}"),
            });
        }
        if self.fingerprint != before.fingerprint {
            changes.push("the stage's code changed".into());
        }
        (!changes.is_empty()).then(|| changes.join("; "))
    }

    fn shown(&self, key: &str, value: Option<&String>) -> String {
        match self.file_names.iter().find(|file| file.0 == key) {
            Some((_, name)) => name.clone(),
            None => value.map_or("unset".into(), |text| text.replace('"', "")),
        }
    }
}

/// Each name whose value differs, with its old value and its new.
fn differences<'a, T: PartialEq>(
    old: &'a [(String, T)],
    new: &'a [(String, T)],
) -> impl Iterator<Item = (&'a str, Option<&'a T>, Option<&'a T>)> {
    let find =
        |list: &'a [(String, T)], name: &str| list.iter().find(|e| e.0 == name).map(|e| &e.1);
    let dropped = old.iter().filter(move |entry| find(new, &entry.0).is_none());
    let all = new
        .iter()
        .chain(dropped)
        .map(move |(name, _)| (name.as_str(), find(old, name), find(new, name)));
    all.filter(|(_, old, new)| old != new)
}
