//! Keeps the ground between the hexes from job to job, with the tiles that it has made.

use std::sync::{Arc, Mutex};

use hexterra_closeup::Landscape;
use hexterra_engine::{Run, lock};
use hexterra_grid::GridSpec;
use hexterra_pipeline::LayerId;
use hexterra_stage::Layers;
use hexterra_store::Blob;

use crate::selection::Selection;

/// That of one run's latest job.
#[derive(Default)]
pub struct LastLandscape(Mutex<Option<Kept>>);

struct Kept {
    layers: Vec<LayerId>,
    month: Option<usize>,
    bedrock: Bedrock,
    landscape: Arc<Landscape>,
}

/// All that a ground grows from. It goes by contents, so it means the same in any run.
#[derive(Clone, PartialEq)]
struct Bedrock {
    grid: GridSpec,
    /// For each of [`Landscape::ground_layers`].
    contents: Vec<Option<Blob>>,
}

impl LastLandscape {
    /// For a later run, which goes on with this ground, or with the tiles that its changes leave alone.
    pub fn handed_on(&self) -> Self {
        let bare = |kept: &Kept| Kept {
            layers: Vec::new(),
            month: None,
            bedrock: kept.bedrock.clone(),
            landscape: Arc::new(kept.landscape.with(Layers::default())),
        };
        Self(lock(&self.0).as_ref().map(bare).into())
    }

    /// That of the `layers` of `selection`, which may be of one `month`. `None` unless they have heights.
    pub(crate) fn of(
        &self,
        run: &Run,
        selection: &Selection,
        layers: &Layers,
        month: Option<usize>,
    ) -> Option<Arc<Landscape>> {
        let ids = &selection.layers;
        let grid = run.grid_of(selection.step);
        let blobs = run.contents(ids.iter().copied()).expect("the layers have been read");
        let blob = |name| Some(blobs[layers.0.iter().position(|layer| layer.info.name == name)?]);
        let contents = Landscape::ground_layers().map(blob).collect();
        let bedrock = Bedrock { grid: grid.spec(), contents };

        let mut last = lock(&self.0);
        let landscape = match &*last {
            Some(kept) if kept.layers == *ids && kept.month == month => kept.landscape.clone(),
            Some(kept) if kept.bedrock == bedrock => Arc::new(kept.landscape.with(layers.clone())),
            _ => {
                let tiles = last.take().map(|kept| kept.landscape.tiles());
                tracing::info!("growing the ground");
                Arc::new(Landscape::new(grid, layers.clone(), tiles)?)
            }
        };
        *last = Some(Kept { layers: ids.clone(), month, bedrock, landscape: landscape.clone() });
        Some(landscape)
    }
}
