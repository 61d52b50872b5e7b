//! Adds, removes and reorders the steps in a pipeline's own file. Each keeps its comments.
//!
//! A base's steps stay there for as long as they keep their order. One that moves becomes the file's own.

use hexterra_stage::Mistake;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::edit::{child, name_of, spelling, unset};
use crate::node::Node;
use crate::{Key, print};

/// A step's place in a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "both are in lower case")]
pub struct Slot {
    pub name: String,
    pub stage: String,
}

impl Slot {
    pub(crate) fn all_in(root: &Node) -> Result<Vec<Self>, Mistake> {
        let slot = |table: &Node| Self {
            name: table.step_name().unwrap_or_default(),
            stage: table
                .get("stage")
                .and_then(|it| it.text().ok())
                .unwrap_or("")
                .trim()
                .to_lowercase(),
        };
        Ok(root.tables_in("step")?.iter().map(slot).collect())
    }

    /// The most of `wanted` that have the order which they have in `given`.
    pub fn in_order<'a>(wanted: &'a [Self], given: &[Self]) -> Vec<&'a Self> {
        let place = |slot: &'a Self| Some((slot, given.iter().position(|it| it == slot)?));
        let placed = Vec::from_iter(wanted.iter().filter_map(place));
        // For each, the length of the longest run that ends there, and the one before it in that.
        let mut runs: Vec<(usize, Option<usize>)> = Vec::new();
        for (index, own) in placed.iter().enumerate() {
            let earlier = (0..index).filter(|&other| placed[other].1 < own.1);
            let best = earlier.max_by_key(|&other| runs[other].0);
            runs.push((best.map_or(0, |other| runs[other].0) + 1, best));
        }
        let last = (0..runs.len()).max_by_key(|&index| runs[index].0);
        let mut kept =
            Vec::from_iter(std::iter::successors(last, |&at| runs[at].1).map(|at| placed[at].0));
        kept.reverse();
        kept
    }
}

/// `full` is the pipeline as it stands, and `set` are the keys of its `[set]`.
pub fn arrange(root: &mut DocumentMut, base: &[Slot], full: &Node, set: &[Key], wanted: &[Slot]) {
    let mut own = match child(root.as_table_mut(), "step").map(std::mem::take) {
        Some(steps) => Vec::from_iter(steps.into_array_of_tables().unwrap_or_default()),
        None => Vec::new(),
    };
    let exports = root.get(&spelling(root.as_table(), "export")).and_then(Item::as_array_of_tables);
    let before_exports = || Some(exports?.get(0)?.position()? - 1);
    let position =
        own.first().and_then(Table::position).or_else(before_exports).unwrap_or(isize::MAX);

    let is_own = |name: &str| own.iter().any(|table| name_of(table).as_deref() == Some(name));
    let inherited = Vec::from_iter(base.iter().filter(|slot| !is_own(&slot.name)).cloned());
    let kept = Slot::in_order(wanted, &inherited);
    let is_kept = |name: &str| kept.iter().any(|slot| slot.name == name);
    for key in set {
        let stays = |owner: &str| {
            is_kept(owner) || (is_own(owner) && wanted.iter().any(|it| it.name == owner))
        };
        if matches!(key, Key::Of(owner, _) if owner != Key::GRID && !stays(owner)) {
            unset(root, key);
        }
    }
    list_as_removed(
        root,
        base.iter().map(|slot| &*slot.name).filter(|name| !is_kept(name)).collect(),
        base,
    );

    let mut steps = ArrayOfTables::new();
    for (index, slot) in wanted.iter().enumerate().filter(|(_, slot)| !kept.contains(slot)) {
        let found = own.iter().position(|table| name_of(table).as_ref() == Some(&slot.name));
        let mut table = found.map_or_else(|| new_table(slot, full), |at| own.remove(at));
        for key in ["after", "before"] {
            table.remove(&spelling(&table, key));
        }
        if let Some(next) = wanted[index..].iter().find(|slot| kept.contains(slot)) {
            table.insert("before", value(&next.name));
        }
        put_at(&mut table, position);
        steps.push(table);
    }
    let key = spelling(root.as_table(), "step");
    root.remove(&key);
    root.insert(&key, Item::ArrayOfTables(steps));
}

/// Makes `remove` name just these of the `base`'s steps, and none of their keys.
fn list_as_removed(root: &mut Table, mut gone: Vec<&str>, base: &[Slot]) {
    let key = spelling(root, "remove");
    let mut list = match root.get(&key).and_then(Item::as_value) {
        Some(one) => one.as_array().cloned().unwrap_or_else(|| Array::from_iter([one])),
        None => Array::new(),
    };
    let mut listed = Vec::new();
    list.retain(|entry| {
        let entry = entry.as_str().unwrap_or_default().trim().to_lowercase();
        let stays = match entry.split_once('.') {
            Some((owner, _)) => !gone.contains(&owner),
            None => gone.contains(&&*entry) || base.iter().all(|slot| slot.name != entry),
        };
        listed.push(entry);
        stays
    });
    gone.retain(|name| !listed.iter().any(|entry| entry == name));
    gone.into_iter().for_each(|name| list.push(name));
    match list.is_empty() {
        true => drop(root.remove(&key)),
        false => root[&key] = value(list),
    }
}

/// As `full` has it, if it does.
fn new_table(slot: &Slot, full: &Node) -> Table {
    let copy = || {
        let index = Slot::all_in(full).ok()?.iter().position(|it| it == slot)?;
        let text = format!("\n{}", print::section("[step]", &full.tables_in("step").ok()?[index]));
        text.parse::<DocumentMut>().ok()?.remove("step")?.into_table().ok()
    };
    copy().unwrap_or_else(|| {
        let name = (slot.name != slot.stage).then_some(("name", &slot.name));
        Table::from_iter([("stage", &slot.stage)].into_iter().chain(name))
    })
}

/// Tables of one position are written in the order in which they are held.
fn put_at(table: &mut Table, position: isize) {
    table.set_position(Some(position));
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => put_at(inner, position),
            Item::ArrayOfTables(inner) => inner.iter_mut().for_each(|it| put_at(it, position)),
            _ => {}
        }
    }
}
