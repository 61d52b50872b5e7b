//! Slopes steeper than the angle of repose shed material downhill. Volume is conserved.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Rivers alone put no limit on how steep a hillside gets; landslides do.

mod slide;

use hexterra_grid::GridSpec;
use hexterra_kernels::slope;
use hexterra_stage::{
    Angle, Context, Inputs, LayerName, Look, Mistake, Outputs, Port, Ports, Result, Scene, Stage,
    choice, parameters,
};
use hexterra_terrain::ELEVATION;

use crate::slide::Slopes;

static SCREE: Port<Vec<f32>> = Port::new(
    "scree",
    "m",
    Look::Plain,
    "What slid onto a cell, less what slid off. What reached a fixed cell has left the world.",
);

choice! {
    /// The base level.
    pub enum Fixed { None = "none", Sea = "sea", Edge = "edge", Mask = "mask" }
}

parameters! {
    /// See [`Thermal`].
    pub struct Params {
        /// The steepest slope that loose material holds. It applies as it is up to a spacing of
        /// 100 m, and falls on coarser grids as measured slopes do: 33 degrees is 4 at 20 miles.
        repose: Angle = "33 deg", "1 deg" ..= "89 deg";
        /// Material moves one hex a pass, so this bounds how far scree travels.
        passes: u32 = "20", "0" ..= "100000";
        /// Cells that neither shed nor rise, and swallow what reaches them.
        fixed: Fixed = "none";
        /// With `fixed = "mask"`, the layer that fixes the cells where it exceeds 0.5.
        mask: Option<LayerName>;
    }
}

/// The `thermal` stage.
pub struct Thermal;

impl Stage for Thermal {
    const NAME: &str = "thermal";
    const ABOUT: &str = "Slopes steeper than the angle of repose shed material downhill. \
        Cliffs become straight slopes of scree, and no volume is lost.";
    const ITERATES: bool = true;
    const BYTES_PER_CELL: u32 = 20;
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        let reads =
            [ELEVATION.required()].into_iter().chain(params.mask.iter().map(LayerName::required));
        Ports { reads: reads.collect(), writes: vec![ELEVATION.output(), SCREE.output()] }
    }

    fn check(params: &Params, _: &GridSpec) -> Result<(), Mistake> {
        match (params.fixed == Fixed::Mask, params.mask.is_some()) {
            (true, false) => Err(Mistake::of("fixed", "no mask is named", "add mask = \"LAYER\"")),
            (false, true) => {
                Err(Mistake::of("mask", "it would not be used", "add fixed = \"mask\""))
            }
            _ => Ok(()),
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (grid, before) = (cx.grid, inputs.get(&ELEVATION)?);
        let mask = params.mask.as_ref().map(|layer| inputs.named(layer)).transpose()?;
        let fixed = grid.map(|cell| match params.fixed {
            Fixed::None => false,
            Fixed::Sea => before[cell] <= 0.0,
            Fixed::Edge => grid.on_edge(cell),
            Fixed::Mask => mask.is_some_and(|mask| mask[cell] > 0.5),
        });
        let limit = slope::at_spacing(params.repose.slope(), grid.spacing());
        let mut slopes = Slopes::new(grid, before.clone(), &fixed, limit);
        for pass in 0..params.passes {
            cx.iteration(pass, params.passes, Scene::of(&slopes.heights))?;
            slopes.slide(pass);
        }
        cx.iteration(params.passes, params.passes, Scene::of(&slopes.heights))?;
        Ok(Outputs::of(&ELEVATION, slopes.heights).and(&SCREE, slopes.scree))
    }
}
