//! What a run would do, from the cache's entries alone.

use std::time::Duration;

use super::cache::Lookup;
use super::{Outcome, Report, Run, memory};
use crate::{LayerId, Result};

impl Run {
    /// Says what would be computed, and why. It computes and writes nothing.
    ///
    /// What follows a step that would run is counted as running too, although it stays cached if
    /// that step happens to give the same bytes again.
    pub fn plan(mut self) -> Result<Report> {
        let pipeline = self.pipeline.clone();
        let exported: Vec<LayerId> =
            pipeline.exports.iter().flat_map(|export| export.layers.clone()).collect();
        memory::check(&pipeline, &pipeline.exports, &exported)?;

        let mut report = Report::new(&pipeline);
        for (index, step) in pipeline.steps.iter().enumerate() {
            let reason = match self
                .recipe(index)
                .map(|recipe| (self.cache.lookup(&recipe.key()), recipe))
            {
                Some((Lookup::Hit(blobs), _)) => {
                    self.settled[index] =
                        Some((Outcome::of_step(step, None, Duration::ZERO), blobs));
                    None
                }
                Some((miss, recipe)) => Some(self.cache.explain(&miss, &pipeline, step, &recipe)),
                None => {
                    let waiting = self.follows(step.inputs.iter().map(|input| input.1.step));
                    let own_change = self.cache.own_change(&pipeline, step);
                    Some(
                        own_change.map_or(waiting.clone(), |change| format!("{change}; {waiting}")),
                    )
                }
            };
            report.steps.push(Outcome::of_step(step, reason, Duration::ZERO));
        }
        for export in &pipeline.exports {
            let reason = match self.export_key(export).map(|key| self.cache.lookup(&key)) {
                Some(Lookup::Hit(_)) => None,
                Some(miss) => Some(miss.reason().into()),
                None => Some(
                    self.follows(export.layers.iter().map(|layer| layer.step).chain([export.step])),
                ),
            };
            report.exports.push(Outcome::of_export(export, reason, Duration::ZERO));
        }
        Ok(report)
    }

    fn follows(&self, steps: impl Iterator<Item = usize>) -> String {
        let last = steps.filter(|&step| self.settled[step].is_none()).max().unwrap_or(0);
        format!("follows {}", self.pipeline.steps[last].name)
    }
}
