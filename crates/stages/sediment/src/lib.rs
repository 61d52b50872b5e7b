//! What rivers erode goes somewhere: into basins and flood plains, then deltas, and then shelves.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! It lowers no cell, and lays down no more than the rivers bring.

mod offshore;
mod plains;

use hexterra_flow::{Network, Outlets, Steering};
use hexterra_stage::{Context, Inputs, Outputs, Ports, Result, Share, Stage, parameters};
use hexterra_terrain::{ALLUVIUM, ELEVATION, ERODED};

parameters! {
    /// See [`Sediment`].
    pub struct Params {
        /// How much of the eroded rock raises the ground. The rest only makes up for the sinking of
        /// the basins under its weight.
        supply: Share = "40%", "0%" ..= "100%";
        /// The metres that a plain falls in a kilometre, along a river that drains 10,000 km2. Larger
        /// rivers fall less. Steeper plains bury more hills.
        gradient: f64 = "0.25", "0" ..= "100";
        /// How much of what reaches the sea builds new land. The rest builds shelves and fans.
        deltas: Share = "3%", "0%" ..= "100%";
    }
}

/// The `sediment` stage.
pub struct Sediment;

impl Stage for Sediment {
    const NAME: &str = "sediment";
    const ABOUT: &str = "Lays down what `stream-power` eroded, as level basins, flood plains, deltas and shelves. \
        A basin that gets too little stays a hollow, as on a dry plateau.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 64;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![ELEVATION.required(), ERODED.required()],
            writes: vec![ELEVATION.output(), ALLUVIUM.output()],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let before = inputs.get(&ELEVATION)?;
        let eroded = inputs.get(&ERODED)?;
        let steering = Steering::Wandering(cx.seed.key("steering"));
        let network = Network::new(grid, before, &Outlets::SEA_AND_EDGES, steering);
        let mut loads = grid
            .map(|cell| params.supply.fraction as f32 * eroded[cell].max(0.0) * grid.area(cell));
        let mut heights =
            plains::aggrade(grid, &network, before, params.gradient as f32 / 1000.0, &mut loads);
        cx.progress(1, 2)?;
        offshore::build_deltas(
            grid,
            &mut heights,
            &mut loads,
            params.deltas.fraction as f32,
            cx.seed,
        );
        let heights = offshore::build_shelves(grid, &heights, &loads);
        Ok(Outputs::of(&ALLUVIUM, grid.map(|cell| heights[cell] - before[cell]))
            .and(&ELEVATION, heights))
    }
}
