//! Hands the parts that each step has made from one run of a changing pipeline to the next.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use hexterra_pipeline::Step;
use hexterra_stage::Parts;
use hexterra_store::Hash;

use crate::lock;
use crate::recipe::Recipe;

/// By the steps' names, each with the key of all else that its parts depend on.
#[derive(Default)]
pub struct Revision(Mutex<BTreeMap<String, (Hash, Arc<Parts>)>>);

impl Revision {
    /// For a later run of these `steps`.
    pub fn next(&self, steps: &[Step]) -> Self {
        let mut all = lock(&self.0).clone();
        all.retain(|name, _| steps.iter().any(|step| step.name == *name));
        Self(all.into())
    }

    /// There are none yet, unless only the step's inputs have changed.
    pub fn parts(&self, step: &Step, recipe: &Recipe) -> Arc<Parts> {
        let key = recipe.key_of_parts();
        let mut all = lock(&self.0);
        let earlier = all.remove(&step.name).filter(|earlier| earlier.0 == key);
        let parts = earlier.map(|earlier| earlier.1).unwrap_or_default();
        all.insert(step.name.clone(), (key, Arc::clone(&parts)));
        parts
    }
}
