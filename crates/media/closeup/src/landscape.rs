//! A world that is ready to be looked at closely.

use std::sync::{Arc, OnceLock};

use hexterra_countryside_model::{Countryside, LAYERS_READ, Seen, Sight};
use hexterra_grid::parallel::once;
use hexterra_grid::{DVec2, DVec3, Grid, Slopes, Smooth};
use hexterra_ground::{Ground, Tiles};
use hexterra_stage::Layers;

use crate::air::Air;
use crate::frame::Frame;

/// A block is at most this many pixels a side: enough tiles for all threads, and little memory.
const BLOCK: usize = 1024;

/// It keeps the tiles that it has made, so one should serve all the windows of a world.
pub struct Landscape {
    /// Of the layers.
    pub grid: Arc<Grid>,
    /// The world's own.
    pub layers: Layers,
    pub(crate) ground: Arc<Ground>,
    /// For each layer, once it is interpolated.
    slopes: Vec<OnceLock<Slopes>>,
    air: OnceLock<Option<Air>>,
}

impl Landscape {
    /// The names of the layers that its ground grows from. It needs only the first.
    pub fn ground_layers() -> impl Iterator<Item = &'static str> {
        Ground::layers().map(|info| &*info.name)
    }

    /// The same for its countryside, which needs all but the last.
    pub fn countryside_layers() -> impl Iterator<Item = &'static str> {
        LAYERS_READ.iter().map(|info| &*info.name)
    }

    /// What has a name in `sight`. `None` unless the world is settled and named.
    pub fn look(&self, sight: Sight) -> Option<Seen> {
        Some(Countryside::new(&self.grid, &self.layers, &self.ground)?.look(sight))
    }

    /// `None` unless `layers` have `elevation`. It takes over those of the `earlier` tiles that still hold.
    pub fn new(grid: Arc<Grid>, layers: Layers, earlier: Option<Tiles>) -> Option<Self> {
        let ground = earlier.into_iter().fold(Ground::new(grid.clone(), &layers)?, Ground::after);
        Some(Self::on(ground.into(), grid, layers))
    }

    /// Those of its ground.
    pub fn tiles(&self) -> Tiles {
        self.ground.tiles()
    }

    /// The same ground under other `layers` of the same world.
    pub fn with(&self, layers: Layers) -> Self {
        Self::on(self.ground.clone(), self.grid.clone(), layers)
    }

    fn on(ground: Arc<Ground>, grid: Arc<Grid>, layers: Layers) -> Self {
        Self {
            slopes: vec![OnceLock::new(); layers.0.len()],
            air: OnceLock::new(),
            ground,
            grid,
            layers,
        }
    }

    /// The heights at `points`, which lie in rows about `spacing` metres apart.
    pub fn heights_at(&self, spacing: f64, points: &[DVec3]) -> Vec<f32> {
        self.ground
            .survey(spacing, points.to_vec())
            .spots()
            .into_iter()
            .map(|spot| spot.height)
            .collect()
    }

    pub(crate) fn smooth(&self, name: &str) -> Option<Smooth<'_>> {
        let index = self.layers.0.iter().position(|layer| layer.info.name == name)?;
        let values = self.layers.0[index].holding::<Vec<f32>>()?;
        let slopes = once(&self.slopes[index], || Slopes::new(&self.grid, values));
        Some(slopes.smooth(&self.grid, values))
    }

    pub(crate) fn air(&self) -> Option<&Air> {
        once(&self.air, || Air::of(&self.grid, &self.layers)).as_ref()
    }
}

impl Frame {
    /// The rows that are best read together. A wide frame's tiles are not all kept from one band to the next.
    pub const BAND: usize = 4 * BLOCK;

    /// The sight that covers it, of the kinds of thing that stand at least so many `pixels` apart.
    pub fn sight(&self, pixels: f64) -> Sight {
        let size = DVec2::new(self.size[0] as f64, self.size[1] as f64);
        let point = |shares: [f64; 2]| self.chart.point(self.place(size * DVec2::from(shares)));
        let centre = point([0.5; 2]);
        let rim = [0.0, 0.5, 1.0].into_iter().flat_map(|x| [0.0, 0.5, 1.0].map(|y| point([x, y])));
        Sight {
            centre,
            radius: rim.map(|point| point.distance(centre)).fold(0.0, f64::max),
            finest: pixels * self.pixel(),
        }
    }

    /// Its parts, each with its first column and row, in an order that reuses the most tiles.
    pub fn blocks(&self) -> impl Iterator<Item = ([usize; 2], Self)> {
        let [width, height] = self.size;
        // A low frame has wider blocks, so that each still keeps the threads busy.
        let across = BLOCK * BLOCK / height.clamp(BLOCK / 4, BLOCK);
        let band = move |top: usize| {
            let column =
                move |x| (top..height.min(top + Self::BAND)).step_by(BLOCK).map(move |y| [x, y]);
            (0..width).step_by(across).flat_map(column)
        };
        let corners = (0..height).step_by(Self::BAND).flat_map(band);
        corners.map(move |[x, y]| {
            ([x, y], self.part(x..width.min(x + across), y..height.min(y + BLOCK)))
        })
    }

    /// Its pixels, from those that `block` gives for each of its [`Self::blocks`], until that gives `None`.
    pub fn assemble<T: Copy + Default>(
        &self,
        mut block: impl FnMut(&Self) -> Option<Vec<T>>,
    ) -> Vec<T> {
        let mut whole = vec![T::default(); self.size[0] * self.size[1]];
        for ([x, y], frame) in self.blocks() {
            let Some(pixels) = block(&frame) else { break };
            for (out, row) in
                whole.chunks_mut(self.size[0]).skip(y).zip(pixels.chunks(frame.size[0]))
            {
                out[x..][..row.len()].copy_from_slice(row);
            }
        }
        whole
    }
}
