//! Keeps a step's checkpoints in the cache, as entries like any other.

use std::sync::Arc;

use hexterra_stage::{Checkpoint, Checkpoints, Form, Turn, Value};
use hexterra_store::{Hash, KeyBuilder};

use crate::cache::{Cache, Lookup};

/// Those of one step.
pub struct Cached<'a> {
    pub cache: &'a Cache,
    /// Of all that the step depends on, but its parameters.
    pub key: Hash,
    pub cells: usize,
}

impl Cached<'_> {
    /// The key of what each of `turns` leaves, which covers those before it.
    fn keys(&self, turns: &[Turn]) -> Vec<Hash> {
        let after = |key: &mut Hash, turn: &Turn| {
            *key = KeyBuilder::new("checkpoint").part(key).part(turn).finish();
            Some(*key)
        };
        turns.iter().scan(self.key, after).collect()
    }

    fn load(&self, key: &Hash, layers: usize) -> Option<Checkpoint> {
        let Lookup::Hit(blobs) = self.cache.lookup(key) else { return None };
        let (of_layers, of_notes) = blobs.split_at_checked(layers)?;
        let layer = |blob| match self.cache.load(blob, Form::Reals, self.cells) {
            Ok(Value::Reals(reals)) => Some(Arc::unwrap_or_clone(reals)),
            _ => None,
        };
        let layers = of_layers.iter().map(layer).collect::<Option<_>>()?;
        self.cache.touch(key, &blobs);
        Some(Checkpoint { layers, notes: self.cache.notes(of_notes)? })
    }
}

impl Checkpoints for Cached<'_> {
    fn latest(&self, turns: &[Turn], layers: usize) -> Option<(usize, Checkpoint)> {
        let found = |(last, key): (usize, &Hash)| Some((last + 1, self.load(key, layers)?));
        let latest = self.keys(turns).iter().enumerate().rev().find_map(found);
        latest.inspect(|(turns, _)| tracing::info!(turns, "going on from a checkpoint"))
    }

    fn keep(&self, turns: &[Turn], Checkpoint { layers, notes }: Checkpoint) {
        let values = Vec::from_iter(layers.into_iter().map(|layer| Value::Reals(layer.into())));
        if let Some(key) = self.keys(turns).last() {
            self.cache.keep_outputs(key, &values, &notes);
        }
    }
}
