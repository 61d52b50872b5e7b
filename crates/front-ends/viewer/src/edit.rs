//! Changes values in the text of a pipeline, and keeps its comments and its layout.

use std::collections::BTreeMap;

use hexterra_engine::{Mistake, idle_grid_keys};
use toml_edit::{DocumentMut, Item, Key, RawString, Table, TableLike, Value};

/// New values as a user types them, by `seed`, `grid.NAME` or `STEP.NAME`. `None` removes the key.
pub type Changes = BTreeMap<String, Option<String>>;

/// `text` with `changes`. Whether the new values are valid is left to the engine.
pub fn apply(text: &str, changes: &Changes) -> Result<String, Mistake> {
    let mut document: DocumentMut = text.parse().map_err(|error| {
        Mistake::new(format!("the pipeline cannot be edited: {error}"), "mend it in an editor")
    })?;
    let mut orphaned = String::new();
    for (key, value) in changes {
        let (table, name) = match key.split_once('.') {
            Some((owner, name)) => (table_of(&mut document, owner), name),
            None => {
                ((key == "seed").then(|| document.as_table_mut() as &mut dyn TableLike), "seed")
            }
        };
        let table =
            table.ok_or_else(|| Mistake::new(format!("there is no `{key}`"), "reload the page"))?;
        match value {
            Some(value) => set(table, name, typed(value)),
            None => orphaned += &remove(table, name),
        }
    }
    if let Some(Some(shape)) = changes.get("grid.shape")
        && let Some(grid) = table_of(&mut document, "grid")
    {
        orphaned.extend(
            idle_grid_keys(shape.trim().eq_ignore_ascii_case("globe"))
                .iter()
                .map(|key| remove(grid, key)),
        );
    }
    // The comments of a removed line are kept at the end of the file.
    let trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(trailing + &orphaned);
    Ok(document.to_string())
}

/// The key as the file spells it, since keys may be in any letter case.
fn spelling(table: &dyn TableLike, name: &str) -> String {
    table
        .iter()
        .map(|entry| entry.0)
        .find(|key| key.eq_ignore_ascii_case(name))
        .unwrap_or(name)
        .into()
}

fn table_of<'a>(document: &'a mut DocumentMut, owner: &str) -> Option<&'a mut dyn TableLike> {
    let root = document.as_table_mut();
    if owner == "grid" {
        let mut new = Table::new();
        new.set_position(Some(0));
        return root.entry(&spelling(root, "grid")).or_insert(Item::Table(new)).as_table_like_mut();
    }
    let is_owner = |table: &&mut dyn TableLike| {
        let word = |key: &str| {
            table
                .get(&spelling(*table, key))?
                .as_value()
                .map(|value| value.as_str().map_or(value.to_string(), Into::into))
        };
        word("name")
            .or_else(|| word("stage"))
            .is_some_and(|name| name.trim().to_lowercase() == owner)
    };
    match root.get_mut(&spelling(root, "step"))? {
        Item::ArrayOfTables(steps) => {
            steps.iter_mut().map(|step| step as &mut dyn TableLike).find(is_owner)
        }
        steps => steps
            .as_array_mut()?
            .iter_mut()
            .filter_map(|step| Some(step.as_inline_table_mut()? as &mut dyn TableLike))
            .find(is_owner),
    }
}

/// A number, a flag or a list stands bare, and anything else in quotes.
fn typed(text: &str) -> Value {
    match text.trim().parse::<Value>() {
        Ok(Value::Datetime(_)) | Err(_) => text.trim().into(),
        Ok(value) => value,
    }
}

fn set(table: &mut dyn TableLike, name: &str, mut value: Value) {
    let name = spelling(table, name);
    match table.get_mut(&name) {
        Some(Item::Value(old)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        _ => {
            let comments = remove(table, &name);
            let mut key = Key::new(name);
            if !comments.is_empty() {
                key.leaf_decor_mut().set_prefix(comments);
            }
            table.entry_format(&key).or_insert(Item::Value(value));
        }
    }
}

/// Returns the comments that stood over, beside or within it, a line each.
fn remove(table: &mut dyn TableLike, name: &str) -> String {
    let name = spelling(table, name);
    let raw =
        |part: Option<&RawString>| part.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let mut around = vec![raw(table.key(&name).and_then(|key| key.leaf_decor().prefix()))];
    match table.remove(&name) {
        Some(Item::Value(value)) => around.push(raw(value.decor().suffix())),
        Some(Item::ArrayOfTables(mut tables)) => {
            for table in tables.iter_mut() {
                around.extend([raw(table.decor().prefix()), raw(table.decor().suffix())]);
                let keys: Vec<String> = table.iter().map(|entry| entry.0.into()).collect();
                around.extend(keys.iter().map(|key| remove(table, key)));
            }
        }
        _ => {}
    }
    let lines = around.iter().flat_map(|text| text.lines()).map(str::trim);
    lines.filter(|line| !line.is_empty()).map(|line| format!("{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(text: &str, changes: &[(&str, Option<&str>)]) -> String {
        let changes = changes.iter().map(|&(key, value)| (key.into(), value.map(Into::into)));
        apply(text, &changes.collect()).unwrap()
    }

    #[test]
    fn only_the_values_change() {
        let text = "# Mine\nseed=1 # lucky\n\n# Slides\n[[step]]\nstage = 'thermal'\n  # Why\n  Passes   = 20 # enough\n\n[[step]]\nstage = 'thermal'\nname = 'Again'\n";
        let changes =
            [("seed", Some("7")), ("thermal.passes", Some(" 5")), ("again.repose", Some("30 deg"))];
        let expected = text.replace("=1", "=7").replace("20", "5") + "repose = \"30 deg\"\n";
        assert_eq!(applied(text, &changes), expected);
        assert_eq!(applied(text, &[]), text);
    }

    #[test]
    fn text_cannot_break_out_of_its_value() {
        let hostile = "1\n[[export]]\nfile = \"x\"";
        let text = applied("step = [{ stage = 'import' }]\n", &[("import.file", Some(hostile))]);
        let read: DocumentMut = text.parse().unwrap();
        assert_eq!((read.len(), read["step"][0]["file"].as_str()), (1, Some(hostile)));
    }

    #[test]
    fn what_is_removed_leaves_its_comments() {
        let text = "[grid]\n# Mars\nradius = '3390 km' # mean\n\n[[step]]\nstage = 'plates'\n# India\n[[step.overrides]]\nplate = 3 # fast\n";
        let text = applied(text, &[("grid.shape", Some("flat")), ("plates.overrides", Some("[]"))]);
        assert_eq!(
            text,
            "[grid]\nshape = \"flat\"\n\n[[step]]\nstage = 'plates'\n# India\n# fast\noverrides = []\n# Mars\n# mean\n"
        );
    }
}
