//! A pipeline as it was written, open to changes from the command line until it is checked.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hexterra_stage::{Kind, Parameter};

use super::files::{self, Files};
use super::node::{Content, Node};
use super::settings::Setup;
use super::{Export, Pipeline, Step, grid, step};
use crate::{Catalogue, Mistake, Origin, did_you_mean};

/// The version of the pipeline format that this build reads and writes.
pub(super) const FORMAT: u64 = 1;
const DEFAULT_SEED: u64 = 1;
/// Hundreds of times any real pipeline.
const MAX_BYTES: u64 = 1 << 20;

/// Valid TOML that has not been checked as a pipeline.
#[derive(Clone, Debug)]
pub struct Draft {
    name: String,
    root: Node,
    /// The file that it came from.
    path: Option<PathBuf>,
}

impl Draft {
    /// Reads a pipeline file, in any usual encoding.
    pub fn open(path: &Path) -> Result<Self, Mistake> {
        Self::of_file(path, &hexterra_formats::text::decode(&Self::read(path)?))
    }

    /// The bytes of a pipeline file.
    pub fn read(path: &Path) -> Result<Vec<u8>, Mistake> {
        let (name, mut bytes) = (path.display(), Vec::new());
        let remedy = "name a pipeline file; `hexterra init` writes one";
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Mistake::new(format!("cannot read {name}: {error}"), remedy))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Mistake::new(format!("{name} is too large to be a pipeline"), remedy));
        }
        Ok(bytes)
    }

    /// Parses `text` as if the file at `path` held it.
    pub fn of_file(path: &Path, text: &str) -> Result<Self, Mistake> {
        Ok(Self { path: Some(path.into()), ..Self::parse(&path.display().to_string(), text)? })
    }

    /// A pipeline of one step, in which `stage` reads the file at `path`.
    pub fn reading(stage: &str, path: &Path) -> Self {
        let name = path.display().to_string();
        let origin = Origin::Argument(name.clone());
        let (mut root, mut step) = (Node::table_at(&origin), Node::table_at(&origin));
        step.set("stage", Node::text_at(stage, &origin));
        step.set("file", Node::text_at(&name, &origin));
        root.set("step", Node { origin, content: Content::List(vec![step]) });
        Self { name, root, path: None }
    }

    /// Parses `text`, which messages call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Mistake> {
        let root = Node::document(name, text.trim_start_matches('\u{feff}'))?;
        // First of all, since a newer format may have keys that would be reported as typing errors.
        if let Some(node) = root.get("format") {
            match node.text()?.trim().parse::<f64>() {
                Ok(format) if format == FORMAT as f64 => {}
                Ok(format) if format > FORMAT as f64 => {
                    let problem = format!(
                        "format {format} is newer than this hexterra, which reads format {FORMAT}"
                    );
                    return Err(node.mistake(problem, "upgrade hexterra"));
                }
                _ => {
                    return Err(
                        node.mistake("there is no such format", format!("write format = {FORMAT}"))
                    );
                }
            }
        }
        Ok(Self { name: name.into(), root, path: None })
    }

    /// Replaces the seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.root.set(
            "seed",
            Node::text_at(&seed.to_string(), &Origin::Argument(format!("--seed {seed}"))),
        );
    }

    /// Replaces the value of `grid.NAME` or `STEP.NAME`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Mistake> {
        let origin = Origin::Argument(format!("--set {key}={value}"));
        let key = key.trim().to_lowercase();
        let Some((owner, name)) = key.split_once('.') else {
            let remedy = match key.as_str() {
                "seed" => "use --seed N",
                _ => "write grid.NAME or STEP.NAME, as in thermal.passes=5",
            };
            return Err(Mistake::new(format!("`{key}` is not a key"), remedy).at(&origin));
        };
        let value = Node::argument(value, &origin)?;
        self.table_mut(owner).map_err(|mistake| mistake.at(&origin))?.set(name, value);
        Ok(())
    }

    fn table_mut(&mut self, owner: &str) -> Result<&mut Node, Mistake> {
        if owner == "grid" {
            self.root.set("grid", self.grid());
            return Ok(self.root.get_mut("grid").expect("it was just set"));
        }
        let names: Vec<Option<String>> = self.tables("step")?.iter().map(step::name).collect();
        let index = names.iter().position(|name| name.as_deref() == Some(owner));
        match (index, self.root.get_mut("step").map(|node| &mut node.content)) {
            (Some(index), Some(Content::List(steps))) => Ok(&mut steps[index]),
            _ => {
                let known = names.iter().flatten().map(String::as_str).chain(["grid"]);
                Err(Mistake::new(format!("there is no step `{owner}`"), did_you_mean(owner, known)))
            }
        }
    }

    fn grid(&self) -> Node {
        self.root.get("grid").cloned().unwrap_or_else(|| Node::table_at(&self.root.origin))
    }

    fn tables(&self, key: &str) -> Result<&[Node], Mistake> {
        self.root.get(key).map_or(Ok(&[]), |node| node.tables(key))
    }

    fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Each value that is written, as text, under the key that `--set` would use, or `seed`.
    pub fn assignments(&self) -> Vec<(String, String)> {
        let steps = self
            .tables("step")
            .unwrap_or_default()
            .iter()
            .map(|table| (step::name(table).unwrap_or_default(), table));
        let grid = self.root.get("grid").map(|table| ("grid".into(), table));
        let within = |(owner, table): (String, &Node)| {
            let entries = table.entries().unwrap_or_default().iter();
            entries
                .map(|(key, node)| (format!("{owner}.{key}"), node.as_argument()))
                .collect::<Vec<_>>()
        };
        let seed = self.root.get("seed").map(|node| ("seed".into(), node.as_argument()));
        seed.into_iter().chain(grid.into_iter().chain(steps).flat_map(within)).collect()
    }

    /// The files that its steps may read, whether or not they exist. It opens none.
    pub fn named_files(&self, catalogue: &Catalogue) -> Vec<PathBuf> {
        let named_in = |table: &Node| {
            let stage = catalogue.stage(table.get("stage")?.text().ok()?).ok()?;
            let named = |parameter: &Parameter| {
                let node = table
                    .get(parameter.name)
                    .filter(|_| matches!(parameter.kind, Kind::File(_)))?;
                parameter.read(node.text().ok()?, None).err()?;
                files::path_of(self.folder(), node).ok()
            };
            Some(stage.parameters.iter().filter_map(named).collect::<Vec<_>>())
        };
        let named = self.tables("step").unwrap_or_default().iter().filter_map(named_in).flatten();
        named
            .flat_map(|path| [path.clone()].into_iter().chain(files::projections_of(&path)))
            .collect()
    }

    /// Finds every mistake that can be found without computing anything.
    pub fn check(&self, catalogue: Catalogue) -> Result<Pipeline, Mistake> {
        self.root.allow_only(&["format", "seed", "grid", "step", "export"])?;
        let seed = self.root.get("seed").map_or(Ok(DEFAULT_SEED), |node| {
            node.text()?.trim().parse().map_err(|_| {
                node.mistake(
                    "this is not a seed",
                    format!("use a whole number from 0 to {}", u64::MAX),
                )
            })
        })?;
        let grid_table = self.grid();
        let files = Files::new(self.folder(), &catalogue);
        let first = self.tables("step")?.first();
        let implied =
            first.map(|table| step::implied_grid(table, &files, &catalogue)).transpose()?;
        let (grid, grid_settings, hex) = grid::read(&grid_table, implied.flatten())?;

        let mut steps: Vec<Step> = Vec::new();
        for table in self.tables("step")? {
            steps.push(step::read(table, &steps, grid, Setup { hex, files: &files }, &catalogue)?);
        }
        if steps.is_empty() {
            let remedy = "add a [[step]]; `hexterra init` writes a pipeline to start from";
            return Err(self.root.mistake("the pipeline has no steps", remedy));
        }
        let exports = match self.root.get("export") {
            Some(_) => Export::read_all(self.tables("export")?, &steps)?,
            None => Export::usual(&steps, &self.root.origin),
        };
        let grid_origin = grid::origin_of_size(&grid_table);
        Ok(Pipeline {
            name: self.name.clone(),
            seed,
            grid,
            steps,
            exports,
            files: files.paths().into_iter().chain(self.path.clone()).collect(),
            catalogue,
            grid_settings,
            grid_origin,
        })
    }
}
