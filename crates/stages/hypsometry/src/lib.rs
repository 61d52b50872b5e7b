//! Sets sea level, and remaps heights by rank to a hypsometric curve.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod curve;

use hexterra_kernels::shape::range;
use hexterra_stage::layers::{ELEVATION, TARGET, UPLIFT};
use hexterra_stage::{
    Context, Error, Inputs, Length, Outputs, Ports, Result, Share, Stage, choice, parameters,
};

choice! {
    /// How heights are shared out.
    pub enum Curve { Earth = "earth", Linear = "linear" }
}

parameters! {
    /// See [`Hypsometry`].
    pub struct Params {
        /// The share of the area above sea level.
        land: Share = "29%", "0%" ..= "100%";
        /// The highest cell. Above 6260 m only the top of Earth's curve stretches; below, all of it shrinks.
        peak: Length = "25599 ft", "1 m" ..= "100 km";
        /// The deepest cell. The sea's curve is scaled to it.
        depth: Length = "9466 m", "1 m" ..= "100 km";
        /// How much high ground there is, against Earth: 2 doubles the land above 2 km.
        mountains: f64 = "1", "0.05" ..= "6";
        /// `earth` has wide lowlands, shelves and abyssal plains. `linear` gives each height as much
        /// area as any other, for a quick mock-up.
        curve: Curve = "earth";
    }
}

/// The `hypsometry` stage.
pub struct Hypsometry;

impl Stage for Hypsometry {
    const NAME: &str = "hypsometry";
    const ABOUT: &str = "Sets sea level, and gives the world Earth's distribution of heights. \
        It ranks `elevation`, or `uplift` if there is none yet, so it cannot move a mountain.";
    const BYTES_PER_CELL: u32 = 16;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![UPLIFT.unless(&ELEVATION), ELEVATION.optional()],
            writes: vec![ELEVATION.output(), TARGET.output()],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let raw = inputs.get(&ELEVATION).or_else(|_| inputs.get(&UPLIFT))?;
        let (lowest, highest) = range(raw);
        if lowest == highest {
            let remedy = "give it some relief first, with more plates or a `ripple` step";
            return Err(Error::unsuitable(
                "the ground is perfectly flat, so no sea level can part it",
                remedy,
            ));
        }
        let target = curve::target(params);
        Ok(Outputs::of(&ELEVATION, target.impose(cx.grid, raw)).and(&TARGET, target))
    }
}
