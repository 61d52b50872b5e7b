//! What the ice ages leave: fjords and sounds, troughs in high ranges, and scoured shields.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! It raises no cell, and leaves alone all that the ice does not reach.

mod glaciers;
mod sheets;
mod snow;

use hexterra_grid::parallel;
use hexterra_grid::{GridSpec, Surface};
use hexterra_stage::{
    Angle, Context, Inputs, Length, Mistake, Outputs, Ports, Result, Stage, parameters,
};
use hexterra_terrain::{ELEVATION, GLACIATION};

use crate::sheets::Sheets;

parameters! {
    /// See [`Ice`].
    pub struct Params {
        /// The height above which snow lasted in the tropics, in the depth of the ice ages.
        snow_line: Length = "4400 m", "0 m" ..= "100 km";
        /// The latitude at which that line came down to the sea. Beyond it lay ice sheets.
        limit: Angle = "55 deg", "1 deg" ..= "90 deg";
        /// How deep a great glacier cuts. Where that is below the sea, it leaves a fjord.
        troughs: Length = "1100 m", "0 m" ..= "20 km";
        /// The usual depth of the hollows that an ice sheet scours, and that lakes then fill.
        scour: Length = "70 m", "0 m" ..= "5 km";
        /// How far the middle of an ice sheet's bed has yet to rise again, as Hudson Bay's has.
        sag: Length = "70 m", "0 m" ..= "5 km";
        /// On a flat map: the latitude of its middle. Without it, 45 degrees north.
        latitude: Option<Angle>, "-90 deg" ..= "90 deg";
        /// Whether the ice lay about the poles of a globe that `grid` has rotated. Otherwise it turns
        /// with the land, and rotating changes no height.
        follow_poles: bool = "false";
    }
}

/// The `ice` stage.
pub struct Ice;

impl Stage for Ice {
    const NAME: &str = "ice";
    const ABOUT: &str = "Ice ages cut fjords, sounds and troughs, and scour shields full of lakes. \
        Ice gathers above a snow line that falls towards the poles, and cuts deepest where most of it flows.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 64;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![ELEVATION.required()],
            writes: vec![ELEVATION.output(), GLACIATION.output()],
        }
    }

    fn check(params: &Params, grid: &GridSpec) -> Result<(), Mistake> {
        match (grid.surface(), params.latitude) {
            (Surface::Sphere { .. }, Some(_)) => Err(Mistake::of(
                "latitude",
                "a globe has its own latitudes",
                "remove it, or change `limit`",
            )),
            _ => Ok(()),
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let before = inputs.get(&ELEVATION)?;
        let snow_line = snow::line(grid, params, cx.seed);
        let sheets = Sheets::new(grid, before, &snow_line);
        cx.progress(1, 3)?;
        let seed = cx.seed;
        let (glaciers, scoured) = parallel::join(
            || glaciers::flow(grid, before, &snow_line, &sheets, params, seed),
            || sheets.scour(grid, before, params, seed),
        );
        cx.progress(2, 3)?;
        let heights = grid.map(|cell| {
            let cut = glaciers.troughs[cell].max(scoured[cell]) + sheets.sag(cell, params);
            before[cell] - sheets.above_the_sea_inland(cell, before[cell], cut)
        });
        let glaciation = grid.map(|cell| sheets.cover[cell].max(glaciers.cover[cell]));
        Ok(Outputs::of(&ELEVATION, heights).and(&GLACIATION, glaciation))
    }
}
