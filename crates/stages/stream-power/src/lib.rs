//! Rivers cut down by the stream power law, dh/dt = U - K A^m S^n, while the land rises.
//!
//! Internal to hexterra: use the `hexterra` crate.

use hexterra_flow::{Law, Network, Outlets, Steering, lower_edges};
use hexterra_grid::range;
use hexterra_kernels::slope;
use hexterra_stage::{
    Angle, Context, Duration, Inputs, Outputs, Ports, Result, Scene, Speed, Stage, parameters,
};
use hexterra_terrain::{ELEVATION, ERODED, SOFTNESS, UPLIFT};

parameters! {
    /// See [`StreamPower`].
    pub struct Params {
        /// How long the rivers work.
        duration: Duration = "5 Myr", "0 yr" ..= "5000 Myr";
        /// Rivers are routed afresh at each step. Any step is stable, however long.
        steps: u32 = "10", "1" ..= "100000";
        /// K: how easily the rock yields, with lengths in metres and time in years. `softness` multiplies it.
        erodibility: f64 = "1.8e-7", "0" ..= "1";
        /// The exponent of the drainage area, A.
        m: f64 = "0.5", "0" ..= "2";
        /// The exponent of the slope, S.
        n: f64 = "1", "0.5" ..= "4";
        /// U where the `uplift` layer is highest. Other land rises in proportion, or all of it
        /// alike if there is no such layer.
        uplift_rate: Speed = "0.3 mm/yr", "0 mm/yr" ..= "100 mm/yr";
        /// G: how readily a river drops its load again. Real rivers have 0.4 to 1.2.
        deposition: f64 = "0.15", "0" ..= "2";
        /// Whether slopes steeper than `repose` collapse at every step.
        landslides: bool = "true";
        /// The steepest slope that a hillside holds. It falls on coarse grids, as `thermal`'s does.
        repose: Angle = "33 deg", "1 deg" ..= "89 deg";
    }
}

/// The `stream-power` stage.
pub struct StreamPower;

impl Stage for StreamPower {
    const NAME: &str = "stream-power";
    const ABOUT: &str = "Rivers cut branching valleys into rising land. \
        They erode at K A^m S^n, so that large rivers cut deepest, and they deposit where they slow.";
    const SEEDED: bool = true;
    const ITERATES: bool = true;
    const BYTES_PER_CELL: u32 = 84;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![ELEVATION.required(), UPLIFT.optional(), SOFTNESS.optional()],
            writes: vec![ELEVATION.output(), ERODED.output()],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let start = inputs.get(&ELEVATION)?;
        let softness = inputs.optional(&SOFTNESS)?.map(Vec::as_slice);
        let mut heights = start.clone();
        let years = params.duration.years / f64::from(params.steps);
        let fastest = (params.uplift_rate.metres_per_year * years) as f32;
        let rise =
            match inputs.optional(&UPLIFT)?.map(|uplift| (uplift, range(uplift).1)) {
                Some((uplift, highest)) => grid.map(|cell| {
                    if uplift[cell] > 0.0 { fastest * (uplift[cell] / highest) } else { 0.0 }
                }),
                None => vec![fastest; grid.cells()],
            };
        let limit =
            params.landslides.then(|| slope::at_spacing(params.repose.slope(), grid.spacing()));
        let law = Law {
            erosion: params.erodibility * years,
            m: params.m,
            n: params.n,
            deposition: params.deposition,
            limit,
        };
        let steering = Steering::Wandering(cx.seed.key("steering"));
        for step in 0..params.steps {
            cx.iteration(step, params.steps, Scene::of(&heights))?;
            let before = heights.clone();
            let network = Network::new(grid, &heights, &Outlets::SEA_AND_EDGES, steering);
            law.step(grid, &network, &mut heights, &rise, softness);
            lower_edges(grid, network.outlets(), &before, &mut heights);
        }
        cx.iteration(params.steps, params.steps, Scene::of(&heights))?;
        let eroded = grid.map(|cell| match start[cell] > 0.0 && !grid.on_edge(cell) {
            true => (start[cell] + params.steps as f32 * rise[cell] - heights[cell]).max(0.0),
            false => 0.0,
        });
        Ok(Outputs::of(&ELEVATION, heights).and(&ERODED, eroded))
    }
}
