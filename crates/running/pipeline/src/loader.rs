//! Reads a pipeline and the chain of those that it extends.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexterra_formats::{hexworld, text};
use hexterra_stage::Mistake;

use crate::node::{Content, Node};
use crate::origin::{Origin, Text};
use crate::syntax::Written;
use crate::{Catalogue, Draft, Source, Stamps, extend, files, syntax};

/// Room for ten thousand strokes that were drawn by hand.
const MAX_BYTES: u64 = 1 << 23;
const MAX_BASES: usize = 32;

const NAME_A_PIPELINE: &str = "name a pipeline file; `hexterra init` writes one";
const NOT_A_MAP: &str =
    "name a pipeline file, or read a map with `imported --set import.file=FILE`";

/// Makes drafts, and notes each file that it opens or looks for, even if it then fails.
pub struct Loader {
    catalogue: Catalogue,
    /// Each was taken before its file was read, so that no change can fall between the two.
    pub stamps: Stamps,
}

/// The bytes of a pipeline file.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Mistake> {
    let name = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Mistake::new(format!("cannot read {name}: {error}"), NAME_A_PIPELINE))?;
    if bytes.len() as u64 > MAX_BYTES {
        let problem =
            format!("{name} is too large to be a pipeline: the most is {} MiB", MAX_BYTES >> 20);
        return Err(Mistake::new(problem, NOT_A_MAP));
    }
    Ok(bytes)
}

impl Loader {
    /// It has opened nothing yet.
    pub fn new(catalogue: Catalogue) -> Self {
        Self { catalogue, stamps: Stamps::default() }
    }

    /// A pipeline file in any usual encoding, a saved world or a built-in. `from` replaces what it extends.
    pub fn open(&mut self, source: &Path, from: Option<&Path>) -> Result<Draft, Mistake> {
        let name = source.to_string_lossy();
        let from = from.map(|from| {
            let from = from.to_string_lossy();
            Node::text_at(&from, &Origin::Argument(format!("--from {from}")))
        });
        match (Source::of(source), from) {
            (Source::Builtin, from) => self.draft(self.builtin_text(&name)?, from),
            (Source::File, from) => {
                let written = self.file_text(source)?;
                self.draft(written, from)
            }
            (Source::SavedWorld, None) => {
                let world = Node::text_at(&name, &Origin::Argument(name.to_string()));
                self.draft(accept(&name, None, "")?, Some(world))
            }
            (Source::SavedWorld, Some(from)) => Err(from
                .mistake("a saved world extends nothing", "name a pipeline, or leave --from out")),
        }
    }

    /// The built-in called `name`, whatever files there are.
    pub fn builtin(&mut self, name: &str) -> Result<Draft, Mistake> {
        self.draft(self.builtin_text(name)?, None)
    }

    /// Parses `text` as if the file at `path` held it.
    pub fn parse(&mut self, path: &Path, text: &str) -> Result<Draft, Mistake> {
        self.draft(accept(&path.to_string_lossy(), path.parent(), text)?, None)
    }

    fn draft(&mut self, written: Written, from: Option<Node>) -> Result<Draft, Mistake> {
        let Written { text, tree: own } = &written;
        if let (Some(from), None, Some(_)) = (&from, own.get("extends"), own.get("grid")) {
            let problem = format!("`{}` extends nothing, and has a grid of its own", text.name);
            return Err(from.mistake(problem, "use a pipeline with `extends`, such as `hexcrawl`"));
        }
        // With `from` it has another base than as a base itself, so it may come again.
        let mut chain = Vec::from_iter(from.is_none().then(|| text.clone()));
        let base = from.as_ref().or(own.get("extends")).map(|link| self.base(link, &mut chain));
        Ok(Draft::new(self.catalogue, written, base.transpose()?, self.stamps.paths().collect()))
    }

    /// What `link` names, written out in full. `chain` are the pipelines that build on it.
    fn base(&mut self, link: &Node, chain: &mut Vec<Arc<Text>>) -> Result<Node, Mistake> {
        let name = link.text()?.trim();
        let path = files::path_of(link)?;
        let source = match link.origin.folder() {
            Some(folder) => Source::within(folder, Path::new(name)),
            None => Source::Builtin,
        };
        let written = match source {
            Source::SavedWorld => return Ok(self.saved_world(link, &path)),
            Source::File => self.file_text(&path),
            Source::Builtin => self.builtin_text(name),
        };
        let Written { text, tree: own } = written.map_err(|mistake| mistake.at(&link.origin))?;

        let is_circle = chain.iter().any(|earlier| identity(earlier) == identity(&text));
        chain.push(text.clone());
        if is_circle {
            let names: Vec<&str> = chain.iter().map(|text| &*text.name).collect();
            let problem = format!("`extends` goes in a circle: {}", names.join(" -> "));
            return Err(link.mistake(problem, "let one of them extend a built-in, or nothing"));
        }
        if chain.len() > MAX_BASES {
            let problem = format!("`extends` goes through over {MAX_BASES} pipelines");
            return Err(link.mistake(problem, "write one out with `hexterra plan --full`"));
        }
        let base = own.get("extends").map(|link| self.base(link, chain)).transpose()?;
        extend::flatten(base.as_ref(), &own)
    }

    /// One step that reads it back, and its seed, so that later steps go on as they would have.
    fn saved_world(&mut self, link: &Node, path: &Path) -> Node {
        let [stage, parameter] = self.catalogue.importer;
        let origin = &link.origin;
        self.stamps.add(path);
        let mut step = Node::table_at(origin);
        step.set("stage", Node::text_at(stage, origin));
        step.set(parameter, Node::new(link.content.clone(), origin));
        let mut root = Node::table_at(origin);
        if let Some(seed) = hexworld::seed_of(path) {
            root.set("seed", Node::text_at(&seed.to_string(), origin));
        }
        root.set("step", Node::new(Content::List(vec![step]), origin));
        root
    }

    fn file_text(&mut self, path: &Path) -> Result<Written, Mistake> {
        self.stamps.add(path);
        let text = text::decode(&read_bytes(path)?);
        if text.contains('\0') {
            let problem =
                format!("{} is not a pipeline, since it is not plain text", path.display());
            return Err(Mistake::new(problem, NOT_A_MAP));
        }
        accept(&path.to_string_lossy(), path.parent(), &text)
    }

    fn builtin_text(&self, name: &str) -> Result<Written, Mistake> {
        let (name, text) = self.catalogue.builtin(name)?;
        accept(name, None, text)
    }
}

fn accept(name: &str, folder: Option<&Path>, text: &str) -> Result<Written, Mistake> {
    let contents = text.trim_start_matches('\u{feff}').into();
    syntax::accept(Text { name: name.into(), folder: folder.map(Into::into), contents })
}

/// The same for every path to one file.
fn identity(text: &Text) -> PathBuf {
    let file = text.folder.as_ref().and_then(|_| Path::new(&text.name).canonicalize().ok());
    file.unwrap_or_else(|| text.name.clone().into())
}
