//! Changes values in a pipeline's own file, and keeps its comments and its layout.
//!
//! A value goes where the file has it already, or else to the table that it belongs to. If that
//! table is the base's, it goes to `[set]`.

use hexterra_stage::Mistake;
use toml_edit::{DocumentMut, Item, RawString, Table, TableLike, Value};

use crate::grid::keys_idle_under;
use crate::syntax::{comment_lines, typed, with_large_seed_quoted};
use crate::{Key, list};

/// A new value as a user types it. `None` removes the key, so that the base's value or the default applies.
pub type Change = (Key, Option<String>);

/// `text` with `changes`. Whether the result is a valid pipeline is left to whoever reads it.
pub fn edit(text: &str, changes: &[Change]) -> Result<String, Mistake> {
    let parsed = text.parse::<DocumentMut>().or_else(|_| with_large_seed_quoted(text).parse());
    let Ok(mut document) = parsed else {
        // Whoever reads it says where the mistake is.
        return Ok(text.into());
    };
    let orphaned = apply(&mut document, changes)?;
    let trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(trailing + &orphaned);
    Ok(document.to_string())
}

/// Returns the comments of the lines that it removed.
pub fn apply(root: &mut Table, changes: &[Change]) -> Result<String, Mistake> {
    let mut orphaned = String::new();
    // A new shape takes the old one's keys with it, but not those that come with the change.
    let shape = changes.iter().rfind(|change| change.0 == Key::of(Key::GRID, "shape"));
    for name in shape.iter().flat_map(|shape| shape.1.as_deref()).flat_map(keys_idle_under) {
        orphaned += &unset(root, &Key::of(Key::GRID, name));
    }
    for (key, value) in changes {
        let Some(value) = value else {
            orphaned += &unset(root, key);
            continue;
        };
        let value = if *key == Key::Extends { value.into() } else { typed(value)? };
        let refusal =
            || Mistake::new(format!("`{key}` has no table to go in"), "mend the pipeline");
        let (table, name) = place(root, key).ok_or_else(refusal)?;
        set(table, &name, value);
    }
    Ok(orphaned)
}

/// The table for a new value of `key`, and its name there.
fn place<'a>(root: &'a mut Table, key: &Key) -> Option<(&'a mut dyn TableLike, String)> {
    let Key::Of(owner, name) = key else { return Some((root, key.to_string())) };
    if in_set(root, owner, name).is_some() {
        return in_set(root, owner, name);
    }
    if owner == Key::GRID && !has(root, "extends") && !has(root, Key::GRID) {
        root.insert(Key::GRID, heading());
    }
    if own_table(root, owner).is_some() {
        return Some((own_table(root, owner)?, name.clone()));
    }
    let set = root.entry(&spelling(root, "set")).or_insert_with(heading).as_table_like_mut()?;
    let mut dotted = Table::new();
    dotted.set_dotted(true);
    let of_owner = set.entry(&spelling(set, owner)).or_insert(Item::Table(dotted));
    Some((of_owner.as_table_like_mut()?, name.clone()))
}

pub fn unset(root: &mut Table, key: &Key) -> String {
    let Key::Of(owner, name) = key else { return remove(root, &key.to_string()) };
    let of_set = in_set(root, owner, name).map(|(table, name)| remove(table, &name));
    let of_table = own_table(root, owner).map(|table| remove(table, name));
    of_set.into_iter().chain(of_table).collect()
}

/// A table that comes before the steps.
fn heading() -> Item {
    let mut table = Table::new();
    table.set_position(Some(0));
    Item::Table(table)
}

/// Where `[set]` has this value, under a dotted key or a quoted one.
fn in_set<'a>(
    root: &'a mut Table,
    owner: &str,
    name: &str,
) -> Option<(&'a mut dyn TableLike, String)> {
    let set = child(root, "set")?.as_table_like_mut()?;
    let quoted = format!("{owner}.{name}");
    if has(set, &quoted) {
        return Some((set, quoted));
    }
    let of_owner = child(set, owner)?.as_table_like_mut()?;
    has(of_owner, name).then(|| (of_owner, name.into()))
}

/// The file's own `[grid]`, or its own step.
fn own_table<'a>(root: &'a mut Table, owner: &str) -> Option<&'a mut dyn TableLike> {
    if owner == Key::GRID {
        return child(root, Key::GRID)?.as_table_like_mut();
    }
    let is_owner = |table: &&mut dyn TableLike| name_of(*table).is_some_and(|name| name == owner);
    match child(root, "step")? {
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

/// What the step of this table is called.
pub fn name_of(table: &dyn TableLike) -> Option<String> {
    let word = |key: &str| match table.get(&spelling(table, key))?.as_value()? {
        Value::Integer(number) => Some(number.value().to_string()),
        other => other.as_str().map(|word| word.trim().to_lowercase()),
    };
    word("name").or_else(|| word("stage"))
}

/// The key as the file spells it, since keys may be in any letter case.
pub fn spelling(table: &dyn TableLike, name: &str) -> String {
    table.iter().map(|entry| entry.0).find(|key| key.to_lowercase() == name).unwrap_or(name).into()
}

fn has(table: &dyn TableLike, name: &str) -> bool {
    table.contains_key(&spelling(table, name))
}

pub fn child<'a>(table: &'a mut dyn TableLike, name: &str) -> Option<&'a mut Item> {
    table.get_mut(&spelling(table, name))
}

fn set(table: &mut dyn TableLike, name: &str, mut value: Value) {
    if let Value::Array(tables) = &mut value
        && tables.iter().all(Value::is_inline_table)
    {
        list::lay_out(tables, child(table, name).and_then(|old| old.as_array()));
    }
    if let Some(Item::Value(old)) = child(table, name) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
        return;
    }
    let mut key = toml_edit::Key::new(spelling(table, name));
    let comments = remove(table, name);
    if !comments.is_empty() {
        key.leaf_decor_mut().set_prefix(comments);
    }
    table.entry_format(&key).or_insert(Item::Value(value));
}

/// Returns the comments that stood over, beside or within it, a line each.
fn remove(table: &mut dyn TableLike, name: &str) -> String {
    let name = spelling(table, name);
    let comments = |part: Option<&RawString>| comment_lines(part.and_then(RawString::as_str));
    let mut around = comments(table.key(&name).and_then(|key| key.leaf_decor().prefix()));
    match table.remove(&name) {
        Some(Item::Value(value)) => {
            if let Value::Array(items) = &value {
                let decors =
                    items.iter().flat_map(|item| [item.decor().prefix(), item.decor().suffix()]);
                around.extend(decors.chain([Some(items.trailing())]).map(comments));
            }
            around += &comments(value.decor().suffix());
        }
        Some(Item::ArrayOfTables(mut tables)) => {
            for table in tables.iter_mut() {
                around.extend([table.decor().prefix(), table.decor().suffix()].map(comments));
                let keys: Vec<String> = table.iter().map(|entry| entry.0.into()).collect();
                around.extend(keys.iter().map(|key| remove(table, key)));
            }
        }
        _ => {}
    }
    around
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(text: &str, changes: &[(&str, Option<&str>)]) -> String {
        let change = |&(key, value): &(&str, Option<&str>)| {
            (Key::parse_or_seed(key).unwrap(), value.map(Into::into))
        };
        edit(text, &Vec::from_iter(changes.iter().map(change))).unwrap()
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
    fn what_the_base_owns_goes_to_set_and_comes_out_again() {
        let text = "extends = 'earthlike'\n\n[[step]]\nstage = 'blur'\n";
        let changes = [
            ("thermal.passes", Some("5")),
            ("grid.spacing", Some("9 km")),
            ("blur.radius", Some("1 km")),
        ];
        let changed = applied(text, &changes);
        assert_eq!(
            changed,
            "extends = 'earthlike'\n\n[set]\nthermal.passes = 5\ngrid.spacing = \"9 km\"\n\n[[step]]\nstage = 'blur'\nradius = \"1 km\"\n"
        );
        assert_eq!(
            applied(&changed, &changes.map(|(key, _)| (key, None))).replace("[set]\n\n", ""),
            text
        );
    }

    #[test]
    fn a_value_in_set_is_changed_where_it_stands() {
        for set in
            ["[set]\n'Blur.radius' = 1", "[set.blur]\nradius = 1", "set = { blur.radius = 1 }"]
        {
            let text = format!("{set} # why\n[[step]]\nstage = 'blur'\n");
            assert_eq!(applied(&text, &[("blur.radius", Some("2"))]), text.replace('1', "2"));
        }
    }

    #[test]
    fn a_list_has_a_line_for_each_table_and_keeps_its_comments() {
        let with = |tables: &str| format!("[set]\nedit.strokes = [\n{tables}]\n");
        let text = with("  # Alps\n  {a=1,b='x'},\n  # Gulf\n  { a = 2 },\n  # End\n");
        let changed = |list: &str| applied(&text, &[("edit.strokes", Some(list))]);
        assert_eq!(
            changed("[{ a = 1, b = \"x\" }, { a = 2 }, { a = 3 }]"),
            text.replace("  # End", "  { a = 3 },\n  # End")
        );
        assert_eq!(changed("[{ a = 1, b = 'x' }, { a = 5 }]"), text.replace('2', "5"));
        assert_eq!(changed("[{ a = 2 }]"), with("  # Alps\n  # Gulf\n  { a = 2 },\n  # End\n"));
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
