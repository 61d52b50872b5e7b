//! Checks a pipeline, computes keys, runs what is missing, and says why. It names no stage.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod error;
mod pipeline;
mod run;
mod stamp;

pub use error::{Error, Mistake, Origin, Result, did_you_mean};
pub use pipeline::{
    Draft, Export, LayerId, Pipeline, Step, export_parameters, grid_parameters, idle_grid_keys,
    schema,
};
pub use run::{CacheSettings, Layer, Observer, Outcome, Report, Run, Silent, replace_file};
pub use stamp::Stamps;

/// What the engine was built with.
#[derive(Clone, Copy, Debug)]
pub struct Catalogue {
    /// The stages that pipelines may use.
    pub stages: &'static [hexterra_stage::Definition],
    /// A hash of all the code that can affect an export.
    pub writer_fingerprint: &'static str,
}

impl Catalogue {
    /// The stage called `name`, in any letter case.
    pub fn stage(&self, name: &str) -> Result<&'static hexterra_stage::Definition, Mistake> {
        let found = self.stages.iter().find(|stage| stage.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            let names = self.stages.iter().map(|stage| stage.name);
            Mistake::new(format!("there is no stage `{name}`"), did_you_mean(name, names))
        })
    }
}
