//! Lays a pipeline over its base, to give the one that has the same steps written out in full.
//!
//! In order: `remove`, the pipeline's own steps, its own `[grid]`, and then `[set]`.

use hexterra_stage::{Mistake, did_you_mean};

use crate::Key;
use crate::grid::keys_idle_under;
use crate::node::{Content, Node};
use crate::step::may_be_reused;
use crate::syntax::FORMAT;

const KEYS: [&str; 8] = ["format", "extends", "seed", "remove", "set", "grid", "step", "export"];
/// Hundreds of times any real pipeline.
const MAX_STEPS: usize = 10_000;

/// The tables that keys belong to.
struct Parts {
    grid: Option<Node>,
    steps: Vec<Placed>,
}

struct Placed {
    name: Option<String>,
    table: Node,
    /// Steps that are put after the same one keep the order in which they are written.
    is_put_after: bool,
}

/// `base` is itself written out in full.
pub fn flatten(base: Option<&Node>, own: &Node) -> Result<Node, Mistake> {
    own.allow_only(&KEYS)?;
    let inherited = |key: &str| base?.get(key);
    let mut parts = Parts { grid: inherited("grid").cloned(), steps: Vec::new() };
    for table in base.map_or(Ok(&[][..]), |base| base.tables_in("step"))? {
        parts.steps.push(Placed {
            name: table.step_name(),
            table: table.clone(),
            is_put_after: false,
        });
    }
    for node in own.get("remove").map_or(&[][..], items) {
        parts.remove(node).map_err(|mistake| mistake.at(&node.origin).about("remove"))?;
    }
    let kept: Vec<String> = parts.names().map(Into::into).collect();
    for table in own.tables_in("step")? {
        parts.insert(table.clone(), &kept)?;
    }
    parts.assign(own)?;

    let mut root = Node { comments: own.comments.clone(), ..Node::table_at(&own.origin) };
    let steps = Content::List(parts.steps.into_iter().map(|step| step.table).collect());
    let latest = |key: &str| own.get(key).or(inherited(key)).cloned();
    let entries = [
        ("format", Some(Node::text_at(&FORMAT.to_string(), &own.origin))),
        ("seed", latest("seed")),
        ("grid", parts.grid),
        ("step", Some(Node::new(steps, &own.origin))),
        ("export", latest("export")),
    ];
    for (key, node) in entries {
        node.into_iter().for_each(|node| root.set(key, node));
    }
    Ok(root)
}

/// Each value of `[set]`, with its key.
pub fn overrides(own: &Node) -> Result<Vec<(Key, &Node)>, Mistake> {
    let mut values = Vec::new();
    for (owner, node) in own.get("set").map_or(Ok(&[][..]), Node::entries)? {
        match (owner.split_once('.'), node.entries()) {
            (Some((owner, name)), _) => values.push((Key::of(owner, name), node)),
            (None, Ok(entries)) => {
                values.extend(entries.iter().map(|(name, node)| (Key::of(owner, name), node)))
            }
            (None, Err(_)) => {
                let remedy = match KEYS.contains(&owner.as_str()) {
                    true => "move it above the first heading",
                    false => "write grid.NAME or STEP.NAME, as in thermal.passes = 5",
                };
                return Err(node.mistake(format!("`{owner}` is not a key of [set]"), remedy));
            }
        }
    }
    Ok(values)
}

/// A single value counts as a list of one.
fn items(node: &Node) -> &[Node] {
    if let Content::List(items) = &node.content { items } else { std::slice::from_ref(node) }
}

impl Parts {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.name.as_deref())
    }

    /// `others` are further names that would have done.
    fn position(&self, typed: &str, others: &[&str]) -> Result<usize, Mistake> {
        let name = typed.trim().to_lowercase();
        self.steps.iter().position(|step| step.name.as_ref() == Some(&name)).ok_or_else(|| {
            let known = self.names().chain(others.iter().copied());
            Mistake::new(format!("there is no step `{typed}`"), did_you_mean(typed, known))
        })
    }

    /// `node` names a step, the grid, or one key of either.
    fn remove(&mut self, node: &Node) -> Result<(), Mistake> {
        let name = node.text()?.trim().to_lowercase();
        match name.split_once('.') {
            None if name == Key::GRID => self.grid = None,
            None => drop(self.steps.remove(self.position(&name, &[Key::GRID])?)),
            Some((owner, key)) => {
                let table = self.table(owner, node)?;
                if table.take(key).is_none() {
                    let known = table.entries()?.iter().map(|entry| format!("{owner}.{}", entry.0));
                    let problem = format!("the base does not set `{name}`");
                    return Err(Mistake::new(problem, did_you_mean(&name, known)));
                }
            }
        }
        Ok(())
    }

    /// `inherited` are the names of the base's steps.
    fn insert(&mut self, mut table: Node, inherited: &[String]) -> Result<(), Mistake> {
        let name = table.step_name();
        if let Some(name) = name.as_ref().filter(|name| inherited.contains(name)) {
            if may_be_reused(&table)? {
                return Ok(());
            }
            let remedy = format!(
                "to change it, write {name}.KEY = VALUE under [set]; to add another, give this one name = \"{name}-2\""
            );
            return Err(table.mistake(format!("the base has a step `{name}` already"), remedy));
        }
        if self.steps.len() == MAX_STEPS {
            return Err(table.mistake(format!("there are over {MAX_STEPS} steps"), "use fewer"));
        }
        let find = |key: &str, node: &Node| {
            let found = node.text().and_then(|name| self.position(name, &[]));
            found.map_err(|mistake| mistake.at(&node.origin).about(key))
        };
        let (after, before) = (table.take("after"), table.take("before"));
        let at = match (&after, &before) {
            (None, None) => self.steps.len(),
            (None, Some(before)) => find("before", before)?,
            (Some(after), None) => {
                let next = find("after", after)? + 1;
                next + self.steps[next..].iter().take_while(|step| step.is_put_after).count()
            }
            (Some(_), Some(before)) => {
                return Err(before.mistake("this step has both `after` and `before`", "keep one"));
            }
        };
        self.steps.insert(at, Placed { name, table, is_put_after: after.is_some() });
        Ok(())
    }

    /// Takes in the values of `own`'s `[grid]` and `[set]`.
    fn assign(&mut self, own: &Node) -> Result<(), Mistake> {
        let mut values = Vec::new();
        if let Some(grid) = own.get(Key::GRID) {
            let empty = || Node { comments: grid.comments.clone(), ..Node::table_at(&grid.origin) };
            self.grid.get_or_insert_with(empty);
            values.extend(
                grid.entries()?.iter().map(|(name, node)| (Key::of(Key::GRID, name), node)),
            );
        }
        values.extend(overrides(own)?);
        // A new shape takes the old one's keys with it.
        if let Some((_, shape)) =
            values.iter().rfind(|value| value.0 == Key::of(Key::GRID, "shape"))
            && let Some(grid) = &mut self.grid
        {
            keys_idle_under(shape.text()?).iter().for_each(|name| drop(grid.take(name)));
        }
        for (key, node) in values {
            let Key::Of(owner, name) = key else { continue };
            let table = self.table(&owner, node).map_err(|mistake| mistake.at(&node.origin))?;
            table.set(&name, node.clone());
            if let ("name" | "stage", Ok(renamed)) = (&*name, self.position(&owner, &[])) {
                self.steps[renamed].name = self.steps[renamed].table.step_name();
            }
        }
        Ok(())
    }

    /// `node` is what asks for it.
    fn table(&mut self, owner: &str, node: &Node) -> Result<&mut Node, Mistake> {
        if owner == Key::GRID {
            return Ok(self.grid.get_or_insert_with(|| Node::table_at(&node.origin)));
        }
        let index = self.position(owner, &[Key::GRID])?;
        Ok(&mut self.steps[index].table)
    }
}
