//! TOML as a tree in which everything remembers where it was written.
//!
//! Every single value is held as text, so `5` and `"5"`, and a file and `--set`, are read alike.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Mistake, Origin, did_you_mean};

#[derive(Clone, Debug)]
pub struct Node {
    pub origin: Origin,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Text(String),
    List(Vec<Node>),
    /// Keys are in lower case, and in the order written.
    Table(Vec<(String, Node)>),
}

impl Node {
    pub fn text_at(text: &str, origin: &Origin) -> Self {
        Self { origin: origin.clone(), content: Content::Text(text.into()) }
    }

    pub fn table_at(origin: &Origin) -> Self {
        Self { origin: origin.clone(), content: Content::Table(Vec::new()) }
    }

    /// Parses a whole file.
    pub fn document(file: &str, source: &str) -> Result<Self, Mistake> {
        let starts: Vec<usize> = source.match_indices('\n').map(|(at, _)| at + 1).collect();
        let lines: Vec<&str> = source.split('\n').collect();
        let line_at = |span: Range<usize>| starts.partition_point(|&start| start <= span.start);
        let origin = |span: Range<usize>| {
            let line = line_at(span);
            let text = lines[line].chars().take(200).collect();
            Origin::Line { file: file.into(), number: line + 1, text }
        };
        match DeTable::parse(source) {
            Ok(table) => convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &origin),
            Err(error) => {
                let span = error.span().unwrap_or(0..0);
                let problem = format!("this is not valid TOML: {}", error.message());
                Err(Mistake::new(problem, syntax_hint(lines[line_at(span.clone())]))
                    .at(&origin(span)))
            }
        }
    }

    /// Parses a value from the command line, where text needs no quotes.
    pub fn argument(text: &str, origin: &Origin) -> Result<Self, Mistake> {
        if !text.trim_start().starts_with(['[', '{', '"', '\'']) {
            return Ok(Self::text_at(text, origin));
        }
        let value = DeValue::parse(text.trim()).map_err(|error| {
            let problem = format!("this is not a valid TOML value: {}", error.message());
            Mistake::new(problem, "write it as in a pipeline, with text in double quotes")
                .at(origin)
        })?;
        convert(&value, &|_| origin.clone())
    }

    /// What [`Self::argument`] would read as this.
    pub fn as_argument(&self) -> String {
        let nested = |node: &Node| match &node.content {
            Content::Text(text) if text.parse::<u32>().is_err() => {
                toml::Value::from(text.as_str()).to_string()
            }
            _ => node.as_argument(),
        };
        match &self.content {
            Content::Text(text) => text.clone(),
            Content::List(items) => {
                format!("[{}]", items.iter().map(nested).collect::<Vec<_>>().join(", "))
            }
            Content::Table(entries) => {
                let pairs: Vec<_> =
                    entries.iter().map(|(key, node)| format!("{key} = {}", nested(node))).collect();
                format!("{{ {} }}", pairs.join(", "))
            }
        }
    }

    pub fn mistake(&self, problem: impl Into<String>, remedy: impl Into<String>) -> Mistake {
        Mistake::new(problem, remedy).at(&self.origin)
    }

    pub fn text(&self) -> Result<&str, Mistake> {
        match &self.content {
            Content::Text(text) => Ok(text),
            _ => Err(self.mistake("a single value is expected here", "remove the brackets")),
        }
    }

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

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().ok()?.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Content::Table(entries) = &mut self.content else { return None };
        entries.iter_mut().find(|entry| entry.0 == key).map(|entry| &mut entry.1)
    }

    /// Replaces or adds an entry of a table. What is not a table is refused when it is read.
    pub fn set(&mut self, key: &str, value: Node) {
        if let Content::Table(entries) = &mut self.content {
            entries.retain(|entry| entry.0 != key);
            entries.push((key.into(), value));
        }
    }

    /// Where `key` was written, or else where the table was.
    pub fn origin_of(&self, key: &str) -> &Origin {
        &self.get(key).unwrap_or(self).origin
    }

    pub fn allow_only(&self, known: &[&str]) -> Result<(), Mistake> {
        match self.entries()?.iter().find(|entry| !known.contains(&entry.0.as_str())) {
            Some((key, node)) => {
                Err(node.mistake(format!("unknown key `{key}`"), did_you_mean(key, known)))
            }
            None => Ok(()),
        }
    }
}

fn convert(
    value: &Spanned<DeValue<'_>>,
    origin: &dyn Fn(Range<usize>) -> Origin,
) -> Result<Node, Mistake> {
    let content = match value.get_ref() {
        DeValue::String(text) => Content::Text(text.to_string()),
        DeValue::Integer(integer) => {
            match i128::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(number) => Content::Text(number.to_string()),
                Err(_) => Content::Text(integer.to_string()),
            }
        }
        DeValue::Float(float) => Content::Text(float.as_str().into()),
        DeValue::Boolean(flag) => Content::Text(flag.to_string()),
        DeValue::Datetime(date) => Content::Text(date.to_string()),
        DeValue::Array(items) => {
            Content::List(items.iter().map(|item| convert(item, origin)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut written: Vec<_> = table.iter().collect();
            written.sort_by_key(|(key, _)| key.span().start);
            let mut entries: Vec<(String, Node)> = Vec::new();
            for (key, value) in written {
                let (key, node) = (key.get_ref().to_lowercase(), convert(value, origin)?);
                if entries.iter().any(|entry| entry.0 == key) {
                    return Err(node.mistake(
                        format!("`{key}` is given twice"),
                        "spell it in one letter case",
                    ));
                }
                entries.push((key, node));
            }
            Content::Table(entries)
        }
    };
    Ok(Node { origin: origin(value.span()), content })
}

fn syntax_hint(line: &str) -> String {
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let (key, value) = (key.trim(), value.split('#').next().unwrap_or("").trim());
    if line.contains(['“', '”', '‘', '’', '„']) {
        "use straight quotes (\"), which a word processor may have curled".into()
    } else if line.contains(['\u{a0}', '\u{200b}', '\u{feff}']) {
        "the line has an invisible or non-breaking space: type it again".into()
    } else if value.starts_with('"') && value.contains('\\') {
        "write a path with / or in single quotes, as in 'maps\\world.tif'".into()
    } else if value.starts_with('.') {
        format!("a number needs a digit before its point: {key} = 0{value}")
    } else if !value.is_empty()
        && !value.starts_with(['"', '\'', '[', '{'])
        && value.parse::<f64>().is_err()
    {
        format!("text and amounts with units go in quotes: {key} = \"{value}\"")
    } else {
        "a line is `key = value`, a `[heading]` or a `# comment`, and no key may repeat".into()
    }
}
