//! Lays out a list of tables that replaces another, with a line for each and the old one's comments.

use toml_edit::{Array, RawString, Value};

use crate::syntax::{comment_lines, node_of};

/// A table that stays keeps its text. The comments of one that goes pass to the next.
pub fn lay_out(new: &mut Array, old: Option<&Array>) {
    let text =
        |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let meaning = |table: &Value| node_of(table).ok();
    let olds = Vec::from_iter(old.into_iter().flatten());
    let meanings = Vec::from_iter(olds.iter().map(|table| meaning(table)));
    let comments = |tables: &[&Value]| -> String {
        let parts =
            tables.iter().flat_map(|it| [it.decor().prefix(), it.decor().suffix()].map(text));
        parts.map(|part| comment_lines([&*part])).collect()
    };
    let indented = |comments: String| -> String {
        ["\n"].into_iter().chain(comments.lines().flat_map(|line| ["  ", line, "\n"])).collect()
    };
    let is_as_long = olds.len() == new.len();
    let mut passed = 0;
    for (index, table) in new.iter_mut().enumerate() {
        let own = meaning(table);
        let same = (passed..olds.len()).find(|&at| meanings[at] == own);
        // One that has changed is taken for the old one in its place.
        let next = same.or(is_as_long.then_some(index)).map_or(passed, |at| passed.max(at + 1));
        let prefix = match same {
            Some(at) if at == passed && text(olds[at].decor().prefix()).contains('\n') => {
                comments_after(olds[at]) + &text(olds[at].decor().prefix())
            }
            _ => indented(comments(&olds[passed..next])) + "  ",
        };
        *table = same.map_or(&*table, |at| olds[at]).clone().decorated(prefix, "");
        passed = next;
    }
    let trailing = comment_lines([&*text(old.map(Array::trailing))]);
    let trailing = comments(&olds[passed..]) + &trailing;
    if !(new.is_empty() && trailing.is_empty()) {
        new.set_trailing(indented(trailing));
    }
    new.set_trailing_comma(!new.is_empty());
}

/// Those between a table and its comma, or the closing bracket.
fn comments_after(table: &Value) -> String {
    let lines = comment_lines(table.decor().suffix().and_then(RawString::as_str));
    lines.lines().flat_map(|line| ["\n  ", line]).collect()
}
