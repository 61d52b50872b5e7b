//! A pipeline as a tree in which everything remembers where it was written.
//!
//! Every single value is held as text, so `5` and `"5"`, and a file and `--set`, are read alike.

use hexterra_stage::{Mistake, did_you_mean};

use crate::Origin;

/// A value, a list or a table.
#[derive(Clone, Debug)]
pub struct Node {
    /// Where it was written.
    pub origin: Origin,
    /// What it holds.
    pub content: Content,
    /// The comments over and beside it, a line each.
    pub(crate) comments: String,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A single value.
    Text(String),
    /// In order.
    List(Vec<Node>),
    /// Keys are in lower case, and in the order written.
    Table(Vec<(String, Node)>),
}

/// Two are the same if they say the same, wherever and however they were written.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl Node {
    /// Without comments.
    pub fn new(content: Content, origin: &Origin) -> Self {
        Self { origin: origin.clone(), content, comments: String::new() }
    }

    /// A single value.
    pub fn text_at(text: &str, origin: &Origin) -> Self {
        Self::new(Content::Text(text.into()), origin)
    }

    /// An empty table.
    pub fn table_at(origin: &Origin) -> Self {
        Self::new(Content::Table(Vec::new()), origin)
    }

    /// A mistake here.
    pub fn mistake(&self, problem: impl Into<String>, remedy: impl Into<String>) -> Mistake {
        Mistake::new(problem, remedy).at(&self.origin)
    }

    /// The single value that it must be.
    pub fn text(&self) -> Result<&str, Mistake> {
        match &self.content {
            Content::Text(text) => Ok(text),
            _ => Err(self.mistake("a single value is expected here", "remove the brackets")),
        }
    }

    /// The entries of the table that it must be.
    pub fn entries(&self) -> Result<&[(String, Node)], Mistake> {
        match &self.content {
            Content::Table(entries) => Ok(entries),
            _ => Err(self.mistake("a table is expected here", "write it as `{ key = value }`")),
        }
    }

    /// The tables of a list called `name`.
    pub fn tables(&self, name: &str) -> Result<&[Node], Mistake> {
        match &self.content {
            Content::List(items) if items.iter().all(|item| item.entries().is_ok()) => Ok(items),
            _ => Err(self.mistake(
                format!("`{name}` must be a list of tables"),
                format!("head each with `[[{name}]]`, or write `{name} = [{{ key = value }}]`"),
            )),
        }
    }

    /// An entry of a table.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().ok()?.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Content::Table(entries) = &mut self.content else { return None };
        entries.iter_mut().find(|entry| entry.0 == key).map(|entry| &mut entry.1)
    }

    /// Replaces or adds an entry of a table. What is not a table is refused when it is read.
    pub fn set(&mut self, key: &str, value: Node) {
        if let Some(old) = self.get_mut(key) {
            *old = value;
        } else if let Content::Table(entries) = &mut self.content {
            entries.push((key.into(), value));
        }
    }

    pub(crate) fn take(&mut self, key: &str) -> Option<Node> {
        let Content::Table(entries) = &mut self.content else { return None };
        Some(entries.remove(entries.iter().position(|entry| entry.0 == key)?).1)
    }

    /// Says that it, and all within it, was written at `origin`.
    pub(crate) fn trace_to(&mut self, origin: &Origin) {
        self.origin = origin.clone();
        match &mut self.content {
            Content::Text(_) => {}
            Content::List(items) => items.iter_mut().for_each(|item| item.trace_to(origin)),
            Content::Table(entries) => {
                entries.iter_mut().for_each(|entry| entry.1.trace_to(origin))
            }
        }
    }

    /// The tables of the list `key`, if there is one.
    pub(crate) fn tables_in(&self, key: &str) -> Result<&[Node], Mistake> {
        self.get(key).map_or(Ok(&[]), |node| node.tables(key))
    }

    /// What a step is called, as far as that can be told before it is checked.
    pub(crate) fn step_name(&self) -> Option<String> {
        Some(self.get("name").or(self.get("stage"))?.text().ok()?.trim().to_lowercase())
    }

    /// Where `key` was written, or else where the table was.
    pub fn origin_of(&self, key: &str) -> &Origin {
        &self.get(key).unwrap_or(self).origin
    }

    pub(crate) fn allow_only(&self, known: &[&str]) -> Result<(), Mistake> {
        match self.entries()?.iter().find(|entry| !known.contains(&entry.0.as_str())) {
            Some((key, node)) => {
                Err(node.mistake(format!("unknown key `{key}`"), did_you_mean(key, known)))
            }
            None => Ok(()),
        }
    }
}
