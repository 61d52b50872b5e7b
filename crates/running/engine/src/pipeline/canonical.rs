//! The one way to write a pipeline: what exports carry as their provenance.

use hexterra_stage::{Setting, Settings, Source};

use super::draft::FORMAT;
use super::{Pipeline, latest};

impl Pipeline {
    /// The seed and the pipeline that made the world. One that is only read from a saved world has
    /// that world's.
    pub fn provenance(&self) -> (u64, String) {
        if let [step] = &self.steps[..]
            && let Some(Setting::File(file)) = step.settings.get("file")
            && let Source::World(world) = &*file.source
        {
            return (world.seed, world.pipeline.clone());
        }
        (self.seed, self.canonical())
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
            for (name, id) in &step.inputs {
                if latest(&self.steps[..index], name) != Some(*id) {
                    let maker = &self.steps[id.step].name;
                    lines.push(format!("inputs.{name} = \"{maker}.{}\"", self.info(*id).name));
                }
            }
            lines.extend(assignments(&step.settings));
        }
        lines.join("\n") + "\n"
    }
}
