//! What a run would do, from the cache's entries alone.

use std::time::Duration;

use crate::{Lookup, Outcome, Run};

impl Run {
    /// Says of each step whether it would be computed, and why. It computes and writes nothing.
    ///
    /// What follows a step that would run is counted as running too, although it stays cached if
    /// that step happens to give the same bytes again.
    pub fn plan(&self) -> Vec<Outcome> {
        let outcome =
            |(index, step)| Outcome::of_step(step, self.reason_to_run(index), Duration::ZERO);
        self.pipeline().steps.iter().enumerate().map(outcome).collect()
    }

    /// Why something that is made from `steps` cannot be looked up yet.
    pub fn follows(&self, steps: impl IntoIterator<Item = usize>) -> String {
        let last = steps.into_iter().filter(|&step| !self.is_settled(step)).max().unwrap_or(0);
        format!("follows {}", self.pipeline().steps[last].name)
    }

    fn reason_to_run(&self, index: usize) -> Option<String> {
        let pipeline = self.pipeline();
        let step = &pipeline.steps[index];
        let Some(recipe) = self.recipe(index) else {
            let waiting = self.follows(step.wired().map(|input| input.1.step));
            let own_change = self.cache().own_change(pipeline, step);
            return Some(
                own_change.map_or(waiting.clone(), |change| format!("{change}; {waiting}")),
            );
        };
        match self.cache().lookup(&recipe.key()) {
            Lookup::Hit(blobs) => {
                self.mark_settled(index, Outcome::of_step(step, None, Duration::ZERO), blobs);
                None
            }
            miss => Some(self.cache().explain(&miss, pipeline, step, &recipe)),
        }
    }
}
