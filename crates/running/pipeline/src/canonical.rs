//! The one way to write a pipeline: what exports carry as their provenance.

use hexterra_stage::{Provenance, Settings};

use crate::syntax::FORMAT;
use crate::wiring::seen_by;
use crate::{Pipeline, Steps};

impl Pipeline {
    /// What made the world. One that is only read from a saved world has that world's.
    pub fn provenance(&self) -> Provenance {
        if let [step] = &self.steps[..]
            && let Some(saved) = (step.stage.provenance)(&step.settings)
        {
            return saved;
        }
        Provenance { seed: self.seed, pipeline: self.canonical() }
    }

    /// TOML that grows the same world, with every default written out, and no comments or paths.
    fn canonical(&self) -> String {
        let assignments = |settings: &Settings| -> Vec<String> {
            settings.0.iter().map(|(key, setting)| format!("{key} = {setting}")).collect()
        };
        // TOML's integers are signed.
        let quote = if i64::try_from(self.seed).is_ok() { "" } else { "\"" };
        let mut lines =
            vec![format!("format = {FORMAT}\nseed = {quote}{}{quote}\n\n[grid]", self.seed)];
        lines.extend(assignments(&self.grid_settings));
        for (index, step) in self.steps.iter().enumerate() {
            lines.push(format!("\n[[step]]\nstage = \"{}\"", step.stage.name));
            if step.name != step.stage.name {
                lines.push(format!("name = \"{}\"", step.name));
            }
            for (name, id) in step.wired() {
                let (earlier, own_name) = seen_by(&self.steps[..index], name);
                if earlier.latest(own_name) != Some(id) {
                    let name = toml_edit::Key::new(name);
                    let maker = &self.steps[id.step].name;
                    lines.push(format!("inputs.{name} = \"{maker}.{}\"", self.steps.info(id).name));
                }
            }
            lines.extend(assignments(&step.settings));
        }
        lines.join("\n") + "\n"
    }
}
