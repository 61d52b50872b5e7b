//! The worlds of a sweep, numbered alike in every shard.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use hexterra::internal::{CATALOGUE, STATS_FINGERPRINT};
use hexterra_pipeline::{Loader, Pipeline, Steps};
use hexterra_stage::{Mistake, Result};
use hexterra_store::{Hash, KeyBuilder};

use crate::sweep_options::Variation;
use crate::{arguments, run};

const MAX_WORLDS: u128 = 100_000;

pub struct Plan {
    pub keys: Vec<String>,
    pub layer: String,
    seeds: RangeInclusive<u64>,
    /// Each combination of the values, and its pipeline.
    combinations: Vec<(Vec<String>, Pipeline)>,
}

/// One world of the sweep.
pub struct Trial<'a> {
    /// From 1.
    pub number: usize,
    pub seed: u64,
    /// One for each of the plan's keys.
    pub values: &'a [String],
    plan: &'a Plan,
    template: &'a Pipeline,
}

impl Plan {
    /// Checks every combination, so that no mistake is left to be found hours in.
    pub fn new(arguments: &arguments::Sweep) -> Result<Self> {
        let base =
            run::amended(&mut Loader::new(CATALOGUE), &arguments.pipeline, &arguments.world)?;
        let varied = &arguments.vary;
        let keys: Vec<String> = varied.iter().map(|variation| variation.key.clone()).collect();
        if let Some(key) =
            keys.iter().find(|key| keys.iter().filter(|other| other == key).count() > 1)
        {
            return Err(Mistake::new(
                format!("`{key}` is varied twice"),
                "give all its values in one --vary",
            )
            .into());
        }
        let seeds =
            arguments.seeds.as_ref().map_or(1, |seeds| u128::from(seeds.end() - seeds.start()) + 1);
        let worlds =
            varied.iter().fold(seeds, |count, one| count.saturating_mul(one.values.len() as u128));
        if worlds > MAX_WORLDS {
            let remedy = format!("keep a sweep within {MAX_WORLDS}, with fewer seeds or values");
            return Err(Mistake::new(format!("that makes {worlds} worlds"), remedy).into());
        }

        let check = |values: Vec<String>| {
            let mut draft = base.clone();
            keys.iter().zip(&values).try_for_each(|(key, value)| draft.set(key, value))?;
            let pipeline = draft.check()?;
            pipeline.steps.layer("elevation").and(pipeline.steps.layer(&arguments.layer))?;
            Ok((values, pipeline))
        };
        let combinations: Vec<_> =
            combinations(varied).into_iter().map(check).collect::<Result<_>>()?;
        let seed = combinations[0].1.seed;
        Ok(Self {
            keys,
            layer: arguments.layer.clone(),
            seeds: arguments.seeds.clone().unwrap_or(seed..=seed),
            combinations,
        })
    }

    /// Every file that one of its worlds reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let files = self.combinations.iter().flat_map(|(_, pipeline)| &pipeline.files);
        files.collect::<BTreeSet<_>>().into_iter().cloned().collect()
    }

    /// Those of all its worlds, each once.
    pub fn warnings(&self) -> BTreeSet<&str> {
        let warnings = self.combinations.iter().flat_map(|(_, pipeline)| &pipeline.warnings);
        warnings.map(String::as_str).collect()
    }

    /// One seed's worlds follow one another, so that the steps that they share stay in the cache.
    pub fn worlds(&self) -> impl Iterator<Item = Trial<'_>> {
        let all = self
            .seeds
            .clone()
            .flat_map(|seed| self.combinations.iter().map(move |one| (seed, one)));
        all.zip(1..).map(|((seed, (values, template)), number)| Trial {
            number,
            seed,
            values,
            plan: self,
            template,
        })
    }
}

impl Trial<'_> {
    pub fn pipeline(&self) -> Pipeline {
        let mut pipeline = self.template.clone();
        pipeline.seed = self.seed;
        pipeline.warnings.clear();
        pipeline
    }

    /// All that its picture and its figures depend on.
    pub fn key(&self) -> Hash {
        let code: Vec<&str> = self.template.steps.iter().map(|step| &*step.fingerprint).collect();
        let key = KeyBuilder::new("swept world")
            .part(&self.pipeline().provenance())
            .part(&self.plan.layer);
        key.part(&(code, CATALOGUE.writer_fingerprint, STATS_FINGERPRINT)).finish()
    }

    /// Its seed, and then each of its values.
    pub fn labels(&self) -> Vec<String> {
        let values =
            self.plan.keys.iter().zip(self.values).map(|(key, value)| format!("{key} = {value}"));
        [format!("seed {}", self.seed)].into_iter().chain(values).collect()
    }
}

fn combinations(varied: &[Variation]) -> Vec<Vec<String>> {
    varied.iter().fold(vec![Vec::new()], |so_far, Variation { values, .. }| {
        so_far
            .iter()
            .flat_map(|head| {
                values.iter().map(move |value| [&head[..], std::slice::from_ref(value)].concat())
            })
            .collect()
    })
}
