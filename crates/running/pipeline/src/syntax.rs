//! TOML in: from text to a [`Node`], and from what a user types to a value.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use hexterra_stage::Mistake;
use toml_edit::{Decor, Document, Item, RawString, Table, TableLike, Value};

use crate::node::{Content, Node};
use crate::origin::{Origin, Text};

/// The version of the pipeline format that this build reads and writes.
pub const FORMAT: u64 = 1;

/// A pipeline's own text, and its tree.
pub struct Written {
    pub text: Arc<Text>,
    pub tree: Node,
}

/// Refuses anything but TOML in a format that this build reads.
pub fn accept(text: Text) -> Result<Written, Mistake> {
    let mut text = Arc::new(text);
    let root = parse(&text).or_else(|_| {
        let contents = with_large_seed_quoted(&text.contents);
        text = Arc::new(Text { contents, ..Text::clone(&text) });
        parse(&text)
    })?;
    let tree = tree(&root, &text)?;
    check_format(&tree).map(|()| Written { text, tree })
}

/// TOML's integers are signed, and seeds are not.
pub fn with_large_seed_quoted(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(span) = Document::parse(&*text).err().and_then(|error| error.span())
        && let Some(digits) = text.get(span.clone()).map(|digits| digits.replace('_', ""))
        && digits.parse::<u64>().is_ok_and(|seed| i64::try_from(seed).is_err())
    {
        text.replace_range(span, &format!("\"{digits}\""));
    }
    text
}

/// Its parts keep their places in `text`.
pub fn parse(text: &Arc<Text>) -> Result<Table, Mistake> {
    Document::parse(&*text.contents).map(Document::into_table).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let problem = format!("this is not valid TOML: {}", error.message());
        Mistake::new(problem, syntax_hint(text.line_at(offset).1))
            .at(&Origin::Line(text.clone(), offset))
    })
}

/// First of all, since a newer format may have keys that would be reported as typing errors.
fn check_format(root: &Node) -> Result<(), Mistake> {
    let Some(node) = root.get("format") else { return Ok(()) };
    match node.text()?.trim().parse::<f64>() {
        Ok(format) if format == FORMAT as f64 => Ok(()),
        Ok(format) if format > FORMAT as f64 => Err(node.mistake(
            format!("format {format} is newer than this hexterra, which reads format {FORMAT}"),
            "upgrade hexterra",
        )),
        _ => Err(node.mistake("there is no such format", format!("write format = {FORMAT}"))),
    }
}

/// A value as it is typed, where text needs no quotes.
pub fn typed(text: &str) -> Result<Value, Mistake> {
    if !text.trim_start().starts_with(['[', '{', '"', '\'']) {
        return Ok(literal(text.trim()));
    }
    text.trim().parse().map_err(|error: toml_edit::TomlError| {
        let problem = format!("this is not a valid TOML value: {}", error.message());
        Mistake::new(problem, "write it as in a pipeline, with text in double quotes")
    })
}

/// The same as a tree.
pub fn value_of(text: &str) -> Result<Node, Mistake> {
    node_of(&typed(text)?)
}

/// The tree of a value that is part of no text.
pub fn node_of(value: &Value) -> Result<Node, Mistake> {
    Reader(&Arc::default()).value(value, &Origin::Argument(String::new()))
}

/// A number or a flag stands bare, and anything else in quotes.
pub fn literal(text: &str) -> Value {
    let is_bare = text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    text.parse().ok().filter(|_| is_bare).unwrap_or_else(|| text.into())
}

/// `root` was parsed from `text`, and may have been edited since.
pub fn tree(root: &Table, text: &Arc<Text>) -> Result<Node, Mistake> {
    let mut node = Reader(text).table(root, &Origin::Line(text.clone(), 0))?;
    // What stands over the first line speaks of the whole file.
    if let Content::Table(entries) = &mut node.content
        && let Some((_, first @ Node { content: Content::Text(_), .. })) = entries.first_mut()
    {
        node.comments = std::mem::take(&mut first.comments);
    }
    Ok(node)
}

struct Reader<'a>(&'a Arc<Text>);

impl Reader<'_> {
    fn table(&self, table: &dyn TableLike, origin: &Origin) -> Result<Node, Mistake> {
        let mut entries = Vec::new();
        let mut names = HashSet::new();
        for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
            let name = key.get().to_lowercase();
            let mut node = self.item(item, &self.origin(key.span(), origin))?;
            node.comments.insert_str(0, &self.comments(key.leaf_decor()));
            if !names.insert(name.clone()) {
                let problem = format!("`{name}` is given twice");
                return Err(node.mistake(problem, "spell it in one letter case"));
            }
            entries.push((name, node));
        }
        Ok(Node::new(Content::Table(entries), origin))
    }

    fn item(&self, item: &Item, origin: &Origin) -> Result<Node, Mistake> {
        let headed = |table: &Table| {
            let node = self.table(table, &self.origin(table.span(), origin))?;
            Ok(Node { comments: self.comments(table.decor()), ..node })
        };
        match item {
            Item::Value(value) => self.value(value, origin),
            Item::Table(table) => headed(table),
            Item::ArrayOfTables(tables) => {
                let tables = tables.iter().map(headed).collect::<Result<_, _>>()?;
                Ok(Node::new(Content::List(tables), origin))
            }
            Item::None => Ok(Node::table_at(origin)),
        }
    }

    fn value(&self, value: &Value, origin: &Origin) -> Result<Node, Mistake> {
        let origin = &self.origin(value.span(), origin);
        let content = match value {
            Value::String(text) => Content::Text(text.value().clone()),
            Value::Integer(integer) => Content::Text(integer.value().to_string()),
            Value::Float(float) => match self.text_of(float.as_repr().map(|repr| repr.as_raw())) {
                "" => Content::Text(float.value().to_string()),
                written => Content::Text(written.replace('_', "")),
            },
            Value::Boolean(flag) => Content::Text(flag.value().to_string()),
            Value::Datetime(date) => Content::Text(date.value().to_string()),
            Value::Array(items) => {
                let items = items.iter().map(|item| self.value(item, origin));
                Content::List(items.collect::<Result<_, _>>()?)
            }
            Value::InlineTable(table) => self.table(table, origin)?.content,
        };
        Ok(Node { comments: self.comments(value.decor()), ..Node::new(content, origin) })
    }

    /// What an edit added has no place, and takes that of its `parent`.
    fn origin(&self, span: Option<Range<usize>>, parent: &Origin) -> Origin {
        span.map_or(parent.clone(), |span| Origin::Line(self.0.clone(), span.start))
    }

    fn text_of<'a>(&'a self, raw: Option<&'a RawString>) -> &'a str {
        let in_place = || self.0.contents.get(raw?.span()?);
        raw.and_then(RawString::as_str).or_else(in_place).unwrap_or_default()
    }

    fn comments(&self, decor: &Decor) -> String {
        let around = [self.text_of(decor.prefix()), self.text_of(decor.suffix())];
        if around.iter().any(|part| part.contains('#')) {
            comment_lines(around)
        } else {
            String::new()
        }
    }
}

/// The comments among some white space, a line each.
pub fn comment_lines<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let lines = parts.into_iter().flat_map(str::lines).map(str::trim);
    lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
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
