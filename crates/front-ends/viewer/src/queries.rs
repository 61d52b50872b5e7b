//! What requests say.

use std::collections::BTreeMap;
use std::sync::Arc;

use hexterra_grid::{Bounds, DVec2};
use hexterra_pipeline::{Key, Slot};
use hexterra_stage::Mistake;
use serde::Deserialize;

use crate::studio::Studio;
use crate::version::Edit;
use crate::world::{Grown, Shot};

/// Of a picture, in pixels.
const MAX_SIDE: usize = 4096;
const MAX_STEPS: usize = 500;

#[derive(Deserialize)]
pub struct Change {
    #[serde(default)]
    values: BTreeMap<String, Option<String>>,
    steps: Option<Vec<Step>>,
    #[serde(default)]
    pub continues: bool,
}

#[derive(Deserialize)]
struct Step {
    name: String,
    stage: String,
}

impl Change {
    pub fn edit(self) -> Result<Edit, Mistake> {
        if self.steps.as_ref().is_some_and(|steps| steps.len() > MAX_STEPS) {
            return Err(Mistake::new(
                format!("there are over {MAX_STEPS} steps"),
                "arrange them in an editor",
            ));
        }
        let word = |text: String| text.trim().to_lowercase();
        let slot = |step: Step| Slot { name: word(step.name), stage: word(step.stage) };
        let change = |(key, value): (String, _)| Ok((Key::parse_or_seed(&key)?, value));
        Ok(Edit {
            steps: self.steps.map(|steps| steps.into_iter().map(slot).collect()),
            values: self.values.into_iter().map(change).collect::<Result<_, Mistake>>()?,
        })
    }
}

#[derive(Deserialize)]
pub struct Looking {
    pub layer: String,
    /// At the world from before the last change.
    #[serde(default)]
    before: bool,
    pub compare: Option<Comparison>,
}

/// How a picture is set beside the other world's.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    /// In colours that suit both.
    Scale,
    Difference,
}

impl Looking {
    /// `None` while there is no world, or none with that layer.
    pub fn at(&self, studio: &Studio) -> Option<Arc<Grown>> {
        self.world(studio, self.before)
    }

    /// The same for the world that it is compared with.
    pub fn other(&self, studio: &Studio) -> Option<Arc<Grown>> {
        self.compare.and(self.world(studio, !self.before))
    }

    fn world(&self, studio: &Studio, before: bool) -> Option<Arc<Grown>> {
        let state = studio.state();
        let world = if before { state.before.clone() } else { state.current.clone() };
        drop(state);
        world.filter(|world| world.has(&self.layer))
    }
}

#[derive(Deserialize)]
pub struct Frame {
    width: usize,
    height: usize,
    bounds: Option<String>,
    #[serde(default)]
    detail: bool,
    at: Option<String>,
    month: Option<String>,
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|part| part.parse().ok().filter(|part: &f64| part.abs() < 1e12)).collect()
}

impl Frame {
    pub fn shot(&self) -> Result<Shot, Mistake> {
        let place = |text: &String| match numbers(text).as_deref() {
            Some(&[x, y]) if self.bounds.is_some() => Ok(DVec2::new(x, y)),
            _ => Err(Mistake::new(
                "that is no place",
                "write X,Y, and give bounds in metres from there",
            )),
        };
        let at = self.at.as_ref().map(place).transpose()?;
        Ok(Shot {
            size: self.size()?,
            bounds: self.bounds()?,
            detail: self.detail || at.is_some(),
            at,
            month: self.month.clone(),
        })
    }

    fn size(&self) -> Result<[usize; 2], Mistake> {
        let size = Some([self.width, self.height])
            .filter(|size| size.iter().all(|side| (1..=MAX_SIDE).contains(side)));
        size.ok_or_else(|| {
            Mistake::new("no picture has that size", format!("use sides from 1 to {MAX_SIDE}"))
        })
    }

    fn bounds(&self) -> Result<Option<Bounds>, Mistake> {
        let read = |text: &String| match numbers(text).as_deref() {
            Some(&[west, south, east, north]) if (east - west).min(north - south) > 1e-9 => {
                Ok(Bounds { west, south, east, north })
            }
            _ => Err(Mistake::new("these are no bounds", "write W,S,E,N")),
        };
        self.bounds.as_ref().map(read).transpose()
    }
}
