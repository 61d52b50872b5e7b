//! What pipelines can name: stages, layers and built-ins.

use std::path::Path;

use hexterra_stage::{Definition, LayerInfo, Mistake, Output, did_you_mean};

/// What hexterra was built with.
#[derive(Clone, Copy, Debug)]
pub struct Catalogue {
    /// The stages that pipelines may use.
    pub stages: &'static [Definition],
    /// The layers that each model declares.
    pub models: &'static [&'static [&'static LayerInfo]],
    /// Each built-in pipeline's name and text.
    pub builtins: &'static [(&'static str, &'static str)],
    /// The stage that reads a saved world, and its parameter that names the file.
    pub importer: [&'static str; 2],
    /// The stage that draws strokes.
    pub editor: &'static str,
    /// In order: layers that follow the heights, each with the stage that makes it.
    pub sequel: &'static [(&'static str, &'static str)],
    /// The layer of heights.
    pub heights: &'static str,
    /// The layers that matter only through the heights that later steps make of them.
    pub groundwork: &'static [&'static str],
    /// A hash of all the code that can affect what a file decodes to.
    pub reader_fingerprint: &'static str,
    /// The same for what an export holds.
    pub writer_fingerprint: &'static str,
}

impl Catalogue {
    /// The stage called `name`, in any letter case.
    pub fn stage(&self, name: &str) -> Result<&'static Definition, Mistake> {
        let found = self.stages.iter().find(|stage| stage.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            let names = self.stages.iter().map(|stage| stage.name);
            Mistake::new(format!("there is no stage `{name}`"), did_you_mean(name, names))
        })
    }

    /// The name and the text of the built-in called `name`, in any letter case.
    pub fn builtin(&self, name: &str) -> Result<(&'static str, &'static str), Mistake> {
        let found = self.builtins.iter().find(|builtin| builtin.0.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names = self.builtins.iter().map(|builtin| builtin.0);
            Mistake::new(
                format!("there is no built-in pipeline `{name}`"),
                did_you_mean(name, names),
            )
        })
    }

    /// Every layer that a model or a stage declares, each once.
    pub fn layers(&self) -> Vec<LayerInfo> {
        let mut layers: Vec<LayerInfo> = self.models.concat().into_iter().cloned().collect();
        for output in self.stages.iter().flat_map(|stage| stage.usual_ports().writes) {
            if let Output::New(info) | Output::Following(info, _) = output
                && !layers.contains(&info)
            {
                layers.push(info);
            }
        }
        layers
    }
}

/// What a name on the command line or in `extends` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A `.hexworld`.
    SavedWorld,
    /// A pipeline file.
    File,
    /// A built-in pipeline.
    Builtin,
}

impl Source {
    /// A file that exists goes before a built-in of its name.
    pub fn of(name: &Path) -> Self {
        Self::within(Path::new(""), name)
    }

    pub(crate) fn within(folder: &Path, name: &Path) -> Self {
        if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hexworld")) {
            Self::SavedWorld
        } else if folder.join(name).is_file() || name.to_string_lossy().contains(['.', '/', '\\']) {
            Self::File
        } else {
            Self::Builtin
        }
    }
}
