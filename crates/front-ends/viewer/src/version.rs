//! What one text of a pipeline says, and how its changes carry over to another.

use std::collections::BTreeMap;

use hexterra_pipeline::{Change, Draft, Key, Slot};
use hexterra_stage::Mistake;

/// The keys that say which step a table is and where it goes.
const PLACING: [&str; 4] = ["stage", "name", "after", "before"];

#[derive(Clone, Default, PartialEq)]
pub struct Version {
    pub steps: Vec<Slot>,
    /// Those that its own file gives.
    values: BTreeMap<Key, String>,
}

/// What turns one version into another.
#[derive(Clone, Default)]
pub struct Edit {
    /// All of them, unless they stay.
    pub steps: Option<Vec<Slot>>,
    pub values: Vec<Change>,
}

impl Version {
    pub fn of(draft: &Draft) -> Result<Self, Mistake> {
        let values = draft.own_values()?;
        Ok(Self::new(draft.slots()?, values))
    }

    /// From what [`Draft::own_values`] gives.
    pub fn new(steps: Vec<Slot>, values: Vec<(Key, String)>) -> Self {
        let mut values = BTreeMap::from_iter(values);
        values.retain(|key, _| match key {
            Key::Of(_, name) => !PLACING.contains(&&**name),
            other => *other != Key::Extends,
        });
        Self { steps, values }
    }

    /// What makes this of `base`.
    pub fn since(&self, base: &Self) -> Edit {
        let dropped = base.values.keys().filter(|key| !self.values.contains_key(key));
        let keys = self.values.keys().chain(dropped);
        let changed = keys.filter(|key| self.values.get(key) != base.values.get(key));
        let values = changed.map(|key| (key.clone(), self.values.get(key).cloned()));
        Edit {
            steps: (self.steps != base.steps).then(|| self.steps.clone()),
            values: values.filter(|change| has_owner(&self.steps, &change.0)).collect(),
        }
    }

    /// What does to `theirs` as this has done to `base`. Where both changed a value, theirs stands.
    pub fn carried(&self, base: &Self, theirs: &Self) -> Edit {
        let names = renamed(&base.steps, &theirs.steps);
        let rename = |name: &String| names.get(name).unwrap_or(name).clone();
        let [before, ours] = [base, self].map(|version| {
            let slot = |slot: &Slot| Slot { name: rename(&slot.name), ..slot.clone() };
            Vec::from_iter(version.steps.iter().map(slot))
        });
        let steps = merged(&before, &ours, &theirs.steps);
        let carry = |(key, value): Change| {
            let Key::Of(owner, name) = &key else {
                return (base.values.get(&key) == theirs.values.get(&key)).then_some((key, value));
            };
            let new = Key::Of(rename(owner), name.clone());
            let is_same_step =
                ours.iter().any(|slot| slot.name == rename(owner) && steps.contains(slot));
            let is_free = base.values.get(&key) == theirs.values.get(&new);
            (is_free && (is_same_step || owner == Key::GRID)).then_some((new, value))
        };
        let values = self.since(base).values.into_iter().filter_map(carry).collect();
        Edit { steps: (steps != theirs.steps).then_some(steps), values }
    }
}

impl Edit {
    /// Each of its changes alone, with its name.
    pub fn parts(&self) -> impl Iterator<Item = (String, Self)> {
        let steps = self
            .steps
            .iter()
            .map(|steps| ("steps".into(), Self { steps: Some(steps.clone()), values: Vec::new() }));
        let value = |change: &Change| {
            (change.0.to_string(), Self { steps: None, values: vec![change.clone()] })
        };
        steps.chain(self.values.iter().map(value))
    }
}

fn has_owner(steps: &[Slot], key: &Key) -> bool {
    let Key::Of(owner, _) = key else { return true };
    owner == Key::GRID || steps.iter().any(|slot| slot.name == *owner)
}

/// A step that has gone is taken to be the first new one of its stage.
fn renamed(old: &[Slot], new: &[Slot]) -> BTreeMap<String, String> {
    let mut come = Vec::from_iter(new.iter().filter(|slot| !old.contains(slot)));
    let pair = |gone: &Slot| {
        let index = come.iter().position(|slot| slot.stage == gone.stage)?;
        Some((gone.name.clone(), come.remove(index).name.clone()))
    };
    old.iter().filter(|slot| !new.contains(slot)).filter_map(pair).collect()
}

/// `theirs`, without what we removed, and with what we added or moved after the step that it follows.
fn merged(base: &[Slot], ours: &[Slot], theirs: &[Slot]) -> Vec<Slot> {
    let unmoved = Slot::in_order(ours, base);
    let mut steps = theirs.to_vec();
    steps.retain(|slot| !base.contains(slot) || unmoved.contains(&slot));
    let mut next = 0;
    for slot in ours {
        match steps.iter().position(|other| other.name == slot.name) {
            Some(index) => next = index + 1,
            None if base.contains(slot) && !theirs.contains(slot) => {}
            None => {
                steps.insert(next, slot.clone());
                next += 1;
            }
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slots(stages: &str) -> Vec<Slot> {
        stages.chars().map(|stage| Slot { name: stage.into(), stage: stage.into() }).collect()
    }

    #[test]
    fn both_sides_keep_what_they_did_to_the_steps() {
        let merge = |ours, theirs| merged(&slots("abcd"), &slots(ours), &slots(theirs));
        assert_eq!(merge("abxcd", "abcdy"), slots("abxcdy"));
        assert_eq!(merge("acd", "yabcd"), slots("yacd"));
        assert_eq!(merge("dabc", "abd"), slots("dab"));
        assert_eq!(merge("abcd", "dcba"), slots("dcba"));
    }
}
