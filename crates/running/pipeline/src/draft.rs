//! A pipeline as it was written, open to changes until it is checked.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexterra_formats::read::sidecars;
use hexterra_stage::{Kind, Mistake, Parameter};
use toml_edit::DocumentMut;

use crate::arrange::{Slot, arrange};
use crate::node::{Content, Node};
use crate::origin::{Origin, Text};
use crate::syntax::Written;
use crate::{Catalogue, Change, Key, Pipeline, edit, extend, files, print, syntax};

/// Valid TOML and its base, not yet checked as a pipeline.
#[derive(Clone, Debug)]
pub struct Draft {
    catalogue: Catalogue,
    text: Arc<Text>,
    /// That text's.
    tree: Arc<Node>,
    /// Written out in full.
    base: Option<Arc<Node>>,
    /// From the command line.
    changes: Vec<Change>,
    /// Those that it was read from.
    files: Vec<PathBuf>,
}

impl Draft {
    pub(crate) fn new(
        catalogue: Catalogue,
        Written { text, tree }: Written,
        base: Option<Node>,
        files: Vec<PathBuf>,
    ) -> Self {
        let base = base.map(Arc::new);
        Self { catalogue, text, tree: Arc::new(tree), base, changes: Vec::new(), files }
    }

    /// Replaces the seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.changes.push((Key::Seed, Some(seed.to_string())));
    }

    /// Replaces the value of `grid.NAME` or `STEP.NAME`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Mistake> {
        let origin = Origin::Argument(format!("--set {key}={value}"));
        let key = Key::parse(key).map_err(|mistake| mistake.at(&origin))?;
        // So that a mistake that was there before is not laid at this argument.
        self.root()?;
        self.changes.push((key, Some(value.into())));
        let Err(mistake) = self.root() else { return Ok(()) };
        self.changes.pop();
        Err(Mistake::new(mistake.problem, mistake.remedy).at(&origin))
    }

    /// Each value of the pipeline written out in full, as `--set` would take it.
    pub fn values(&self) -> Result<Vec<(Key, String)>, Mistake> {
        Ok(values_in(&self.root()?))
    }

    /// Those of the values that its own file gives, and what it extends.
    pub fn own_values(&self) -> Result<Vec<(Key, String)>, Mistake> {
        let own = self.own()?;
        let set = extend::overrides(&own)?.into_iter();
        let extends = own.get("extends").map(|node| (Key::Extends, node));
        let others = set.chain(extends).map(|(key, node)| (key, print::argument(node)));
        Ok(values_in(&own).into_iter().chain(others).collect())
    }

    /// Those that would stand if its own file gave none.
    pub fn inherited_values(&self) -> Result<Vec<(Key, String)>, Mistake> {
        let own = self.own()?;
        let is_a_value = |key: &str| ["seed", "set", "grid", "step"].contains(&key);
        let rest = own.entries()?.iter().filter(|entry| !is_a_value(&entry.0));
        let own = Node::new(Content::Table(rest.cloned().collect()), &own.origin);
        Ok(values_in(&extend::flatten(self.base.as_deref(), &own)?))
    }

    /// The same pipeline with nothing left to a base, for a file in `folder`.
    pub fn in_full(&self, folder: &Path) -> Result<String, Mistake> {
        Ok(print::document(&self.root_for(folder)?))
    }

    /// Its steps, in order.
    pub fn slots(&self) -> Result<Vec<Slot>, Mistake> {
        Slot::all_in(&self.root()?)
    }

    /// The text of its own file, changed so that it has the `wanted` steps.
    pub fn arranged(&self, wanted: &[Slot]) -> Result<String, Mistake> {
        let mut document: DocumentMut = self.text.contents.parse().expect("it was parsed before");
        let base = self.base.as_deref().map_or(Ok(Vec::new()), Slot::all_in)?;
        let full = self.root_for(self.text.folder.as_deref().unwrap_or(Path::new("")))?;
        let set = Vec::from_iter(extend::overrides(&self.tree)?.into_iter().map(|value| value.0));
        arrange(&mut document, &base, &full, &set, wanted);
        Ok(document.to_string())
    }

    /// The files that its steps may read, whether or not they exist. It opens none.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let Ok(mut root) = self.root() else { return Vec::new() };
        let paths = self.file_nodes(&mut root).into_iter().flat_map(|node| files::path_of(node));
        paths.flat_map(|path| [vec![path.clone()], sidecars(&path)].concat()).collect()
    }

    /// Finds every mistake in its grid and its steps that can be found without computing anything.
    pub fn check(&self) -> Result<Pipeline, Mistake> {
        let mut pipeline = Pipeline::read(&self.text.name, &self.root()?, self.catalogue)?;
        pipeline.files.extend(self.files.iter().cloned());
        if self.changes.iter().any(|change| change.0 == Key::Seed)
            && !pipeline.steps.iter().any(|step| step.stage.seeded)
        {
            pipeline
                .warnings
                .push("--seed does nothing, since no step draws random numbers".into());
        }
        Ok(pipeline)
    }

    fn own(&self) -> Result<Cow<'_, Node>, Mistake> {
        if self.changes.is_empty() {
            return Ok(Cow::Borrowed(&self.tree));
        }
        let mut table = syntax::parse(&self.text)?;
        edit::apply(&mut table, &self.changes)?;
        syntax::tree(&table, &self.text).map(Cow::Owned)
    }

    fn root(&self) -> Result<Node, Mistake> {
        let mut root = extend::flatten(self.base.as_deref(), &*self.own()?)?;
        for (key, value) in &self.changes {
            if let (Key::Of(owner, name), Some(value)) = (key, value)
                && let Some(node) =
                    table_mut(&mut root, owner).and_then(|table| table.get_mut(name))
            {
                node.trace_to(&Origin::Argument(format!("--set {key}={value}")));
            }
        }
        Ok(root)
    }

    /// With its paths as a file in `folder` would give them.
    fn root_for(&self, folder: &Path) -> Result<Node, Mistake> {
        let mut root = self.root()?;
        for node in self.file_nodes(&mut root) {
            node.content = Content::Text(files::path_from(folder, &files::path_of(node)?));
        }
        Ok(root)
    }

    fn file_nodes<'a>(&self, root: &'a mut Node) -> Vec<&'a mut Node> {
        let mut nodes = Vec::new();
        for step in steps_mut(root) {
            let stage =
                step.get("stage").and_then(|node| self.catalogue.stage(node.text().ok()?).ok());
            let (Some(stage), Content::Table(entries)) = (stage, &mut step.content) else {
                continue;
            };
            for (key, node) in entries {
                let takes_it_as_a_path = |parameter: &Parameter| {
                    parameter.name == key
                        && matches!(parameter.kind, Kind::File(_))
                        && node.text().is_ok_and(|text| parameter.read(text, None).is_err())
                };
                if stage.parameters.iter().any(takes_it_as_a_path) {
                    nodes.push(node);
                }
            }
        }
        nodes
    }
}

fn steps_mut(root: &mut Node) -> &mut [Node] {
    match root.get_mut("step").map(|node| &mut node.content) {
        Some(Content::List(steps)) => steps,
        _ => &mut [],
    }
}

fn table_mut<'a>(root: &'a mut Node, owner: &str) -> Option<&'a mut Node> {
    match owner {
        Key::GRID => root.get_mut(Key::GRID),
        _ => steps_mut(root).iter_mut().find(|step| step.step_name().as_deref() == Some(owner)),
    }
}

fn values_in(root: &Node) -> Vec<(Key, String)> {
    let steps = root.tables_in("step").unwrap_or_default().iter();
    let steps = steps.map(|table| (table.step_name().unwrap_or_default(), table));
    let grid = root.get(Key::GRID).map(|table| (Key::GRID.into(), table));
    let mut values =
        Vec::from_iter(root.get("seed").map(|node| (Key::Seed, print::argument(node))));
    for (owner, table) in grid.into_iter().chain(steps) {
        let entries = table.entries().unwrap_or_default().iter();
        values.extend(entries.map(|(name, node)| (Key::of(&owner, name), print::argument(node))));
    }
    values
}
