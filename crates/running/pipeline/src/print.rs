//! TOML out: from a [`Node`] to text, with its comments.

use toml_edit::Key;

use crate::node::{Content, Node};
use crate::syntax::literal;

/// A whole file.
pub fn document(root: &Node) -> String {
    let mut paragraphs = vec![root.comments.clone(), String::new()];
    for (key, node) in root.entries().unwrap_or_default() {
        match (node.entries(), node.tables(key)) {
            (Ok(_), _) => paragraphs.push(section(&format!("[{key}]"), node)),
            (_, Ok(tables @ [_, ..])) => {
                paragraphs.extend(tables.iter().map(|table| section(&format!("[[{key}]]"), table)))
            }
            _ => paragraphs[1] += &assignment(key, node),
        }
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

/// As `--set` would take it.
pub fn argument(node: &Node) -> String {
    node.text().map_or_else(|_| inline(node), Into::into)
}

pub fn section(heading: &str, table: &Node) -> String {
    let entries = table.entries().unwrap_or_default().iter();
    let lines: String = entries.map(|(key, node)| assignment(key, node)).collect();
    format!("{}{heading}\n{lines}", table.comments)
}

fn assignment(key: &str, node: &Node) -> String {
    let line = |table: &Node| {
        let comments: String = table.comments.lines().flat_map(|line| ["  ", line, "\n"]).collect();
        format!("{comments}  {},\n", inline(table))
    };
    let value = match node.tables(key) {
        Ok(tables @ [_, ..]) => format!("[\n{}]", tables.iter().map(line).collect::<String>()),
        _ => inline(node),
    };
    format!("{}{} = {value}\n", node.comments, Key::new(key))
}

fn inline(node: &Node) -> String {
    match &node.content {
        Content::Text(text) if is_plain_number(text) => text.clone(),
        Content::Text(text) => literal(text).to_string(),
        Content::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", "))
        }
        Content::Table(entries) => {
            let pair =
                |(key, node): &(String, Node)| format!("{} = {}", Key::new(key), inline(node));
            format!("{{ {} }}", Vec::from_iter(entries.iter().map(pair)).join(", "))
        }
    }
}

/// Such as strokes have by the thousand. They need no parser to tell that TOML takes them bare.
fn is_plain_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let fits = whole.len() <= i64::MAX.ilog10() as usize;
    is_digits(whole) && is_digits(fraction) && fits && (whole == "0" || !whole.starts_with('0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_number_is_written_as_the_parser_would_have_it() {
        for text in ["0", "-0.50", "12", "-179.25", "999999999999999999"] {
            assert!(is_plain_number(text));
            assert_eq!(literal(text).to_string(), text);
        }
        for text in ["", "-", "07", "1.", ".5", "1.2.3", "--1", "1 m", "9999999999999999999"] {
            assert!(!is_plain_number(text) && literal(text).is_str(), "{text}");
        }
    }
}
