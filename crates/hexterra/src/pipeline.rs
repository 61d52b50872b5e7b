//! A pipeline to run, and the world that it gives.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexterra_engine::{CacheSettings, Run, Silent};
use hexterra_export::Export;
use hexterra_pipeline::{Draft, Loader, Steps};

use crate::catalogue::CATALOGUE;
use crate::{Error, Layer};

/// A grid, a seed and a list of steps.
#[derive(Clone, Debug)]
pub struct Pipeline {
    draft: Draft,
    cache: Option<PathBuf>,
}

impl Pipeline {
    /// Reads a pipeline file or a `.hexworld`, or takes the built-in pipeline of that name.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        let draft = Loader::new(CATALOGUE).open(source.as_ref(), None).map_err(Error::new)?;
        Ok(Self { draft, cache: None })
    }

    /// Reads the text of a pipeline file. Its paths start from the current folder.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let draft =
            Loader::new(CATALOGUE).parse(Path::new("pipeline"), text).map_err(Error::new)?;
        Ok(Self { draft, cache: None })
    }

    /// Replaces the seed.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.draft.set_seed(seed);
        self
    }

    /// Replaces `grid.NAME` or `STEP.NAME`, as `--set` does. [`Self::run`] checks the value.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self, Error> {
        self.draft.set(key, value).map_err(Error::new)?;
        Ok(self)
    }

    /// Keeps results in `folder`, and reuses those that are there. Without this nothing is cached.
    #[must_use]
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache = Some(folder.into());
        self
    }

    /// Checks the pipeline and runs its steps. It writes none of its exports.
    pub fn run(&self) -> Result<World, Error> {
        let pipeline = self.draft.check().map_err(Error::new)?;
        Export::all_of(&pipeline).map_err(Error::new)?;
        // A world outlives the files that it was made from, so what they gave is held too.
        let imported = pipeline.steps.layers().map(|(id, _)| id);
        let imported = imported.filter(|id| pipeline.steps[id.step].files().next().is_some());
        let layers = Vec::from_iter(pipeline.steps.final_layers().into_iter().chain(imported));
        let cache = self
            .cache
            .clone()
            .map(|folder| CacheSettings { folder, max_bytes: CacheSettings::DEFAULT_MAX_BYTES });
        let run = Run::new(pipeline, cache, Arc::new(Silent));
        run.keep(layers.clone())
            .and_then(|()| run.settle(layers.iter().map(|layer| layer.step)))
            .map_err(Error::new)?;
        Ok(World(run))
    }
}

/// What a pipeline made. A layer that is not in memory is read from the cache, or computed again,
/// when it is asked for.
pub struct World(Run);

impl World {
    /// The last layer called `NAME`, or with `STEP.NAME` the one that a step made.
    pub fn layer(&mut self, name: &str) -> Result<Layer, Error> {
        let id = self.0.pipeline().steps.layer(name).map_err(Error::new)?;
        Ok(Layer { layer: self.0.layer(id).map_err(Error::new)?, grid: self.0.grid_of(id.step) })
    }

    /// Saves every final layer to a file whose name ends in `.hexworld`.
    pub fn save(&mut self, file: impl AsRef<Path>) -> Result<(), Error> {
        self.write(file.as_ref(), &[])
    }

    /// Writes a layer in the format that the extension of `file` gives, as `hexterra export` does.
    pub fn export(&mut self, layer: &str, file: impl AsRef<Path>) -> Result<(), Error> {
        self.write(file.as_ref(), &[("layer", layer.into())])
    }

    fn write(&mut self, file: &Path, options: &[(&str, String)]) -> Result<(), Error> {
        let export = Export::to(self.0.pipeline(), file, options).map_err(Error::new)?;
        hexterra_export::write(&self.0, &export, Path::new("")).map(drop).map_err(Error::new)
    }
}
